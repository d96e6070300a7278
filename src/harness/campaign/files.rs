//! The cases that come from files: the user's tests, an input of theirs to start from, and saved
//! counterexamples.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use super::{Campaign, Stage};
use crate::harness::erased::{AnyCase, Erasable, boxed};
use crate::harness::report::{TestResult, count_of};
use crate::harness::search::{Chunk, End, Search, Searched, Slot};
use crate::harness::store::{self, Saved};
use crate::harness::{Fault, Finding, Progress, Purpose, Subject, Tally, Verdict};

/// The user's own cases, which come before all others.
pub(crate) struct Given<'a, C> {
    /// Each test's name and its case. Together they may not fit in memory.
    pub tests: Box<dyn ExactSizeIterator<Item = (String, Result<C, Fault>)> + 'a>,
    /// A file that is thought to fail, and the cases in it.
    pub start: Option<(&'a Path, Vec<C>)>,
}

impl<'a, C: Erasable> Given<'a, C> {
    pub(super) fn erased(self) -> Given<'a, AnyCase> {
        Given {
            tests: Box::new(self.tests.map(|(name, case)| (name, case.map(boxed)))),
            start: self.start.map(|(path, cases)| (path, cases.into_iter().map(boxed).collect())),
        }
    }
}

impl Campaign<'_> {
    pub(super) fn check_given(&mut self, given: Given<'_, AnyCase>) -> Stage {
        self.run_tests(given.tests)?;
        let Some((path, cases)) = given.start else { return Continue(()) };
        let Searched { tally, end, .. } = self.check(Slot::of_file(cases));
        if !matches!(end, End::Finished) || self.settings.cases == Some(0) {
            self.tally.add(&tally);
        }
        match end {
            End::Finished if tally.skipped == 0 => {
                self.report.warnings.push("the given file does not fail".to_owned());
            }
            End::Finished => {
                let why =
                    format!("{} is too much for the reference. Give it more time", path.display());
                self.unchecked.get_or_insert(Fault::new(why));
            }
            end => {
                self.report.is_from_given_file = matches!(end, End::Failed(_));
                return Break(end);
            }
        }
        Continue(())
    }

    /// Each gets a verdict, even after one has failed. They run one at a time and as they are, so
    /// that each takes the time that it would on a judge.
    fn run_tests(
        &mut self,
        tests: impl ExactSizeIterator<Item = (String, Result<AnyCase, Fault>)>,
    ) -> Stage {
        let (total, mut first_failure, mut first_fault) = (tests.len() as u64, None, None);
        let subject = Subject { batch: None, ..self.subject };
        for ((name, case), done) in tests.zip(0..) {
            (self.settings.watch)(Progress::Testing { done, total });
            let mut tally = Tally::default();
            let outcome = case.and_then(|case| {
                let failure = subject.evaluate(&case, Purpose::Search, &mut tally)?;
                Ok(failure.map(|failure| Finding { case, record: None, failure }))
            });
            let verdict = match outcome {
                Ok(None) => (tally.skipped == 0).then_some(Verdict::Agreed),
                Ok(Some(finding)) => {
                    let verdict = finding.failure.verdict;
                    first_failure.get_or_insert(finding);
                    Some(verdict)
                }
                Err(_) if self.settings.interrupt.is_raised() => break,
                Err(fault) => {
                    first_fault.get_or_insert(fault.after(&format!("on the test {name}, ")));
                    Some(Verdict::CouldNotCheck)
                }
            };
            self.tally.add(&Tally { cases: 1, largest: 0, ..tally });
            self.report.tests.push(TestResult { name, verdict });
        }
        self.unchecked = unanswered(&self.report.tests);
        match (first_failure, first_fault) {
            (Some(finding), fault) => {
                self.unchecked = fault.or(self.unchecked.take());
                Break(End::Failed(Box::new(self.in_one_batch(finding))))
            }
            (None, Some(fault)) => Break(End::Faulted(fault)),
            (None, None) if self.settings.interrupt.is_raised() => Break(End::Stopped),
            (None, None) => Continue(()),
        }
    }

    /// A test may hold more cases than a batch, which is the most that can shrink.
    fn in_one_batch(&self, test: Finding<AnyCase>) -> Finding<AnyCase> {
        let Subject { batch, view, format, .. } = self.subject;
        let is_long = batch.is_some_and(|it| it.sizes(&test.case).len() > it.capacity());
        let cases = format.filter(|_| is_long).and_then(|it| it.parse(&view.text(&test.case)).ok());
        match cases.map(|cases| self.check(Slot::of_file(cases)).end) {
            Some(End::Failed(batch)) if batch.failure.is_like(&test.failure) => *batch,
            _ => test,
        }
    }

    pub(super) fn replay_saved(&mut self) -> Stage {
        let (subject, settings) = (self.subject, self.settings);
        let folders = settings.folder.iter().chain(&settings.other_folders);
        for Saved { path, slots, change } in folders.flat_map(|it| store::load(&subject, it)) {
            let (tally, end) = match slots.map(|slots| self.check(slots)) {
                Ok(Searched { tally, end, .. }) => (tally, end),
                Err(fault) => (Tally::default(), End::Faulted(fault)),
            };
            let name = path.display();
            let warning = match (end, change) {
                (End::Faulted(fault), _) if fault.is_foreign_input => fault.message,
                (End::Faulted(fault), _) => {
                    self.unchecked.get_or_insert(fault.after(&format!("cannot replay {name}: ")));
                    continue;
                }
                (End::Finished, Some(change)) => {
                    self.report.has_disarmed_file = true;
                    format!("cannot replay {name}: the generator has changed, and {change}")
                }
                (End::Finished, None) if tally.skipped < tally.cases.max(1) => {
                    self.report.replayed += 1;
                    continue;
                }
                (End::Finished, None) => {
                    format!("{name} ran to its end, but there was no answer to compare with")
                }
                (end, _) => {
                    self.report.still_fails = matches!(end, End::Failed(_)).then_some(path);
                    self.tally.add(&tally);
                    return Break(end);
                }
            };
            self.report.warnings.push(warning);
        }
        Continue(())
    }

    fn check(&self, slots: Vec<Slot<AnyCase>>) -> Searched<AnyCase> {
        let Self { subject, settings, .. } = *self;
        let deadline = settings.deadline(None);
        let search = Search { subject, settings, deadline: &deadline, purpose: Purpose::Search };
        search.run(std::iter::once(Ok(Chunk::of(slots))))
    }
}

fn unanswered(tests: &[TestResult]) -> Option<Fault> {
    let mut unanswered = tests.iter().filter(|test| test.verdict.is_none());
    let (first, others) = (&unanswered.next()?.name, unanswered.count());
    let which = match others {
        _ if others + 1 == tests.len() => "no test has an answer".to_owned(),
        0 => format!("the test {first} has no answer"),
        _ => format!("{first} and {} have no answer", count_of(others as u64, "more test")),
    };
    Some(Fault::new(format!(
        "{which}, so only crashes and limits were looked for there. Add the answers, or give a \
         reference that can afford those inputs"
    )))
}
