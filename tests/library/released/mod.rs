//! What programs and files from earlier releases rely on: the names that the manual showed, and all
//! that was stored. `fuzz_target.rs` is a test program of its own.

mod api;
mod draws;
mod stored;
