//! How long a campaign runs, and on what.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::{Interrupt, Progress};

pub(crate) const USUAL_CASE_TIME: Duration = Duration::from_secs(30);
/// A case may also take this many times as long as the slowest so far.
pub(crate) const SLACK: u32 = 10;

/// When a case is taken to hang, unless a limit is set.
pub(crate) fn case_time_after(slowest: Duration) -> Duration {
    USUAL_CASE_TIME.max(SLACK * slowest)
}

/// Asking the system takes longer than many a whole check.
static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// How a [`Problem`](crate::Problem) or a [`Property`](crate::Property) is checked.
///
/// By default it checks 1,000 cases from seed 0 on every core, and saves nothing. Most cases are
/// random. The others list every input of one size after another, as far as that is affordable.
///
/// ```
/// use std::time::Duration;
///
/// let overnight = crosscheck::Settings::default().seed(7).time(Duration::from_secs(8 * 3600));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(crate) seed: u64,
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) jobs: usize,
    pub(crate) engine: Engine,
    /// The index counted from 0, and the count.
    pub(crate) shard: (u64, u64),
    pub(crate) shrink_time: Duration,
    pub(crate) case_time: Option<Duration>,
    pub(crate) is_isolated: bool,
    pub(crate) uses_literals: bool,
    pub(crate) folder: Option<PathBuf>,
    /// Folders that are replayed too, and never saved in.
    pub(crate) other_folders: Vec<PathBuf>,
    /// The folders of the test's other properties, whose numbers change when one is added. A file
    /// there need not fit. The first is the next property's.
    pub(crate) sibling_folders: Vec<PathBuf>,
    /// Saved beside each input to identify the problem, where others may save in the same folder.
    pub(crate) origin: Option<String>,
    /// The command that repeats the run, for the report printed when a hang ends the process.
    pub(crate) reproduce: Option<String>,
    pub(crate) interrupt: Interrupt,
    pub(crate) watch: Arc<dyn Fn(Progress<'_>) + Send + Sync>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Engine {
    Mixed,
    Random,
    Exhaustive(usize),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            cases: None,
            time: None,
            jobs: *CORES,
            engine: Engine::Mixed,
            shard: (0, 1),
            shrink_time: Duration::from_secs(30),
            case_time: None,
            is_isolated: false,
            uses_literals: true,
            folder: None,
            other_folders: Vec::new(),
            sibling_folders: Vec::new(),
            origin: None,
            reproduce: None,
            interrupt: Interrupt::default(),
            watch: Arc::new(|_| ()),
        }
    }
}

impl Settings {
    pub(crate) const USUAL_CASES: u64 = 1_000;

    /// Seeds the random cases. On the same source, one seed and case count give the same run on any
    /// number of threads.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops after this many cases, saved ones aside.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Stops searching after this long. Unless [`cases`](Self::cases) is set too, any number run.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Uses this many threads, and at least one.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Keeps the literals in your source from biasing the random cases, so that a seed gives the same
    /// run after any edit. That suits a report which goes into a snapshot.
    pub fn without_literals(self) -> Self {
        Self { uses_literals: false, ..self }
    }

    /// Checks only random cases.
    pub fn random(self) -> Self {
        Self { engine: Engine::Random, ..self }
    }

    /// Checks every input of up to `size` list items and nodes, smallest first, and no others.
    ///
    /// Each sequence of choices runs once, which is each input once unless the generator has two
    /// ways to make it.
    pub fn exhaustive(self, size: usize) -> Self {
        Self { engine: Engine::Exhaustive(size), ..self }
    }

    /// Checks only part `index` of `count` equal parts of the run, counted from 1.
    ///
    /// # Panics
    ///
    /// Unless `index` is in `1..=count`.
    pub fn shard(self, index: u64, count: u64) -> Self {
        assert!((1..=count).contains(&index), "there is no shard {index} of {count}");
        Self { shard: (index - 1, count), ..self }
    }

    /// Shrinks for at most this long, 30 seconds by default. The result depends on it only if the
    /// report warns that the time ran out.
    pub fn shrink_time(self, shrink_time: Duration) -> Self {
        Self { shrink_time, ..self }
    }

    /// Takes a case that runs for longer than this to be hanging. By default that is 30 seconds,
    /// or ten times as long as the slowest case so far, if that is more.
    ///
    /// Such a case is reported and saved. A thread cannot be stopped, so it is not shrunk unless
    /// the run is [`isolated`](Self::isolated). If it is on the caller's own thread, as it is for a
    /// property and with one job, the report goes to standard error and the process exits.
    pub fn case_time(self, case_time: Duration) -> Self {
        Self { case_time: Some(case_time), ..self }
    }

    /// Runs the cases in a child process, one at a time. A hang, a stack overflow or an abort is
    /// then a counterexample like any other.
    ///
    /// The child is this test or program, run again from its start up to this check. What the
    /// cases change in memory stays in the child.
    pub fn isolated(self) -> Self {
        Self { is_isolated: true, ..self }
    }

    /// Saves a counterexample in `folder`, and first replays those that are there.
    pub fn save_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    pub(crate) fn case_limit(&self) -> u64 {
        let has_other_end = self.time.is_some() || matches!(self.engine, Engine::Exhaustive(_));
        self.cases.unwrap_or(if has_other_end { u64::MAX } else { Self::USUAL_CASES })
    }

    /// Whether the case with this number is in the shard.
    pub(super) fn is_own(&self, number: u64) -> bool {
        number % self.shard.1 == self.shard.0
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("seed", &self.seed)
            .field("cases", &self.cases)
            .field("time", &self.time)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}
