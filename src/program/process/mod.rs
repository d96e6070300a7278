//! One run of one program, under limits.

mod host;
mod meter;
mod stream;
mod usage;

use std::ffi::OsString;
use std::fmt;
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

pub(super) use host::Group;
pub(crate) use host::Host;
pub(super) use meter::{Meter, TICK};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use stream::{Stream, read_available};
use wait4::ResUse;

use crate::harness::Fault;

/// A run that writes more than this to stderr is stopped.
pub(super) const MOST_STDERR_BYTES: usize = 64 << 20;
/// How much of the end of stderr is kept.
const KEPT_STDERR_BYTES: usize = 64 << 10;
const SHOWN_STDERR_LINES: usize = 20;
const SHOWN_STDERR_BYTES: usize = 2_000;
/// What runtimes print when they are refused memory.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "MemoryError",
    "memory allocation of",
    "heap out of memory",
    "runtime: out of memory",
];

/// Something that can be run.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    /// The file as the user named it.
    pub(crate) source: PathBuf,
    pub(super) executable: PathBuf,
    pub(super) arguments: Vec<OsString>,
    /// For a runtime that limits its own heap: what it may use beyond the memory limit.
    pub(super) overhead: u64,
    pub(super) python: Option<Python>,
    /// For a generator: what follows the seed.
    pub(super) later_arguments: Vec<OsString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Python {
    /// Before 3.9, which our own scripts need.
    Old,
    Recent,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Status(ExitStatus),
    /// An uncaught exception that left no mark on the exit status.
    Exception,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

pub(super) struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Only its end.
    pub stderr: Vec<u8>,
}

impl Limits {
    /// For a generator, checker or validator, which should never come near them.
    pub(super) const HELPER: Self = Self {
        time: Duration::from_secs(10),
        memory: 2 << 30,
        output: crate::harness::store::MOST_INPUT_BYTES,
    };
}

impl Program {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        command
    }

    /// Whether each run has to start an interpreter or a virtual machine.
    pub(super) fn starts_slowly(&self) -> bool {
        self.python.is_some() || self.overhead > 0
    }

    /// Runs it in an empty folder.
    pub(super) fn run(&self, host: &Host, input: &[u8], limits: Limits) -> Result<Run, Fault> {
        let work_dir = host.work_dir().map_err(|error| self.cannot_run(&error))?;
        let mut command = self.command();
        command.current_dir(&*work_dir);
        self.run_as(host, command, input, limits)
    }

    /// Runs `command`, which is [`command`](Self::command) with additions.
    pub(super) fn run_as(
        &self,
        host: &Host,
        command: Command,
        input: &[u8],
        limits: Limits,
    ) -> Result<Run, Fault> {
        let limits = Limits { memory: limits.memory.saturating_add(self.overhead), ..limits };
        run(host, command, input, limits).map_err(|error| self.cannot_run(&error))
    }

    pub(super) fn cannot_run(&self, error: &io::Error) -> Fault {
        Fault::new(format!("cannot run {}: {error}", self.source.display()))
    }
}

impl Run {
    pub fn exit_code(&self) -> Option<i32> {
        if let Ending::Status(status) = self.ending { status.code() } else { None }
    }

    /// How it ended, and the last lines of stderr.
    pub fn describe(&self) -> String {
        let stderr = self.end_of_stderr().map(|lines| format!(" {lines}"));
        format!("{}.{}", self.ending, stderr.unwrap_or_default())
    }

    pub fn end_of_stderr(&self) -> Option<String> {
        let end = escaped(&self.stderr[self.stderr.len().saturating_sub(SHOWN_STDERR_BYTES)..]);
        let lines: Vec<&str> = end.trim_end().lines().collect();
        let shown = lines[lines.len().saturating_sub(SHOWN_STDERR_LINES)..].join("\n  ");
        (!shown.is_empty()).then(|| format!("The end of stderr:\n  {shown}"))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => match status.code() {
                Some(code) => write!(f, "exited with status {code}"),
                None => write!(f, "was killed by {}", status.to_string().replacen(':', "", 1)),
            },
            Self::Exception => f.write_str("failed"),
            Self::TimeLimit => f.write_str("passed its time limit"),
            Self::MemoryLimit => f.write_str("passed its memory limit"),
            Self::OutputLimit => f.write_str("passed its output limit"),
        }
    }
}

/// `bytes` as text, with `\xNN` for what is not UTF-8.
pub(super) fn escaped(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

/// Runs `command` to its end, or until it passes a limit. Nothing in its group survives.
pub(super) fn run(
    host: &Host,
    mut command: Command,
    input: &[u8],
    limits: Limits,
) -> io::Result<Run> {
    // A file, as on a judge: the program may map it, or never read it.
    let mut stdin = host.unnamed_file()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = host.spawn(command)?;
    let mut streams = [
        Stream::new(group.child.stdout.take().map(OwnedFd::from), limits.output, usize::MAX),
        Stream::new(
            group.child.stderr.take().map(OwnedFd::from),
            MOST_STDERR_BYTES,
            KEPT_STDERR_BYTES,
        ),
    ];

    let exit_notice = exit_notice(group.pid());
    let mut meter = Meter::new(group.pid(), limits);
    let cut_short = loop {
        let is_silent = streams.iter().all(|stream| stream.pipe.is_none());
        let patience = if is_silent && exit_notice.is_none() { TICK / 100 } else { TICK };
        read_available(&mut streams, exit_notice.as_ref(), patience)?;
        if host.interrupt.is_raised() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if streams.iter().any(Stream::is_flooded) || has_exited(group.pid())? {
            break None;
        }
        if let Some(ending) = meter.exceeded() {
            break Some(ending);
        }
    };
    let used = group.end()?;
    // A stray may hold a pipe open, so take what is there and wait for no end.
    while !streams.iter().any(Stream::is_flooded)
        && read_available(&mut streams, None, Duration::ZERO)?
    {}

    let flooded = streams.iter().any(Stream::is_flooded).then_some(Ending::OutputLimit);
    let [stdout, stderr] = streams.map(|stream| stream.kept);
    let ending = cut_short.or(flooded).unwrap_or_else(|| ending_of(&used, &stderr, limits));
    Ok(Run { ending, stdout, stderr })
}

/// A program may pass a limit and end between two looks.
fn ending_of(used: &ResUse, stderr: &[u8], limits: Limits) -> Ending {
    // The child's peak starts at ours, since it shared our memory until it called exec.
    let peak = used.rusage.maxrss;
    let took_too_much =
        peak > limits.memory && usage::own_peak_memory().is_none_or(|own| peak > own + (1 << 20));
    let was_refused = || {
        let stderr = String::from_utf8_lossy(stderr);
        !used.status.success() && OUT_OF_MEMORY.iter().any(|words| stderr.contains(words))
    };
    if (took_too_much && used.status.signal().is_none()) || was_refused() {
        Ending::MemoryLimit
    } else if used.rusage.utime + used.rusage.stime > limits.time {
        Ending::TimeLimit
    } else {
        Ending::Status(used.status)
    }
}

/// Becomes readable when the process ends, where the system offers that.
fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    return Some(pid).and(None);
}

fn has_exited(pid: Pid) -> io::Result<bool> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(waitid(WaitId::Pid(pid), options)?.is_some())
}
