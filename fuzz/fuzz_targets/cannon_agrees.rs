//! Every optimized solver agrees with the reference, and obeys the laws.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| crosscheck::cannon::CONTEST.problem().fuzz(bytes));
