//! The README's library examples, which `tests/cli/manual.rs` keeps the same as these.

use crosscheck::{Choices, Problem};

/// How many items of a sorted list are less than a key.
pub fn problem() -> Problem<(Vec<u8>, u8), usize> {
    let generate = |choices: &mut Choices| {
        let mut sorted = choices.vec(0..=100, |choices| choices.int(..));
        sorted.sort();
        (sorted, choices.int(..))
    };
    Problem::new("rank", generate, |(list, key)| list.iter().filter(|&it| it < key).count())
        .solver("bisect", |(list, key)| list.partition_point(|it| it < key))
}

#[test]
fn bisection_agrees_with_counting() {
    problem().test();
}

#[test]
fn trimming_twice_changes_nothing() {
    crosscheck::property(|choices| {
        let text = choices.string(0..=20, ..);
        assert_eq!(text.trim().trim(), text.trim());
    })
    .test();
}
