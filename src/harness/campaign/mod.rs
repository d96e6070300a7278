//! A *campaign* is one check from start to end. Its cases come from the user's files, then from saved
//! counterexamples and explicit examples, then from a search. The first failure is shrunk, saved and
//! reported.

mod conclusion;
mod evidence;
mod examples;
#[cfg(all(feature = "cli", unix))]
mod given;
mod readings;
mod recovery;
mod saved;
mod values;
mod variation;

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::time::Instant;

pub(crate) use conclusion::save;

use super::report::FoundIn;
pub(crate) use super::search::End;
use super::search::{Chunk, Domain, Listed, Schedule, Search, Searched};
use super::settings::{Engine, Settings};
use super::{Case, Fault, NoCase, Progress, Purpose, Recipe, Record, Report, Subject, Tally};
use crate::text::count_of;

pub(crate) struct Campaign<'a> {
    pub subject: Subject<'a>,
    pub settings: &'a Settings,
    report: Report,
    tally: Tally,
    /// The first fault in checking a file. The campaign goes on, since a counterexample would be worth
    /// more, but it can no longer agree.
    unchecked: Option<Fault>,
    /// `Some` once a whole search has ended.
    domain: Option<Domain>,
    /// The explicit examples that have run. The search mutates them.
    examples: Vec<Record>,
}

/// Whether the campaign goes on to its next source of cases.
pub(crate) type Stage<T = ()> = ControlFlow<End, T>;

impl<'a> Campaign<'a> {
    /// Runs `stages`, then shrinks and saves any failure that they found.
    pub fn run(
        subject: Subject<'a>,
        settings: &'a Settings,
        stages: impl FnOnce(&mut Self) -> Stage,
    ) -> Report {
        let (started, report) = (Instant::now(), Report::on(&subject, settings.seed));
        let mut campaign = Self {
            subject,
            settings,
            report,
            tally: Tally::default(),
            unchecked: None,
            domain: None,
            examples: Vec::new(),
        };
        let end = stages(&mut campaign).break_value().unwrap_or_default();
        let mut report = campaign.end(end);
        (report.interrupted, report.elapsed) = (settings.interrupt.is_raised(), started.elapsed());
        report
    }

    fn end(self, end: End) -> Report {
        let Self { subject, settings, report, tally, unchecked, domain, .. } = self;
        let mut report = report.with_evidence(&tally);
        let (finding, fault) = match end {
            End::Failed(finding) => (Some(*finding), None),
            End::Faulted(fault) => (subject.oracle.discarded_failure(), Some(fault)),
            End::Finished | End::Stopped => (subject.oracle.discarded_failure(), None),
        };
        let Some(finding) = finding else {
            return match (fault.or(unchecked), domain) {
                (Some(fault), _) => report.with_fault(fault),
                (None, Some(domain)) if report.fault.is_none() => {
                    report.unless_thin(subject.required, domain)
                }
                (None, _) => report,
            };
        };
        report.warnings.extend(unchecked.map(|fault| fault.message));
        conclusion::conclude(subject, settings, finding, report)
    }

    /// Adds a line to the report.
    pub fn note(&mut self, note: String) {
        self.report.notes.push(note);
    }

    /// Checks the saved counterexamples, and then the explicit examples.
    pub fn run_regressions(&mut self) -> Stage {
        self.replay_saved()?;
        self.run_examples()
    }

    /// Checks the cases of a fuzzer's `file`. One that the generator no longer makes is passed over.
    pub fn replay(&mut self, file: Option<&Path>, recipes: &[Recipe]) -> Stage {
        self.enter_file(file);
        for recipe in recipes {
            let Searched { tally, end, .. } = match self.subject.make(recipe) {
                Ok(made) => self.check([made]),
                Err(NoCase::Fault(fault)) => return Break(End::Faulted(fault)),
                Err(_) => continue,
            };
            self.tally.add(&tally);
            if !matches!(end, End::Finished) {
                return Break(end);
            }
        }
        self.enter_file(None);
        Continue(())
    }

    /// A failure from now on is reported as coming from `file`.
    fn enter_file(&mut self, file: Option<&Path>) {
        (self.settings.watch)(Progress::Replaying(file));
        self.report.found_in = file.map(|path| FoundIn::Saved(path.into())).unwrap_or_default();
    }

    fn check(&self, cases: impl IntoIterator<Item = (Case, Option<Record>)>) -> Searched {
        let Self { subject, settings, .. } = *self;
        let (deadline, subject) = (settings.deadline(None), Subject { shared: None, ..subject });
        let search = Search { subject, settings, deadline: &deadline, purpose: Purpose::Search };
        search.run(&mut std::iter::once(Ok(Chunk::of(cases))))
    }

    /// Checks the cases of a text, which have no tapes.
    fn check_parsed(&self, cases: Vec<Case>) -> Searched {
        self.check(cases.into_iter().map(|case| (case, None)))
    }

    /// Checks new cases, and records up to which size they were exhaustive.
    pub fn search(&mut self) -> Stage {
        let Self { subject, settings, ref mut report, .. } = *self;
        let deadline = settings.deadline(settings.time);
        let search = Search { subject, settings, deadline: &deadline, purpose: Purpose::Search };
        let mut schedule = Schedule::new(subject, settings, &deadline, &self.examples);
        let searched = search.run_in_rounds(&mut schedule);
        self.tally.add(&searched.tally);
        report.is_mostly_skipped = searched.tally.skipped > searched.tally.cases / 2;

        match searched.compared {
            _ if settings.shard.1 > 1 => {}
            Some(Listed::UpTo(size)) => report.exhaustive_up_to = Some(size),
            Some(Listed::Everything) => report.exhaustive = searched.tally.skipped == 0,
            None => {}
        }
        if let End::Failed(finding) = &searched.end
            && let Some(extreme) = finding.case.recipe.as_ref().and_then(Recipe::extreme)
        {
            report.found_in = FoundIn::Extreme(extreme);
        }
        if let End::Failed(_) | End::Faulted(_) = searched.end {
            return Break(searched.end);
        }
        report.notes.extend(schedule.notes());
        report.caveat = schedule.caveat();
        let is_whole = settings.shard.1 == 1 && !settings.interrupt.is_raised();
        self.domain = is_whole.then(|| schedule.domain());
        let is_late = matches!(searched.end, End::Stopped) && !settings.interrupt.is_raised();
        let has_swept =
            |size| [Some(Listed::UpTo(size)), Some(Listed::Everything)].contains(&searched.listed);
        report.warnings.extend(match (settings.engine, settings.cases) {
            _ if searched.tally.cases == 0 => None,
            (Engine::Exhaustive(size), _) if !has_swept(size) => {
                Some(format!("the sweep was stopped before the end of size {size}"))
            }
            (_, Some(cases)) if is_late => {
                Some(format!("the time ran out before {}", count_of(cases, "case")))
            }
            _ => None,
        });
        Continue(())
    }
}
