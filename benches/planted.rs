//! Cases and time to the first failure, for each planted bug and each engine.
//!
//! The libFuzzer column needs cargo-fuzz.

#[path = "../tests/planted/bugs/mod.rs"]
mod bugs;

use std::fmt::Debug;
use std::process::Command;
use std::time::Duration;

use bugs::Bug;
use crosscheck::contest::Contest;
use crosscheck::{Settings, cannon, chess};

const SEEDS: u64 = 5;
const PATIENCE: Duration = Duration::from_secs(5);

/// The cases and the seconds to the first failure, if there was one in time.
type Find = Option<(u64, f64)>;

fn main() {
    println!("| Bug | Minimum | Mixed | Random | Exhaustive | libFuzzer |");
    println!("| --- | --- | --: | --: | --: | --: |");
    rows(&cannon::CONTEST, cannon::automaton::solve, bugs::cannon::BUGS);
    rows(&chess::CONTEST, chess::bitboard::solve, bugs::chess::BUGS);
}

fn rows<I: Debug + Send>(game: &'static Contest<I, u32>, right: fn(&I) -> u32, bugs: &[Bug<I>]) {
    let base = Settings::default().jobs(1).time(PATIENCE).shrink_time(Duration::ZERO);
    for bug in bugs {
        let find = |settings: Settings| {
            let report = bug.problem(game, right).run(&settings);
            report.counterexample.map(|_| (report.cases, report.elapsed.as_secs_f64()))
        };
        println!(
            "| {}: {} | {} | {} | {} | {} | {} |",
            game.name(),
            bug.0,
            bug.1,
            median(|seed| find(base.clone().seed(seed))),
            median(|seed| find(base.clone().seed(seed).random())),
            cell(find(base.clone().exhaustive(200))),
            median(|seed| fuzz(bug.0, seed)),
        );
    }
}

fn fuzz(bug: &str, seed: u64) -> Find {
    let scratch = tempfile::tempdir().unwrap();
    let mut command = Command::new("cargo");
    command.args(["fuzz", "run", "--sanitizer=none", "--fuzz-dir=benches/libfuzzer", "planted"]);
    command.arg(scratch.path()).arg("--").env("BUG", bug);
    command
        .args([format!("-seed={}", seed + 1), format!("-max_total_time={}", PATIENCE.as_secs())]);
    let output =
        command.arg(format!("-artifact_prefix={}/", scratch.path().display())).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    let found = printed.lines().find_map(|line| line.strip_prefix("found after ")?.split_once(' '));
    assert!(found.is_some() || output.status.success(), "{printed}");
    found.map(|(cases, seconds)| (cases.parse().unwrap(), seconds.parse().unwrap()))
}

fn median(find: impl Fn(u64) -> Find) -> String {
    let mut finds: Vec<Find> = (0..SEEDS).map(find).collect();
    finds.sort_by_key(|find| find.map_or(u64::MAX, |(cases, _)| cases));
    cell(finds[finds.len() / 2])
}

fn cell(find: Find) -> String {
    find.map_or("missed".to_owned(), |(cases, seconds)| {
        format!("{cases} in {:.1} ms", seconds * 1e3)
    })
}
