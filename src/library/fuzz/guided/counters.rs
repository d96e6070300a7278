//! Reads and resets the counters of the code under test.
//!
//! A test runs a small part of its program, and to read every counter would take longer than most
//! cases. So the words in which something has ever been counted are kept apart from the *cold* ones.

use std::array;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::callbacks;

/// Eight counters, of which at least one is tested.
struct Word {
    counts: &'static AtomicU64,
    /// The bits of the tested counters.
    mask: u64,
}

pub(super) struct Counters {
    warm: Vec<Word>,
    cold: Vec<Word>,
    /// The tested counters that are in no whole word.
    strays: Vec<usize>,
}

impl Counters {
    pub fn new(is_tested: &[bool]) -> Self {
        let (first, words) = callbacks::counter_words();
        let masks = is_tested[first..].as_chunks::<8>().0.iter().map(|is_tested| {
            u64::from_ne_bytes(array::from_fn(|at| if is_tested[at] { u8::MAX } else { 0 }))
        });
        let words =
            Vec::from_iter(words.iter().zip(masks).map(|(counts, mask)| Word { counts, mask }));
        let strays = (0..first).chain(first + 8 * words.len()..is_tested.len());
        callbacks::counters().iter().for_each(|counter| counter.store(0, Relaxed));
        Self {
            warm: Vec::new(),
            strays: strays.filter(|&index| is_tested[index]).collect(),
            cold: words.into_iter().filter(|word| word.mask != 0).collect(),
        }
    }

    /// Finds the cold words that have counted something, and returns whether there were any.
    pub fn warm_up(&mut self) -> bool {
        let counts = |word: &Word| word.counts.load(Relaxed) & word.mask;
        let has_any = self.cold.iter().fold(0, |any, word| any | counts(word)) != 0;
        if has_any {
            self.warm.extend(self.cold.extract_if(.., |word| counts(word) != 0));
        }
        has_any
    }

    /// Calls `visit` with the index and the count of each counter that is neither zero nor cold, and
    /// resets it.
    #[inline]
    pub fn drain(&self, mut visit: impl FnMut(usize, u8)) {
        let counters = callbacks::counters();
        for word in &self.warm {
            let mut counts = (word.counts.load(Relaxed) & word.mask).to_le();
            word.counts.store(0, Relaxed);
            while counts != 0 {
                let byte = counts.trailing_zeros() / 8;
                let start = word.counts.as_ptr().addr() - counters.as_ptr().addr();
                visit(start + byte as usize, (counts >> (8 * byte)) as u8);
                counts &= !(0xff << (8 * byte));
            }
        }
        for &index in self.strays.iter().filter(|&&index| counters[index].load(Relaxed) > 0) {
            visit(index, counters[index].swap(0, Relaxed));
        }
    }
}
