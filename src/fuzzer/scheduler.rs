//! Shares the time among the checks, a slice to a process, and looks after those processes.

use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{io, thread};

use fastrand::Rng;

use super::Options;
use super::check::CheckState;
use super::discovery::Suite;
use super::process::Process;
use super::workspace::folder_of;
use crate::harness::Fault;
use crate::library::fuzz::guided::protocol::{Ending, Field, Job, Reply, Slice};

const TICK: Duration = Duration::from_millis(10);
/// Each check gets about this many slices, within these limits.
const SLICES: u32 = 8;
const SHORTEST_SLICE: Duration = Duration::from_millis(50);
const LONGEST_SLICE: Duration = Duration::from_secs(5);
/// A check that keeps finding something new gets this many times more time than one that does not.
const GAIN_WEIGHT: u32 = 8;
/// For a test to come to its check, or to its end.
const TEST_TIME: Duration = Duration::from_secs(600);

/// What all the processes have done so far.
pub(crate) struct Totals {
    pub elapsed: Duration,
    pub cases: u64,
    pub blocks: u64,
    pub checks: usize,
    pub failures: usize,
}

struct Running {
    check: usize,
    process: Process,
    started: Instant,
    /// If it is to run a case again in isolation: how the process before it was lost.
    concludes: Option<Loss>,
    /// The mailbox's count of cases begun, and the ticks since that changed. A clock would also
    /// count the time in which everything stood still.
    begun: (u64, u32),
    gains: u64,
}

enum Loss {
    /// With whether a case of its check had been slow before.
    Hung(bool),
    Died(ExitStatus),
}

/// A case that has ended its process or hung.
struct Lost {
    check: usize,
    recipe: Option<Vec<i128>>,
    loss: Loss,
}

pub(super) struct Scheduler<'a> {
    options: &'a Options,
    scratch: &'a Path,
    pub checks: Vec<CheckState<'a>>,
    running: Vec<Running>,
    /// Those whose checks have another failure in hand, which may yet come to nothing.
    waiting: Vec<Lost>,
    seeds: Rng,
    pub started: Instant,
    /// Whether a process has ended without adding its counts of lines.
    pub has_lost_counts: bool,
}

impl<'a> Scheduler<'a> {
    pub fn run(
        suites: &'a [Suite<'a>],
        options: &'a Options,
        scratch: &'a Path,
        watch: &dyn Fn(Totals),
    ) -> io::Result<Self> {
        let checks = suites
            .iter()
            .flat_map(|suite| suite.checks.iter().map(|it| CheckState::new(suite, it)));
        let (checks, seeds, started) =
            (checks.collect(), Rng::with_seed(options.seed), Instant::now());
        let mut scheduler = Self {
            options,
            scratch,
            checks,
            running: Vec::new(),
            waiting: Vec::new(),
            seeds,
            started,
            has_lost_counts: false,
        };
        while scheduler.start_slices()? {
            thread::sleep(TICK);
            for running in std::mem::take(&mut scheduler.running) {
                scheduler.tend(running)?;
            }
            watch(scheduler.totals()?);
        }
        Ok(scheduler)
    }

    /// Returns whether any process is running.
    fn start_slices(&mut self) -> io::Result<bool> {
        let Options { time, jobs, ref interrupt, .. } = *self.options;
        while self.running.len() < jobs && !interrupt.is_raised() {
            let left = time.saturating_sub(self.started.elapsed());
            let open = self.checks.iter().enumerate().filter(|(_, it)| !it.is_over());
            let slice = match open.clone().count() as u32 {
                0 | 1 => left,
                count => (time / (SLICES * count)).saturating_mul(jobs as u32).min(LONGEST_SLICE),
            };
            let due = open.filter(|(_, it)| left >= SHORTEST_SLICE || it.is_owed_a_slice);
            let cost = |it: &CheckState<'_>| {
                it.time_without_gain.saturating_mul(GAIN_WEIGHT).saturating_add(it.time)
            };
            let Some((index, _)) = due.min_by_key(|(_, it)| (!it.is_owed_a_slice, cost(it))) else {
                break;
            };
            let (check, slice) = (&mut self.checks[index], slice.min(left).max(SHORTEST_SLICE));
            let search = Slice {
                seed: self.seeds.u64(..),
                milliseconds: slice.as_millis().try_into().unwrap_or(u64::MAX),
                tested: check.suite.blocks.tested.clone(),
                is_engine_instrumented: check.suite.is_engine_instrumented,
                may_delete: check
                    .suite
                    .checks
                    .iter()
                    .filter(|it| it.corpus == check.info.corpus)
                    .count()
                    == 1,
                import: (check.slices == 0)
                    .then(|| folder_of(check.suite.package).join("fuzz/corpus")),
            };
            (check.slices, check.time_without_gain) =
                (check.slices + 1, check.time_without_gain.saturating_add(slice));
            check.is_owed_a_slice = false;
            let job = Job::Search(check.info.id.clone(), search);
            self.start(index, &job, None)?;
        }
        Ok(!self.running.is_empty())
    }

    fn start(&mut self, check: usize, job: &Job, concludes: Option<Loss>) -> io::Result<()> {
        let CheckState { suite, info, .. } = self.checks[check];
        let mut command = suite.executable.command();
        command.args([&info.test, "--exact", "--nocapture", "--test-threads=2"]);
        command.env("LLVM_PROFILE_FILE", suite.profiles.join("%m.profraw"));
        let (process, started) = (Process::start(command, job, self.scratch)?, Instant::now());
        self.running.push(Running { check, process, started, concludes, begun: (0, 0), gains: 0 });
        Ok(())
    }

    /// Reads a process's mailbox, and deals with it if it has ended or hangs.
    fn tend(&mut self, mut running: Running) -> io::Result<()> {
        let (check, process) = (&mut self.checks[running.check], &mut running.process);
        let status = process.status()?;
        let (begun, gains) = (process.read(Field::Begun)?, process.read(Field::Gains)?);
        if std::mem::replace(&mut running.gains, gains) < gains {
            check.time_without_gain = Duration::ZERO;
        }
        check.blocks = check.blocks.max(process.read(Field::Blocks)?);
        if process.read(Field::Failed)? > 0 {
            check.found_after.get_or_insert(self.started.elapsed());
        }
        if check.is_over() || self.options.interrupt.is_raised() {
            process.ask_to_stop()?;
        }
        running.begun = (begun, if begun == running.begun.0 { running.begun.1 + 1 } else { 0 });
        let slowest = Duration::from_millis(process.read(Field::SlowestMilliseconds)?);
        check.slowest = check.slowest.max(slowest);
        let case_time = check.patience();
        let limit = if begun > 0 { case_time } else { TEST_TIME.max(case_time.saturating_mul(8)) };
        match status {
            Some(status) => self.finish(running, Loss::Died(status)),
            None if TICK * running.begun.1 > limit => {
                let loss = Loss::Hung(check.is_slow);
                self.finish(running, loss)
            }
            None => {
                self.running.push(running);
                Ok(())
            }
        }
    }

    /// `loss` is how the process ended. It counts only if the process had not finished its slice.
    fn finish(&mut self, running: Running, loss: Loss) -> io::Result<()> {
        let Running { check: index, mut process, started, concludes, .. } = running;
        process.kill();
        let (check, mut searched, mut ending) = (&mut self.checks[index], None, None);
        for reply in process.replies() {
            match reply {
                Reply::Searched(it) => searched = Some(it),
                Reply::Ended(it) => ending = Some(*it),
                _ => {}
            }
        }
        let has_failed = process.read(Field::Failed)? > 0;
        let is_done = searched.is_some() && !has_failed;
        // A test that fails after its check is no concern of the search.
        self.has_lost_counts |= !(is_done && matches!(loss, Loss::Died(it) if it.code().is_some()));
        check.time += started.elapsed();
        match searched {
            Some(searched) => check.searched.add(searched),
            None => {
                check.searched.tally.cases += process.read(Field::Cases)?;
                check.searched.tally.skipped += process.read(Field::Skipped)?;
            }
        }
        let ending = match (ending, concludes) {
            (Some(ending), _) => Some(ending),
            (None, Some(Loss::Died(status))) => {
                let why =
                    format!("the test's process ended ({status}), and no one input does that");
                Some(Ending { fault: Some(Fault::new(why)), ..Ending::default() })
            }
            (None, Some(Loss::Hung(true))) => {
                let why =
                    "a case hung, but not when it was run alone. It may depend on earlier cases";
                Some(Ending { fault: Some(Fault::new(why)), ..Ending::default() })
            }
            (None, Some(Loss::Hung(false))) => return self.resume(index),
            (None, None) if is_done => return Ok(()),
            (None, None) => None,
        };
        let is_first = !check.is_over() || has_failed;
        check.found_after.get_or_insert(self.started.elapsed());
        let Some(ending) = ending else {
            let lost = Lost { check: index, recipe: process.recipe()?, loss };
            if is_first {
                return self.conclude(lost);
            }
            self.waiting.push(lost);
            return Ok(());
        };
        check.end(ending);
        Ok(())
    }

    fn conclude(&mut self, Lost { check, recipe, loss }: Lost) -> io::Result<()> {
        self.start(check, &Job::Conclude(self.checks[check].info.id.clone(), recipe), Some(loss))
    }

    /// Goes on with a check, after a case that seemed to hang has passed alone.
    fn resume(&mut self, index: usize) -> io::Result<()> {
        let check = &mut self.checks[index];
        check.is_slow = true;
        if check.ending.is_some() {
            return Ok(());
        }
        if let Some(at) = self.waiting.iter().position(|lost| lost.check == index) {
            let lost = self.waiting.remove(at);
            return self.conclude(lost);
        }
        // The labels and the blocks of the lost slice have gone with its process.
        (check.found_after, check.is_owed_a_slice) = (None, true);
        Ok(())
    }

    fn totals(&self) -> io::Result<Totals> {
        let live = self.running.iter().map(|it| it.process.read(Field::Cases));
        let done = self.checks.iter().map(|it| Ok(it.searched.tally.cases));
        Ok(Totals {
            elapsed: self.started.elapsed(),
            cases: live.chain(done).sum::<io::Result<_>>()?,
            blocks: self.checks.iter().map(|it| it.blocks).sum(),
            checks: self.checks.len(),
            failures: self.checks.iter().filter(|it| it.is_over()).count(),
        })
    }
}
