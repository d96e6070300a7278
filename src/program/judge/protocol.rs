//! How checkers and validators are called, and what their exit statuses mean.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::Fault;
use crate::harness::store::read_input;
use crate::program::process::{Run, escaped};
use crate::program::{Program, Runner};

/// Python, Java, Node and Go crash with a status that testlib reads as a wrong answer.
const CRASH_MARKS: [&str; 4] =
    ["Traceback (most recent call last)", "Exception in thread", "Node.js v", "goroutine 1 ["];
const TRY_KATTIS: &str = "Does it need --protocol kattis?";

/// The convention that the jury's programs follow.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Protocol {
    /// `checker INPUT ACTUAL EXPECTED`, and status 0 accepts
    #[default]
    Testlib,
    /// `checker INPUT EXPECTED FEEDBACK_DIR/ < ACTUAL`, and status 42 accepts
    Kattis,
}

pub(in crate::program) struct Checker<'a>(pub Runner<'a>, pub Protocol);

pub(in crate::program) struct Validator<'a>(pub Runner<'a>, pub Protocol);

/// Makes the folder in which a Kattis program leaves its messages.
pub(super) fn feedback_folder(parent: &Path) -> std::io::Result<PathBuf> {
    // The empty name makes the path end in a separator.
    let feedback = parent.join("feedback").join("");
    fs::create_dir(&feedback).map(|()| feedback)
}

impl Protocol {
    pub(super) fn accepting_status(self) -> i32 {
        if self == Self::Kattis { 42 } else { 0 }
    }

    /// The verdict of a checker or an interactor that ran with its files in `folder`: `None` if it
    /// accepted, its message if it rejected, and a fault for any other ending.
    pub(super) fn objection(
        self,
        role: &str,
        program: &Program,
        run: &Run,
        folder: &Path,
    ) -> Result<Option<String>, Fault> {
        let messages = ["judgemessage.txt", "judgeerror.txt"]
            .map(|name| read_input(&folder.join("feedback").join(name)).unwrap_or_default());
        let feedback = escaped(messages.join(&b'\n').trim_ascii());
        let printed = || escaped([&run.stdout[..], &run.stderr].concat().trim_ascii());
        let hint = match (self, run.exit_code()) {
            (_, Some(status)) if status == self.accepting_status() => return Ok(None),
            (Self::Testlib, Some(1 | 2 | 4 | 8)) if !run.has_said(&CRASH_MARKS) => {
                return Ok(Some(printed()));
            }
            (Self::Kattis, Some(43)) if feedback.is_empty() => return Ok(Some(printed())),
            (Self::Kattis, Some(43)) => return Ok(Some(feedback)),
            (Self::Testlib, Some(42 | 43)) => TRY_KATTIS.to_owned(),
            (Self::Testlib, Some(7)) => {
                "That status gives points, and it is not known how many are \
                full marks. Make it accept or reject."
                    .to_owned()
            }
            (Self::Kattis, _) if !feedback.is_empty() => format!("Its message:\n{feedback}"),
            _ => String::new(),
        };
        Err(Fault::new(format!("{}\n{hint}", program.broke(role, run).message).trim_end()))
    }
}

impl Checker<'_> {
    /// Its message if it rejects `actual`.
    pub(super) fn objection(
        &self,
        input: &[u8],
        expected: &[u8],
        actual: &[u8],
    ) -> Result<Option<String>, Fault> {
        let Self(checker, protocol) = self;
        let cannot_run = |error| checker.program.cannot_run(&error);
        let folder = checker.host.work_dir().map_err(cannot_run)?;
        let file = |name, content| {
            let path = folder.join(name);
            fs::write(&path, content).map(|()| path).map_err(cannot_run)
        };
        let (input, expected) = (file("input", input)?, file("expected", expected)?);
        let (paths, stdin) = match protocol {
            Protocol::Testlib => ([input, file("actual", actual)?, expected], &[][..]),
            Protocol::Kattis => {
                ([input, expected, feedback_folder(&folder).map_err(cannot_run)?], actual)
            }
        };
        let run = checker.call(&paths.each_ref().map(|path| path.as_os_str()), stdin)?;
        protocol.objection("checker", &checker.program, &run, &folder)
    }

    /// As `objection`, with an empty expected output since there is no reference. It is a fault if
    /// the checker turns out to need one: if it rejects `actual`, but accepts it when it is also
    /// given as the expected output.
    pub(super) fn objection_without_answer(
        &self,
        input: &[u8],
        actual: &[u8],
    ) -> Result<Option<String>, Fault> {
        const NEED: &str = "the expected output was empty, since there is no --reference";
        let objection = self.objection(input, b"", actual);
        let objection =
            objection.map_err(|it| Fault::new(format!("{NEED}, and {}", it.message)))?;
        if objection.is_some() && matches!(self.objection(input, actual, actual), Ok(None)) {
            let name = &self.0.program.name;
            return Err(Fault::new(format!("{NEED}, but the checker {name} compares with it")));
        }
        Ok(objection)
    }
}

impl Validator<'_> {
    /// How it ended, if it does not accept `input`.
    pub fn objection(&self, input: &[u8]) -> Result<Option<String>, Fault> {
        let Self(validator, protocol) = self;
        let run = validator.call(&[], input)?;
        let hint = match (protocol, run.exit_code()) {
            (_, Some(status)) if status == protocol.accepting_status() => return Ok(None),
            (Protocol::Testlib, Some(42)) => TRY_KATTIS,
            (Protocol::Kattis, Some(0)) => "With --protocol kattis, it must accept with status 42.",
            _ => "",
        };
        let message = validator.program.broke("validator", &run).message;
        Ok(Some(format!("{message}\n{hint}").trim_end().to_owned()))
    }
}
