//! The two things that this crate needs to know about Rust's test runner.

use std::io::{self, Write};
use std::thread;

/// The test that this thread runs. Test runners name the thread after it.
pub(super) fn current_test() -> Option<String> {
    thread::current().name().filter(|&name| name != "main").map(str::to_owned)
}

/// Writes straight to standard error, since libtest hides what `eprint!` prints in a passing test.
pub(super) fn show_past_capture(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
