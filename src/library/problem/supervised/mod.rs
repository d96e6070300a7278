//! A campaign on a problem, in which a case that hangs or aborts is still reported.

mod case;
mod hangs;
mod isolated;

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use case::{Case, Cases, Provenance};

use super::subject::Checked;
use crate::harness::tape::Size;
use crate::harness::{
    Choice, Choices, Failure, Fault, Generator, NoCase, Oracle, Purpose, Report, Settings, Shared,
    Subject, Tally, campaign,
};
use crate::library::supervision::isolation::Isolation;
use crate::library::supervision::watch::{Hang, Lane, Watch};

/// Values of `Doing::turn` while no solver runs. A helper is the reference, a law, a label or the
/// comparison.
const GENERATOR: usize = usize::MAX;
const HELPER: usize = usize::MAX - 1;

/// What one thread is doing.
#[derive(Default)]
struct Doing {
    provenance: Mutex<Option<Provenance>>,
    /// The index of the solver that is running, or `GENERATOR` or `HELPER`.
    turn: AtomicUsize,
}

/// The smallest failure so far, which a hang must not hide.
#[derive(Clone)]
struct Found {
    provenance: Provenance,
    size: Size,
    failure: Failure,
    is_shrinking: bool,
}

struct Supervisor<I> {
    problem: Arc<dyn Checked<I>>,
    watch: Watch<Doing>,
    found: Mutex<Option<Found>>,
}

pub(super) fn run<I: Send + 'static>(problem: Arc<dyn Checked<I>>, settings: &Settings) -> Report {
    let supervisor = Supervisor::new(problem);
    let report = if settings.jobs > 1 && !settings.is_isolated {
        let report =
            supervisor.elsewhere(settings, |it, settings| campaign::run(it, settings, None));
        report.unwrap_or_else(|hang| supervisor.after(&hang, settings))
    } else {
        let serve = |request| isolated::answer(&*supervisor.problem, request);
        let isolation = Isolation::new(settings, serve).map(RefCell::new);
        let worker = Worker { isolation, ..supervisor.worker() };
        let mut work = || campaign::run(worker.subject(), settings, None);
        supervisor.watch.here(settings, &mut work, &|hang| supervisor.after(&hang, settings))
    };
    Report { tells_search: true, ..report }
}

impl<I: Send + 'static> Supervisor<I> {
    fn new(problem: Arc<dyn Checked<I>>) -> Arc<Self> {
        Arc::new(Self { problem, watch: Watch::new(), found: Mutex::default() })
    }

    fn worker(&self) -> Worker<'_, I> {
        let cases = Cases(self.problem.subject());
        Worker { supervisor: self, cases, lane: self.watch.add_lane(), isolation: None }
    }

    fn elsewhere(
        self: &Arc<Self>,
        settings: &Settings,
        work: impl FnOnce(Subject<'_, Case<I>>, &Settings) -> Report + Send + 'static,
    ) -> Result<Report, Hang<Doing>> {
        let (this, its_settings) = (Arc::clone(self), settings.clone());
        self.watch
            .elsewhere(settings, Box::new(move || work(this.worker().subject(), &its_settings)))
    }
}

fn helper_fault<I>(subject: &Subject<'_, I>, input: &I, deed: &str) -> Fault {
    let fault = Fault::new(format!("the reference, a law, a label or the comparison {deed}"));
    let text = subject.view.text(input);
    Fault { layout: subject.view.layout(input), ..fault.on(String::from_utf8_lossy(&text)) }
}

impl<I: Send + 'static> Shared<Case<I>> for Supervisor<I> {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, Case<I>>)) {
        work(self.worker().subject());
    }
}

/// The problem as one thread sees it.
struct Worker<'a, I> {
    supervisor: &'a Supervisor<I>,
    cases: Cases<'a, I>,
    lane: Arc<Lane<Doing>>,
    isolation: Option<RefCell<Isolation<'a>>>,
}

impl<I: Send + 'static> Worker<'_, I> {
    fn subject(&self) -> Subject<'_, Case<I>> {
        let Cases(Subject { name, format, effort, .. }) = self.cases;
        Subject {
            name,
            generator: self,
            oracle: self,
            view: &self.cases,
            format: format.map(|_| &self.cases as _),
            editor: None,
            batch: None,
            shared: self.isolation.is_none().then_some(self.supervisor),
            effort: if self.isolation.is_some() { effort.isolated() } else { effort },
        }
    }

    fn watched<T>(&self, provenance: &Provenance, turn: usize, work: impl FnOnce() -> T) -> T {
        *self.lane.case.provenance.lock().expect("no thread panics") = Some(provenance.clone());
        self.lane.case.turn.store(turn, Ordering::Relaxed);
        self.supervisor.watch.time(&self.lane, work)
    }

    fn remember(&self, case: &Case<I>, failure: &Failure, purpose: Purpose<'_>) {
        let mut found = self.supervisor.found.lock().expect("no thread panics");
        let is_better = match (&*found, purpose.focus()) {
            (Some(best), Some(focus)) => focus.is_like(failure) && case.size <= best.size,
            (best, _) => best.is_none(),
        };
        if is_better {
            let (provenance, failure) = (case.provenance.clone(), failure.clone());
            *found = Some(Found { provenance, size: case.size, failure, is_shrinking: false });
        }
        if let Some(found) = found.as_mut() {
            found.is_shrinking |= purpose.focus().is_some();
        }
    }
}

impl<I: Send + 'static> Generator<Case<I>> for Worker<'_, I> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<Case<I>, NoCase> {
        let provenance = Provenance::Choices(choices.recipe());
        let input =
            self.watched(&provenance, GENERATOR, || self.cases.0.generator.generate(choices))?;
        Ok(Case { input, provenance, size: choices.record().size })
    }

    fn tape_of(&self, case: &Case<I>) -> Option<Vec<Choice>> {
        self.cases.0.generator.tape_of(&case.input)
    }
}

impl<I: Send + 'static> Oracle<Case<I>> for Worker<'_, I> {
    fn check(
        &self,
        case: &Case<I>,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let problem = &*self.supervisor.problem;
        if let Some(isolation) = &self.isolation {
            return isolated::check(problem, &mut isolation.borrow_mut(), case, purpose, tally);
        }
        self.lane.cases.fetch_add(purpose.focus().is_none().into(), Ordering::Relaxed);
        let turn =
            |it: Option<usize>| self.lane.case.turn.store(it.unwrap_or(HELPER), Ordering::Relaxed);
        let failure = self.watched(&case.provenance, HELPER, || {
            problem.judge_by_turns(&case.input, purpose, tally, &turn)
        })?;
        Ok(failure.inspect(|failure| self.remember(case, failure, purpose)))
    }
}
