//! A planted cannon bug under `fuzz_target!`.
#![no_main]

#[allow(dead_code)]
#[path = "../../../tests/planted/bugs/mod.rs"]
mod bugs;

use crosscheck::cannon::{CONTEST, automaton};
use crosscheck_libfuzzer::BUG;

crosscheck::fuzz_target!(
    bugs::named(bugs::cannon::BUGS, &BUG).unwrap().problem(&CONTEST, automaton::solve),
    package = "target"
);
