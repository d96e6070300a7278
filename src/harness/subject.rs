//! What a campaign needs to know about the thing that it checks.

use std::collections::BTreeMap;

use super::{Choice, Choices, Fault, List, Record, Unmade, Verdict};

/// Code under test, with a way to make cases for it and to judge it on them.
///
/// One run takes a slice of cases, because a contestant's program reads many from one file.
pub(crate) trait Subject: Sync {
    type Case: Send;

    fn name(&self) -> &str;

    fn pace(&self) -> Pace;

    fn generate(&self, choices: &mut Choices<'_>) -> Result<Self::Case, Unmade>;

    /// Runs the code under test once, and enters skipped cases and labels in `tally`.
    fn check(
        &self,
        cases: &[Self::Case],
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault>;

    /// The input of a run, as it is shown and saved.
    fn write(&self, cases: &[Self::Case]) -> Vec<u8>;

    /// The inverse of `write`, or `None` if there is none, and choices are to be saved instead.
    fn parse(&self, text: &[u8]) -> Option<Result<Vec<Self::Case>, String>>;

    /// A picture of the input and of its right answer.
    fn draw(&self, _cases: &[Self::Case]) -> Option<String> {
        None
    }

    /// What the size of a case counts, such as `"cell"`.
    fn unit(&self) -> Option<&'static str> {
        None
    }

    /// The size of a case in that unit.
    fn measure(&self, _case: &Self::Case) -> usize {
        0
    }

    /// Whether simpler choices make simpler cases. If not, the choices are only a seed.
    fn is_steerable(&self) -> bool {
        true
    }

    /// Choices from which `generate` makes `case`, so that an input from a file can shrink.
    fn spell(&self, _case: &Self::Case) -> Option<Vec<Choice>> {
        None
    }

    /// The lists in a record, if the subject knows them better than the shrinker can guess.
    fn lists(&self, _record: &Record) -> Option<Vec<List>> {
        None
    }

    /// What the user should hear once the campaign is over.
    fn warnings(&self, _agreed: bool) -> Vec<String> {
        Vec::new()
    }
}

/// How work is portioned, which depends on what a run costs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    pub cases_per_run: usize,
    /// How many runs a thread takes on at a time.
    pub runs_per_chunk: usize,
    /// The most cases to spend on showing that nothing simpler fails.
    pub proof_cases: u64,
}

/// Why a run is made.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// To find any failure, and to count what was covered.
    Search,
    /// To see whether this failure remains. The subject may skip checks that cannot show it, and
    /// may answer from memory.
    Shrink(&'a Failure),
    /// To see whether this failure happens a second time. The code must really run.
    Repeat(&'a Failure),
}

/// What some runs covered.
#[derive(Debug, Default, Clone)]
pub(crate) struct Tally {
    pub cases: u64,
    /// Cases that the reference could not afford.
    pub skipped: u64,
    pub largest: usize,
    pub labels: BTreeMap<&'static str, u64>,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.cases += other.cases;
        self.skipped += other.skipped;
        self.largest = self.largest.max(other.largest);
        for (label, count) in &other.labels {
            *self.labels.entry(label).or_default() += count;
        }
    }
}

/// How the code under test went wrong on one run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    /// The solver or program at fault.
    pub culprit: String,
    /// Tells failures of one verdict and culprit apart: a law's name, or where a panic began.
    pub cause: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The first whitespace-separated token at which those two differ.
    pub difference: Option<usize>,
    pub detail: Option<String>,
    /// The choices for other inputs that a broken law called the solver on.
    pub leads: Vec<Vec<Choice>>,
}

impl Failure {
    pub fn new(verdict: Verdict, culprit: &str) -> Self {
        Self {
            verdict,
            culprit: culprit.to_owned(),
            cause: String::new(),
            expected: None,
            actual: None,
            difference: None,
            detail: None,
            leads: Vec::new(),
        }
    }

    /// Whether shrinking may move from one to the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.verdict, &self.culprit, &self.cause) == (other.verdict, &other.culprit, &other.cause)
    }
}

/// A failing run.
pub(crate) struct Finding<C> {
    pub cases: Vec<C>,
    /// The choices behind each case, unless the cases came from a file.
    pub tapes: Option<Vec<Vec<Choice>>>,
    pub failure: Failure,
}
