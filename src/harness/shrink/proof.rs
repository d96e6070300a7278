//! Tries every input that is simpler than the best, if that is affordable.

use std::time::Instant;

use super::{Shrinker, Step};
use crate::harness::choices::{Layer, Listing};
use crate::harness::search::{Chunk, End, Search, Slot};
use crate::harness::{Choices, Minimality, Record, Subject, Unmade};

impl<S: Subject> Shrinker<'_, S> {
    /// Says how far the best is shown to be minimal, or improves on it.
    pub(super) fn try_everything_simpler(&mut self) -> Step<Minimality> {
        let Some(target) = self.only_case() else { return Ok(Minimality::Unproved) };
        let mut budget = self.affordable_cases();

        let smaller: Vec<Layer> = (0..target.size).map(Layer::of_size).collect();
        if !self.all_pass(&smaller, None, &mut budget)? {
            return Ok(Minimality::Unproved);
        }
        let layer = |loose| Layer { size: target.size, loose };
        let as_large = target.loose.checked_sub(1).into_iter().chain([target.loose]).map(layer);
        Ok(match self.all_pass(&as_large.collect::<Vec<_>>(), Some(&target), &mut budget)? {
            true => Minimality::Smallest,
            false if target.size > 0 && self.subject.unit().is_some() => Minimality::Shortest,
            false => Minimality::Unproved,
        })
    }

    /// The record of the best run's case, if it has only one.
    fn only_case(&self) -> Option<Record> {
        let [tape] = self.best.finding.tapes.as_deref()? else { return None };
        let mut choices = Choices::replay(tape);
        choices.run(|choices| self.subject.generate(choices)).ok()?;
        self.subject.is_steerable().then(|| choices.into_record())
    }

    /// As many cases as fit well within the time left for this, at the speed seen so far.
    fn affordable_cases(&mut self) -> u64 {
        let pace = self.subject.pace();
        let cases_at_once = (self.settings.jobs * pace.cases_per_run) as u64;
        let runs = self.runs_in(self.time_for_proof / 2);
        pace.proof_cases.min(runs.saturating_mul(cases_at_once))
    }

    /// Whether every input of `layers`, up to `target` in the last, was run and passed.
    fn all_pass(
        &mut self,
        layers: &[Layer],
        target: Option<&Record>,
        budget: &mut u64,
    ) -> Step<bool> {
        let subject = self.subject;
        let walk = |budget| Walk { subject, layers, target, listing: None, budget, arrived: false };
        // Counting costs only the generator, and spares runs that could prove nothing.
        let mut dry_run = walk(*budget);
        let started = Instant::now();
        while started.elapsed() < self.time_for_proof && dry_run.next().is_some() {
            self.check_clock()?;
        }
        self.time_for_proof = self.time_for_proof.saturating_sub(started.elapsed());
        if !dry_run.arrived {
            return Ok(false);
        }
        let mut slots = walk(std::mem::replace(budget, dry_run.budget));
        let pace = subject.pace();
        let chunks = std::iter::from_fn(|| {
            let steps = slots.by_ref().flatten();
            let slots: Vec<_> = steps.take(pace.cases_per_run * pace.runs_per_chunk).collect();
            (!slots.is_empty()).then_some(Ok(Chunk { slots, completes: None }))
        });
        // The estimate may have been too hopeful.
        let started = Instant::now();
        let deadline = started.checked_add(self.time_for_proof);
        let focus = Some(&self.best.finding.failure);
        let searched = Search { subject, settings: self.settings, deadline, focus }.run(chunks);
        self.time_for_proof = self.time_for_proof.saturating_sub(started.elapsed());
        self.enumerated += searched.tally.cases;
        match searched.end {
            End::Finished => return Ok(searched.tally.skipped == 0),
            End::Stopped => {}
            End::Faulted(fault) => self.note(fault),
            End::Failed(finding) => {
                let tape = self.join(&finding.tapes.unwrap_or_default());
                self.detour(&tape, Self::delete_items)?;
            }
        }
        Ok(false)
    }
}

/// One step of a listing at a time, until it has `arrived` or the budget of steps rules that out.
struct Walk<'a, S> {
    subject: &'a S,
    layers: &'a [Layer],
    target: Option<&'a Record>,
    listing: Option<Listing>,
    budget: u64,
    arrived: bool,
}

impl<S: Subject> Iterator for Walk<'_, S> {
    type Item = Option<Slot<S::Case>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.arrived {
            return None;
        }
        if self.listing.as_ref().is_none_or(Listing::is_finished) {
            let Some(&layer) = self.layers.split_off_first() else {
                self.arrived = self.target.is_none();
                return None;
            };
            self.listing = Some(Listing::new(layer));
        }
        let listing = self.listing.as_mut()?;
        let target = self.target.filter(|_| self.layers.is_empty());
        let estimate = match target {
            Some(target) => listing.estimated_steps_before(&target.choices),
            None => listing.estimated_steps(),
        };
        // The estimate is rough, so it only rules out what is far out of reach.
        let is_hopeless = estimate > 100.0 * (self.budget + listing.steps) as f64;
        self.budget = self.budget.checked_sub(1).filter(|_| !is_hopeless)?;

        let made: Result<_, Unmade> = listing.step(|choices| self.subject.generate(choices));
        let Some((case, record)) = made.ok()? else { return Some(None) };
        match target {
            Some(target) if record.loose < target.loose => Some(None),
            Some(target) if record.compare(target).is_ge() => {
                // Anything but the target itself means that the generator cannot make it.
                self.arrived = record.compare(target).is_eq();
                None
            }
            _ => Some(Some(Slot::Made(case, Some(record.choices)))),
        }
    }
}
