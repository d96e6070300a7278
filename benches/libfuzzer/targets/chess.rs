//! A planted chess bug under `fuzz_target!`.
#![no_main]

#[allow(dead_code)]
#[path = "../../../tests/planted/bugs/mod.rs"]
mod bugs;

use crosscheck::chess::{CONTEST, bitboard};
use crosscheck_libfuzzer::BUG;

crosscheck::fuzz_target!(
    bugs::named(bugs::chess::BUGS, &BUG).unwrap().problem(&CONTEST, bitboard::solve),
    package = "target"
);
