//! A program that has been built, and how it is started.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::process::{Ending, Limits, Run, escaped};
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
    pub is_sanitized: bool,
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
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.options).envs(sanitizers::variables());
        if self.language == Language::Java {
            // Otherwise it cannot find a class whose name is not in ASCII.
            command.env("LC_ALL", "C.UTF-8");
        }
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

    /// Raises `limits` by what the runtime or the sanitizers use themselves.
    pub fn with_overhead(&self, limits: Limits) -> Limits {
        let overhead = match self.language {
            _ if self.is_sanitized => return sanitizers::widen(limits),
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
        sanitizers::error_in(run, self.files.first().map(PathBuf::as_path), self.is_sanitized)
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

    /// What a generator printed. If it failed, the fault carries its output up to then.
    pub fn generated(&self, run: Run) -> Result<Vec<u8>, Fault> {
        if run.exit_code() == Some(0) {
            Ok(run.stdout)
        } else if run.ending == Ending::OutputLimit {
            let (name, limit) = (&self.name, Limits::HELPER.output >> 20);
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
