//! Owns every process and scratch file, so that none outlives the command.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, RwLock};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use tempfile::TempDir;
use wait4::{ResUse, Wait4};

use super::usage;
use crate::harness::Interrupt;

/// Strays are looked for after this many runs, before they can pile up.
const RUNS_BETWEEN_SWEEPS: u32 = 32;

pub(crate) struct Host {
    pub(in crate::program) interrupt: Interrupt,
    /// How large a stack each program gets.
    pub(in crate::program) stack: u64,
    scratch: TempDir,
    idle_work_dirs: Mutex<Vec<PathBuf>>,
    /// The children that are meant to be there. Each leads its process group.
    known: Mutex<HashSet<Pid>>,
    /// Held for reading from a spawn until the child is known, and for writing by a sweep.
    spawning: RwLock<()>,
    runs: AtomicU32,
}

/// A folder that one thread has to itself for a run.
pub(in crate::program) struct WorkDir<'a> {
    host: &'a Host,
    path: PathBuf,
}

/// A child that leads a process group. Dropping it ends the whole group.
pub(in crate::program) struct Group<'a> {
    host: &'a Host,
    pub child: Child,
    is_ended: bool,
}

impl Host {
    /// Children inherit this process's resource limits. Setting them here keeps the fast way of
    /// spawning, which runs no code between fork and exec.
    pub fn new(memory_limit: u64, interrupt: Interrupt) -> io::Result<Self> {
        // A little under the memory limit, so that endless recursion is always a crash.
        let stack =
            set_soft_limit(Resource::Stack, (memory_limit / 16 * 15).clamp(8 << 20, 1 << 30))?;
        set_soft_limit(Resource::Core, 0)?;
        // Orphans then become our children, where a sweep can find them.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        let parent = std::path::absolute(std::env::temp_dir())?;
        Ok(Self {
            interrupt,
            stack,
            scratch: TempDir::with_prefix_in("crosscheck-", parent)?,
            idle_work_dirs: Mutex::default(),
            known: Mutex::new(usage::children(process::getpid()).into_iter().collect()),
            spawning: RwLock::default(),
            runs: AtomicU32::new(0),
        })
    }

    pub(in crate::program) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub(in crate::program) fn work_dir(&self) -> io::Result<WorkDir<'_>> {
        let idle = self.idle_work_dirs.lock().expect("no thread panics").pop();
        let path = match idle {
            Some(path) => path,
            None => TempDir::with_prefix_in("run-", self.scratch())?.keep(),
        };
        Ok(WorkDir { host: self, path })
    }

    /// A file with no name, in memory where that is possible.
    pub(in crate::program) fn unnamed_file(&self) -> io::Result<File> {
        #[cfg(target_os = "linux")]
        if let Ok(file) = rustix::fs::memfd_create("crosscheck", rustix::fs::MemfdFlags::CLOEXEC) {
            return Ok(file.into());
        }
        tempfile::tempfile_in(self.scratch())
    }

    pub(in crate::program) fn spawn(&self, mut command: Command) -> io::Result<Group<'_>> {
        if self.runs.fetch_add(1, Ordering::Relaxed).is_multiple_of(RUNS_BETWEEN_SWEEPS) {
            self.sweep();
        }
        let _spawning = self.spawning.read().expect("no thread panics");
        let child = command.process_group(0).spawn()?;
        self.known.lock().expect("no thread panics").insert(Pid::from_child(&child));
        Ok(Group { host: self, child, is_ended: false })
    }

    /// Ends the processes that left their group and lost their parent.
    fn sweep(&self) {
        let _no_spawning = self.spawning.write().expect("no thread panics");
        let known = self.known.lock().expect("no thread panics");
        let is_stray = |&pid: &Pid| {
            !known.contains(&pid)
                && process::getpgid(Some(pid)).is_ok_and(|it| !known.contains(&it))
        };
        // A stray's own children come to us when it dies.
        loop {
            let strays = usage::children(process::getpid()).into_iter().filter(is_stray);
            let killed: Vec<Pid> =
                strays.filter(|&pid| process::kill_process(pid, Signal::KILL).is_ok()).collect();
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
        self.sweep();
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
        ending
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        if !self.is_ended {
            let _ = self.end();
        }
    }
}

impl Deref for WorkDir<'_> {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl Drop for WorkDir<'_> {
    /// Only an empty folder is used again, so that no run sees the files of another.
    fn drop(&mut self) {
        if fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none()) {
            self.host.idle_work_dirs.lock().expect("no thread panics").push(self.path.clone());
        } else {
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}
