//! Reduces a failure by editing its choices and running the generator again.
//!
//! Every candidate is thus something that the generator made. A candidate is kept only if it is
//! simpler and fails in the same way. The passes know lists, nodes and numbers, and no problem.

mod infer;
mod proof;
mod restart;
mod structure;
mod values;
mod wander;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::settings::Progress;
use super::subject::Finding;
use super::{
    Choice, Choices, Failure, Fault, List, Minimality, Purpose, Record, Settings, Subject, Tally,
    Unmade,
};

/// Edits alone deal well enough with fewer list items or loose draws than this.
const SMALL: usize = 8;

pub(super) struct Shrunk<C> {
    pub finding: Finding<C>,
    pub minimality: Minimality,
    pub candidates: u64,
    pub enumerated: u64,
    pub warnings: Vec<String>,
}

/// The time is up, or the user has interrupted.
struct Spent;

type Step<T = ()> = Result<T, Spent>;

/// A failing run with the record of all its cases.
struct Best<C> {
    finding: Finding<C>,
    record: Rc<Record>,
    lists: Rc<[List]>,
}

struct Shrinker<'a, S: Subject> {
    subject: &'a S,
    settings: &'a Settings,
    deadline: Option<Instant>,
    /// What is left of the time for trying every simpler input.
    time_for_proof: Duration,
    best: Best<S::Case>,
    /// Hashes of the records already checked.
    tried: HashSet<u64>,
    hasher: RandomState,
    improvements: u64,
    seeds_used: u64,
    candidates: u64,
    enumerated: u64,
    /// How long each run took that did not fail.
    passing_times: Vec<Duration>,
    first_fault: Option<Fault>,
}

pub(super) fn shrink<S: Subject>(
    subject: &S,
    settings: &Settings,
    finding: Finding<S::Case>,
) -> Shrunk<S::Case> {
    let mut shrinker = Shrinker {
        subject,
        settings,
        deadline: Instant::now().checked_add(settings.shrink_time),
        time_for_proof: settings.shrink_time / 10,
        best: Best { finding, record: Rc::default(), lists: Rc::default() },
        tried: HashSet::new(),
        hasher: RandomState::new(),
        improvements: 0,
        seeds_used: 0,
        candidates: 0,
        enumerated: 0,
        passing_times: Vec::new(),
        first_fault: None,
    };
    let outcome = shrinker.run();
    let mut warnings = Vec::new();
    if !settings.interrupt.is_raised() {
        warnings.extend(shrinker.first_fault.map(|fault| format!("while shrinking, {fault}")));
        warnings.extend(outcome.is_err().then(|| "the time for shrinking ran out".to_owned()));
    }
    Shrunk {
        finding: shrinker.best.finding,
        minimality: outcome.unwrap_or(Minimality::Unproved),
        candidates: shrinker.candidates,
        enumerated: shrinker.enumerated,
        warnings,
    }
}

impl<S: Subject> Shrinker<'_, S> {
    fn run(&mut self) -> Step<Minimality> {
        if let Some(tapes) = self.best.finding.tapes.clone() {
            if self.subject.is_steerable() && self.start_from(&tapes)? {
                self.restart(300, self.settings.shrink_time / 30, Some(4 * SMALL))?;
                match self.reduce()? {
                    Minimality::Unproved => {}
                    shown => return Ok(shown),
                }
            } else {
                self.restart(1_000, self.settings.shrink_time / 6, None)?;
            }
        }
        // The input came from a file, or can be edited in ways that its generator has no words for.
        let cases = self.best.finding.cases.iter();
        let spelled: Option<Vec<_>> = cases.map(|case| self.subject.spell(case)).collect();
        let values =
            |tapes: &[Vec<Choice>]| tapes.iter().flatten().map(|it| it.value).collect::<Vec<_>>();
        match spelled {
            Some(tapes)
                if self.best.finding.tapes.as_deref().map(values) != Some(values(&tapes))
                    && self.start_from(&tapes)? =>
            {
                self.reduce()
            }
            _ => Ok(Minimality::Unproved),
        }
    }

    fn reduce(&mut self) -> Step<Minimality> {
        loop {
            self.run_passes()?;
            let before = self.improvements;
            let minimality = self.try_everything_simpler()?;
            if minimality == Minimality::Unproved && self.improvements == before {
                self.escape_local_minimum()?;
            }
            if self.improvements == before {
                return Ok(minimality);
            }
        }
    }

    fn escape_local_minimum(&mut self) -> Step {
        let (before, (size, loose)) = (self.improvements, self.best.record.bulk());
        // Where every value is the simplest, only the size can matter.
        let has_content = self.values().into_iter().any(|place| self.unsimplified(place).is_some());
        if size.max(loose) < SMALL || !has_content {
            return Ok(());
        }
        if self.subject.is_steerable() {
            self.restart(2_000, self.settings.shrink_time / 30, Some(SMALL))?;
        }
        if self.improvements == before { self.wander() } else { Ok(()) }
    }

    /// The cheap passes do most of the work. The costly ones get past what stops those.
    fn run_passes(&mut self) -> Step {
        let cheap = [
            Self::delete_items,
            Self::hoist_nodes,
            Self::move_items,
            Self::zero_blocks,
            Self::lower_equal_values,
            Self::move_weight,
            Self::lower_each_value,
            Self::sort_items,
        ];
        let costly = [
            Self::delete_items_from_long_lists,
            Self::delete_runs_of_items,
            Self::shift_together,
            Self::search_each_value,
            Self::lower_pairs,
            Self::delete_loose_blocks,
            Self::level_and_delete,
        ];
        for round in 1_u64.. {
            let at_start = self.improvements;
            cheap.iter().try_for_each(|pass| pass(self))?;
            // Two values that must stay close would take turns to creep down for ever.
            if self.improvements == at_start || round % 4 == 0 {
                let after_cheap = self.improvements;
                for pass in costly {
                    self.run_while_fruitful(pass)?;
                    if self.improvements > after_cheap {
                        break;
                    }
                }
            }
            if self.improvements == at_start {
                break;
            }
        }
        Ok(())
    }

    /// On a large input one costly pass could use up all the time, and gain nothing.
    fn run_while_fruitful(&mut self, pass: fn(&mut Self) -> Step) -> Step {
        let (deadline, improvements) = (self.deadline, self.improvements);
        let share = Instant::now().checked_add(self.settings.shrink_time / 15);
        self.deadline = deadline.min(share);
        let is_cut_short = pass(self).is_err();
        self.deadline = deadline;
        if is_cut_short && self.improvements > improvements {
            pass(self)?;
        }
        self.check_clock()
    }

    /// Makes the cases behind `tapes` the best so far, if they fail.
    fn start_from(&mut self, tapes: &[Vec<Choice>]) -> Step<bool> {
        let run = self.make(&self.join(tapes))?;
        Ok(run.is_some_and(|(cases, record)| self.adopt_if_failing(cases, record).is_some()))
    }

    /// The tape of a run: that of its one case, or of a list of cases.
    fn join(&self, tapes: &[Vec<Choice>]) -> Vec<Choice> {
        let count = self.has_many_cases().then(|| Choice::literal(tapes.len() as i128));
        count.into_iter().chain(tapes.iter().flatten().copied()).collect()
    }

    fn has_many_cases(&self) -> bool {
        self.subject.pace().cases_per_run > 1
    }

    /// Keeps what `tape` makes, if that is simpler and still fails.
    fn attempt(&mut self, tape: &[Choice]) -> Step<bool> {
        let Some((cases, record)) = self.make(tape)? else { return Ok(false) };
        let is_worth_a_run = record.compare(&self.best.record).is_lt() && self.is_new(&record);
        Ok(is_worth_a_run && self.adopt_if_failing(cases, record).is_some())
    }

    /// Moves to `tape` even if it is no simpler, and comes back unless `onwards` then gets ahead.
    fn detour(&mut self, tape: &[Choice], onwards: impl FnOnce(&mut Self) -> Step) -> Step {
        let improvements = self.improvements;
        let Some((cases, record)) = self.make(tape)? else { return Ok(()) };
        if !self.is_new(&record) {
            return Ok(());
        }
        let Some(home) = self.adopt_if_failing(cases, record) else { return Ok(()) };
        let outcome = onwards(self);
        if self.best.record.compare(&home.record).is_ge() {
            (self.best, self.improvements) = (home, improvements);
        }
        outcome
    }

    fn is_new(&mut self, record: &Record) -> bool {
        self.tried.insert(self.hasher.hash_one(&record.choices))
    }

    fn make(&mut self, tape: &[Choice]) -> Step<Option<(Vec<S::Case>, Record)>> {
        self.check_clock()?;
        let mut choices = Choices::replay(tape);
        let cases = choices.run(|choices| match self.subject.pace().cases_per_run {
            1 => Ok(vec![self.subject.generate(choices)?]),
            most => choices.vec(1..=most, |case| self.subject.generate(case)).into_iter().collect(),
        });
        match cases {
            Ok(cases) => return Ok(Some((cases, choices.into_record()))),
            Err(Unmade::Fault(fault)) => self.note(fault),
            Err(_) => {}
        }
        Ok(None)
    }

    /// Returns what was the best before.
    fn adopt_if_failing(&mut self, cases: Vec<S::Case>, record: Record) -> Option<Best<S::Case>> {
        let failure = self.fails(&cases)?;
        let tapes = if self.has_many_cases() {
            let spans = record.lists[0].spans(0..cases.len());
            spans.map(|span| record.choices[span].to_vec()).collect()
        } else {
            vec![record.choices.clone()]
        };
        let lists = self.subject.lists(&record).unwrap_or_else(|| infer::lists(&record));
        let finding = Finding { cases, tapes: Some(tapes), failure };
        self.tried.insert(self.hasher.hash_one(&record.choices));
        self.improvements += 1;
        let best = Best { finding, record: Rc::new(record), lists: lists.into() };
        Some(std::mem::replace(&mut self.best, best))
    }

    fn fails(&mut self, cases: &[S::Case]) -> Option<Failure> {
        self.candidates += 1;
        (self.settings.watch)(Progress::Shrinking { candidates: self.candidates });
        let (focus, started) = (&self.best.finding.failure, Instant::now());
        match self.subject.check(cases, Purpose::Shrink(focus), &mut Tally::default()) {
            Ok(Some(failure)) => return failure.is_like(focus).then_some(failure),
            Ok(None) => self.passing_times.push(started.elapsed()),
            Err(fault) => self.note(fault),
        }
        None
    }

    /// A counterexample in hand is not given up because a helper breaks on a smaller input.
    fn note(&mut self, fault: Fault) {
        self.first_fault.get_or_insert(fault);
    }

    /// How many runs fit in `time`, at the speed seen so far.
    fn runs_in(&mut self, time: Duration) -> u64 {
        self.passing_times.sort();
        let typical = self.passing_times.get(self.passing_times.len() / 2);
        typical.map_or(u64::MAX, |&typical| time.div_duration_f64(typical) as u64)
    }

    fn check_clock(&self) -> Step {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.settings.interrupt.is_raised() { Err(Spent) } else { Ok(()) }
    }

    fn record(&self) -> Rc<Record> {
        Rc::clone(&self.best.record)
    }

    fn lists(&self) -> Rc<[List]> {
        Rc::clone(&self.best.lists)
    }
}

/// `tape` with new values at some places.
fn edited(tape: &[Choice], edits: impl IntoIterator<Item = (usize, i128)>) -> Vec<Choice> {
    let mut tape = tape.to_vec();
    for (place, value) in edits {
        tape[place].value = value;
    }
    tape
}
