//! A search that is guided by what each case did: the branches that it took, and what it compared.
//!
//! It runs one case at a time, since that is how coverage is measured.

pub(crate) mod corpus;
pub(crate) mod sensor;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::corpus::{Corpus, Feature, Gain, QUICK};
use self::sensor::{Scan, Sensor};
use super::{RandomShare, work_of};
use crate::harness::mutation::{self, Hint};
use crate::harness::source::{Literals, Seed, Spliced};
use crate::harness::{Fault, Finding, NoCase, Outcome, Purpose, Recipe, Record, Subject, Tally};

/// A search starts with this many random cases, which get every check as they would in a test.
const FIRST_RANDOM_CASES: u64 = 200;
/// An entry is mutated for one *turn* at a time. This is the work in that, in draws, and its time limit.
const TURN: i64 = 4_000;
const LONGEST_TURN: Duration = Duration::from_millis(10);
/// After its first turn, an entry has its comparisons logged in one of this many.
const LOGGING_ODDS: u32 = 16;
/// Some features are two edits away, so one case in this many is the parent of the next. Other mutants
/// are not even recorded, and run again if they are to be kept.
const CHAINING_ODDS: u8 = 4;
/// An input may grow as far as it would stay within this, were its time cubic in its size.
const MOST_SECONDS: f64 = 0.25;

/// A case that failed, or on which something else went wrong.
pub(crate) struct Suspect {
    pub recipe: Recipe,
    pub finding: Result<Finding, Fault>,
}

/// What came of a case in which nothing went wrong.
pub(crate) enum Run {
    NoCase,
    Passed,
    /// With the id that it got in the corpus.
    Gained(Gain, u32),
}

pub(crate) struct Guided<'a, S> {
    subject: Subject<'a>,
    pub sensor: S,
    literals: &'static Literals,
    rng: Rng,
    random: RandomShare,
    pub corpus: Corpus,
    pub tally: Tally,
    /// The highest score, and its case.
    pub best: Option<(f64, Recipe)>,
    /// When the last case ended, and how long the slowest took.
    pub now: Instant,
    pub slowest: Duration,
    pub first: FirstCases,
    turn: Option<Turn>,
    /// The record of the last case, if it kept one, and how much work that case was.
    latest: Option<Record>,
    work: usize,
    features: Vec<Feature>,
    /// The cases that are to run again, the next one last.
    repeats: Vec<Repeat>,
    was_slow: bool,
}

/// A case that has gained something but was not recorded, or that may have run new code.
struct Repeat {
    recipe: Recipe,
    /// What it has been seen to do. A comparison comes nearer than ever only once.
    features: Vec<Feature>,
}

/// What is noted about a case, beyond its features.
#[derive(Clone, Copy, PartialEq)]
enum Noting {
    Nothing,
    Record,
    Comparisons,
}

/// The random cases that a search starts with.
#[derive(Default)]
pub(crate) struct FirstCases {
    tried: u64,
    pub cases: u64,
    pub skipped: u64,
}

/// The entry that is being mutated.
struct Turn {
    id: u32,
    parent: Rc<Record>,
    /// The most items of a mutant.
    room: usize,
    hints: Vec<Hint>,
    work_left: i64,
    end: Instant,
}

impl<'a, S: Sensor> Guided<'a, S> {
    pub fn new(subject: Subject<'a>, sensor: S, seed: u64, literals: &'static Literals) -> Self {
        let (corpus, tally, best, slowest, first, turn, latest, features) = Default::default();
        let (rng, random, now) = (Rng::with_seed(seed), RandomShare::new(literals), Instant::now());
        Self {
            subject,
            sensor,
            literals,
            rng,
            random,
            corpus,
            tally,
            best,
            now,
            slowest,
            first,
            turn,
            latest,
            work: 0,
            features,
            repeats: Vec::new(),
            was_slow: false,
        }
    }

    /// Runs the next case.
    #[inline]
    pub fn step(&mut self) -> Result<Run, Box<Suspect>> {
        if let Some(Repeat { recipe, features }) = self.repeats.pop() {
            self.features = features;
            return self.run_case(&recipe, Scan::Known, Noting::Record);
        }
        let is_starting = self.first.tried < FIRST_RANDOM_CASES;
        if self.random.is_due() || is_starting || self.corpus.entries.is_empty() {
            let (seed, began) = (self.random.next(&mut self.rng), self.now);
            let before = (self.tally.cases, self.tally.skipped);
            let run = match is_starting || self.corpus.entries.is_empty() {
                true => self.run(&Recipe::Random(seed)),
                false => self.run_case(&Recipe::Random(seed), Scan::Known, Noting::Record),
            };
            if is_starting {
                self.first.tried += 1;
                self.first.cases += self.tally.cases - before.0;
                self.first.skipped += self.tally.skipped - before.1;
            } else {
                self.random.count_random(self.work);
            }
            self.random.took(self.now - began, self.latest.as_ref());
            self.latest.take_if(|_| self.rng.u8(..CHAINING_ODDS) > 0);
            return run;
        }
        let Some(turn) = self
            .turn
            .as_mut()
            .filter(|it| (it.work_left > 0 || !it.hints.is_empty()) && self.now < it.end)
        else {
            return self.start_turn();
        };
        let (rng, literals) = (&mut self.rng, self.literals);
        let tape = match turn.hints.pop() {
            Some(hint) => hint.apply(&turn.parent, rng),
            None => {
                let latest = self.latest.as_ref().filter(|it| it.size.items <= turn.room);
                let donor = (rng.u8(..8) == 0).then(|| rng.choice(&self.corpus.entries)).flatten();
                mutation::mutate(
                    latest.unwrap_or(&turn.parent),
                    donor.map(|it| &*it.record),
                    literals,
                    rng,
                )
            }
        };
        let recipe = tape.map(|tape| Recipe::Mutant(Arc::new(tape), Seed::new(rng.u64(..))));
        let noting = if rng.u8(..CHAINING_ODDS) == 0 { Noting::Record } else { Noting::Nothing };
        let run = recipe.map_or(Ok(Run::NoCase), |it| self.run_case(&it, Scan::Known, noting));
        self.random.count_mutant(self.work);
        self.turn.iter_mut().for_each(|turn| turn.work_left -= self.work as i64);
        run
    }

    /// Call this last, so that the corpus has an entry for all the code that was run.
    pub fn finish(&mut self) -> Result<(), Box<Suspect>> {
        self.catch_up();
        // It would not be saved, and could keep the user waiting.
        if self.was_slow {
            self.repeats.clear();
        }
        (0..self.repeats.len()).try_for_each(|_| self.step().map(drop))
    }

    /// Finds out whether the latest cases have run new code. If so, they are the next to run.
    fn catch_up(&mut self) {
        for mut recipe in self.sensor.missed_cases().into_iter().rev() {
            if let Recipe::Random(seed) = &mut recipe {
                seed.literals = self.literals;
            }
            self.repeats.push(Repeat { recipe, features: Vec::new() });
        }
    }

    fn start_turn(&mut self) -> Result<Run, Box<Suspect>> {
        self.catch_up();
        if !self.repeats.is_empty() {
            return Ok(Run::NoCase);
        }
        if let Some(Turn { id, work_left, .. }) = self.turn.take()
            && let Some(entry) = self.corpus.entries.iter_mut().find(|entry| entry.id == id)
        {
            entry.misses = (-work_left / TURN).clamp(0, 1_000) as u32;
        }
        let chosen = self.corpus.choose(&mut self.rng);
        let entry = &self.corpus.entries[chosen];
        let (id, parent, is_first) = (entry.id, Rc::clone(&entry.record), entry.turns == 1);
        let growth = (MOST_SECONDS / entry.time.as_secs_f64().max(1e-6)).cbrt();
        let room = (parent.size.items.max(4) as f64 * growth) as usize;
        let (mut run, mut hints) = (Run::NoCase, Vec::new());
        if is_first || self.rng.u32(..LOGGING_ODDS) == 0 {
            let tape = Arc::new(Spliced::whole(parent.choices.clone()));
            run = self.run_case(
                &Recipe::Mutant(tape, Seed::new(0)),
                Scan::Known,
                Noting::Comparisons,
            )?;
            hints = mutation::hints(&parent, self.sensor.comparisons(), room, &mut self.rng);
        }
        self.latest = None;
        let end = self.now + LONGEST_TURN * if is_first { 10 } else { 1 };
        self.turn = Some(Turn { id, parent, room, hints, work_left: TURN, end });
        Ok(run)
    }

    /// Runs one case, and keeps it if it gains anything.
    pub fn run(&mut self, recipe: &Recipe) -> Result<Run, Box<Suspect>> {
        self.catch_up();
        self.run_case(recipe, Scan::Whole, Noting::Record)
    }

    #[inline]
    fn run_case(
        &mut self,
        recipe: &Recipe,
        scan: Scan,
        noting: Noting,
    ) -> Result<Run, Box<Suspect>> {
        let subject = &self.subject;
        self.sensor.begin(recipe, noting == Noting::Comparisons);
        let mut choices = recipe.choices();
        choices.prepare_for_corpus(noting != Noting::Nothing);
        let mut made = choices.run(|choices| subject.generator.generate(choices));
        let record = choices.record();
        made.iter_mut().for_each(|case| case.measure(record));
        (self.latest, self.work) = (None, work_of(record.drawn));
        let fingerprint = record.fingerprint.0.to_le_bytes();
        let is_thorough =
            self.first.tried < FIRST_RANDOM_CASES && matches!(recipe, Recipe::Random(_));
        let purpose = if is_thorough { Purpose::Search } else { Purpose::Fuzz(&fingerprint) };
        let judged = made
            .and_then(|case| Ok((subject.evaluate(&case, purpose).map_err(NoCase::Fault)?, case)));
        self.sensor.end(scan, &mut self.features);
        let began = std::mem::replace(&mut self.now, Instant::now());
        let time = self.now - began;
        (self.slowest, self.was_slow) = (self.slowest.max(time), time >= QUICK);

        let (outcome, case) = match judged {
            Ok((Outcome { failure: Some(failure), .. }, case)) => {
                let finding = Ok(Finding { case, record: None, failure: *failure });
                return Err(Suspect { recipe: recipe.clone(), finding }.into());
            }
            Err(NoCase::Fault(fault)) => {
                return Err(Suspect { recipe: recipe.clone(), finding: Err(fault) }.into());
            }
            Ok(passed) => passed,
            Err(why) => {
                self.tally.rejected += u64::from(matches!(why, NoCase::Rejected));
                self.features.clear();
                return Ok(Run::NoCase);
            }
        };
        self.tally.count(subject, &case, &outcome);
        if let Some(score) = outcome.score {
            self.features.push(Feature::of_score(score));
            if self.best.as_ref().is_none_or(|best| score > best.0) {
                self.best = Some((score, recipe.clone()));
            }
        }
        let gain = self.corpus.gain(&self.features, record.drawn, time);
        if noting != Noting::Nothing {
            self.latest = Some(choices.into_record());
        }
        let run = gain.map_or(Run::Passed, |gain| self.keep(recipe, gain, time));
        self.features.clear();
        Ok(run)
    }

    /// Adds the last case to the corpus, once it has a record.
    #[cold]
    fn keep(&mut self, recipe: &Recipe, gain: Gain, time: Duration) -> Run {
        let Some(record) = self.latest.clone() else {
            self.repeats.push(Repeat { recipe: recipe.clone(), features: self.features.clone() });
            return Run::Passed;
        };
        Run::Gained(gain, self.corpus.add(record.into(), &self.features, time))
    }
}
