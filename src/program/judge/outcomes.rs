//! Remembers how runs ended, so that shrinking runs no input twice.

use std::collections::{HashMap, VecDeque};

use crate::harness::Outcome;

/// How many outcomes are remembered before the search stops adding to them. Shrinking may add as
/// many again.
const MOST_OUTCOMES: usize = 1 << 18;
/// Failures hold whole outputs. Beyond this many bytes of those, the oldest are forgotten.
const MOST_OUTPUT_BYTES: usize = 16 << 20;

/// Outcomes by a hash of their input and limits.
#[derive(Default)]
pub(super) struct Outcomes {
    known: HashMap<u64, Outcome>,
    /// The key and the bytes of each failure, oldest first.
    failures: VecDeque<(u64, usize)>,
    bytes: usize,
}

impl Outcomes {
    pub fn get(&self, key: u64) -> Option<Outcome> {
        self.known.get(&key).cloned()
    }

    pub fn insert(&mut self, key: u64, outcome: &Outcome, is_shrinking: bool) {
        if self.known.len() >= MOST_OUTCOMES << u8::from(is_shrinking) {
            return;
        }
        if let Some(failure) = &outcome.failure {
            let texts =
                [&failure.expected, &failure.actual, &failure.detail, &failure.conversation];
            let bytes = texts.into_iter().flatten().map(String::len).sum();
            if bytes > MOST_OUTPUT_BYTES {
                return;
            }
            self.failures.push_back((key, bytes));
            self.bytes += bytes;
        }
        while self.bytes > MOST_OUTPUT_BYTES {
            let (oldest, bytes) = self.failures.pop_front().expect("they hold those bytes");
            self.known.remove(&oldest);
            self.bytes -= bytes;
        }
        self.known.insert(key, outcome.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::{Failure, Verdict};

    #[test]
    fn only_the_latest_outputs_are_kept() {
        let failed = |bytes| {
            let actual = Some("x".repeat(bytes));
            Outcome::failed(Failure { actual, ..Failure::new(Verdict::WrongAnswer, "") })
        };
        let mut outcomes = Outcomes::default();
        outcomes.insert(0, &Outcome::default(), true);
        (1..=5).for_each(|key| outcomes.insert(key, &failed(MOST_OUTPUT_BYTES / 2), true));
        outcomes.insert(6, &failed(MOST_OUTPUT_BYTES + 1), true);
        let kept: Vec<u64> = (0..=6).filter(|&key| outcomes.get(key).is_some()).collect();
        assert_eq!(kept, [0, 4, 5]);
    }
}
