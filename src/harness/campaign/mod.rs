//! A *campaign* is one check from start to end. Its cases come from the user's files, then from
//! saved counterexamples, then from a search. The first failure is shrunk, saved and reported.

mod conclusion;
mod files;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

pub(crate) use conclusion::{conclude, save, shrunk};
pub(crate) use files::Given;

use super::erased::{AnyCase, Erasable};
use super::report::count_of;
use super::search::{End, Listed, Schedule, Search};
use super::settings::{Engine, Settings};
use super::{Counterexample, Fault, Finding, Purpose, Report, Subject, Tally};

pub(crate) fn run<C: Erasable>(
    subject: Subject<'_, C>,
    settings: &Settings,
    given: Option<Given<'_, C>>,
) -> Report {
    subject.erased(|subject| run_erased(subject, settings, given.map(Given::erased)))
}

struct Campaign<'a> {
    subject: Subject<'a, AnyCase>,
    settings: &'a Settings,
    report: Report,
    tally: Tally,
    /// Why the first file that has no verdict has none. The campaign goes on, since a
    /// counterexample would be worth more, but it can no longer agree.
    unchecked: Option<Fault>,
}

/// Whether the campaign goes on to its next source of cases.
type Stage = ControlFlow<End<AnyCase>>;

fn run_erased(
    subject: Subject<'_, AnyCase>,
    settings: &Settings,
    given: Option<Given<'_, AnyCase>>,
) -> Report {
    let (started, report) = (Instant::now(), Report::new(&subject, settings.seed));
    let mut campaign =
        Campaign { subject, settings, report, tally: Tally::default(), unchecked: None };
    let end = campaign.check_every_source(given).break_value();
    let Campaign { mut report, tally, unchecked, .. } = campaign;
    report.count(&tally);
    match end {
        None | Some(End::Finished | End::Stopped) => {
            report.fault = unchecked.or_else(|| nothing_compared(&tally));
        }
        Some(End::Faulted(fault)) => report.fault = Some(fault),
        Some(End::Failed(finding)) => {
            report.warnings.extend(unchecked.map(|fault| fault.message));
            if report.failed_test().is_some() && !can_shrink(&subject, &finding) {
                let Finding { case, failure, .. } = *finding;
                report.counterexample = Some(Counterexample::new(subject.view, &case, failure));
            } else {
                conclusion::conclude_erased(subject, settings, *finding, &mut report);
            }
        }
    }
    report.interrupted = settings.interrupt.is_raised();
    report.elapsed = started.elapsed();
    report
}

impl Campaign<'_> {
    fn check_every_source(&mut self, given: Option<Given<'_, AnyCase>>) -> Stage {
        if let Some(given) = given {
            self.check_given(given)?;
        }
        self.replay_saved()?;
        self.search()
    }

    /// Checks new cases, and records up to which size they were exhaustive.
    fn search(&mut self) -> Stage {
        let Self { subject, settings, ref mut report, .. } = *self;
        let deadline = settings.deadline(settings.time);
        let search = Search { subject, settings, deadline: &deadline, purpose: Purpose::Search };
        let searched = search.run(Schedule::new(subject, settings, &deadline));
        self.tally.add(&searched.tally);

        match searched.compared {
            _ if settings.shard.1 > 1 => {}
            Some(Listed::UpTo(size)) => report.exhaustive_up_to = Some(size),
            Some(Listed::Everything) => report.exhaustive = searched.tally.skipped == 0,
            None => {}
        }
        if let End::Failed(_) | End::Faulted(_) = searched.end {
            return Break(searched.end);
        }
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

fn can_shrink<C>(subject: &Subject<'_, C>, finding: &Finding<C>) -> bool {
    let mut generators = [Some(subject.generator), subject.editor].into_iter().flatten();
    subject.oracle.can_judge_others(&finding.failure)
        && generators.any(|generator| generator.tape_of(&finding.case).is_some())
}

fn nothing_compared(tally: &Tally) -> Option<Fault> {
    (tally.cases == tally.skipped).then(|| match tally.cases {
        0 => Fault::new("nothing was compared: no case was run"),
        cases => Fault::new(format!(
            "nothing was compared: the reference could not afford any of {}",
            count_of(cases, "case")
        )),
    })
}
