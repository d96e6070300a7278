//! The optimized solvers against the references. Each problem joins the suite with one line.
//!
//! `CROSSCHECK_CASES` and `CROSSCHECK_SEED` widen the run.

#[allow(dead_code)]
#[path = "../src/mangling.rs"]
mod mangling;
#[path = "../fuzz/src/lib.rs"]
mod reading;

use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::path::Path;
use std::{env, fs};

use arbitrary::{Arbitrary, Unstructured};
use crosscheck::contest::Contest;
use crosscheck::{Choices, Settings, Verdict, property};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

macro_rules! suite {
    ($game:ident, solver: $solver:ident, up_to: $size:expr, inputs: $inputs:expr) => {
        mod $game {
            use crosscheck::$game::{CONTEST, $solver};

            #[test]
            fn solvers_agree_and_obey_the_laws() {
                super::agree_under_proptest(&CONTEST);
            }

            #[test]
            fn saved_and_new_cases_agree() {
                CONTEST.problem().test();
            }

            #[test]
            fn every_small_input_agrees() {
                super::sweep(&CONTEST, $size, $inputs);
            }

            #[test]
            fn the_generator_reaches_every_label() {
                super::reach_every_label(&CONTEST);
            }

            #[test]
            fn the_format_round_trips() {
                super::round_trip(&CONTEST);
            }

            #[test]
            fn a_mangled_file_reads_consistently() {
                super::read_mangled_files(&CONTEST, $solver::solve);
            }

            #[test]
            fn the_fuzz_corpus_passes() {
                super::replay_corpus(&CONTEST, $solver::solve);
            }
        }
    };
}

suite!(cannon, solver: search, up_to: 9, inputs: |n| n * n.saturating_sub(1) * 3_u64.pow(n as u32) / 9);
suite!(chess, solver: reference, up_to: 2, inputs: |k| (0..k).fold(1, |ways, i| ways * (64 - i) * 6 / (i + 1)));

type Game<I, O> = &'static Contest<I, O>;

trait Answer: Debug + Display + PartialEq {}
impl<O: Debug + Display + PartialEq> Answer for O {}

fn runner() -> TestRunner {
    let variable = |name| env::var(name).ok().filter(|text| !text.is_empty());
    let cases = variable("CROSSCHECK_CASES").or(variable("PROPTEST_CASES"));
    TestRunner::new(Config {
        cases: cases.map_or(500, |text| text.parse().expect("a number of cases")),
        rng_seed: match variable("CROSSCHECK_SEED").as_deref() {
            Some("random") => RngSeed::Random,
            seed => RngSeed::Fixed(seed.map_or(0, |text| text.parse().expect("a seed"))),
        },
        max_shrink_iters: 100_000,
        // A stored seed goes stale when a generator changes. `Problem::test` stores the text.
        failure_persistence: None,
        ..Config::default()
    })
}

fn agree_under_proptest<I: Debug + Send, O: Answer>(game: Game<I, O>) {
    let (problem, mut runner, skipped) = (game.problem(), runner(), Cell::new(0));
    let outcome = runner.run(&problem.strategy(), |input| {
        let report = problem.check(&input);
        skipped.set(skipped.get() + report.skipped);
        prop_assert_eq!(report.verdict(), Verdict::Agreed);
        Ok(())
    });
    if let Err(TestError::Fail(_, shrunk)) = &outcome {
        problem.check(shrunk).assert_agreed();
    }
    outcome.unwrap();
    let (skipped, cases) = (skipped.get(), u64::from(runner.config().cases));
    assert!(skipped <= cases / 2, "the reference skipped {skipped} of {cases} cases");
}

fn sweep<I: Debug + Send, O: Answer>(
    game: Game<I, O>,
    size: usize,
    inputs_of_size: fn(u64) -> u64,
) {
    let report = game.problem().run(&Settings::default().exhaustive(size));
    report.assert_agreed();
    assert_eq!(report.cases, (0..=size as u64).map(inputs_of_size).sum::<u64>());
    assert_eq!((report.skipped, report.exhaustive_up_to), (0, Some(size)));
}

fn reach_every_label<I: Debug + Send, O: Answer>(game: Game<I, O>) {
    let report = game.problem().run(&Settings::default().random().seed(1).cases(2000));
    report.assert_agreed();
    assert!(
        !report.labels.is_empty() && report.labels.values().all(|&count| count >= 20),
        "{report}"
    );
}

fn round_trip<I: Debug + Send + PartialEq, O: Answer>(game: Game<I, O>) {
    let files = proptest::collection::vec(game.problem().strategy(), 0..4);
    let outcome = runner().run(&files, |cases| {
        let file = game.write(&cases);
        prop_assert_eq!(game.read(file.as_bytes()).unwrap(), cases);
        Ok(())
    });
    outcome.unwrap();
}

fn read_mangled_files<I: Debug + PartialEq, O: Answer>(game: Game<I, O>, solve: fn(&I) -> O) {
    let samples = corpus(game, "reads", "seed-");
    property(|choices| {
        let bytes = mangling::bytes(choices, &samples, "0 1 64 65 B C E F K A1-Q h8 -");
        reading::assert_reads_consistently(game, solve, &bytes);
    })
    .named(format!("{} reader", game.name()))
    .test_with(&mangling::briefly(300));
}

/// The files of a target of `cargo fuzz` whose names have a `prefix`, in a fixed order.
fn corpus<I, O>(game: Game<I, O>, target: &str, prefix: &str) -> Vec<Vec<u8>> {
    let folder = format!("fuzz/corpus/{}_{target}", game.name());
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder)).unwrap();
    let files =
        files.map(Result::unwrap).filter(|it| it.file_name().to_string_lossy().starts_with(prefix));
    let mut contents = Vec::from_iter(files.map(|file| fs::read(file.path()).unwrap()));
    assert!(!contents.is_empty(), "{folder} is empty");
    contents.sort();
    contents
}

fn replay_corpus<I, O: Answer>(game: Game<I, O>, solve: fn(&I) -> O)
where
    I: Debug + Send + PartialEq + for<'a> Arbitrary<'a>,
{
    game.problem().test_corpus(format!("fuzz/corpus/{}_agrees", game.name()));
    let input = |bytes: &Vec<u8>| I::arbitrary(&mut Unstructured::new(bytes)).unwrap();
    let inputs: Vec<I> = corpus(game, "agrees", "").iter().map(input).collect();
    for bytes in corpus(game, "reads", "").into_iter().chain([game.write(&inputs).into_bytes()]) {
        reading::assert_reads_consistently(game, solve, &bytes);
    }
}
