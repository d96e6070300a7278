//! The *walk*: a random way out of a local minimum, for failures that need a lot of something.
//!
//! If an input only just reaches a threshold, deleting any item makes it pass. Other inputs of its
//! size may exceed the threshold with room to spare, so this moves among failing inputs of that
//! size until an item can be deleted.

use fastrand::Rng;

use super::restart::SMALL;
use super::{Best, Shrinker, Step};
use crate::harness::Choice;
use crate::harness::tape::{Size, edit};

impl Shrinker<'_> {
    pub(super) fn walk(&mut self) -> Step {
        let size = self.best.record.size;
        let is_small = size.items.max(size.outer_draws) < SMALL;
        if is_small || self.best.lists.is_empty() || !self.has_content() {
            return Ok(());
        }
        self.pass = "walking among failures";
        let (improvements, mut home) = (self.improvements, None);
        let outcome = self.walk_until_smaller(size, &mut home);
        if let Some(home) = home.filter(|_| self.best.record.size >= size) {
            (self.best, self.improvements) = (home, improvements);
        }
        outcome
    }

    /// Whether any value is not at its simplest. If none is, only the size can matter to the
    /// failure.
    fn has_content(&self) -> bool {
        self.values().into_iter().any(|place| self.unsimplified(place).is_some())
    }

    fn walk_until_smaller(&mut self, size: Size, home: &mut Option<Best>) -> Step {
        let (mut rng, effort) = (Rng::with_seed(0), self.subject.effort);
        let cost = 1 + self.best.record.drawn / effort.draws_per_candidate;
        for _ in 0..effort.walk / cost as u64 {
            let tape = self.step_aside(&mut rng);
            let Some((case, record)) = self.make(&tape)? else { continue };
            let has_grown = Size { bytes: size.bytes, ..record.size } > size;
            if has_grown || record.choices == self.best.record.choices {
                continue;
            }
            let Some(left) = self.adopt_if_failing(case, record) else { continue };
            home.get_or_insert(left);
            let list = below(self.best.lists.len(), &mut rng);
            if self.spare_items(list) > 0 {
                let item = below(self.best.lists[list].len, &mut rng);
                self.delete(list, item..item + 1)?;
            }
            if self.best.record.size < size {
                break;
            }
        }
        Ok(())
    }

    /// The best tape with one item moved, or with a few neighbouring values drawn afresh.
    fn step_aside(&self, rng: &mut Rng) -> Vec<Choice> {
        let tape = &self.best.record.choices;
        let items = self.best.lists.get(below(self.best.lists.len(), rng)).map(|it| &it.columns[0]);
        if let Some(items) = items.filter(|items| items.len() > 1 && rng.bool()) {
            let item = below(items.len(), rng);
            let past = (item + 1 + below(items.len() - 1, rng)) % items.len();
            return edit::move_past(tape, items[item].clone(), items[past].clone());
        }
        let values = self.values();
        let places = values.iter().skip(below(values.len(), rng)).take(1 + below(3, rng));
        edit::set(tape, places.map(|&at| (at, rng.i128(tape[at].low..=tape[at].high))))
    }
}

/// An index that is the same on every machine, or zero if there is none.
fn below(len: usize, rng: &mut Rng) -> usize {
    rng.u64(..len.max(1) as u64) as usize
}
