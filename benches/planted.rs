//! Cases and time to the first failure, for each planted bug and each engine.

#[path = "../tests/planted/bugs/mod.rs"]
mod bugs;

use std::fmt::Debug;
use std::time::Duration;

use bugs::Bug;
use crosscheck::contest::Contest;
use crosscheck::{Settings, cannon, chess};

const SEEDS: u64 = 5;
const PATIENCE: Duration = Duration::from_secs(5);

/// The cases and the seconds to the first failure, if there was one in time.
type Find = Option<(u64, f64)>;

fn main() {
    println!("| Bug | Minimum | Mixed | Random | Exhaustive |");
    println!("| --- | --- | --: | --: | --: |");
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
            "| {}: {} | {} | {} | {} | {} |",
            game.name(),
            bug.0,
            bug.1,
            median(|seed| find(base.clone().seed(seed))),
            median(|seed| find(base.clone().seed(seed).random())),
            cell(find(base.clone().exhaustive(200))),
        );
    }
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
