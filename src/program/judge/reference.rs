//! The oracle for a problem of the user's: their validator, then their reference.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::reach::Reach;
use super::solution::Expected;
use super::{Protocol, Solution};
use crate::harness::report::count_of;
use crate::harness::{Failure, Fault, Oracle, Purpose, Tally};
use crate::program::process::Ending;
use crate::program::{Helper, Input, Limits};

pub(in crate::program) struct Reference<'a> {
    solution: Solution<'a>,
    program: Helper<'a>,
    time: Duration,
    validator: Option<(Helper<'a>, Protocol)>,
    reach: Mutex<Reach>,
}

impl<'a> Reference<'a> {
    pub fn new(
        solution: Solution<'a>,
        program: Helper<'a>,
        time: Duration,
        validator: Option<(Helper<'a>, Protocol)>,
    ) -> Self {
        Self { solution, program, time, validator, reach: Mutex::default() }
    }

    /// What an agreement does not cover.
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

    fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().expect("no thread panics")
    }

    fn expect(&self, input: &Input) -> Result<Expected, Fault> {
        if let Some((validator, protocol)) = &self.validator
            && let Some(run) = protocol.validate(validator, &input.text)?
        {
            if input.is_edited {
                return Ok(Expected::Invalid);
            }
            let message = validator.program.broke("validator", &run).message;
            return Err(Fault::new(format!("this input is not accepted as valid: {message}")));
        }
        let run =
            self.program.run(&[], &input.text, Limits { time: self.time, ..Limits::HELPER })?;
        let expected = match run.ending {
            Ending::TimeLimit | Ending::MemoryLimit => Expected::Unknown,
            _ if run.exit_code() == Some(0) => Expected::Output(run.stdout),
            _ => return Err(self.program.program.broke("reference", &run)),
        };
        self.reach().note(input.text.len(), matches!(expected, Expected::Output(_)));
        Ok(expected)
    }
}

impl Oracle<Input> for Reference<'_> {
    fn check(
        &self,
        input: &Input,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        self.solution.judge(&input.text, purpose, tally, || self.expect(input))
    }

    fn admits(&self, input: &Input, refused: u64) -> bool {
        self.reach().admits(input.text.len(), refused as usize)
    }
}
