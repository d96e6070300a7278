//! A reference, generator, checker or validator: a program that is trusted, and runs in the user's
//! folder as it would from a shell.

use std::ffi::OsStr;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::process::{Ending, Python, Run, escaped};
use super::python::{Pool, WARM};
use super::{Host, Limits, Program};
use crate::harness::Fault;

pub(super) struct Helper<'a> {
    pub(super) host: &'a Host,
    pub(super) program: Program,
    interpreters: Option<Pool<'a>>,
}

impl<'a> Helper<'a> {
    pub fn new(host: &'a Host, program: Program) -> Result<Self, Fault> {
        let interpreters = (program.python == Some(Python::Recent))
            .then(|| Pool::new(host, program.clone(), WARM));
        Ok(Self { host, program, interpreters: interpreters.transpose()? })
    }

    /// Python helpers share a live interpreter.
    pub fn starts_slowly(&self) -> bool {
        self.interpreters.is_none() && self.program.starts_slowly()
    }

    pub(super) fn run(
        &self,
        arguments: &[&OsStr],
        input: &[u8],
        limits: Limits,
    ) -> Result<Run, Fault> {
        let mut run = self.start(arguments, input, limits)?;
        // Python and Java end with status 0 when the thread that did the work has crashed.
        let mut lines = run.stderr.split(|&byte| byte == b'\n');
        if run.exit_code() == Some(0) && lines.any(|line| line.starts_with(b"Exception in thread"))
        {
            run.ending = Ending::Exception;
        }
        Ok(run)
    }

    fn start(&self, arguments: &[&OsStr], input: &[u8], limits: Limits) -> Result<Run, Fault> {
        let Some(interpreters) = &self.interpreters else {
            let mut command = self.program.command();
            command.args(arguments).args(&self.program.later_arguments);
            return self.program.run_as(self.host, command, input, limits);
        };
        let hexadecimal = |word: &&OsStr| {
            word.as_encoded_bytes().iter().map(|byte| format!("{byte:02x}")).collect::<String>()
                + " "
        };
        let request = arguments.iter().map(hexadecimal).collect::<String>() + "\n";
        interpreters.ask(&request, input, limits, |status| {
            Some(Ending::Status(ExitStatus::from_raw(status.parse().ok()?)))
        })
    }
}

impl Program {
    /// The fault of a helper, such as the `"reference"`, that ended badly.
    pub(super) fn broke(&self, role: &str, run: &Run) -> Fault {
        Fault::new(format!("the {role} {} {}", self.source.display(), run.describe()))
    }

    /// What a generator printed, or its fault with what it had printed by then.
    pub(super) fn generated(&self, run: Run) -> Result<Vec<u8>, Fault> {
        if run.exit_code() == Some(0) {
            Ok(run.stdout)
        } else if run.ending == Ending::OutputLimit {
            let (name, limit) = (self.source.display(), Limits::HELPER.output >> 20);
            Err(Fault::new(format!(
                "the generator {name} printed more than {limit} MiB, which is the limit"
            )))
        } else if run.stdout.is_empty() {
            Err(self.broke("generator", &run))
        } else {
            Err(self.broke("generator", &run).on(escaped(&run.stdout)))
        }
    }
}
