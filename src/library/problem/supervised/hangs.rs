//! The report on a campaign that a hang has ended.

use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::case::Provenance;
use super::{Doing, Found, GENERATOR, HELPER, Supervisor, helper_fault};
use crate::harness::{Failure, Fault, Finding, Report, STACK_BYTES, Settings, campaign};
use crate::library::supervision::{self, watch::Hang};

impl<I: Send + 'static> Supervisor<I> {
    /// Whether the generator still returns. It may need a lock that the hanging case holds.
    fn generator_returns(&self, provenance: &Provenance, limit: Duration) -> bool {
        let (problem, provenance) = (Arc::clone(&self.problem), provenance.clone());
        returns_within(limit, Box::new(move || drop(provenance.remake(&problem.subject()))))
    }

    /// Reports a failure that was found before the hang, or else the hang.
    pub(super) fn after(&self, hang: &Hang<Doing>, settings: &Settings) -> Report {
        let hung = self.blame(hang, settings);
        let found = self.found.lock().expect("no thread panics").clone();
        let Some(found) = found.filter(|it| self.generator_returns(&it.provenance, hang.limit))
        else {
            return hung;
        };
        let mut report = self.shrunk(found, settings);
        let saved = hung.counterexample.and_then(|it| it.saved);
        let saved = saved.map(|path| format!(", and is saved as {}", path.display()));
        let running = supervision::still_running(hang.limit);
        report.warnings.push(format!("another case {running}{}", saved.unwrap_or_default()));
        Report { cases: hung.cases, ..report }
    }

    /// Shrinks on another thread the failure found before the hang. If the hang came while
    /// shrinking, or another one does, this reports the smallest failure so far.
    fn shrunk(&self, found: Found, settings: &Settings) -> Report {
        if found.is_shrinking {
            let mut report = self.report(&found.provenance, found.failure, settings);
            report.warnings.push("a smaller input hangs, so shrinking ended early".to_owned());
            return report;
        }
        let again = Self::new(Arc::clone(&self.problem));
        *again.found.lock().expect("no thread panics") =
            Some(Found { is_shrinking: true, ..found.clone() });
        let shrunk = again.elsewhere(settings, move |subject, settings| {
            let mut report = Report::new(&subject, settings.seed);
            match found.provenance.remake(&subject) {
                Ok((case, record)) => {
                    let finding = Finding { case, record, failure: found.failure };
                    campaign::conclude(subject, settings, finding, &mut report);
                }
                Err(fault) => report.fault = Some(fault),
            }
            report
        });
        shrunk.unwrap_or_else(|hang| again.after(&hang, settings))
    }

    fn blame(&self, hang: &Hang<Doing>, settings: &Settings) -> Report {
        let (subject, Doing { provenance, turn }) = (self.problem.subject(), &hang.lane.case);
        let provenance =
            provenance.lock().expect("no thread panics").clone().expect("a case has begun");
        let running = supervision::still_running(hang.limit);
        let faulted = |fault| Report { fault: Some(fault), ..Report::new(&subject, settings.seed) };
        let mut report = match turn.load(Ordering::Relaxed) {
            GENERATOR => faulted(Fault::new(format!("the generator {running}"))),
            _ if !self.generator_returns(&provenance, hang.limit) => faulted(Fault::new(format!(
                "a case {running}, and cannot be shown, since the generator now hangs too"
            ))),
            HELPER => {
                faulted(provenance.remake(&subject).map_or_else(
                    |fault| fault,
                    |(input, _)| helper_fault(&subject, &input, &running),
                ))
            }
            solver => {
                let failure = supervision::hang(self.problem.solver_name(solver), hang.limit);
                self.report(&provenance, failure, settings)
            }
        };
        report.warnings.push(supervision::HOW_TO_SHRINK.to_owned());
        Report { cases: hang.cases, ..report }
    }

    /// Saves and reports a failure as it is.
    fn report(&self, provenance: &Provenance, failure: Failure, settings: &Settings) -> Report {
        let subject = self.problem.subject();
        let mut report = Report::new(&subject, settings.seed);
        match provenance.remake(&subject) {
            Ok((case, record)) => {
                let (finding, has_format) =
                    (Finding { case, record, failure }, subject.format.is_some());
                let warnings = &mut report.warnings;
                report.counterexample =
                    Some(campaign::save(subject.view, has_format, settings, &finding, warnings));
            }
            Err(fault) => report.fault = Some(fault),
        }
        report
    }
}

fn returns_within(limit: Duration, work: Box<dyn FnOnce() + Send>) -> bool {
    let (sender, returned) = mpsc::channel();
    let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        work();
        sender.send(())
    });
    returned.recv_timeout(limit).is_ok()
}
