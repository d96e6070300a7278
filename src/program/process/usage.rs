//! What a running process and its descendants use, as Linux's `/proc` tells it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// Whether any thread is running, or is waiting for a processor or a disk.
    pub is_busy: bool,
}

/// `None` where there is no `/proc`.
pub(super) fn of_tree(root: Pid) -> Option<Usage> {
    let stat = fs::read_to_string(format!("/proc/{root}/stat")).ok()?;
    let field =
        |number| field_of(&stat, number).and_then(|text| text.parse().ok()).unwrap_or(0_u64);
    // User and system time, then those of the children that it has waited for.
    let ticks: u64 = (14..=17).map(field).sum();
    let is_busy = |thread: PathBuf| {
        fs::read_to_string(thread.join("stat"))
            .is_ok_and(|stat| matches!(field_of(&stat, 3), Some("R" | "D")))
    };
    let own = Usage {
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        memory: field(24) * rustix::param::page_size() as u64,
        is_busy: threads(root).any(is_busy),
    };
    Some(children(root).into_iter().filter_map(of_tree).fold(own, |total, child| Usage {
        cpu: total.cpu + child.cpu,
        // Forked processes share most of their pages, so a sum would count those many times.
        memory: total.memory.max(child.memory),
        is_busy: total.is_busy || child.is_busy,
    }))
}

/// Whether a process has nothing to do but wait for a pipe, or for children that only do that.
pub(super) fn only_reads_pipes(process: Pid) -> bool {
    let mut places = threads(process).map(|it| fs::read_to_string(it.join("wchan"))).peekable();
    let children_read = || {
        let children = children(process);
        !children.is_empty() && children.into_iter().all(only_reads_pipes)
    };
    places.peek().is_some()
        && places.all(|place| {
            place.is_ok_and(|it| it.ends_with("pipe_read") || (it == "do_wait" && children_read()))
        })
}

fn children(parent: Pid) -> Vec<Pid> {
    let lists: String =
        threads(parent).filter_map(|it| fs::read_to_string(it.join("children")).ok()).collect();
    pids(&lists)
}

/// The children of this process's first thread, which is the one that adopts orphans.
pub(super) fn adopted() -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/{0}/task/{0}/children", std::process::id()));
    pids(&list.unwrap_or_default())
}

fn pids(list: &str) -> Vec<Pid> {
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// The most memory that this process has held.
pub(super) fn own_peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    kibibytes.trim().parse().ok().map(|kibibytes: u64| kibibytes * 1024)
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
}

/// A field of `/proc/PID/stat`, counted from 1. The second is the program's name in parentheses,
/// which may itself hold spaces and parentheses.
fn field_of(stat: &str, number: usize) -> Option<&str> {
    stat.rsplit_once(')')?.1.split_whitespace().nth(number - 3)
}
