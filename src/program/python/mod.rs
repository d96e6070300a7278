//! Python interpreters that stay alive, each running a server of ours on the user's script.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

use super::Program;
use super::process::{Cost, Ended, Host, Job, Run, Servers, encoded};

const WARM: &[(&str, &str)] = &[("warm.py", include_str!("warm.py"))];
const SHARED: (&str, &str) = ("warm_script.py", include_str!("warm_script.py"));
/// An interpreter is replaced after this many runs. Each has its own hash seed, and so its own
/// order for sets of strings, and a solution should be tried with many orders.
const RUNS_OF_ONE_INTERPRETER: u64 = 500;

/// A pool of interpreters that serve `program`. `files` are the name and the source of each of the
/// server's modules, the main one first.
pub(super) fn servers<'a>(
    host: &'a Host,
    program: &Program,
    files: &[(&str, &str)],
    variables: &'static [(&str, &str)],
) -> io::Result<Servers<'a>> {
    let folder = TempDir::new_in(host.scratch())?.keep();
    for (name, source) in files.iter().chain([&SHARED]) {
        fs::write(folder.join(name), source)?;
    }
    let mut program = program.clone();
    program.options.insert(program.options.len() - 1, folder.join(files[0].0).into());
    Ok(Servers::new(host, move || {
        let mut command = program.command();
        command.envs(variables.iter().copied());
        command
    }))
}

/// Runs a script with no steering, and without waiting for Python to start.
pub(super) struct Warm<'a>(Servers<'a>);

impl<'a> Warm<'a> {
    pub fn new(host: &'a Host, program: &Program) -> io::Result<Self> {
        Ok(Self(servers(host, program, WARM, &[])?.replaced_after(RUNS_OF_ONE_INTERPRETER)))
    }

    pub fn run(&self, arguments: &[OsString], job: Job<'_>) -> io::Result<Run> {
        let folder = job.folder.map_or(OsStr::new(""), |it| it.as_os_str());
        let request = format!("{} {}\n", encoded(&[folder]), encoded(arguments));
        self.0.ask(&request, job, |reply| {
            let mut numbers = reply.split(' ').map(|word| word.parse::<u64>().ok());
            let status = ExitStatus::from_raw(numbers.next()??.try_into().ok()?);
            let cost = Cost::new(Duration::from_micros(numbers.next()??), numbers.next()??);
            Some(Ended { status, cost })
        })
    }
}
