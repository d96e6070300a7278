//! What the everyday draws can make, and what they shrink to.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;
use std::num::FpCategory;
use std::sync::{Arc, Mutex};

use crosscheck::{Choices, Minimality, Problem, Settings};

/// The shrunk input of a default run from each of ten seeds, which must all find one.
pub fn minima<I: Debug + Send + 'static>(
    generate: impl Fn(&mut Choices<'_>) -> I + Send + Sync + 'static,
    fails: impl Fn(&I) -> bool + Send + Sync + 'static,
) -> Vec<String> {
    let problem = Problem::new("draws", generate, |_| false).solver("fails", fails);
    let minimum = |seed| {
        let report = problem.run(&Settings::default().seed(seed));
        assert_eq!(report.warnings, [""; 0]);
        report.counterexample.unwrap_or_else(|| panic!("seed {seed} found nothing")).input
    };
    (0..10).map(minimum).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Every input of a run, and whether it was exhaustive.
fn inputs<I: Debug + Clone + Send + 'static>(
    settings: Settings,
    generate: impl Fn(&mut Choices<'_>) -> I + Send + Sync + 'static,
) -> (Vec<I>, bool) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let problem = Problem::new("draws", generate, |_| ())
        .solver("log", move |input| log.lock().unwrap().push(input.clone()));
    let report = problem.run(&settings.jobs(1));
    report.assert_agreed();
    (std::mem::take(&mut seen.lock().unwrap()), report.exhaustive)
}

fn random() -> Settings {
    Settings::default().random()
}

#[test]
fn a_comma_and_a_quote_are_found_in_every_alphabet() {
    let has_both = |text: &String| text.contains(',') && text.contains('"');
    for found in [
        minima(|it| it.string(.., ..), has_both),
        minima(|it| it.string(0..=20, ..='\x7f'), has_both),
        minima(|it| it.string(0..=20, ' '..='~'), has_both),
        minima(|it| it.string(0..=20, "abc,\""), has_both),
    ] {
        assert_eq!(found, [r#"",\"""#]);
    }
}

#[test]
fn letters_shrink_to_readable_ones() {
    assert_eq!(minima(|it| it.string(.., ..), |it| it.chars().count() > 2), [r#""aaa""#]);
    assert_eq!(minima(|it| it.string(.., '0'..='9'), |it| it.len() > 2), [r#""000""#]);
    assert_eq!(minima(|it| it.char(..), |it| it.len_utf8() == 4), ["'𐀀'"]);
    let grows = |text: &String| text.to_uppercase().chars().count() > text.chars().count();
    assert_eq!(minima(|it| it.string(.., ..), grows), [r#""ß""#]);
}

#[test]
fn letters_stay_in_their_alphabet_across_the_surrogates() {
    let (letters, is_exhaustive) =
        inputs(Settings::default(), |it| it.char('\u{d7fe}'..'\u{e001}'));
    let letters = BTreeSet::from_iter(letters);
    assert_eq!((letters, is_exhaustive), (['\u{d7fe}', '\u{d7ff}', '\u{e000}'].into(), true));
    assert!(inputs(random(), |it| it.char('b'..)).0.iter().all(|&it| it >= 'b'));
}

#[test]
fn bytes_and_options_shrink() {
    assert_eq!(minima(|it| it.bytes(..), |it| it.contains(&255) && it.len() > 1), ["[0, 255]"]);
    let options = |it: &mut Choices<'_>| [(); 2].map(|()| it.option(|it| it.int::<i32>(..)));
    assert_eq!(minima(options, |it| it[1] > Some(9)), ["[None, Some(10)]"]);
}

#[test]
fn weights_are_the_odds_and_zero_is_never() {
    let (drawn, _) = inputs(random().cases(4_000), |it| it.weighted(&[0, 3, 0, 1]));
    let count = |index| drawn.iter().filter(|&&it| it == index).count();
    assert!((2_850..3_150).contains(&count(1)) && count(1) + count(3) == 4_000, "{}", count(1));
    assert_eq!(minima(|it| it.weighted(&[0, 1, 0, 9]), |_| true), ["1"]);
}

#[test]
fn sets_and_maps_have_their_lengths_even_when_that_takes_every_key() {
    assert!(
        inputs(random(), |it| it.set(30..=30, |it| it.int(0..30)))
            .0
            .iter()
            .all(|it| it.len() == 30)
    );
    let (maps, _) = inputs(random(), |it| it.map(2..=5, |it| it.int::<u8>(..), Choices::bool));
    assert_eq!(BTreeSet::from_iter(maps.iter().map(|it| it.len())), (2..=5).collect());
    assert_eq!(
        minima(|it| it.set(3.., |it| it.int::<u32>(..)), |it| it.len() > 3),
        ["{0, 1, 2, 3}"]
    );
    let map = |it: &mut Choices<'_>| it.map(.., |it| it.string(.., ..), |it| it.int::<u8>(..));
    assert_eq!(minima(map, |it| it.values().any(|&it| it > 6)), [r#"{"": 7}"#]);
}

#[test]
fn a_sweep_has_every_set_and_every_permutation() {
    let sweep = || Settings::default().exhaustive(9);
    let (sets, is_exhaustive) = inputs(sweep(), |it| it.set(2..=3, |it| it.int(0..4)));
    assert_eq!((HashSet::<_>::from_iter(sets).len(), is_exhaustive), (6 + 4, true));
    let (orders, is_exhaustive) = inputs(sweep(), |it| it.permutation(0..4));
    assert_eq!(
        (orders.len(), HashSet::<_>::from_iter(orders).len(), is_exhaustive),
        (24, 24, true)
    );
    assert_eq!(minima(|it| it.permutation(0..6), |it| it[0] == 2), ["[2, 1, 0, 3, 4, 5]"]);
}

#[test]
fn a_set_that_cannot_be_filled_is_a_fault() {
    let problem =
        Problem::new("few", |it| it.set(3..=3, Choices::bool), |_| ()).solver("any", |_| ());
    assert!(problem.run(&random()).fault.unwrap().message.contains("rejected"));
}

#[test]
fn wide_integers_reach_their_ends_and_shrink_as_narrow_ones_do() {
    for end in [i128::MIN, i128::MAX, -1, 1 << 64] {
        assert_eq!(
            minima(
                |it| it.int::<i128>(..),
                move |&it| it.abs_diff(end) == 0 || (end == 1 << 64 && it > end)
            ),
            [end.to_string()]
        );
    }
    assert_eq!(minima(|it| it.int::<u128>(..), |&it| it == u128::MAX), [u128::MAX.to_string()]);
    assert_eq!(minima(|it| it.int::<i128>(..), |&it| it < -999), ["-1000"]);
    assert_eq!(
        minima(|it| it.int::<u128>(..), |&it| it > (1 << 70) + 4),
        [((1_u128 << 70) + 5).to_string()]
    );
    assert_eq!(
        inputs(Settings::default().exhaustive(0), |it| it.int(-3..2_i128)),
        (vec![0, 1, -1, -2, -3], true)
    );
    let top = u128::MAX - 5..u128::MAX;
    assert_eq!(BTreeSet::from_iter(inputs(random(), move |it| it.int(top.clone())).0).len(), 5);
}

#[test]
fn any_float_is_of_every_kind_and_shrinks_to_a_plain_one() {
    let kinds = |floats: Vec<(FpCategory, bool)>| {
        floats.iter().map(|kind| format!("{kind:?}")).collect::<HashSet<_>>().len()
    };
    assert_eq!(
        kinds(
            inputs(random(), |it| it.any_f64())
                .0
                .iter()
                .map(|it| (it.classify(), it.is_sign_negative()))
                .collect()
        ),
        10
    );
    assert_eq!(
        kinds(
            inputs(random(), |it| it.any_f32())
                .0
                .iter()
                .map(|it| (it.classify(), it.is_sign_negative()))
                .collect()
        ),
        10
    );
    assert_eq!(minima(|it| it.any_f64(), |it| it.is_nan()), ["NaN"]);
    assert_eq!(minima(|it| it.any_f32(), |&it| it > 2.5), ["3.0"]);
}

#[test]
fn a_helper_for_two_fields_shrinks_as_written_out_draws_do() {
    fn list<T>(choices: &mut Choices<'_>, item: fn(&mut Choices<'_>) -> T) -> Vec<T> {
        choices.vec(0..=20, item)
    }
    fn maybe<T>(choices: &mut Choices<'_>, some: fn(&mut Choices<'_>) -> T) -> Option<T> {
        choices.bool().then(|| some(choices))
    }
    fn number<T: crosscheck::Integer>(choices: &mut Choices<'_>) -> T {
        choices.int(..)
    }
    let lists = |it: &mut Choices<'_>| (list(it, number::<u8>), list(it, number::<i64>));
    assert_eq!(minima(lists, |(_, second)| second.iter().any(|&it| it > 999)), ["([], [1000])"]);
    let options = |it: &mut Choices<'_>| {
        (maybe(it, number::<u8>), number::<i64>(it), maybe(it, number::<i64>))
    };
    assert_eq!(
        minima(options, |&(_, one, other)| one > 999 && other > Some(one)),
        ["(None, 1000, Some(1001))"]
    );
    let pair = |it: &mut Choices<'_>| (number::<u8>(it), number::<i64>(it));
    assert_eq!(minima(pair, |&(one, other)| one > 9 && other < -999), ["(10, -1000)"]);
    let nested = |it: &mut Choices<'_>| {
        (maybe(it, |it| maybe(it, number::<u32>)), maybe(it, number::<u32>), number::<u32>(it))
    };
    assert_eq!(
        minima(nested, |&(_, one, other)| one > Some(99) && other > 999),
        ["(None, Some(100), 1000)"]
    );
}

#[test]
fn the_new_draws_are_called_the_smallest_where_they_are() {
    let problem = Problem::new("word", |it| it.string(.., "ab"), |_| false)
        .solver("fails", |it| it.contains("ba"));
    let found = problem.run(&random()).counterexample.unwrap();
    assert_eq!((found.input.as_str(), found.minimality), (r#""ba""#, Minimality::Smallest));
}
