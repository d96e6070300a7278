//! Runs a program again and again.
//!
//! A Python script can start *warm*: in an interpreter that is already running, since starting one
//! takes longer than a typical run.

use std::ffi::{OsStr, OsString};
use std::io;
use std::time::Instant;

use super::process::{self, Ending, Host, Job, Limits, Run};
use super::python::Warm;
use super::{Language, Program};
use crate::harness::Fault;

pub(super) struct Runner<'a> {
    pub host: &'a Host,
    pub program: Program,
    warm: Option<Warm<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// In a Python interpreter that is already running. Other languages start fresh even so.
    Warm,
    /// In a new process, as on a judge.
    Fresh,
}

impl<'a> Runner<'a> {
    pub fn new(host: &'a Host, program: Program) -> Result<Self, Fault> {
        let warm = (program.language == Language::Python).then(|| Warm::new(host, &program));
        let warm = warm.transpose().map_err(|error| program.cannot_run(&error))?;
        Ok(Self { host, program, warm })
    }

    pub fn can_start_warm(&self) -> bool {
        self.warm.is_some()
    }

    /// Whether each run may have to start an interpreter or a virtual machine.
    pub fn starts_slowly(&self) -> bool {
        use Language::{Command, Java, JavaScript, OldPython};
        matches!(self.program.language, Command | Java | JavaScript | OldPython)
    }

    pub fn run(&self, arguments: &[OsString], job: Job<'_>, start: Start) -> Result<Run, Fault> {
        let job = Job { limits: self.program.with_overhead(job.limits), ..job };
        let started = Instant::now();
        let run = match self.warm.as_ref().filter(|_| start == Start::Warm) {
            Some(warm) => warm.run(arguments, job),
            None => {
                let mut command = self.program.command();
                command.args(arguments);
                process::run(self.host, command, job)
            }
        };
        run.map_err(|error| self.cannot_finish(&error, started))
    }

    pub fn cannot_finish(&self, error: &io::Error, started: Instant) -> Fault {
        if error.kind() == io::ErrorKind::Interrupted {
            self.host.note_interrupted(&self.program.name, started.elapsed());
        }
        self.program.cannot_run(error)
    }

    /// Runs a generator, checker or validator, in the current folder as a shell would.
    pub fn help(&self, arguments: &[OsString], input: &[u8]) -> Result<Run, Fault> {
        let run = self.run(arguments, Job::new(input, Limits::HELPER), Start::Warm)?;
        Ok(if run.lost_a_thread() { Run { ending: Ending::Exception, ..run } } else { run })
    }

    /// As [`help`](Self::help), with the user's arguments around `ours`.
    pub fn call(&self, ours: &[&OsStr], input: &[u8]) -> Result<Run, Fault> {
        self.help(&self.program.arguments_around(ours), input)
    }
}
