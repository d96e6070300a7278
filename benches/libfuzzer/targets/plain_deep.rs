//! The deep bugs over the same inputs, with `Arbitrary` and nothing of Crosscheck.
#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use arbitrary::{Arbitrary, Unstructured};
use crosscheck_libfuzzer::{BUG, deep};

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(target);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

fn target() -> fn(&[u8]) {
    match BUG.as_str() {
        "protocol" => |bytes| with(bytes, |calls: Vec<_>| deep::protocol(&calls)),
        "cache" => |bytes| with(bytes, |operations: Vec<_>| deep::cache(&operations)),
        // A remainder leaves values within the bounds as they are, which is what libFuzzer needs.
        "constants" => |bytes| {
            with(bytes, |(price, quantity, offset): (u32, u32, i32)| {
                deep::constants(price % 1_000_000_001, quantity % 1_000_001, offset % 1_000_001);
            });
        },
        "negative" => |bytes| with(bytes, |it: i64| deep::negative(it % (10_i64.pow(15) + 1))),
        "widths" => {
            |bytes| with(bytes, |(kind, port, step, token)| deep::widths(kind, port, step, token))
        }
        "keywords" => |bytes| {
            with(bytes, |text: &[u8]| {
                deep::keywords(&text.iter().map(|&it| it.clamp(b' ', b'~')).collect::<Vec<_>>());
            });
        },
        "pattern" => |bytes| with(bytes, |term| deep::pattern(&term)),
        "relation" => |bytes| with(bytes, |(start, end)| deep::relation(start, end)),
        "checksum" => {
            |bytes| with(bytes, |(length, sum, payload)| deep::checksum(length, sum, payload))
        }
        "header" => deep::header,
        "threshold" => deep::threshold,
        "difference" => |bytes| with(bytes, |(opened, closed)| deep::difference(opened, closed)),
        "fallback" => |bytes| with(bytes, deep::fallback),
        "history" => |bytes| with(bytes, |steps: Vec<_>| deep::history(&steps)),
        "pair" => |bytes| with(bytes, |pair: (u32, u32)| _ = black_box(pair)),
        "list" => |bytes| with(bytes, |list: Vec<u32>| _ = black_box(&list)),
        other => panic!("there is no bug called {other}"),
    }
}

/// What `libfuzzer_sys::fuzz_target!` does for a typed input.
fn with<'a, T: Arbitrary<'a>>(bytes: &'a [u8], run: impl FnOnce(T)) {
    if bytes.len() >= T::size_hint(0).0
        && let Ok(input) = T::arbitrary_take_rest(Unstructured::new(bytes))
    {
        run(input);
    }
}
