//! Decides when a running program has passed a limit.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::{Ending, Limits, usage};

/// How often a running program is polled.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// Charges a program for processor time and for sleep, but not for waiting for a free processor. A
/// busy machine therefore makes a run longer without making it fail.
pub(super) struct Meter {
    pid: Pid,
    limits: Limits,
    started: Instant,
    last_look: Instant,
    pub asleep: Duration,
    /// The processor time that an interpreter had already spent on earlier cases.
    earlier: Option<Duration>,
}

impl Meter {
    pub fn new(pid: Pid, limits: Limits) -> Self {
        let now = Instant::now();
        Self { pid, limits, started: now, last_look: now, asleep: Duration::ZERO, earlier: None }
    }

    /// Costs next to nothing if called again within a tick.
    pub fn exceeded(&mut self) -> Option<Ending> {
        self.exceeded_unless(|| false)
    }

    /// As [`exceeded`](Self::exceeded), but sleep since the last poll is not charged if
    /// `is_excused` says so.
    pub fn exceeded_unless(&mut self, is_excused: impl FnOnce() -> bool) -> Option<Ending> {
        let since = self.last_look.elapsed();
        if since < TICK {
            return None;
        }
        self.last_look = Instant::now();
        let wall = self.started.elapsed();
        let Some(usage) = usage::of_tree(self.pid) else {
            return (wall / 3 > self.limits.time).then_some(Ending::TimeLimit);
        };
        if !usage.is_busy && !is_excused() {
            // If we were kept waiting ourselves, what the program did meanwhile is unknown.
            self.asleep += since.min(2 * TICK);
        }
        let earlier = *self.earlier.get_or_insert(usage.cpu.saturating_sub(wall));
        let charged = usage.cpu.saturating_sub(earlier) + self.asleep;
        // The processor time of orphans is not counted, so there is a generous limit on wall time
        // too.
        let is_stuck = wall.saturating_sub(Duration::from_secs(30)) / 30 > self.limits.time;
        if usage.memory > self.limits.memory {
            Some(Ending::MemoryLimit)
        } else {
            (charged > self.limits.time || is_stuck).then_some(Ending::TimeLimit)
        }
    }
}
