//! What a run with the default settings finds, on at least nine seeds in ten.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crosscheck::{Choices, Problem, Settings};

const SEEDS: u64 = 30;

#[track_caller]
fn finds<I: Debug + Send + 'static>(generate: fn(&mut Choices<'_>) -> I, fails: fn(&I) -> bool) {
    let problem = Problem::new("needle", generate, |_| false).solver("fast", fails);
    let settings = Settings::default().shrink_time(Duration::ZERO);
    let found =
        (0..SEEDS).filter_map(|seed| problem.run(&settings.clone().seed(seed)).counterexample);
    let found = found.count() as u64;
    assert!(found * 10 >= SEEDS * 9, "found on {found} seeds of {SEEDS}");
}

fn bytes(choices: &mut Choices<'_>) -> Vec<u8> {
    choices.vec(0..=1000, |choices| choices.int(..))
}

fn is_uniform(list: &[u8]) -> bool {
    list.iter().all(|byte| *byte == list[0])
}

#[test]
fn two_long_lists() {
    let long = |choices: &mut Choices<'_>| [(); 2].map(|()| choices.vec(0..=5000, Choices::bool));
    finds(long, |lists| lists.iter().all(|list| list.len() > 4000));
    let nested =
        |choices: &mut Choices<'_>| choices.vec(0..=3, |it| it.vec(0..=5000, Choices::bool));
    finds(nested, |lists| lists.iter().filter(|list| list.len() > 3000).count() > 1);
}

#[test]
fn uniform_contents_that_fill_whole_blocks() {
    finds(bytes, |list| list.len() == 32 && is_uniform(list));
    finds(bytes, |list| list.len() == 65 && is_uniform(list));
    finds(bytes, |list| list.len() % 64 == 63 && is_uniform(list));
    finds(bytes, |list| {
        list.len() >= 64 && list.len() % 64 == 0 && list.iter().all(|&it| it == 255)
    });
    finds(bytes, |list| list.len() > 8 && list.len() % 8 == 1 && list.iter().all(|&it| it == 0));
}

#[test]
fn the_middle_of_a_range() {
    finds(|choices| choices.int(0..=1_000_000), |&number| number == 500_000);
    finds(|choices| choices.int::<u64>(..), |&number| number == u64::MAX / 2);
    finds(|choices| choices.int(1_000_000..3_000_000), |&number| number == 2_000_000);
}

#[test]
fn two_extremes_at_once() {
    let pair = |choices: &mut Choices<'_>| (choices.int::<i64>(..), choices.int::<i64>(..));
    finds(pair, |&pair| pair == (i64::MIN, -1));
    finds(pair, |&pair| pair == (-1, i64::MIN));
    finds(pair, |&pair| pair == (i64::MAX, i64::MIN));
}

#[test]
fn floats_of_every_size_from_the_widest_range() {
    let float = |choices: &mut Choices<'_>| choices.float(f64::MIN..=f64::MAX);
    finds(float, |number| (100.0..1000.0).contains(number));
    finds(float, |number| (-1.0..-0.01).contains(number) && number.fract() != 0.0);
    finds(float, |number| (1e-200..1e-20).contains(number));
    finds(float, |&number| number == f64::MAX);

    let problem = Problem::new("wide", float, |_| false).solver("fast", |&number| number > 2.5);
    assert_eq!(problem.run(&Settings::default()).counterexample.unwrap().input, "3.0");
}

#[test]
fn listing_leaves_most_of_a_run_to_longer_inputs() {
    let short = Arc::new(AtomicU32::new(0));
    let count = Arc::clone(&short);
    let problem = Problem::new("lengths", bytes, |_| ()).solver("count", move |list| {
        count.fetch_add((list.len() <= 2).into(), Ordering::Relaxed);
    });
    problem.run(&Settings::default()).assert_agreed();
    assert!((100..300).contains(&short.load(Ordering::Relaxed)), "{short:?}");
    assert_eq!(problem.run(&Settings::default().cases(2_000)).exhaustive_up_to, Some(1));
}
