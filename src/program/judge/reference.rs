//! The user's slow but right program.

use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use super::reach::Reach;
use super::solver::Answer;
use super::{Expected, Solver};
use crate::harness::Fault;
use crate::harness::report::count_of;
use crate::program::process::Ending;
use crate::program::{Limits, Start};

pub(in crate::program) struct Reference<'a> {
    pub solver: Solver<'a>,
    limits: Limits,
    reach: Mutex<Reach>,
    /// Whether it reads its input in an empty folder although it did not in the current one, as
    /// with a `freopen` that applies only if the file exists. Set when it first leaves an input
    /// unread.
    prefers_a_file: OnceLock<bool>,
}

impl<'a> Reference<'a> {
    pub fn new(solver: Solver<'a>, time: Duration) -> Self {
        let limits = Limits { time, ..Limits::HELPER };
        Self { solver, limits, reach: Mutex::default(), prefers_a_file: OnceLock::new() }
    }

    pub fn expect(&self, input: &[u8], start: Start) -> Result<Expected, Fault> {
        let Answer { mut run, ruling, .. } = self.solver.answer(input, None, self.limits, start)?;
        if let Some(objection) = ruling.and_then(|it| it.objection) {
            let name = &self.solver.program().name;
            return Err(Fault::new(format!(
                "the interactor rejects the reference {name}.\n{objection}"
            )));
        }
        if run.lost_a_thread() {
            run.ending = Ending::Exception;
        }
        if matches!(run.ending, Ending::TimeLimit | Ending::MemoryLimit) {
            return Ok(Expected::Unknown);
        }
        if run.ignored_input && *self.prefers_a_file.get_or_init(|| self.reads_elsewhere(input)) {
            return Err(Fault::new(format!(
                "the reference {} did not read its input. In an empty folder it does, so it seems \
                 to prefer a file in this one",
                self.solver.program().name
            )));
        }
        if run.exit_code() != Some(0) {
            return Err(self.solver.program().broke("reference", &run));
        }
        Ok(Expected::Output { text: run.stdout, ignores_input: run.ignored_input })
    }

    /// As [`expect`](Self::expect), and records in `reach` whether the reference finished.
    pub(super) fn expect_and_note(&self, input: &[u8], start: Start) -> Result<Expected, Fault> {
        let expected = self.expect(input, start)?;
        self.reach().note(input.len(), !matches!(expected, Expected::Unknown));
        Ok(expected)
    }

    pub(super) fn admits(&self, input: &[u8], refused: u64) -> bool {
        self.reach().admits(input.len(), refused as usize)
    }

    /// A warning if the search left out inputs as too long for the reference.
    pub fn warning(&self) -> Option<String> {
        let reach = self.reach();
        (reach.passed_over > 0).then(|| {
            format!(
                "the reference passed its limits, so the search passed over {}. The longest that \
                 was compared had {}",
                count_of(reach.passed_over, "long input"),
                count_of(reach.longest_finished as u64, "byte"),
            )
        })
    }

    fn reads_elsewhere(&self, input: &[u8]) -> bool {
        let answer = |it: &_| self.solver.answer_in(it, input, self.limits, Start::Warm);
        self.solver.folder().and_then(|it| answer(&it)).is_ok_and(|it| !it.run.ignored_input)
    }

    fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().expect("no thread panics")
    }
}
