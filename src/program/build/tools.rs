//! Finding and running compilers and interpreters.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Build, BuildError};
use crate::program::process::{self, Ending, Job, Limits, Run, escaped};

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 8 << 30, output: 4 << 20 };
const SHOWN_COMPILER_LINES: usize = 60;

/// A compiler or interpreter, and the words that always follow it.
#[derive(Debug, Clone)]
pub(super) struct Tool {
    pub executable: PathBuf,
    pub arguments: Vec<OsString>,
}

impl Tool {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        command
    }
}

impl Build<'_> {
    /// The tool that the environment variable names, or else the first of `defaults` that is
    /// installed.
    pub(super) fn tool(
        &self,
        variable: &'static str,
        defaults: &[&str],
    ) -> Result<Tool, BuildError> {
        let whole = self.variable(variable).filter(|whole| Path::new(whole).is_file());
        let mut arguments = whole.map_or_else(|| self.words_of(variable), |it| Ok(vec![it]))?;
        let names = match arguments.is_empty() {
            true => defaults.iter().map(OsString::from).collect(),
            false => vec![arguments.remove(0)],
        };
        match names.iter().find_map(|name| path::absolute(which::which(name).ok()?).ok()) {
            Some(executable) => Ok(Tool { executable, arguments }),
            None => {
                let tool = names[0].to_string_lossy().into_owned();
                Err(BuildError::MissingTool { path: self.path.to_owned(), tool, variable })
            }
        }
    }

    fn variable(&self, name: &'static str) -> Option<OsString> {
        self.builder.variables.lock().expect("no thread panics").insert(name);
        env::var_os(name)
    }

    /// A variable split as a shell would split it, though nothing in it is expanded.
    pub(super) fn words_of(&self, variable: &'static str) -> Result<Vec<OsString>, BuildError> {
        let text = self.variable(variable).unwrap_or_default();
        let words =
            text.to_str().and_then(shlex::split).ok_or(BuildError::BadVariable(variable))?;
        Ok(words.into_iter().map(OsString::from).collect())
    }

    pub(super) fn try_tool(&self, command: &mut Command) -> Result<Run, BuildError> {
        let host = self.builder.host;
        // An interrupted compiler cannot tidy up after itself.
        command.env("TMPDIR", host.scratch());
        let command = std::mem::replace(command, Command::new(""));
        process::run(host, command, Job::new(b"", COMPILER_LIMITS)).map_err(|error| self.io(error))
    }

    /// Returns what the tool printed, if it succeeds.
    pub(super) fn run_tool(&self, command: &mut Command) -> Result<Vec<u8>, BuildError> {
        let run = self.try_tool(command)?;
        if run.exit_code() == Some(0) {
            return Ok(run.stdout);
        }
        let printed = escaped(&[run.stdout, run.stderr].concat());
        let mut lines: Vec<String> =
            printed.lines().take(SHOWN_COMPILER_LINES).map(Into::into).collect();
        if lines.is_empty() || matches!(run.ending, Ending::TimeLimit | Ending::MemoryLimit) {
            lines.push(format!("the compiler {}", run.ending));
        }
        Err(BuildError::Compile { path: self.path.to_owned(), output: lines.join("\n") })
    }
}
