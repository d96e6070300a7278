//! Looks for a smaller failure among new random cases.
//!
//! That is all there is for a generator that only takes a seed. It also helps where every edit
//! changes the whole input, as when a set of edges is shuffled before it is printed.

use std::time::{Duration, Instant};

use super::{Shrinker, Step};
use crate::harness::Subject;
use crate::harness::search::{Seed, random_case};

/// For one counterexample, in all.
const MOST_SEEDS: u64 = 5_000;

impl<S: Subject> Shrinker<'_, S> {
    /// Tries up to `seeds` more seeds, for up to `time`, while the best has more than `enough`
    /// loose draws.
    pub(super) fn restart(&mut self, seeds: u64, time: Duration, enough: Option<usize>) -> Step {
        let started = Instant::now();
        for ordinal in (self.seeds_used..MOST_SEEDS).take(seeds as usize) {
            self.check_clock()?;
            let is_small = enough.is_some_and(|enough| self.best.record.loose <= enough);
            if is_small || started.elapsed() > time || self.has_many_cases() {
                break;
            }
            self.seeds_used += 1;
            // Not the search's own seeds, which are known to pass.
            let value = self.settings.seed.wrapping_add(ordinal);
            match random_case(self.subject, Seed { value, ordinal }) {
                Ok((case, record)) => {
                    let is_smaller = match (self.subject.unit(), &self.best.finding.cases[..]) {
                        (Some(_), [best]) => {
                            self.subject.measure(&case) < self.subject.measure(best)
                        }
                        _ => record.bulk() < self.best.record.bulk(),
                    };
                    if is_smaller && self.is_new(&record) {
                        self.adopt_if_failing(vec![case], record);
                    }
                }
                Err(fault) => self.note(fault),
            }
        }
        Ok(())
    }
}
