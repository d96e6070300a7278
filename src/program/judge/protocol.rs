//! How checkers and validators are called, and what their exit statuses mean.

use std::fs;

use crate::harness::Fault;
use crate::harness::store::read_input;
use crate::program::Helper;
use crate::program::process::{Limits, Run, escaped};

/// The convention that a checker and a validator follow.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Protocol {
    /// `checker INPUT ACTUAL EXPECTED`, and status 0 accepts
    #[default]
    Testlib,
    /// `checker INPUT EXPECTED FEEDBACK_DIR/ < ACTUAL`, and status 42 accepts
    Kattis,
}

impl Protocol {
    /// The checker's message if it rejects `actual`.
    pub(super) fn check(
        self,
        checker: &Helper<'_>,
        [input, expected, actual]: [&[u8]; 3],
    ) -> Result<Option<String>, Fault> {
        let cannot_run = |error| checker.program.cannot_run(&error);
        let work_dir = checker.host.work_dir().map_err(cannot_run)?;
        let file = |name, content| {
            let path = work_dir.join(name);
            fs::write(&path, content).map(|()| path).map_err(cannot_run)
        };
        let (input, expected) = (file("input", input)?, file("expected", expected)?);
        let (paths, stdin) = match self {
            Self::Testlib => ([input, file("actual", actual)?, expected], &[][..]),
            Self::Kattis => {
                // The empty name makes the path end in a separator.
                let feedback = work_dir.join("feedback").join("");
                fs::create_dir(&feedback).map_err(cannot_run)?;
                ([input, expected, feedback], actual)
            }
        };
        let run =
            checker.run(&paths.each_ref().map(|path| path.as_os_str()), stdin, Limits::HELPER)?;
        let message = match (self, run.exit_code()) {
            (Self::Testlib, Some(0)) | (Self::Kattis, Some(42)) => return Ok(None),
            (Self::Testlib, Some(1 | 2 | 4 | 8)) if !ended_in_exception(&run) => {
                [run.stdout, run.stderr].concat()
            }
            (Self::Kattis, Some(43)) => {
                read_input(&work_dir.join("feedback/judgemessage.txt")).unwrap_or(run.stderr)
            }
            (Self::Testlib, Some(42 | 43)) => {
                let message = checker.program.broke("checker", &run).message;
                return Err(Fault::new(format!("{message}\nDoes it need --protocol kattis?")));
            }
            _ => return Err(checker.program.broke("checker", &run)),
        };
        Ok(Some(escaped(message.trim_ascii())))
    }

    /// The validator's run if it does not accept `input`.
    pub(super) fn validate(
        self,
        validator: &Helper<'_>,
        input: &[u8],
    ) -> Result<Option<Run>, Fault> {
        let run = validator.run(&[], input, Limits::HELPER)?;
        let accepting = if self == Self::Kattis { 42 } else { 0 };
        Ok((run.exit_code() != Some(accepting)).then_some(run))
    }
}

/// Python, Java, Node and Go crash with a status that testlib reads as a wrong answer.
fn ended_in_exception(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let marks =
        ["Traceback (most recent call last)", "Exception in thread", "Node.js v", "goroutine 1 ["];
    stderr.lines().any(|line| marks.iter().any(|mark| line.starts_with(mark)))
}
