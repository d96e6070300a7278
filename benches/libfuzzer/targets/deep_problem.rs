//! The deep bug that `BUG` names, as a problem.

use std::hint::black_box;

use crosscheck::{Choices, Problem};
use crosscheck_libfuzzer::BUG;
use crosscheck_libfuzzer::deep::{self, Call, Operation, Step, Term};

pub fn problem() -> Problem<Input, ()> {
    Problem::new("deep", generator(), |_| ()).solver("buggy", run)
}

/// One type for all, so that one target serves every bug.
#[derive(Debug)]
pub enum Input {
    Protocol(Vec<Call>),
    Cache(Vec<Operation>),
    Constants(u32, u32, i32),
    Negative(i64),
    Widths(u8, u16, i16, u64),
    Keywords(Vec<u8>),
    Pattern(Term),
    Relation(u64, u64),
    Checksum(u32, u32, Vec<u8>),
    Header(Vec<u8>),
    Threshold(Vec<u8>),
    Difference(i64, i64),
    Fallback(Vec<u16>),
    History(Vec<Step>),
    Pair(u32, u32),
    List(Vec<u32>),
}

fn generator() -> fn(&mut Choices<'_>) -> Input {
    const FAR: i64 = 10_i64.pow(15);
    match BUG.as_str() {
        "protocol" => |it| Input::Protocol(it.vec(.., |it| it.pick(&Call::ALL))),
        "cache" => |it| Input::Cache(it.vec(.., operation)),
        "constants" => |it| {
            Input::Constants(
                it.int(..=1_000_000_000),
                it.int(..=1_000_000),
                it.int(-1_000_000..=1_000_000),
            )
        },
        "negative" => |it| Input::Negative(it.int(-FAR..=FAR)),
        "widths" => |it| Input::Widths(it.int(..), it.int(..), it.int(..), it.int(..)),
        "keywords" => |it| Input::Keywords(it.vec(.., |it| it.int(b' '..=b'~'))),
        "pattern" => |it| Input::Pattern(term(it)),
        "relation" => |it| Input::Relation(it.int(..), it.int(..)),
        "checksum" => |it| Input::Checksum(it.int(..), it.int(..), it.vec(.., |it| it.int(..))),
        "header" => |it| Input::Header(it.bytes(..)),
        "threshold" => |it| Input::Threshold(it.bytes(..)),
        "difference" => |it| Input::Difference(it.int(..), it.int(..)),
        "fallback" => |it| Input::Fallback(it.vec(.., |it| it.int(..))),
        "history" => |it| Input::History(it.vec(.., |it| it.pick(&Step::ALL))),
        "pair" => |it| Input::Pair(it.int(..), it.int(..)),
        "list" => |it| Input::List(it.vec(.., |it| it.int(..))),
        other => panic!("there is no bug called {other}"),
    }
}

fn operation(choices: &mut Choices<'_>) -> Operation {
    match choices.int(0..5) {
        0 => Operation::Put(choices.int(..)),
        1 => Operation::Get(choices.int(..)),
        2 => Operation::Remove(choices.int(..)),
        3 => Operation::Pin(choices.int(..)),
        _ => Operation::Flush,
    }
}

fn term(choices: &mut Choices<'_>) -> Term {
    choices.node(|it| match it.int(0..6) {
        0 => Term::Number(it.int(..)),
        1 => Term::Variable,
        2 => Term::Negated(term(it).into()),
        3 => Term::Sum(term(it).into(), term(it).into()),
        4 => Term::Product(term(it).into(), term(it).into()),
        _ => Term::Quotient(term(it).into(), term(it).into()),
    })
}

fn run(input: &Input) {
    match *input {
        Input::Protocol(ref calls) => deep::protocol(calls),
        Input::Cache(ref operations) => deep::cache(operations),
        Input::Constants(price, quantity, offset) => deep::constants(price, quantity, offset),
        Input::Negative(instant) => deep::negative(instant),
        Input::Widths(kind, port, step, token) => deep::widths(kind, port, step, token),
        Input::Keywords(ref text) => deep::keywords(text),
        Input::Pattern(ref term) => deep::pattern(term),
        Input::Relation(start, end) => deep::relation(start, end),
        Input::Checksum(length, sum, ref payload) => deep::checksum(length, sum, payload),
        Input::Header(ref bytes) => deep::header(bytes),
        Input::Threshold(ref bytes) => deep::threshold(bytes),
        Input::Difference(opened, closed) => deep::difference(opened, closed),
        Input::Fallback(ref list) => deep::fallback(list.clone()),
        Input::History(ref steps) => deep::history(steps),
        Input::Pair(one, other) => _ = black_box((one, other)),
        Input::List(ref list) => _ = black_box(list),
    }
}
