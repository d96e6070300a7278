//! What the coverage callbacks record.
//!
//! This file and `callbacks.rs` are also compiled on their own, as a runtime that is linked into
//! every program of a fuzzing build. So they use only `core`, and must not panic.

#[cfg(crosscheck_runtime)]
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};

pub const OFF: u8 = 0;
pub const ON: u8 = 1;
/// As `ON`, and the operands of each comparison are logged too.
pub const LOGGING: u8 = 2;

/// Each place that compares has two slots, found by a hash of its address.
pub const SLOTS: usize = 1 << 17;
/// The nearness of equal operands.
pub const EQUAL: u8 = u8::MAX;
pub const LONGEST_LOGGED: usize = 64;
/// How many different pairs of operands the log keeps for one place.
#[cfg(crosscheck_runtime)]
const PAIRS_PER_PLACE: u64 = 16;

/// All zero is a valid start.
#[repr(C)]
pub struct Probes {
    pub mode: AtomicU8,
    /// The addresses at which the counters of the blocks start and end, and that of their table.
    pub counters: [AtomicUsize; 2],
    pub table: AtomicUsize,
    /// How near each place's operands have ever come: as numbers, and bit by bit.
    pub nearness: [AtomicU8; SLOTS],
    /// The address and the slot for each nearness that has risen since this count was reset.
    pub rises: AtomicUsize,
    pub risen: [[AtomicUsize; 2]; 1 << 10],
    /// An address, a width in bytes and two operands. It is empty if the address is zero.
    pub numbers: [[AtomicU64; 4]; 1 << 12],
    pub texts: [LoggedText; 1 << 8],
}

#[repr(C)]
pub struct LoggedText {
    pub address: AtomicUsize,
    pub len: AtomicUsize,
    pub operands: [[AtomicU8; LONGEST_LOGGED]; 2],
}

#[cfg(crosscheck_runtime)]
impl Probes {
    /// The code at `address` has compared two numbers of `bytes` each.
    #[inline(always)]
    pub fn compared(&self, address: usize, one: u64, other: u64, bytes: u32) {
        let mask = u64::MAX >> (64 - 8 * bytes);
        let (one, other, slot) = (one & mask, other & mask, slot_of(address));
        // The operands of most comparisons, such as a loop's, have soon been equal.
        if self.nearness[slot].load(Relaxed) == EQUAL {
            return self.log(address, one, other, bytes);
        }
        let distance = (one.wrapping_sub(other) & mask).min(other.wrapping_sub(one) & mask);
        self.came_near(address, slot, EQUAL - bucket(distance));
        // Beyond a few bits, this would only lead towards constants such as `isize::MAX`.
        let bits = (one ^ other).count_ones() as u8;
        self.came_near(address, slot ^ 1, if bits <= 20 { EQUAL - bits } else { 0 });
        self.log(address, one, other, bytes);
    }

    #[inline(always)]
    pub fn log(&self, address: usize, one: u64, other: u64, bytes: u32) {
        if self.mode.load(Relaxed) == LOGGING && one != other {
            let pair = hash(one.rotate_left(32) ^ hash(other)) % PAIRS_PER_PLACE;
            let line = &self.numbers[(slot_of(address) + pair as usize) % self.numbers.len()];
            let words = [address as u64, bytes.into(), one, other];
            line.iter().zip(words).for_each(|(cell, word)| cell.store(word, Relaxed));
        }
    }

    /// As [`compared`](Self::compared), for two strings of one length.
    #[inline(always)]
    pub fn compared_bytes(&self, address: usize, one: &[u8], other: &[u8]) {
        let pairs = one.iter().zip(other).take(LONGEST_LOGGED);
        let equal = pairs.clone().take_while(|(one, other)| one == other).count();
        // One place may compare with several words, which mostly differ in length.
        let slot = slot_of(address.wrapping_add(one.len().min(LONGEST_LOGGED) << 40));
        self.came_near(address, slot, if equal == one.len() { EQUAL } else { 1 + equal as u8 });
        if self.mode.load(Relaxed) == LOGGING && equal < pairs.len() {
            let pair = pairs
                .clone()
                .fold(0, |sum, (&one, &other)| hash(sum ^ u64::from(one) << 8 ^ u64::from(other)));
            let line = &self.texts[(slot + (pair % PAIRS_PER_PLACE) as usize) % self.texts.len()];
            line.address.store(address, Relaxed);
            line.len.store(pairs.len(), Relaxed);
            for (cells, bytes) in line.operands.iter().zip([one, other]) {
                cells.iter().zip(bytes).for_each(|(cell, &byte)| cell.store(byte, Relaxed));
            }
        }
    }

    #[inline(always)]
    fn came_near(&self, address: usize, slot: usize, nearness: u8) {
        let best = &self.nearness[slot % SLOTS];
        if nearness > best.load(Relaxed)
            && let Some([at, which]) = self.risen.get(self.rises.load(Relaxed))
        {
            best.store(nearness, Relaxed);
            at.store(address, Relaxed);
            which.store(slot % SLOTS, Relaxed);
            self.rises.fetch_add(1, Relaxed);
        }
    }
}

#[cfg(crosscheck_runtime)]
#[inline(always)]
fn hash(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(24)
}

/// By the distance from this very function, so that it is the same wherever the program is loaded.
#[cfg(crosscheck_runtime)]
#[inline(always)]
fn slot_of(address: usize) -> usize {
    hash(address.wrapping_sub(bucket as *const () as usize) as u64) as usize % SLOTS
}

/// Each small distance has its own, and larger ones four for each doubling.
#[cfg(crosscheck_runtime)]
#[inline(always)]
fn bucket(distance: u64) -> u8 {
    match distance.checked_ilog2() {
        Some(bits @ 6..) => {
            64 + (4 * (bits - 6) + (distance >> (bits - 2) & 3) as u32).min(190) as u8
        }
        _ => distance as u8,
    }
}
