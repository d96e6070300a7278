//! One run of one process, under limits.

mod conversation;
mod folders;
mod host;
mod meter;
mod run;
mod servers;
mod streams;
mod usage;

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub(super) use conversation::{Conversation, Speaker, Turn, converse};
pub(super) use folders::{Contents, Entry, Folder, Folders};
use host::Group;
pub(super) use host::Host;
use meter::{Meter, TICK};
pub(crate) use run::Cost;
pub(super) use run::{Ended, Ending, Run, Way, escaped};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
pub(super) use servers::{Servers, encoded};
use streams::Outputs;
pub(super) use streams::{InputFile, MOST_STDERR_BYTES};

/// What runtimes print when they are refused memory.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "MemoryError",
    "memory allocation of",
    "heap out of memory",
    "runtime: out of memory",
];

#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: usize,
}

impl Limits {
    /// For a generator, checker or validator, which should never come near them.
    pub const HELPER: Self = Self {
        time: Duration::from_secs(10),
        memory: 2 << 30,
        output: crate::harness::store::MOST_INPUT_BYTES,
    };
}

/// What one run is given.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub input: &'a [u8],
    pub limits: Limits,
    /// Where it runs. Only a compiler runs in the current folder.
    pub folder: Option<&'a Path>,
    /// A file that takes the place of stdout if the program makes it.
    pub output_file: Option<&'a Path>,
}

impl<'a> Job<'a> {
    pub fn new(input: &'a [u8], limits: Limits) -> Self {
        Self { input, limits, folder: None, output_file: None }
    }

    pub fn in_folder(self, folder: &'a Path) -> Self {
        Self { folder: Some(folder), ..self }
    }
}

/// Runs `command` to its end, or until it passes a limit. Nothing that it started survives.
///
/// Its standard streams are files, as on a judge: it may map them, or end without draining them.
pub(super) fn run(host: &Host, mut command: Command, job: Job<'_>) -> io::Result<Run> {
    let stdin = InputFile::holding(host.unnamed_file()?, job.input)?;
    let outputs = Outputs::new(host)?;
    command.stdin(stdin.share()?);
    outputs.connect(&mut command)?;
    let mut process = Process::start(host, command, job)?;
    let cut_short = loop {
        wait_for_any(&[&process], &[])?;
        if process.has_exited()? || outputs.is_flooded(job) {
            break None;
        }
        if let Some(ending) = process.exceeded()? {
            break Some(ending);
        }
    };
    let ended = process.end()?;
    Ok(Run { ignored_input: stdin.is_unread(), ..outputs.collect(job, ended, cut_short)? })
}

/// A running program and its limits.
struct Process<'a> {
    group: Group<'a>,
    meter: Meter,
    /// Becomes readable when the process ends, where the system offers that.
    exit_notice: Option<OwnedFd>,
}

impl<'a> Process<'a> {
    fn start(host: &'a Host, mut command: Command, job: Job<'_>) -> io::Result<Self> {
        if let Some(folder) = job.folder {
            command.current_dir(folder);
        }
        let group = host.spawn(command)?;
        let (meter, exit_notice) = (Meter::new(group.pid(), job.limits), exit_notice(group.pid()));
        Ok(Self { group, meter, exit_notice })
    }

    fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.group.pid()), options)?.is_some())
    }

    /// The limit that it has exceeded, if any. An interrupt, such as Ctrl-C, is an error.
    fn exceeded(&mut self) -> io::Result<Option<Ending>> {
        self.group.heed_interrupt()?;
        Ok(self.meter.exceeded())
    }

    fn end(&mut self) -> io::Result<Ended> {
        let used = self.group.end()?;
        let time = used.rusage.utime + used.rusage.stime + self.meter.asleep;
        Ok(Ended { status: used.status, cost: Cost::new(time, used.rusage.maxrss) })
    }
}

/// Waits until one of `processes` ends or one of `others` is ready, for one `TICK` at most.
fn wait_for_any(processes: &[&Process<'_>], others: &[PollFd<'_>]) -> io::Result<()> {
    let notices = processes.iter().filter_map(|process| process.exit_notice.as_ref());
    let mut watched: Vec<_> = notices.map(|notice| PollFd::new(notice, PollFlags::IN)).collect();
    let patience = if watched.len() == processes.len() { TICK } else { TICK / 100 };
    watched.extend_from_slice(others);
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
    Ok(())
}

/// Checks the limits once more after a run, since a program may exceed one and exit between two
/// polls.
fn ending_of(Ended { status, cost }: Ended, stderr: &[u8], limits: Limits) -> Ending {
    let took_too_much = cost.memory > limits.memory && cost.is_memory_exact;
    let was_refused = || {
        let stderr = String::from_utf8_lossy(stderr);
        !status.success() && OUT_OF_MEMORY.iter().any(|words| stderr.contains(words))
    };
    if (took_too_much && status.signal().is_none()) || was_refused() {
        Ending::MemoryLimit
    } else if cost.time > limits.time {
        Ending::TimeLimit
    } else {
        Ending::Status(status)
    }
}

fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    return Some(pid).and(None);
}
