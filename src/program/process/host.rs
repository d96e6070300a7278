//! Owns every process and scratch file, so that none outlives the command.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use tempfile::TempDir;
use wait4::{ResUse, Wait4};

use super::usage;
use crate::harness::Interrupt;

pub(in crate::program) struct Host {
    pub interrupt: Interrupt,
    /// How large a stack each program gets.
    pub stack: u64,
    scratch: TempDir,
    /// The children that a sweep must spare: those that we spawned, each the leader of a process
    /// group, and any that this process had before.
    known: Mutex<HashSet<Pid>>,
    /// Keeps a sweep from killing a new child that is not yet in `known`. A spawn holds it for
    /// reading, and a sweep for writing.
    spawning: RwLock<()>,
    /// The program that had been running longest when an interrupt stopped it, and for how long.
    interrupted: Mutex<Option<(Duration, String)>>,
}

/// A child that leads a process group. Dropping it ends the whole group.
pub(super) struct Group<'a> {
    host: &'a Host,
    child: Child,
    is_ended: bool,
}

impl Host {
    /// Sets the stack and core limits on this process, for children to inherit. Setting them in
    /// each child would need code between fork and exec, which rules out the fast `posix_spawn`.
    pub fn new(memory_limit: u64, interrupt: Interrupt) -> io::Result<Self> {
        // A little under the memory limit, so that endless recursion is always a crash.
        let stack =
            set_soft_limit(Resource::Stack, (memory_limit / 16 * 15).clamp(8 << 20, 1 << 30))?;
        set_soft_limit(Resource::Core, 0)?;
        // Orphaned descendants then become our children, so that `sweep` can find and kill them.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        let parent = std::path::absolute(std::env::temp_dir())?;
        Ok(Self {
            interrupt,
            stack,
            scratch: TempDir::with_prefix_in("crosscheck-", parent)?,
            known: Mutex::new(usage::adopted().into_iter().collect()),
            spawning: RwLock::default(),
            interrupted: Mutex::default(),
        })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn temporary_folder(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in("run-", self.scratch())
    }

    /// A file with no name, in memory where that is possible.
    pub fn unnamed_file(&self) -> io::Result<File> {
        #[cfg(target_os = "linux")]
        if let Ok(file) = rustix::fs::memfd_create("crosscheck", rustix::fs::MemfdFlags::CLOEXEC) {
            return Ok(file.into());
        }
        tempfile::tempfile_in(self.scratch())
    }

    pub(super) fn spawn(&self, mut command: Command) -> io::Result<Group<'_>> {
        let _spawning = self.spawning.read().expect("no thread panics");
        let child = command.process_group(0).spawn()?;
        self.known.lock().expect("no thread panics").insert(Pid::from_child(&child));
        Ok(Group { host: self, child, is_ended: false })
    }

    pub fn note_interrupted(&self, name: &str, elapsed: Duration) {
        let mut longest = self.interrupted.lock().expect("no thread panics");
        *longest = longest.take().max(Some((elapsed, name.to_owned())));
    }

    /// Names the run that an interrupt has cut short, which may have been hanging.
    pub fn interrupted_run(&self) -> Option<String> {
        let (elapsed, name) = self.interrupted.lock().expect("no thread panics").take()?;
        let seconds = elapsed.as_secs_f64();
        Some(format!("{name} was still running, after {seconds:.1} s. That run has no verdict"))
    }

    /// Kills the orphans that we have adopted, unless they are in the process group of a running
    /// program. The group `finished` does not count as running.
    fn sweep(&self, finished: Option<Pid>) {
        let strays = || {
            let adopted = usage::adopted();
            let known = self.known.lock().expect("no thread panics");
            let is_over = |group| Some(group) == finished || !known.contains(&group);
            let is_stray = |&pid: &Pid| {
                !known.contains(&pid) && process::getpgid(Some(pid)).is_ok_and(is_over)
            };
            adopted.into_iter().filter(is_stray).collect::<Vec<_>>()
        };
        if strays().is_empty() {
            return;
        }
        let _no_spawning = self.spawning.write().expect("no thread panics");
        // A stray's own children come to us when it dies.
        loop {
            let mut killed = strays();
            killed.retain(|&pid| process::kill_process(pid, Signal::KILL).is_ok());
            if killed.is_empty() {
                return;
            }
            for pid in killed {
                let _ = process::waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.sweep(None);
    }
}

/// Returns the limit that was set, which the hard limit may have lowered.
fn set_soft_limit(resource: Resource, wanted: u64) -> io::Result<u64> {
    let maximum = process::getrlimit(resource).maximum;
    let limit = maximum.map_or(wanted, |maximum| maximum.min(wanted));
    process::setrlimit(resource, Rlimit { current: Some(limit), maximum })?;
    Ok(limit)
}

impl Group<'_> {
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Kills whatever is left of the group, and tells how its leader ended.
    pub fn end(&mut self) -> io::Result<ResUse> {
        self.is_ended = true;
        let pid = self.pid();
        // The leader has not been reaped, so its number cannot yet mean another group.
        let _ = process::kill_process_group(pid, Signal::KILL);
        let _ = process::kill_process(pid, Signal::KILL);
        let ending = loop {
            match self.child.wait4() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                ending => break ending,
            }
        };
        while process::waitpgid(pid, WaitOptions::empty()).is_ok() {}
        self.host.known.lock().expect("no thread panics").remove(&pid);
        self.host.sweep(None);
        ending
    }

    /// For a server, which lives on: kills the orphans that its last run has left behind.
    pub fn end_descendants(&self) {
        self.host.sweep(Some(self.pid()));
    }

    pub fn heed_interrupt(&self) -> io::Result<()> {
        if self.host.interrupt.is_raised() {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            Ok(())
        }
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        if !self.is_ended {
            let _ = self.end();
        }
    }
}
