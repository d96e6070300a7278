//! Python interpreters that stay alive, each running a server of ours on the user's script.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fs, io};

use super::Program;
use super::process::{self, Cost, Ended, Host, Job, Limits, Run, Servers, Way, encoded};

const WARM: &[(&str, &str)] = &[("__main__.py", include_str!("warm.py"))];
const SHARED: (&str, &str) = ("warm_script.py", include_str!("warm_script.py"));
/// An interpreter is replaced after this many runs at the latest.
const MOST_RUNS: u64 = 500;
/// A warm run is stopped after an eighth of the time limit and this much. One that takes longer
/// gains little from starting warm.
const WARM_TIME: Duration = Duration::from_millis(250);

/// A pool of interpreters that serve `program`, each started in a `folder`. `files` are the name
/// and the source of each of the server's modules.
pub(super) fn servers<'a>(
    host: &'a Host,
    program: &Program,
    files: &[(&str, &str)],
    variables: &'static [(&str, &str)],
    folder: impl Fn() -> io::Result<PathBuf> + Send + Sync + 'a,
) -> io::Result<Servers<'a>> {
    // Python puts a folder that it runs on `sys.path` even where it would not put a script's.
    let package = host.temporary_folder()?.keep();
    for (name, source) in files.iter().chain([&SHARED]) {
        fs::write(package.join(name), source)?;
    }
    let mut program = program.clone();
    program.options.insert(program.options.len() - 1, package.into());
    Ok(Servers::new(host, move || {
        let mut command = program.command(Way::Plain);
        command.envs(variables.iter().copied()).current_dir(folder()?);
        Ok(command)
    }))
}

/// Whether what a script prints may depend on chance or on the hash seed. In doubt, yes.
pub(super) fn may_vary(host: &Host, script: &Program) -> bool {
    let mut program = script.clone();
    let last = program.options.len() - 1;
    program.options.splice(last..last, ["-c".into(), include_str!("may_vary.py").into()]);
    let job = Job::new(b"", Limits::HELPER).in_folder(host.scratch());
    !process::run(host, program.command(Way::Plain), job).is_ok_and(|run| run.stdout == b"False\n")
}

/// Runs a script with no steering, and without waiting for Python to start.
pub(super) struct Warm<'a>(Servers<'a>);

impl<'a> Warm<'a> {
    pub fn new(host: &'a Host, program: &Program) -> io::Result<Self> {
        let servers = servers(host, program, WARM, &[], || Ok(host.scratch().to_owned()))?;
        // A fork keeps its parent's hash seed. So where that matters, the first cases have an
        // interpreter each, and even a short search meets dozens of seeds.
        Ok(Self(match program.may_vary {
            true => servers.replaced_after(|runs| (1 + runs / 8).min(MOST_RUNS)),
            false => servers.replaced_after(|_| MOST_RUNS),
        }))
    }

    /// The next run has a new interpreter.
    pub fn renew(&self) {
        self.0.renew();
    }

    /// Starting Python takes time and memory too. So a warm run has at most half of either limit,
    /// and one that needs more is left to the plain way.
    pub fn run(&self, arguments: &[OsString], job: Job<'_>) -> io::Result<Run> {
        let Limits { time, memory, output } = job.limits;
        let limits =
            Limits { time: (time / 2).min(time / 8 + WARM_TIME), memory: memory / 2, output };
        let (folder, job) = (job.folder.unwrap_or(".".as_ref()), Job { limits, ..job });
        let request = format!("{} {}\n", encoded(&[folder]), encoded(arguments));
        self.0.ask(&request, job, |reply| {
            let mut numbers = reply.split(' ').map(|word| word.parse::<u64>().ok());
            let status = ExitStatus::from_raw(numbers.next()??.try_into().ok()?);
            let cost = Cost::new(Duration::from_micros(numbers.next()??), numbers.next()??);
            Some(Ended { status, cost })
        })
    }
}
