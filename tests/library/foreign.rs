//! Values from proptest strategies and from `Arbitrary` types.

use std::collections::BTreeMap;

use crosscheck::{Choices, Minimality, Problem, Settings, Verdict, property};
use proptest::prelude::*;

use crate::draws::minima;

#[test]
fn a_strategy_shrinks_as_under_proptest() {
    let lists = |it: &mut Choices<'_>| it.sample(&prop::collection::vec(any::<u64>(), 0..100));
    assert_eq!(minima(lists, |list| list.iter().any(|&it| it > 999)), ["[1000]"]);
    let dates = |it: &mut Choices<'_>| it.sample(&"[0-9]{4}-[a-z]{1,9}");
    assert_eq!(minima(dates, |date| date.len() > 7), [r#""0000-aaa""#]);
}

#[test]
fn strategies_mix_with_other_draws_and_with_each_other() {
    let mixed = |it: &mut Choices<'_>| {
        let rows = it.vec(0..=9, |it| (it.int::<u8>(..), it.sample(&(0..1_000_000_u32))));
        (rows, it.sample(&any::<i32>().prop_map(|it| it / 2)))
    };
    assert_eq!(
        minima(mixed, |(rows, _)| rows.iter().any(|&(one, other)| one > 4 && other > 776)),
        ["([(5, 777)], 0)"]
    );
    let dependent = |it: &mut Choices<'_>| {
        it.sample(&(1..50_usize).prop_flat_map(|len| prop::collection::vec(0..9_u8, len)))
    };
    assert_eq!(minima(dependent, |list| list.len() > 2), ["[0, 0, 0]"]);
}

#[test]
fn an_arbitrary_value_shrinks() {
    let lists = |it: &mut Choices<'_>| it.arbitrary::<Vec<(u64, bool)>>();
    assert_eq!(minima(lists, |list| list.iter().any(|it| it.1)), ["[(0, true)]"]);
    let maps = |it: &mut Choices<'_>| it.arbitrary::<(u8, BTreeMap<u8, u32>)>();
    assert_eq!(
        minima(maps, |(_, map)| map.values().any(|&it| it > 99)).iter().map(String::len).max(),
        Some("(0, {0: 100})".len())
    );
}

#[test]
fn neither_is_called_the_smallest_or_exhaustive() {
    let draws: [fn(&mut Choices<'_>) -> u16; 2] =
        [|it| it.sample(&(0..2_000_u16)), |it| it.arbitrary()];
    for draw in draws {
        for least in [0, 1_000] {
            let problem =
                Problem::new("foreign", draw, |_| true).solver("fails", move |&it| it < least);
            let found = problem.run(&Settings::default()).counterexample.unwrap();
            assert_eq!(found.minimality, Minimality::Unproved);
        }
        let problem = Problem::new("foreign", draw, |_| ()).solver("passes", |_| ());
        let report = problem.run(&Settings::default());
        assert_eq!((report.verdict(), report.cases), (Verdict::Agreed, 1_000));
        assert_eq!((report.exhaustive, report.exhaustive_up_to), (false, None));
    }
}

#[test]
fn both_are_saved_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let run = |cases, limit| {
        let property = property(|choices| {
            let (word, number) = (choices.sample(&"[a-z]{0,30}"), choices.arbitrary::<u8>());
            assert!(word.len() < limit || number < 7);
        });
        property.run(&Settings::default().cases(cases).save_in(folder.path()))
    };
    for cases in [1_000, 0] {
        assert_eq!(run(cases, 3).counterexample.unwrap().input, "\"aaa\"\n7");
    }
    let fixed = run(1, 99);
    assert_eq!((fixed.replayed, fixed.warnings), (1, vec![]));
}

#[test]
fn a_value_that_a_strategy_depends_on_shrinks() {
    let dependent = |it: &mut Choices<'_>| {
        let end = it.int(1..1_000);
        (end, it.sample(&(0..end)))
    };
    assert_eq!(minima(dependent, |&(_, value)| value > 9), ["(11, 10)"]);
}
