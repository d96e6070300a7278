//! From the counters and comparisons of instrumented code to the features of a case.

use std::iter;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use super::callbacks::{self, CROSSCHECK_PROBES as PROBES};
use super::counters::Counters;
use super::probes::{EQUAL, LOGGING, OFF, ON, SLOTS};
use super::protocol::{Field, Slice};
use crate::harness::Recipe;
use crate::harness::mutation::Comparison;
use crate::harness::search::guided::corpus::Feature;
use crate::harness::search::guided::sensor::{Scan, Sensor};
use crate::library::wire::Wire;

/// The keys of features: the score, then the slots of comparisons, and then these for each block.
const FIRST_BLOCK_KEY: usize = 1 + SLOTS;
/// A block's count is a new feature once it reaches another of these.
const COUNTS: [u8; 8] = [1, 2, 3, 4, 8, 16, 32, 128];
/// For each count, the index of the last of those that it reaches.
static BUCKETS: LazyLock<[u8; 256]> = LazyLock::new(|| {
    std::array::from_fn(|count| {
        COUNTS[1..].partition_point(|&least| usize::from(least) <= count) as u8
    })
});

pub(super) struct Coverage {
    mailbox: &'static [AtomicU64],
    /// Whether any case has raised each counter.
    is_reached: Vec<bool>,
    reached_blocks: u64,
    /// See [`Tested::code`](super::protocol::Tested::code).
    code: Vec<(i128, i128)>,
    counters: Counters,
    is_engine_instrumented: bool,
    begun: u64,
    /// Those of the cases since all counters were last scanned, encoded.
    recipes: Vec<i128>,
}

impl Coverage {
    pub fn new(slice: &Slice, mailbox: &'static [AtomicU64]) -> Self {
        let is_tested = &slice.tested.counters;
        Self {
            mailbox,
            is_reached: vec![false; is_tested.len()],
            reached_blocks: 0,
            code: slice.tested.code.clone(),
            counters: Counters::new(is_tested),
            is_engine_instrumented: slice.is_engine_instrumented,
            begun: 0,
            recipes: Vec::new(),
        }
    }

    pub fn reached(&self) -> Vec<usize> {
        (0..self.is_reached.len()).filter(|&at| self.is_reached[at]).collect()
    }

    /// For the address after a call.
    fn is_tested_address(&self, address: usize) -> bool {
        let offset = address as i128 - callbacks::counters().as_ptr() as i128;
        let before = &self.code[..self.code.partition_point(|&(start, _)| start < offset)];
        before.last().is_some_and(|&(_, end)| offset <= end)
    }

    /// Resets the counters, and adds their features.
    #[inline(always)]
    fn drain(&mut self, features: &mut Vec<Feature>) {
        self.counters.drain(|index, count| {
            self.reached_blocks += u64::from(!std::mem::replace(&mut self.is_reached[index], true));
            let bucket = usize::from(BUCKETS[usize::from(count)]);
            features.push(Feature {
                key: (FIRST_BLOCK_KEY + COUNTS.len() * index + bucket) as u32,
                level: 1,
            });
        });
        self.mailbox[Field::Blocks as usize].store(self.reached_blocks, Relaxed);
    }

    /// Leaves the recipe where the command finds it, should this process end.
    fn post(&mut self, recipe: &Recipe) {
        let start = self.recipes.len();
        recipe.put(&mut self.recipes);
        let numbers = &self.recipes[start..];
        let (length, cells) =
            self.mailbox[Field::RecipeLength as usize..].split_first().expect("it is large");
        let cells = cells.as_chunks::<2>().0;
        for ([lower, upper], &number) in cells.iter().zip(numbers) {
            lower.store(number as u64, Relaxed);
            upper.store((number >> 64) as u64, Relaxed);
        }
        length.store(if numbers.len() <= cells.len() { numbers.len() as u64 } else { 0 }, Relaxed);
        self.begun += 1;
        self.mailbox[Field::Begun as usize].store(self.begun, Relaxed);
    }
}

impl Sensor for Coverage {
    fn begin(&mut self, recipe: &Recipe, logs: bool) {
        self.post(recipe);
        if self.is_engine_instrumented {
            self.counters.drain(|_, _| ());
        }
        PROBES.mode.store(if logs { LOGGING } else { ON }, Relaxed);
    }

    fn end(&mut self, scan: Scan, features: &mut Vec<Feature>) {
        PROBES.mode.store(OFF, Relaxed);
        if scan == Scan::Whole {
            self.counters.warm_up();
            self.recipes.clear();
        }
        self.drain(features);
        for [address, slot] in PROBES.risen.iter().take(PROBES.rises.load(Relaxed)) {
            let slot = slot.load(Relaxed);
            if self.is_tested_address(address.load(Relaxed)) {
                let nearness = PROBES.nearness[slot].load(Relaxed);
                let level = if nearness == EQUAL { Feature::SETTLED } else { nearness.into() };
                features.push(Feature { key: 1 + slot as u32, level });
            } else {
                // The callback then has least to do.
                PROBES.nearness[slot].store(EQUAL, Relaxed);
            }
        }
        PROBES.rises.store(0, Relaxed);
    }

    fn missed_cases(&mut self) -> Vec<Recipe> {
        // What the engine has run must be warm too, so that it is reset before the next case.
        let is_due = !self.recipes.is_empty() || self.is_engine_instrumented;
        let has_missed = is_due && self.counters.warm_up();
        if has_missed && !self.is_engine_instrumented {
            // That code was reached, even if no case runs it again. The engine's work does not count.
            self.drain(&mut Vec::new());
        }
        let mut numbers = self.recipes.drain(..);
        iter::from_fn(|| has_missed.then(|| Recipe::take(&mut numbers))?).collect()
    }

    fn comparisons(&mut self) -> Vec<Comparison> {
        let numbers = PROBES.numbers.iter().filter(|line| line[0].load(Relaxed) > 0).map(|line| {
            let [address, bytes, one, other] = line.each_ref().map(|word| word.swap(0, Relaxed));
            (address as usize, Comparison::Numbers { operands: [one, other], bytes: bytes as u8 })
        });
        let texts = PROBES.texts.iter().filter(|line| line.address.load(Relaxed) > 0).map(|line| {
            let bytes = |cells: &[AtomicU8]| {
                cells[..line.len.load(Relaxed)].iter().map(|it| it.load(Relaxed)).collect()
            };
            (
                line.address.swap(0, Relaxed),
                Comparison::Bytes(line.operands.each_ref().map(|it| bytes(it))),
            )
        });
        // A string may be compared in the standard library, which has no counters.
        let is_wanted = |(address, it): &(usize, Comparison)| {
            matches!(it, Comparison::Bytes(_)) || self.is_tested_address(*address)
        };
        numbers.chain(texts).filter(is_wanted).map(|(_, comparison)| comparison).collect()
    }
}
