//! The deep bug that `BUG` names, under bolero and with its own generators.

#[path = "../libfuzzer/src/deep.rs"]
mod deep;

use std::hint::black_box;
use std::time::Duration;

use bolero::generator::bolero_generator::any::Any;
use bolero::{any, check, produce};
use deep::{Call, Operation, Step, Term};

#[test]
fn deep() {
    let bug = std::env::var("BUG").expect("BUG is not set");
    match on_bytes(&bug) {
        Some(run) => check!().with_shrink_time(Duration::ZERO).for_each(run),
        None => check!().with_shrink_time(Duration::ZERO).run(on_values(&bug)),
    }
}

fn on_values(bug: &str) -> fn() {
    match bug {
        "protocol" => || deep::protocol(&picks(&Call::ALL)),
        "cache" => || deep::cache(&Vec::from_iter(any::<Vec<_>>().into_iter().map(operation))),
        // As in the plain target. Its ranges would hide the compared values from libFuzzer.
        "constants" => || {
            let (price, quantity, offset) = any::<(u32, u32, i32)>();
            deep::constants(price % 1_000_000_001, quantity % 1_000_001, offset % 1_000_001);
        },
        "negative" => || deep::negative(any::<i64>() % (10_i64.pow(15) + 1)),
        "widths" => || deep::widths(any(), any(), any(), any()),
        "pattern" => || deep::pattern(&term()),
        "relation" => || deep::relation(any(), any()),
        "checksum" => || deep::checksum(any(), any(), &any::<Vec<_>>()),
        "difference" => || deep::difference(any(), any()),
        "fallback" => || deep::fallback(any()),
        "history" => || deep::history(&picks(&Step::ALL)),
        "pair" => || _ = black_box(any::<(u32, u32)>()),
        "list" => || _ = black_box(any::<Vec<u32>>()),
        other => panic!("there is no bug called {other}"),
    }
}

fn on_bytes(bug: &str) -> Option<fn(&[u8])> {
    Some(match bug {
        "header" => deep::header,
        "threshold" => deep::threshold,
        "keywords" => {
            |text| deep::keywords(&Vec::from_iter(text.iter().map(|&it| it.clamp(b' ', b'~'))))
        }
        _ => return None,
    })
}

fn picks<T: Copy>(options: &[T]) -> Vec<T> {
    let indices = produce::<Vec<u8>>().with().values(0..options.len() as u8).any();
    indices.into_iter().map(|index| options[usize::from(index)]).collect()
}

fn operation((kind, key): (u8, u16)) -> Operation {
    match kind % 5 {
        0 => Operation::Put(key),
        1 => Operation::Get(key),
        2 => Operation::Remove(key),
        3 => Operation::Pin(key),
        _ => Operation::Flush,
    }
}

fn term() -> Term {
    match (0..6_u8).any() {
        0 => Term::Number(any()),
        1 => Term::Variable,
        2 => Term::Negated(term().into()),
        3 => Term::Sum(term().into(), term().into()),
        4 => Term::Product(term().into(), term().into()),
        _ => Term::Quotient(term().into(), term().into()),
    }
}
