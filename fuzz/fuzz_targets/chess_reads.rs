//! Any bytes read the same way, however they arrive and whichever path takes them.
#![no_main]

use crosscheck::chess::{CONTEST, reference};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    crosscheck_fuzz::assert_reads_consistently(&CONTEST, reference::solve, bytes);
});
