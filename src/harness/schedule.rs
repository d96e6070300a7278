//! Which cases a campaign checks, in which order. That depends on the settings alone.

use fastrand::Rng;

use super::search::{Chunk, Listed, Seed, Slot};
use super::settings::{Engine, Settings};
use crate::harness::choices::{Layer, Listing};
use crate::harness::{Fault, Subject, Unmade};

/// A mixed run stops listing at a layer that looks larger than this.
const LARGEST_LAYER: f64 = 1e6;
/// How many steps into a layer its size is first judged.
const STEPS_BEFORE_JUDGING: u64 = 16;
/// A chunk ends after this many steps even if they made no case, so that the clock is heeded.
const STEPS_PER_CHUNK: u64 = 10_000;

pub(super) struct Schedule<'a, S> {
    subject: &'a S,
    settings: &'a Settings,
    listing: Option<Listing>,
    seeds: Rng,
    chunks: u32,
    /// Cases handed out so far, to any shard.
    cases: u64,
    has_listed: bool,
    is_over: bool,
}

impl<'a, S: Subject> Schedule<'a, S> {
    pub fn new(subject: &'a S, settings: &'a Settings) -> Self {
        let lists = settings.engine != Engine::Random && subject.is_steerable();
        Self {
            subject,
            settings,
            listing: lists.then(|| Listing::new(Layer::of_size(0))),
            seeds: Rng::with_seed(settings.seed),
            chunks: 0,
            cases: 0,
            has_listed: false,
            is_over: false,
        }
    }

    /// Chunks start at one case and double, so that an early failure is a small one.
    fn next_chunk_len(&self) -> u64 {
        let pace = self.subject.pace();
        let full = (pace.cases_per_run * pace.runs_per_chunk) as u64;
        full.min(1 << (self.chunks / 2).min(32)).min(self.settings.case_limit() - self.cases)
    }

    fn add(&mut self, chunk: &mut Chunk<S::Case>, slot: Slot<S::Case>) {
        let (index, count) = self.settings.shard;
        if self.cases % count == index {
            chunk.slots.push(slot);
        }
        self.cases += 1;
    }

    fn list(&mut self, chunk: &mut Chunk<S::Case>, until: u64) -> Result<(), Fault> {
        let is_sweep = matches!(self.settings.engine, Engine::Exhaustive(_));
        for _ in 0..STEPS_PER_CHUNK {
            let Some(listing) = &mut self.listing else { break };
            let made = match listing.step(|choices| self.subject.generate(choices)) {
                Ok(made) => made,
                Err(Unmade::Fault(fault)) => return Err(fault),
                Err(_) if is_sweep => {
                    return Err(Fault::new(
                        "the inputs cannot be listed: the generator has a loop that can draw for \
                         ever. Lists that it draws with `vec` would have an end",
                    ));
                }
                Err(_) => {
                    self.listing = None;
                    break;
                }
            };
            self.has_listed |= made.is_some();
            if listing.is_finished() {
                let size = listing.layer.size;
                let listed = if listing.has_more { Listed::UpTo(size) } else { Listed::Everything };
                chunk.completes = self.has_listed.then_some(listed);
                self.is_over =
                    !listing.has_more || self.settings.engine == Engine::Exhaustive(size);
                self.listing = (!self.is_over).then(|| Listing::new(Layer::of_size(size + 1)));
            } else if !is_sweep
                && listing.steps >= STEPS_BEFORE_JUDGING
                && listing.estimated_steps() > LARGEST_LAYER
            {
                self.listing = None;
            }
            if let Some((case, record)) = made {
                self.add(chunk, Slot::Made(case, Some(record.choices)));
            }
            if self.cases == until {
                break;
            }
        }
        Ok(())
    }
}

impl<S: Subject> Iterator for Schedule<'_, S> {
    type Item = Result<Chunk<S::Case>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let until = self.cases + self.next_chunk_len();
        if self.is_over || until == self.cases {
            return None;
        }
        let is_listing_turn =
            self.chunks.is_multiple_of(2) || self.settings.engine != Engine::Mixed;
        self.chunks = self.chunks.wrapping_add(1);
        let mut chunk = Chunk { slots: Vec::new(), completes: None };
        if is_listing_turn && self.listing.is_some() {
            return Some(self.list(&mut chunk, until).map(|()| chunk));
        }
        while self.cases < until {
            let seed = Seed { value: self.seeds.u64(..), ordinal: self.cases };
            self.add(&mut chunk, Slot::Seed(seed));
        }
        Some(Ok(chunk))
    }
}
