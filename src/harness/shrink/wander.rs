//! A way out of a local minimum, for failures that need a lot of something.
//!
//! An input that just reaches a threshold loses it with any one item. Yet other inputs of its size
//! may pass the threshold with room to spare, so this walks among those until an item can go.

use fastrand::Rng;

use super::{Best, Shrinker, Step};
use crate::harness::{Choice, Subject};

const MOST_STEPS: u64 = 10_000;

impl<S: Subject> Shrinker<'_, S> {
    pub(super) fn wander(&mut self) -> Step {
        let bulk = self.best.record.bulk();
        if self.best.lists.is_empty() {
            return Ok(());
        }
        let (improvements, mut home) = (self.improvements, None);
        let outcome = self.walk_until_smaller(bulk, &mut home);
        if let Some(home) = home.filter(|_| self.best.record.bulk() >= bulk) {
            (self.best, self.improvements) = (home, improvements);
        }
        outcome
    }

    fn walk_until_smaller(
        &mut self,
        bulk: (usize, usize),
        home: &mut Option<Best<S::Case>>,
    ) -> Step {
        let mut rng = Rng::with_seed(0);
        for _ in 0..self.runs_in(self.settings.shrink_time / 200).min(MOST_STEPS) {
            let tape = self.step_aside(&mut rng);
            let Some((cases, record)) = self.make(&tape)? else { continue };
            if record.bulk() > bulk || record.choices == self.best.record.choices {
                continue;
            }
            let Some(left) = self.adopt_if_failing(cases, record) else { continue };
            home.get_or_insert(left);
            let list = rng.usize(..self.best.lists.len().max(1));
            if self.spare_items(list) > 0 {
                let item = rng.usize(..self.best.lists[list].len);
                self.delete(list, item..item + 1)?;
            }
            if self.best.record.bulk() < bulk {
                break;
            }
        }
        Ok(())
    }

    /// The best tape with a few neighbouring values drawn afresh, or with one item moved.
    fn step_aside(&self, rng: &mut Rng) -> Vec<Choice> {
        let mut tape = self.best.record.choices.clone();
        let items = rng.choice(&self.best.lists[..]).map(|list| &list.columns[0]);
        if let Some(items) = items.filter(|items| items.len() > 1 && rng.bool()) {
            let first = rng.usize(..items.len() - 1);
            let (one, other) = (&items[first], &items[rng.usize(first + 1..items.len())]);
            match rng.bool() {
                true => tape[one.start..other.end].rotate_left(one.len()),
                false => tape[one.start..other.end].rotate_right(other.len()),
            }
        } else {
            let values = self.values();
            for &place in values.iter().skip(rng.usize(..=values.len())).take(rng.usize(1..=3)) {
                tape[place].value = rng.i128(tape[place].low..=tape[place].high);
            }
        }
        tape
    }
}
