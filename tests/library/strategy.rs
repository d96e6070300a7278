//! A generator under proptest's own runner.

use std::cell::Cell;
use std::fmt::Debug;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

fn runner(max_shrink_iters: u32) -> TestRunner {
    let (failure_persistence, rng_seed) = (None, RngSeed::Fixed(1));
    TestRunner::new(Config { max_shrink_iters, failure_persistence, rng_seed, ..Config::default() })
}

fn shrunk<I: Debug>(
    strategy: impl Strategy<Value = I>,
    iterations: u32,
    fails: impl Fn(&I) -> bool,
) -> I {
    let test = |input| if fails(&input) { Err(TestCaseError::fail("it fails")) } else { Ok(()) };
    match runner(iterations).run(&strategy, test) {
        Err(TestError::Fail(_, input)) => input,
        other => panic!("{other:?}"),
    }
}

fn numbers(length: usize) -> BoxedStrategy<Vec<u32>> {
    crosscheck::strategy(move |choices| choices.vec(length..=1000, |it| it.int(0..=1000)))
}

#[test]
fn proptests_limit_ends_the_work_at_a_failing_input() {
    let fails = |list: &Vec<u32>| list.iter().sum::<u32>() > 100_000;
    let calls = std::sync::Arc::new(std::sync::atomic::AtomicU32::new(0));
    let count = std::sync::Arc::clone(&calls);
    let lists = crosscheck::strategy(move |choices| {
        count.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        choices.vec(1000..=1000, |it| it.int(0..=1000))
    });
    assert!(fails(&shrunk(lists, 20, fails)));
    assert!(calls.load(std::sync::atomic::Ordering::Relaxed) < 100, "{calls:?}");
}

#[test]
fn complicating_stops_at_the_last_failure() {
    let mut tree = numbers(1000).new_tree(&mut runner(0)).unwrap();
    let first = tree.current();
    assert!(tree.simplify() && tree.current() != first);
    assert_eq!((tree.complicate(), tree.complicate(), tree.current()), (true, false, first));
}

#[test]
fn it_shrinks_on_either_side_of_a_flat_map_and_in_a_tuple() {
    let is_large = |list: &Vec<u32>| list.iter().any(|&number| number >= 900);
    assert_eq!(shrunk(Just(0).prop_flat_map(numbers), 1_024, is_large), [900]);
    assert_eq!(shrunk(numbers(0).prop_flat_map(Just), 1_000_000, is_large), [900]);
    let calls = Cell::new(0);
    let both = shrunk((numbers(0), numbers(0)), 1_024, |(one, other)| {
        calls.set(calls.get() + 1);
        is_large(one) && is_large(other)
    });
    assert_eq!(both, (vec![900], vec![900]), "after {calls:?}");
}
