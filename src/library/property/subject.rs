//! A property as the harness sees it: a generator whose cases are runs that have their verdict.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::Property;
use super::run::{self, Ending, Run, Transcripts};
use crate::harness::source::journal::{self, Event};
use crate::harness::{
    Choices, Effort, Failure, Fault, Finding, Generator, NoCase, Oracle, Purpose, Recipe, Record,
    Report, Settings, Subject, Tally, campaign,
};
use crate::library::supervision::isolation::{self, Isolation, Mishap};
use crate::library::supervision::watch::{Hang, Lane, Watch};
use crate::library::supervision::{HOW_TO_SHRINK, still_running};

type Events = Mutex<Vec<Event>>;
/// The simplest failure so far. It is kept here because listing and shrinking discard some runs
/// without asking for their verdict, and because a hang must not hide it.
type Found = Mutex<Option<Finding<Run>>>;

/// Calls a property's closure for the harness, as both its generator and its oracle.
pub(in crate::library) struct Runs<'a, 'b> {
    property: &'a Property<'b>,
    place: Place<'a>,
    found: Option<&'a Found>,
    has_rejected: Cell<bool>,
}

/// Where the closure runs.
enum Place<'a> {
    /// Under a fuzzer, which needs speed, and no transcript until a case fails.
    Bare,
    Unwatched,
    Watched(&'a Watch<Events>, Arc<Lane<Events>>),
    Isolated(RefCell<Isolation<'a>>),
}

pub(super) fn run(property: &Property<'_>, settings: &Settings) -> Report {
    let (watch, found, name) = (Watch::new(), Found::default(), &property.name);
    let place = match Isolation::new(settings, |request| answer(property, request)) {
        Some(isolation) => Place::Isolated(isolation.into()),
        None => Place::Watched(&watch, watch.add_lane()),
    };
    let runs = Runs { place, found: Some(&found), ..Runs::bare(property) };
    let mut work = || {
        let mut report = campaign::run(runs.subject(), settings, None);
        let dropped = found.lock().expect("no thread panics").clone();
        if let Some(finding) = dropped.filter(|_| report.counterexample.is_none()) {
            (report.fault, report.exhaustive, report.exhaustive_up_to) = (None, false, None);
            campaign::conclude(runs.subject(), settings, finding, &mut report);
        }
        Report { tells_search: true, ..report }
    };
    watch.here(settings, &mut work, &|hang| after(&hang, name, &found, settings))
}

/// Calls the closure once, in the child process, and sends its journal to the parent.
fn answer(property: &Property<'_>, (recipe, is_traced): (Recipe, bool)) -> Ending {
    let mut choices = recipe.choices();
    choices.keep_journal(Arc::new(|event| isolation::tell(&event)));
    run::call(&mut **property.body.borrow_mut(), &mut choices, is_traced)
}

/// Reports a failure that was found before the hang, or else the hang.
fn after(hang: &Hang<Events>, name: &str, found: &Found, settings: &Settings) -> Report {
    let mut report =
        Report { cases: hang.cases, tells_search: true, ..Report::empty(name, settings.seed) };
    let events = take(&hang.lane.case);
    let record = journal::record_of(&events);
    let run = Run::new(Err(Mishap::Hung(hang.limit)), events, &record.choices);
    let mut save = |it| campaign::save(&Transcripts, false, settings, &it, &mut report.warnings);
    let earlier = found.lock().expect("no thread panics").take().map(&mut save);
    let hung = run.as_ref().ok().and_then(|run| finding(run, &record)).map(save);
    if earlier.is_some() {
        report
            .warnings
            .push(format!("another case {}, so shrinking ended", still_running(hang.limit)));
    }
    report.warnings.push(HOW_TO_SHRINK.to_owned());
    Report {
        counterexample: earlier.or(hung),
        fault: run.ok().and_then(|it| it.outcome.err()),
        ..report
    }
}

fn finding(run: &Run, record: &Record) -> Option<Finding<Run>> {
    let failure = run.outcome.clone().ok()??;
    Some(Finding { case: run.clone(), record: Some(record.clone()), failure })
}

fn add(events: &Events, event: Event) {
    journal::collect(&mut events.lock().expect("no thread panics"), event);
}

fn take(events: &Events) -> Vec<Event> {
    std::mem::take(&mut events.lock().expect("no thread panics"))
}

impl<'a, 'b> Runs<'a, 'b> {
    pub fn bare(property: &'a Property<'b>) -> Self {
        Self { property, place: Place::Bare, found: None, has_rejected: Cell::new(false) }
    }

    pub fn unwatched(property: &'a Property<'b>) -> Self {
        Self { place: Place::Unwatched, ..Self::bare(property) }
    }

    pub fn subject(&self) -> Subject<'_, Run> {
        let is_isolated = matches!(self.place, Place::Isolated(_));
        Subject {
            name: &self.property.name,
            generator: self,
            oracle: self,
            view: &Transcripts,
            format: None,
            editor: None,
            batch: None,
            shared: None,
            effort: if is_isolated { Effort::PROPERTY.isolated() } else { Effort::PROPERTY },
        }
    }

    fn call(&self, choices: &mut Choices<'_>, is_repeat: bool) -> Result<Run, NoCase> {
        let call = |choices: &mut Choices<'_>| {
            run::call(&mut **self.property.body.borrow_mut(), choices, is_repeat)
        };
        let mut events = Vec::new();
        let ending = match &self.place {
            Place::Bare => Ok(call(choices)),
            Place::Unwatched => {
                let journal = Arc::new(Events::default());
                let sink = Arc::clone(&journal);
                choices.keep_journal(Arc::new(move |it| add(&sink, it)));
                let ending = call(choices);
                events = take(&journal);
                Ok(ending)
            }
            Place::Watched(watch, lane) => {
                let sink = Arc::clone(lane);
                choices.keep_journal(Arc::new(move |it| add(&sink.case, it)));
                lane.cases.fetch_add((!self.has_found()).into(), Ordering::Relaxed);
                let ending = watch.time(lane, || call(choices));
                events = take(&lane.case);
                Ok(ending)
            }
            Place::Isolated(isolation) => {
                let (request, is_hurried) =
                    ((choices.recipe(), is_repeat), self.has_found() && !is_repeat);
                let called = isolation
                    .borrow_mut()
                    .call(&request, is_hurried, |it| journal::collect(&mut events, it));
                called.map_err(NoCase::Fault)?
            }
        };
        match &ending {
            Ok(Ending::Left(_)) => self.has_rejected.set(true),
            Ok(Ending::Panicked(_, deed, _))
                if self.has_rejected.get() && deed.contains("PoisonError") =>
            {
                let cause = "`reject` unwinds, and so poisons any lock that is held over it";
                return Err(NoCase::Fault(Fault::new(format!("the property {deed}\n{cause}"))));
            }
            _ => {}
        }
        let is_recorded = match self.place {
            Place::Bare => true,
            Place::Unwatched | Place::Watched(..) => matches!(ending, Ok(Ending::Returned)),
            Place::Isolated(_) => false,
        };
        if !is_recorded {
            choices.catch_up(&events);
        }
        let run = Run::new(ending, events, &choices.record().choices);
        let run = run.inspect(|run| self.remember(run, choices.record()));
        choices.exit().and(run)
    }

    fn has_found(&self) -> bool {
        self.found.is_some_and(|found| found.lock().expect("no thread panics").is_some())
    }

    fn remember(&self, run: &Run, record: &Record) {
        let (Some(found), Ok(Some(failure))) = (self.found, &run.outcome) else { return };
        let mut found = found.lock().expect("no thread panics");
        let is_simpler = |best: &Finding<Run>| {
            best.failure.is_like(failure)
                && best.record.as_ref().is_some_and(|it| record.compare(it).is_le())
        };
        if found.as_ref().is_none_or(is_simpler) {
            *found = finding(run, record);
        }
    }
}

impl Generator<Run> for Runs<'_, '_> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Run, NoCase> {
        self.call(choices, false)
    }

    fn runs_the_check(&self) -> bool {
        true
    }
}

impl Oracle<Run> for Runs<'_, '_> {
    fn check(
        &self,
        run: &Run,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        if matches!(purpose, Purpose::Repeat(_)) {
            return self
                .call(&mut Choices::replay(&run.tape), true)
                .map_or(Ok(None), |it| it.outcome);
        }
        tally.skipped += u64::from(run.is_cut_short);
        run.outcome.clone()
    }
}
