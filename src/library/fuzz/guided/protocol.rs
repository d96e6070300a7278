//! What `crosscheck fuzz` and a test that it runs tell each other.
//!
//! The command gives each process a folder, with its [`Job`] in one file. The process adds each
//! [`Reply`] as a line to another. A third, the *mailbox*, is shared memory: the command reads it while
//! the process runs, and after it has died.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::harness::{Counterexample, Fault, Tally};
use crate::library::wire::{Numbers, Wire, wire};

/// Names the folder.
pub(crate) const VARIABLE: &str = "CROSSCHECK_FUZZ";
pub(crate) const JOB: &str = "job";
pub(crate) const REPLIES: &str = "replies";
pub(crate) const MAILBOX: &str = "mailbox";

/// The fields at the start of the mailbox, of one 64-bit word each.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// The command sets it to end the search.
    Stop,
    /// Rises as each case begins. It is zero while no case of the search may be running.
    Begun,
    /// The process sets it once a case has failed, and then shrinks that.
    Failed,
    Cases,
    Skipped,
    /// How many cases have taken a new branch or come nearer to one, since the corpus was loaded.
    Gains,
    /// How many blocks of the code under test have run.
    Blocks,
    SlowestMilliseconds,
    /// How many numbers the running case's recipe has. They follow, in two words each.
    RecipeLength,
}

pub(crate) enum Job {
    /// Each check is to announce itself. If this is true, it is to run as well.
    List(bool),
    Search(CheckId, Slice),
    /// A case has ended the process or hung, and is to be shrunk in a child process. If its recipe is
    /// not known, it may be a saved one.
    Conclude(CheckId, Option<Vec<i128>>),
}

/// A check's name, and how many of that name come before it in its test.
pub(crate) type CheckId = (String, usize);

pub(crate) struct Slice {
    pub seed: u64,
    pub milliseconds: u64,
    pub tested: Tested,
    /// Whether the engine itself has counters, which run between the cases.
    pub is_engine_instrumented: bool,
    /// Whether needless entries may be deleted, which they may not if another check shares the corpus.
    pub may_delete: bool,
    /// The corpora of `cargo fuzz`. Which target is which check is not known, so all are tried.
    pub import: Option<PathBuf>,
}

/// What belongs to the code under test.
#[derive(Default, Clone)]
pub(crate) struct Tested {
    /// For each counter.
    pub counters: Vec<bool>,
    /// The start and the end of each stretch, in order, from the address of the first counter.
    pub code: Vec<(i128, i128)>,
}

pub(crate) enum Reply {
    Listed(CheckInfo),
    /// The address of each counter's block, from that of the first counter.
    Blocks(Vec<i128>),
    Searched(SliceResult),
    Ended(Box<Ending>),
}

#[derive(Clone)]
pub(crate) struct CheckInfo {
    pub test: String,
    pub id: CheckId,
    pub required: Vec<String>,
    pub case_milliseconds: Option<u64>,
    pub corpus: PathBuf,
}

#[derive(Default)]
pub(crate) struct SliceResult {
    pub tally: Tally,
    pub replayed: u64,
    /// How many random cases came first, and how many of those the reference skipped.
    pub first_cases: u64,
    pub first_skipped: u64,
    /// The highest score, and the report's words for it.
    pub best: Option<(f64, String)>,
    /// The counters that any case has raised.
    pub reached: Vec<usize>,
    pub warnings: Vec<String>,
}

impl SliceResult {
    /// Only random cases count, since mutants may drift beyond the reference. A few show nothing.
    pub fn is_mostly_skipped(&self) -> bool {
        self.first_cases >= 100 && self.first_skipped > self.first_cases / 2
    }

    pub fn add(&mut self, other: Self) {
        self.tally.add(&other.tally);
        self.replayed = other.replayed;
        self.first_cases += other.first_cases;
        self.first_skipped += other.first_skipped;
        self.best = self
            .best
            .take()
            .into_iter()
            .chain(other.best)
            .max_by(|one, other| one.0.total_cmp(&other.0));
        self.reached =
            BTreeSet::from_iter(self.reached.drain(..).chain(other.reached)).into_iter().collect();
        self.warnings = BTreeSet::from_iter(self.warnings.drain(..).chain(other.warnings))
            .into_iter()
            .collect();
    }
}

/// The parts of a failed report that the command needs.
#[derive(Clone, Default)]
pub(crate) struct Ending {
    pub counterexample: Option<Counterexample>,
    pub fault: Option<Fault>,
    /// The saved file that it came from.
    pub file: Option<PathBuf>,
    pub is_isolated: bool,
    pub warnings: Vec<String>,
}

wire! {
    struct Slice { seed, milliseconds, tested, is_engine_instrumented, may_delete, import }
    struct Tested { counters, code }
    struct CheckInfo { test, id, required, case_milliseconds, corpus }
    struct SliceResult { tally, replayed, first_cases, first_skipped, best, reached, warnings }
    struct Ending { counterexample, fault, file, is_isolated, warnings }
}

wire! {
    enum Job { 0 List(runs), 1 Search(check, search), 2 Conclude(check, recipe) }
    enum Reply { 0 Listed(check), 1 Blocks(addresses), 2 Searched(searched), 3 Ended(ending) }
}
