//! The two search-tree workloads of Etna (Shi, Keles, Goldstein, Pierce and Lampropoulos), whose
//! bugs come from John Hughes's "How to Specify It!". They are written afresh from a description.
//!
//! With an engine's name as its argument, it runs only that engine.

mod bst;
mod engines;
mod properties;
mod rbt;
mod tasks;

use engines::{ENGINES, Find, Trial};
use tasks::Task;

const SEEDS: u64 = 10;
const FEW_CASES: u64 = 1_000;
const MOST_CASES: u64 = 100_000;

/// For one engine and one task, the find from each seed.
type Finds = Vec<Option<Find>>;

fn main() {
    let tasks = tasks::all();
    assert_eq!(tasks.len(), 110);
    for task in &tasks {
        let right = Task { mutant: "none", ..*task };
        assert_eq!(Trial::run(ENGINES[0].1, right, 0, 2_000), None, "{right:?} fails");
    }

    let wanted = std::env::args().nth(1);
    let engines = ENGINES.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|it| it == name));
    let mut results: Vec<(_, Vec<Finds>)> = engines.map(|engine| (engine, Vec::new())).collect();
    for task in &tasks {
        for ((_, engine), finds) in &mut results {
            finds.push(
                (0..SEEDS).map(|seed| Trial::run(*engine, *task, seed, MOST_CASES)).collect(),
            );
        }
        let medians: Vec<_> =
            results.iter().map(|(_, finds)| median(finds.last().unwrap())).collect();
        eprintln!("{} {} {}: {medians:?}", task.workload, task.mutant, task.property);
    }

    let ours = &results[0].1;
    println!(
        "| Engine | Within 1,000 | Within 100,000 | On every seed | Cases | Time | Fewer cases than Crosscheck |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: |");
    for ((name, _), finds) in &results {
        let runs = || finds.iter().flatten().flatten();
        let solved = |most| runs().filter(|find| find.0 <= most).count() as f64 / SEEDS as f64;
        let always = finds.iter().filter(|finds| finds.iter().all(Option::is_some)).count();
        // Only tasks that both solve can be compared, which flatters whoever solves fewer.
        let both: Vec<(Find, Find)> = finds
            .iter()
            .zip(ours)
            .filter_map(|(theirs, ours)| median(theirs).zip(median(ours)))
            .collect();
        let mean = |of: &dyn Fn(Find) -> f64| {
            let mean = |pick: fn(&(Find, Find)) -> Find| {
                (both.iter().map(|it| of(pick(it)).ln()).sum::<f64>() / both.len() as f64).exp()
            };
            (mean(|it| it.0), mean(|it| it.0) / mean(|it| it.1))
        };
        let ((cases, more), (time, longer)) =
            (mean(&|it| it.0 as f64), mean(&|it| it.1.as_secs_f64() * 1e3));
        println!(
            "| {name} | {:.1} | {:.1} | {always} | {cases:.1} ({more:.2}×) | {time:.2} ms ({longer:.2}×) | {} of {} |",
            solved(FEW_CASES),
            solved(MOST_CASES),
            both.iter().filter(|(theirs, ours)| theirs.0 < ours.0).count(),
            both.len(),
        );
    }
}

/// `None` unless more than half of the seeds found a failure.
fn median(finds: &Finds) -> Option<Find> {
    let (mut cases, mut times): (Vec<_>, Vec<_>) = finds.iter().flatten().copied().unzip();
    cases.sort();
    times.sort();
    cases.get(finds.len() / 2).copied().zip(times.get(finds.len() / 2).copied())
}
