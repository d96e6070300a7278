//! The built-in problems, with their types erased so that commands can choose one by name.

#[cfg(unix)]
mod stressed;

use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::contest::{Contest, Method, Sizes, SolveError};
use crate::harness::{Choices, Report, Settings};
use crate::{cannon, chess};

/// A new problem is registered here.
pub(super) static GAMES: &[&dyn Game] = &[&cannon::CONTEST, &chess::CONTEST];

pub(super) type GameRef = &'static dyn Game;

pub(super) fn parser() -> impl TypedValueParser<Value = GameRef> {
    let named =
        |name: String| *GAMES.iter().find(|game| game.name() == name).expect("a listed name");
    PossibleValuesParser::new(GAMES.iter().map(|game| game.name())).map(named)
}

pub(super) trait Game: Sync {
    fn name(&self) -> &'static str;

    fn unit(&self) -> &'static str;

    /// The sizes that the solvers take, and those that the contest allows.
    fn sizes(&self) -> [&RangeInclusive<usize>; 2];

    fn solve(
        &self,
        input: &mut dyn Read,
        output: &mut dyn Write,
        method: Method,
    ) -> Result<(), SolveError>;

    fn write_random_case(&self, sizes: &Sizes, seed: u64, output: &mut dyn Write)
    -> io::Result<()>;

    fn largest_sweep(&self) -> usize;

    fn verify(&'static self, settings: &Settings) -> Report;

    #[cfg(unix)]
    fn stress(
        &'static self,
        solution: crate::program::Solution<'_>,
        settings: &Settings,
        from: Option<&std::path::Path>,
    ) -> Result<Report, crate::Fault>;
}

impl<I: Debug + Send, O: Debug + PartialEq> Game for Contest<I, O> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn unit(&self) -> &'static str {
        self.unit
    }

    fn sizes(&self) -> [&RangeInclusive<usize>; 2] {
        [self.sizes, self.contest_sizes]
    }

    fn solve(
        &self,
        input: &mut dyn Read,
        output: &mut dyn Write,
        method: Method,
    ) -> Result<(), SolveError> {
        Contest::solve(self, input, output, method)
    }

    fn write_random_case(
        &self,
        sizes: &Sizes,
        seed: u64,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let case = (self.generate)(&mut Choices::random(seed), sizes);
        output.write_all((self.write_case)(&case).as_bytes())
    }

    fn largest_sweep(&self) -> usize {
        self.largest_sweep
    }

    fn verify(&'static self, settings: &Settings) -> Report {
        self.problem().run(settings)
    }

    #[cfg(unix)]
    fn stress(
        &'static self,
        solution: crate::program::Solution<'_>,
        settings: &Settings,
        from: Option<&std::path::Path>,
    ) -> Result<Report, crate::Fault> {
        super::stress::run_from(&stressed::Stressed::new(self, solution), settings, from)
    }
}
