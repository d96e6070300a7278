//! What went wrong, and on which case.

use super::{Choice, Record, Verdict};

/// How the code under test went wrong on one case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    /// The solver or program at fault.
    pub solver: String,
    /// A solver that gave the expected answer in place of the reference, and may be the wrong one.
    pub rival: Option<String>,
    /// Tells failures of one verdict and solver apart: a law's name, or where a panic began.
    pub cause: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The first whitespace-separated token at which those two differ.
    pub difference: Option<usize>,
    pub detail: Option<String>,
    /// What a program and an interactor said to each other.
    pub conversation: Option<String>,
    /// The frames of a panic, where they were asked for.
    pub backtrace: Option<String>,
    /// The tapes of the inputs that a broken law called the solver on.
    pub law_inputs: Vec<Vec<Choice>>,
}

impl Failure {
    pub fn new(verdict: Verdict, solver: &str) -> Self {
        Self {
            verdict,
            solver: solver.to_owned(),
            rival: None,
            cause: String::new(),
            expected: None,
            actual: None,
            difference: None,
            detail: None,
            conversation: None,
            backtrace: None,
            law_inputs: Vec::new(),
        }
    }

    /// Whether the two count as the same bug, so that shrinking may move from one to the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.verdict, &self.solver, &self.cause) == (other.verdict, &other.solver, &other.cause)
    }

    /// Whether it rests on a clock, so that a case near the limit may go either way.
    pub fn is_timed(&self) -> bool {
        self.verdict == Verdict::TimeLimitExceeded
    }
}

/// A failing case.
#[derive(Clone)]
pub(crate) struct Finding<C> {
    pub case: C,
    /// How the generator made it, unless it came from a file.
    pub record: Option<Record>,
    pub failure: Failure,
}
