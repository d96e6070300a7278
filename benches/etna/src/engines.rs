//! The three engines, each with the generator that its user would write: 0 to 32 pairs for a
//! tree, and every number over all of `i32`. None shrinks.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use hegel::generators as gs;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::properties::{Input, arity};
use crate::tasks::Task;

const MOST_PAIRS: usize = 32;

/// How many cases it took to the first failure, and how long.
pub type Find = (u64, Duration);

type Engine = fn(Arc<Trial>);

pub const ENGINES: [(&str, Engine); 3] =
    [("Crosscheck", crosscheck), ("proptest", proptest), ("Hegel", hegel)];

/// One search for one task, counted and timed in the same way for every engine.
pub struct Trial {
    task: Task,
    seed: u64,
    most_cases: u64,
    started: Instant,
    cases: AtomicU64,
    find: OnceLock<Find>,
}

impl Trial {
    pub fn run(engine: Engine, task: Task, seed: u64, most_cases: u64) -> Option<Find> {
        let (started, cases, find) = (Instant::now(), AtomicU64::new(0), OnceLock::new());
        let trial = Arc::new(Self { task, seed, most_cases, started, cases, find });
        engine(Arc::clone(&trial));
        let (find, cases) = (trial.find.get().copied(), trial.cases.load(Ordering::Relaxed));
        assert!(find.is_some() || cases >= most_cases, "{task:?} stopped after {cases} cases");
        find.filter(|&(cases, _)| cases <= most_cases)
    }

    fn holds(&self, input: &Input) -> bool {
        let (cases, holds) =
            (self.cases.fetch_add(1, Ordering::Relaxed) + 1, self.task.holds(input));
        if !holds {
            self.find.get_or_init(|| (cases, self.started.elapsed()));
        }
        holds
    }
}

fn crosscheck(trial: Arc<Trial>) {
    use crosscheck::{Choices, Problem, Settings};

    let (trees, numbers) = arity(trial.task.property);
    let pairs =
        |choices: &mut Choices<'_>| choices.vec(0..=MOST_PAIRS, |it| (it.int(..), it.int(..)));
    let generate = move |choices: &mut Choices<'_>| Input {
        trees: [0, 1, 2].map(|index| if index < trees { pairs(choices) } else { Vec::new() }),
        numbers: [
            if numbers > 0 { choices.int(..) } else { 0 },
            if numbers > 1 { choices.int(..) } else { 0 },
            if numbers > 2 { choices.int(..) } else { 0 },
            if numbers > 3 { choices.int(..) } else { 0 },
        ],
    };
    let settings = Settings::default().seed(trial.seed).cases(trial.most_cases).jobs(1);
    let problem = Problem::new("etna", generate, |_| true).solver("map", move |it| trial.holds(it));
    let _ = problem.run(&settings.shrink_time(Duration::ZERO));
}

fn input(trees: Vec<Vec<(i32, i32)>>, numbers: Vec<i32>) -> Input {
    let mut input = Input::default();
    input.numbers[..numbers.len()].copy_from_slice(&numbers);
    input.trees.iter_mut().zip(trees).for_each(|(place, tree)| *place = tree);
    input
}

fn proptest(trial: Arc<Trial>) {
    use proptest::collection::vec;

    let (trees, numbers) = arity(trial.task.property);
    let inputs = (vec(vec(any::<(i32, i32)>(), 0..=MOST_PAIRS), trees), vec(any::<i32>(), numbers));
    let mut runner = TestRunner::new(Config {
        cases: trial.most_cases as u32,
        rng_seed: RngSeed::Fixed(trial.seed),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    });
    let _ = runner.run(&inputs, |(trees, numbers)| {
        prop_assert!(trial.holds(&input(trees, numbers)));
        Ok(())
    });
}

fn hegel(trial: Arc<Trial>) {
    use hegel::{Database, HealthCheck, Hegel, Phase, Settings, TestCase, Verbosity};

    let (trees, numbers) = arity(trial.task.property);
    let settings = Settings::new()
        .seed(Some(trial.seed))
        .test_cases(trial.most_cases)
        .database(Database::Disabled)
        .phases([Phase::Generate])
        .stop_on_first_failure(true)
        .suppress_health_check(HealthCheck::all())
        .verbosity(Verbosity::Quiet);
    let test = |case: TestCase| {
        let pairs = || {
            gs::vecs(hegel::tuples!(gs::integers::<i32>(), gs::integers::<i32>()))
                .max_size(MOST_PAIRS)
        };
        let trees = (0..trees).map(|_| case.draw(pairs())).collect();
        let numbers = (0..numbers).map(|_| case.draw(gs::integers::<i32>())).collect();
        assert!(trial.holds(&input(trees, numbers)));
    };
    let _ = panic::catch_unwind(AssertUnwindSafe(|| Hegel::new(test).settings(settings).run()));
}
