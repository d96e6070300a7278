//! A table of inputs and answers, for a snapshot.

use std::collections::HashMap;

use crosscheck::Problem;

use crate::support;

/// These samples must never change, since users' snapshots hold ones like them.
#[test]
fn samples_and_their_table_are_stable() {
    let tally = |list: &[u8]| {
        let counted =
            list.iter().map(|&item| (item, list.iter().filter(|&&it| it == item).count()));
        counted.collect::<HashMap<_, _>>()
    };
    let generate = |it: &mut crosscheck::Choices<'_>| it.vec(0..=40, |it| it.int(0..=3));
    let problem = Problem::with_partial_reference("tally", generate, move |list| {
        (list.len() != 3).then(|| tally(list))
    })
    .solver("right", move |list| tally(list))
    .solver("skips one", move |list| tally(&list[1..]));
    support::snapshot("table", &problem.table(&problem.samples(12)));
}

#[test]
fn a_generator_with_few_inputs_gives_each_once() {
    assert_eq!(Problem::new("few", |it| it.int(-1..=1), |_| ()).samples(9), [0, 1, -1]);
}
