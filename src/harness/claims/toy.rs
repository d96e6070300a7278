//! A subject that fails on inputs picked by a hash, so that the shrinking passes have no pattern to
//! follow and only a listing can be sure of the smallest.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;

use fastrand::Rng;

use super::grammar::Grammar;
use crate::harness::source::style::pick;
use crate::harness::source::{Drawn, Layer, Listing, Plan};
use crate::harness::{
    Batch, Choices, Control, Effort, Failure, Fault, Generator, NoCase, Oracle, Purpose, Shared,
    Subject, Tally, Unit, Verdict, View,
};

type File = Vec<Vec<i64>>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    Batched,
    /// Measured in bytes, as the output of another process is.
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Passes,
    Skipped,
    Fails(Verdict),
}

#[derive(Debug)]
pub(super) struct Toy {
    pub kind: Kind,
    pub control: Control,
    grammar: Grammar,
    effort: Effort,
    salt: u64,
    /// Of 1,000 cases, how many are skipped, crash, are wrong, are wrong only at the start of a
    /// file, and are wrong after some given case.
    rates: [u64; 5],
    compared: Mutex<HashSet<Vec<i64>>>,
}

impl Toy {
    pub fn random(grammar: Grammar, rng: &mut Rng) -> Self {
        let proof = pick(rng, &[3, 10, 30, 1_000, 1_000]);
        Self {
            kind: pick(rng, &[Kind::Plain, Kind::Batched, Kind::Batched, Kind::Text]),
            control: if rng.u8(..10) == 0 { Control::Partial } else { Control::Full },
            grammar,
            // With no patience the passes give up at once, so the proof starts far from the
            // smallest.
            effort: Effort {
                proof,
                patience: pick(rng, &[0, 100]),
                restarts: 8,
                walk: 5,
                ..Effort::PROGRAM
            },
            salt: rng.u64(..),
            rates: [0; 5].map(|_| pick(rng, &[0, 0, 0, 20, 150])),
            compared: Mutex::default(),
        }
    }

    pub fn subject(&self) -> Subject<'_, File> {
        Subject {
            name: "toy",
            generator: self,
            oracle: self,
            view: self,
            format: None,
            editor: None,
            batch: (self.kind == Kind::Batched).then_some(self),
            shared: Some(self),
            effort: self.effort,
        }
    }

    pub fn line(case: &[i64]) -> String {
        format!("{case:?}\n")
    }

    pub fn compared(&self) -> HashSet<Vec<i64>> {
        self.compared.lock().unwrap().clone()
    }

    pub fn outcome(&self, file: &[Vec<i64>]) -> Outcome {
        let hits = |rate: usize, cases: &[Vec<i64>]| {
            let hash =
                BuildHasherDefault::<DefaultHasher>::new().hash_one((self.salt, rate, cases));
            hash % 1_000 < self.rates[rate]
        };
        let any = |rate, width| file.windows(width).any(|cases| hits(rate, cases));
        match () {
            () if any(0, 1) => Outcome::Skipped,
            () if any(1, 1) => Outcome::Fails(Verdict::RunTimeError),
            () if any(2, 1) || hits(3, &file[..1]) || any(4, 2) => {
                Outcome::Fails(Verdict::WrongAnswer)
            }
            () => Outcome::Passes,
        }
    }

    /// Follows a plan as a generator in another process would.
    fn print(&self, plan: Plan<'_>, case: &mut Vec<i64>) -> Result<Drawn, NoCase> {
        let generate = |choices: &mut Choices<'_>| Ok(self.grammar.generate(choices));
        let mut choices = match plan {
            Plan::Random { seed, .. } => Choices::random(seed).keeping_tape(),
            Plan::Replay { tape, is_lenient: true, .. } => Choices::replay(tape),
            Plan::Replay { tape, .. } => Listing::choices(tape, Layer::UNBOUNDED),
        };
        let made = choices.run(generate);
        let choices = choices.into_record().choices;
        let text = made.ok().map(|made| *case = made).map(|()| Self::line(case).into_bytes());
        // An empty text stands for a rejection, which has to leave its draws on the record.
        Ok(Drawn { count: choices.len(), choices, text: Some(text.unwrap_or_default()) })
    }
}

impl Shared<File> for Toy {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, File>)) {
        work(self.subject());
    }
}

impl Generator<File> for Toy {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<File, NoCase> {
        if self.kind != Kind::Text {
            return Ok(vec![self.grammar.generate(choices)]);
        }
        let mut case = Vec::new();
        let text = choices.delegate(|plan| self.print(plan, &mut case))?;
        if text.is_empty() { Err(NoCase::Rejected) } else { Ok(vec![case]) }
    }

    fn control(&self) -> Control {
        self.control
    }
}

impl Oracle<File> for Toy {
    fn check(
        &self,
        file: &File,
        _: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        match self.outcome(file) {
            Outcome::Passes => self.compared.lock().unwrap().extend(file.iter().cloned()),
            Outcome::Skipped => tally.skipped += 1,
            Outcome::Fails(verdict) => return Ok(Some(Failure::new(verdict, "toy"))),
        }
        Ok(None)
    }
}

impl View<File> for Toy {
    fn text(&self, file: &File) -> Vec<u8> {
        file.iter().flat_map(|case| Self::line(case).into_bytes()).collect()
    }

    fn unit(&self) -> Option<Unit> {
        Some(if self.kind == Kind::Text { Unit::Byte } else { Unit::Item("item") })
    }

    fn size(&self, file: &File) -> usize {
        if self.kind == Kind::Text { self.text(file).len() } else { self.sizes(file).iter().sum() }
    }
}

impl Batch<File> for Toy {
    fn capacity(&self) -> usize {
        6
    }

    fn join(&self, files: Vec<File>) -> File {
        files.concat()
    }

    fn sizes(&self, file: &File) -> Vec<usize> {
        file.iter().map(|case| self.grammar.items(&mut case.iter())).collect()
    }
}
