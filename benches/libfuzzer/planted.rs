//! libFuzzer on the planted bug that `BUG` names, for `benches/planted.rs`.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/planted/bugs/mod.rs"]
mod bugs;

use std::fmt::Debug;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use crosscheck::contest::Contest;
use crosscheck::{cannon, chess};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};

static BUG: LazyLock<String> = LazyLock::new(|| std::env::var("BUG").expect("BUG is not set"));
static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
static CASES: AtomicU64 = AtomicU64::new(0);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hunt(&cannon::CONTEST, cannon::automaton::solve, bugs::cannon::BUGS, bytes);
    hunt(&chess::CONTEST, chess::bitboard::solve, bugs::chess::BUGS, bytes);
});

fn hunt<I>(game: &'static Contest<I, u32>, right: fn(&I) -> u32, all: &[bugs::Bug<I>], bytes: &[u8])
where
    I: Debug + Send + for<'a> Arbitrary<'a>,
{
    let Some(bug) = all.iter().find(|bug| bug.0 == *BUG) else { return };
    let (started, cases) = (*STARTED, CASES.fetch_add(1, Ordering::Relaxed) + 1);
    let Ok(input) = I::arbitrary(&mut Unstructured::new(bytes)) else { return };
    if bug.problem(game, right).check(&input).counterexample.is_some() {
        eprintln!("found after {cases} {}", started.elapsed().as_secs_f64());
        std::process::abort();
    }
}
