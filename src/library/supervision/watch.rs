//! Notices a case that does not end.
//!
//! A watchdog counts its own ticks while each case runs. So the cases never read a clock, and a
//! process that stood still in a debugger is not taken to have hung.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{panic, process, thread};

use crate::harness::{Report, STACK_BYTES, Settings};
use crate::library::libtest::show_past_capture;

const TICK: Duration = Duration::from_millis(50);
const IDLE: u32 = u32::MAX;
const GIVEN_UP: u32 = u32::MAX - 1;
/// What a failed test exits with.
const FAILED: i32 = 101;

/// The watchdog's state. `T` describes the case that a thread is on, for the report of a hang.
pub(in crate::library) struct Watch<T> {
    lanes: Mutex<Vec<Arc<Lane<T>>>>,
    /// The most ticks of a case that ended.
    slowest: AtomicU32,
    has_given_up: AtomicBool,
}

/// One thread under the watch. It has a cache line to itself, since it is written for every case.
#[repr(align(128))]
pub(in crate::library) struct Lane<T> {
    pub case: T,
    /// How many cases the thread has begun to check.
    pub cases: AtomicU64,
    ticks: AtomicU32,
}

pub(in crate::library) struct Hang<T> {
    pub lane: Arc<Lane<T>>,
    pub limit: Duration,
    /// How many cases all threads had begun.
    pub cases: u64,
}

impl<T: Default + Send + Sync> Watch<T> {
    pub fn new() -> Self {
        Self { lanes: Mutex::default(), slowest: 0.into(), has_given_up: false.into() }
    }

    pub fn add_lane(&self) -> Arc<Lane<T>> {
        let lane = Arc::new(Lane { case: T::default(), cases: 0.into(), ticks: IDLE.into() });
        self.lanes.lock().expect("no thread panics").push(Arc::clone(&lane));
        lane
    }

    /// Runs `case` under the watch. Once any case has been declared hung, this parks the thread for
    /// good, since the report is made without it.
    pub fn time<R>(&self, lane: &Lane<T>, case: impl FnOnce() -> R) -> R {
        lane.ticks.store(0, Relaxed);
        let result = case();
        let ticks = lane.ticks.swap(IDLE, Relaxed);
        while ticks == GIVEN_UP || self.has_given_up.load(Relaxed) {
            thread::park();
        }
        if ticks > 0 {
            self.slowest.fetch_max(ticks, Relaxed);
        }
        result
    }

    /// Does `work` on another thread, which is left behind if a case hangs.
    pub fn elsewhere(
        &self,
        settings: &Settings,
        work: Box<dyn FnOnce() -> Report + Send>,
    ) -> Result<Report, Hang<T>> {
        let (alive, ended) = mpsc::channel();
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _alive = alive;
            work()
        });
        let worker = worker.expect("cannot start a thread");
        self.until(&ended, settings)?;
        Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    /// Does `work` on this thread. If a case hangs, there is no way back to the caller, so this
    /// prints what `report` makes of it, and ends the process.
    pub fn here(
        &self,
        settings: &Settings,
        work: &mut dyn FnMut() -> Report,
        report: &(dyn Fn(Hang<T>) -> Report + Sync),
    ) -> Report {
        let (alive, ended) = mpsc::channel();
        thread::scope(|scope| {
            let _alive = alive;
            // Where there are no threads, the cases go unwatched.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let Err(hang) = self.until(&ended, settings) else { return };
                let report = Report { reproduce: settings.reproduce.clone(), ..report(hang) };
                show_past_capture(&format!(
                    "\n{report}The process ends here, and any other tests with it.\n"
                ));
                process::exit(FAILED);
            });
            work()
        })
    }

    fn until(&self, ended: &Receiver<()>, settings: &Settings) -> Result<(), Hang<T>> {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let limit = super::case_time(settings, TICK * self.slowest.load(Relaxed));
            // The first tick may come just after the case began.
            let tick = |ticks: u32| match ticks {
                IDLE | GIVEN_UP => None,
                _ => Some(if TICK * ticks >= limit { GIVEN_UP } else { ticks + 1 }),
            };
            let lanes = self.lanes.lock().expect("no thread panics");
            for lane in lanes.iter() {
                if lane.ticks.fetch_update(Relaxed, Relaxed, tick).ok().and_then(tick)
                    == Some(GIVEN_UP)
                {
                    self.has_given_up.store(true, Relaxed);
                    let cases = lanes.iter().map(|lane| lane.cases.load(Relaxed)).sum();
                    return Err(Hang { lane: Arc::clone(lane), limit, cases });
                }
            }
        }
        Ok(())
    }
}
