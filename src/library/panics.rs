//! Catches a panic with its message and place, and keeps it off the terminal.
//!
//! Shrinking provokes the same panic hundreds of times, and only a hook can learn its place. The
//! hook is added once, in front of the existing one. It passes on every panic except those of a
//! thread that is inside [`catch`].

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, Once};

use crate::harness::{Failure, NoCase, Outcome, Verdict};

/// What `join().unwrap()` and `thread::scope` say in place of a worker's message.
const OPAQUE: [&str; 2] = ["Any { .. }", "a scoped thread panicked"];

/// How many panics there have been outside [`catch`], and the latest of them.
static UNCAUGHT: AtomicU64 = AtomicU64::new(0);
static LATEST: Mutex<String> = Mutex::new(String::new());

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
    /// `Some` while a backtrace is wanted.
    static BACKTRACE: RefCell<Option<Backtrace>> = const { RefCell::new(None) };
}

#[derive(Debug)]
pub(super) struct Panic {
    pub place: String,
    pub message: String,
    /// Set if this is no panic, but a generator's early exit.
    pub early_exit: Option<Box<NoCase>>,
}

impl Panic {
    pub fn describe(&self) -> String {
        format!("panicked at {}: {}", self.place, self.message)
    }

    pub fn blamed_on(&self, solver: &str) -> Failure {
        let (cause, detail) = (self.place.clone(), Some(self.describe()));
        Failure { cause, detail, is_panic: true, ..Failure::new(Verdict::RunTimeError, solver) }
    }
}

pub(super) fn catch<T>(action: impl FnOnce() -> T) -> Result<T, Panic> {
    static ADD_HOOK: Once = Once::new();
    ADD_HOOK.call_once(|| {
        let existing = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_CATCHING.get() {
            true => {
                PLACE.set(info.location().map(ToString::to_string));
                BACKTRACE.set(BACKTRACE.take().map(|_| Backtrace::capture()));
            }
            false => {
                let _ = LATEST
                    .lock()
                    .map(|mut latest| *latest = info.to_string().replacen('\n', " ", 1));
                UNCAUGHT.fetch_add(1, Relaxed);
                existing(info);
            }
        }));
    });

    let (was_catching, uncaught) = (IS_CATCHING.replace(true), UNCAUGHT.load(Relaxed));
    let result = panic::catch_unwind(AssertUnwindSafe(action));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or_else(|| payload.downcast_ref::<&str>().copied());
        let (place, mut message) = (PLACE.take(), message.unwrap_or("no message").to_owned());
        let is_opaque = place.is_none() || OPAQUE.iter().any(|words| message.contains(words));
        if is_opaque
            && UNCAUGHT.load(Relaxed) > uncaught
            && let Ok(latest) = LATEST.lock()
        {
            message += &format!("\nJust before, another thread {latest}");
        }
        let place = place.unwrap_or_else(|| "an unknown place".to_owned());
        Panic { place, message, early_exit: payload.downcast().ok() }
    })
}

/// Gives a failure the frames of its panic, if `RUST_BACKTRACE` asks for them. That is too slow to
/// do on every failure.
#[inline]
pub(super) fn traced<E>(
    is_wanted: bool,
    run: impl FnOnce() -> Result<Outcome, E>,
) -> Result<Outcome, E> {
    if !is_wanted {
        return run();
    }
    BACKTRACE.set(Some(Backtrace::disabled()));
    let (mut outcome, backtrace) = (run(), BACKTRACE.take());
    let backtrace = backtrace.filter(|it| it.status() == BacktraceStatus::Captured);
    if let (Ok(Outcome { failure: Some(failure), .. }), Some(frames)) = (&mut outcome, backtrace) {
        failure.backtrace = Some(own_frames(&frames.to_string()));
    }
    outcome
}

/// The user's frames: those between the code that raises a panic and the code that catches it.
fn own_frames(backtrace: &str) -> String {
    let lines: Vec<&str> = backtrace.lines().collect();
    let raised = lines.iter().position(|line| line.contains("__rust_end_short_backtrace"));
    let frames = lines[raised.map_or(0, |at| at + 1)..].iter();
    let frames = frames.skip_while(|line| {
        ["at ", "rust_begin_unwind", "core::panicking::"].iter().any(|it| line.contains(it))
    });
    let is_own = |line: &&&str| !line.contains("crosscheck::") && !line.contains("catch_unwind");
    frames.take_while(is_own).map(|line| format!("{line}\n")).collect()
}
