//! Solvers with planted mistakes, for the tests and the benchmark that see whether they are caught.

pub mod cannon;
pub mod chess;

use std::fmt::Debug;

use crosscheck::Problem;
use crosscheck::contest::Contest;

/// A name; the simplest input that shows the mistake, or its size; and the solver.
pub struct Bug<I>(pub &'static str, pub &'static str, pub fn(&I) -> u32);

impl<I: Debug + Send> Bug<I> {
    /// The ordinary generator and reference. `right` stands in where the reference gives up.
    pub fn problem(&self, game: &'static Contest<I, u32>, right: fn(&I) -> u32) -> Problem<I, u32> {
        game.problem_without_solvers().solver("right", right).solver(self.0, self.2)
    }
}

#[allow(dead_code, reason = "only the fuzzing benchmark needs it")]
pub fn named<'a, I>(bugs: &'a [Bug<I>], name: &str) -> Option<&'a Bug<I>> {
    bugs.iter().find(|bug| bug.0 == name)
}
