//! A contest with its types erased, so that a command can choose one by name.

use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;

use super::stress::{Files, Judge};
use super::{Contest, Method, Sizes, SolveError};
use crate::harness::campaign::{self, Given};
use crate::harness::source::Seed;
use crate::harness::{Choices, Effort, Report, Settings};

pub(crate) trait Game: Sync {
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

    /// A campaign on a contestant's program.
    fn stress(
        &'static self,
        judge: Judge<'_>,
        effort: Effort,
        settings: &Settings,
        given: Option<Given<'_>>,
    ) -> Report;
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
        let case = self.draw(&mut Choices::random(Seed { value: seed, ordinal: 0 }), sizes);
        output.write_all((self.write_case)(&case).as_bytes())
    }

    fn largest_sweep(&self) -> usize {
        self.largest_sweep
    }

    fn verify(&'static self, settings: &Settings) -> Report {
        self.problem().run(settings)
    }

    fn stress(
        &'static self,
        judge: Judge<'_>,
        effort: Effort,
        settings: &Settings,
        given: Option<Given<'_>>,
    ) -> Report {
        campaign::run(Files { contest: self, judge, effort }.subject(), settings, given)
    }
}
