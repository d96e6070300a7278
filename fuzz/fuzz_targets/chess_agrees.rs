//! Every optimized solver agrees with the reference, and obeys the laws.
#![no_main]

crosscheck::fuzz_target!(crosscheck::chess::CONTEST.problem());
