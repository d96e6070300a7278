//! A contest as a problem for the harness.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Contest, LEVELS, Scan};
use crate::harness::Choices;
use crate::library::{Presentation, Problem};

/// A law's statement, and the test of it on an input and a solver.
pub(crate) type Law<I, O> = (&'static str, fn(&I, &dyn Fn(&I) -> O) -> bool);
/// A label's name, and the test of it on an input and its answer.
pub(crate) type Label<I, O> = (&'static str, fn(&I, &O) -> bool);
pub(crate) type Solver<I, O> = (&'static str, fn(&I) -> O);

/// The sizes that a generator may make.
pub(crate) type Sizes = RangeInclusive<usize>;

/// One random input in this many may be larger than the contest allows.
const OVERSIZE_ODDS: usize = 32;
/// More than a fast path looks ahead.
const FOLLOWING_BYTES: usize = 512;

impl<I, O> Contest<I, O> {
    /// An input with one of these sizes.
    #[cfg(feature = "cli")]
    pub(super) fn draw(&self, choices: &mut Choices<'_>, sizes: &Sizes) -> I {
        choices.plan(|choices| (self.hard_case)(choices, sizes));
        (self.generate)(choices, sizes)
    }

    /// Any input that the solvers take, and mostly one that the contest allows.
    pub(crate) fn draw_any(&self, choices: &mut Choices<'_>) -> I {
        let usual = *self.sizes.start()..=*self.contest_sizes.end();
        if choices.bytes_left().is_some() {
            // A fuzzer's saved bytes must keep standing for the same input, so they get no larger one.
            choices.plan(|choices| (self.fuzzed_case)(choices, &usual));
            return (self.generate)(choices, &usual);
        }
        choices.plan(|choices| {
            let (limit, largest) = (*usual.end(), *self.sizes.end());
            let is_oversize = limit < largest && choices.uniform(OVERSIZE_ODDS) == 0;
            // Twice the size is half as likely, so every magnitude gets the same share of the time.
            let sizes = is_oversize.then(|| limit * largest / (1 + choices.uniform(largest)));
            let sizes =
                sizes.map_or(usual.clone(), |size| size.min(largest)..=(2 * size).min(largest));
            (self.hard_case)(choices, &sizes)
        });
        (self.generate)(choices, self.sizes)
    }
}

impl<I: Debug + Send, O: Debug + PartialEq> Contest<I, O> {
    /// Every optimized solver against the reference, with the laws and labels.
    pub fn problem(&'static self) -> Problem<I, O> {
        let mut problem = self.problem_without_solvers();
        for &(name, solve) in self.solvers {
            problem = problem.solver(name, solve);
        }
        if let Some(scan) = self.scan {
            problem = problem.solver("scan", move |input| scanned(scan, &(self.write_case)(input)));
        }
        for &(name, holds) in self.laws {
            problem = problem.law(name, holds);
        }
        self.labels.iter().fold(problem, |problem, &(name, applies)| problem.label(name, applies))
    }

    /// The generator, the format and the reference, to which you add solvers of your own.
    pub fn problem_without_solvers(&'static self) -> Problem<I, O> {
        Problem::with_partial_reference(self.name, |it| self.draw_any(it), self.quick_reference)
            .rationed(self.fuzzing_odds)
            .file_format(
                |input| self.write(std::slice::from_ref(input)),
                |bytes| self.read(bytes).map_err(|error| error.to_string()),
            )
            .presented(Presentation {
                unit: self.unit,
                size: self.size,
                choices_of: self.choices_of,
                answer: Arc::new(|answer| self.write_answers(std::slice::from_ref(answer))),
                picture: Arc::new(|input| {
                    let answer =
                        (self.quick_reference)(input).unwrap_or_else(|| (self.solve)(input));
                    (self.explain)(input, &answer)
                }),
            })
    }
}

/// The fast path's answer to a case, which must be the same on each of its ways there.
fn scanned<O: Debug + PartialEq>(scan: Scan<O>, case: &str) -> O {
    // Windows line ends take other paths, and so does a case that is far from the end.
    let other = case.replace('\n', "\r\n") + &" ".repeat(FOLLOWING_BYTES);
    let mut answers = Vec::with_capacity(2 * LEVELS.len());
    for &level in &*LEVELS {
        for text in [case, &other] {
            let taken = scan(level, text.as_bytes(), 1, &mut answers).bytes;
            assert!(taken > 0, "the fast path takes a cleanly written case");
            assert_eq!(
                answers.first(),
                answers.last(),
                "the line ends, what follows or the use of {level:?} has changed the answer"
            );
        }
    }
    answers.swap_remove(0)
}
