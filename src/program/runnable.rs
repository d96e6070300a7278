//! A program that has been built, and how it is started.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::environment::as_on_a_judge;
use super::process::{Limits, Run, Way};
use super::sanitizers;
use crate::harness::Fault;

/// The word in a generator's arguments that stands for the seed.
const SEED: &str = "{seed}";

#[derive(Debug, Clone)]
pub(super) struct Program {
    /// The file or the command, as the user gave it.
    pub name: String,
    /// Its file, or the files that its command names.
    pub files: Vec<PathBuf>,
    pub language: Language,
    pub executable: PathBuf,
    /// The arguments for the interpreter or virtual machine. For Python, the last is the script.
    pub options: Vec<OsString>,
    /// The user's arguments that go before those that we add, such as a seed or a checker's files.
    /// They are the further words of a command.
    pub earlier_arguments: Vec<OsString>,
    /// Those that go after ours. They come from flags such as `--gen-arg`.
    pub later_arguments: Vec<OsString>,
    /// A second build of it, with run time checks.
    pub sanitized: Option<PathBuf>,
    /// Whether it is a solution in Python whose output may depend on chance or on the hash seed.
    pub may_vary: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    C,
    Cpp,
    Rust,
    Go,
    Java,
    JavaScript,
    Python,
    /// Python before 3.9. Our own scripts cannot run in it, so it is neither warm nor steered.
    OldPython,
    /// A file that runs as it is.
    Executable,
    /// A command line that starts with a program on `PATH`, such as `kotlin SolKt`.
    Command,
}

impl Program {
    pub fn command(&self, way: Way) -> Command {
        let sanitized = self.sanitized.as_ref().filter(|_| way == Way::Sanitized);
        let mut command = Command::new(sanitized.unwrap_or(&self.executable));
        as_on_a_judge(&mut command).args(&self.options);
        command
    }

    pub fn arguments_around(&self, ours: &[&OsStr]) -> Vec<OsString> {
        let ours = ours.iter().map(OsString::from);
        let earlier = self.earlier_arguments.iter().cloned();
        earlier.chain(ours).chain(self.later_arguments.iter().cloned()).collect()
    }

    /// A generator's arguments, with `seed` in place of each `{seed}`. If there is no `{seed}`, it
    /// goes between the earlier and the later arguments.
    pub fn arguments_with_seed(&self, seed: u32) -> Vec<OsString> {
        let (seed, words) = (seed.to_string(), self.arguments_around(&[]));
        let filled = |word: &OsString| {
            word.to_str().map_or_else(|| word.clone(), |word| word.replace(SEED, &seed).into())
        };
        let filled: Vec<OsString> = words.iter().map(filled).collect();
        if filled == words { self.arguments_around(&[seed.as_ref()]) } else { filled }
    }

    /// The same generator with its seed last, if that is not where it is and the user has not said
    /// where it goes.
    pub fn with_seed_last(&self) -> Option<Self> {
        let has_place = self.arguments_with_seed(1).len() == self.arguments_around(&[]).len();
        let later_arguments = [&self.later_arguments[..], &[SEED.into()]].concat();
        (!has_place && !self.later_arguments.is_empty())
            .then(|| Self { later_arguments, ..self.clone() })
    }

    /// Raises `limits` by what the runtime or the sanitizers use themselves.
    pub fn with_overhead(&self, limits: Limits, way: Way) -> Limits {
        let overhead = match self.language {
            _ if way == Way::Sanitized => return sanitizers::widen(limits),
            Language::Java => 256 << 20,
            Language::JavaScript => 128 << 20,
            _ => 0,
        };
        Limits { memory: limits.memory.saturating_add(overhead), ..limits }
    }

    pub fn cannot_run(&self, error: &io::Error) -> Fault {
        Fault::new(format!("cannot run {}: {error}", self.name))
    }

    pub fn sanitizer_error(&self, run: &Run) -> Option<sanitizers::Error> {
        sanitizers::error_in(run, self.files.first().map(PathBuf::as_path))
    }

    /// How a run ended, as the rest of a sentence that starts with the program's name.
    pub fn describe(&self, run: &Run) -> String {
        match self.sanitizer_error(run) {
            Some(error) => format!("was stopped by a run time check:\n{error}"),
            None => run.describe(),
        }
    }

    /// The fault of a trusted program, such as the `"reference"`, that ended badly.
    pub fn broke(&self, role: &str, run: &Run) -> Fault {
        Fault::new(format!("the {role} {} {}", self.name, self.describe(run)))
    }
}
