//! From a failing case to a counterexample: shrink it, run the result again, and save it.

use crate::harness::erased::{AnyCase, Erasable, unboxed};
use crate::harness::report::Reduction;
use crate::harness::{
    Choices, Counterexample, Failure, Finding, Minimality, Purpose, Report, Settings, Subject,
    Tally, Verdict, View, debug_text, shrink, store,
};

/// How often the final input is run again to see whether its failure repeats.
const RERUNS: usize = 3;

/// Shrinks a finding, runs the result again, saves it, and enters it in `report`.
pub(crate) fn conclude<C: Erasable>(
    subject: Subject<'_, C>,
    settings: &Settings,
    finding: Finding<C>,
    report: &mut Report,
) {
    subject.erased(|subject| conclude_erased(subject, settings, finding.erased(), report));
}

pub(super) fn conclude_erased(
    subject: Subject<'_, AnyCase>,
    settings: &Settings,
    finding: Finding<AnyCase>,
    report: &mut Report,
) {
    let finding = wrong_answer_behind(&subject, &finding.failure).unwrap_or(finding);
    let reduction = Reduction::starting_at(&subject, &finding);
    // A test is a file already, and a copy would keep its answer after the user has corrected it.
    let test = report.failed_test().map(|_| subject.view.text(&finding.case));
    let timed =
        finding.record.clone().filter(|_| finding.failure.is_timed() && !subject.effort.has_margin);
    let shrunk = shrink::shrink(subject, settings, finding);
    report.warnings.extend(shrunk.warnings);
    let mut finding = shrunk.finding;
    let mut deterministic = repeats(&subject, &mut finding);
    if let (Some(record), Some(false)) = (timed, deterministic)
        && let Ok((case, record)) = subject.generator.make(Choices::replay(&record.choices))
    {
        report
            .warnings
            .push("smaller inputs were slow but within the limit, so this is unshrunk".into());
        (finding, deterministic) = (Finding { case, record: Some(record), ..finding }, None);
    }
    // If the failure does not repeat reliably, a simpler input may have passed by luck.
    let minimality =
        if deterministic == Some(true) { shrunk.minimality } else { Minimality::Unproved };
    let unsaved = Settings { folder: None, ..settings.clone() };
    let is_test = test.is_some_and(|it| it == subject.view.text(&finding.case));
    let settings = if is_test { &unsaved } else { settings };
    report.counterexample = Some(Counterexample {
        minimality,
        candidates: shrunk.candidates,
        enumerated: shrunk.enumerated,
        deterministic,
        reduction: Some(reduction.ending_at(&subject, &finding)),
        ..save(subject.view, subject.format.is_some(), settings, &finding, &mut report.warnings)
    });
}

/// Only shrinks a finding, and returns the best case.
pub(crate) fn shrunk<C: Erasable>(
    subject: Subject<'_, C>,
    settings: &Settings,
    finding: Finding<C>,
) -> C {
    unboxed(subject.erased(|it| shrink::shrink(it, settings, finding.erased())).finding.case)
}

/// Saves a finding as it is, if the settings name a folder.
pub(crate) fn save<C>(
    view: &dyn View<C>,
    has_format: bool,
    settings: &Settings,
    finding: &Finding<C>,
    warnings: &mut Vec<String>,
) -> Counterexample {
    let saved = settings.folder.as_ref().and_then(|folder| {
        let saved = store::save(view, has_format, folder, settings.origin.as_deref(), finding);
        let warn = |error| warnings.push(format!("cannot save in {}: {error}", folder.display()));
        saved.map_err(warn).ok()
    });
    let record = finding.record.as_ref().filter(|_| view.unit().is_none());
    let tape = record.map(|record| record.choices.clone());
    Counterexample {
        saved,
        tape,
        ..Counterexample::new(view, &finding.case, finding.failure.clone())
    }
}

/// Behind a broken law there is usually one input with a wrong answer, which is easier to debug.
fn wrong_answer_behind<C>(subject: &Subject<'_, C>, failure: &Failure) -> Option<Finding<C>> {
    failure.law_inputs.iter().find_map(|tape| {
        let (case, record) = subject.generator.make(Choices::replay(tape)).ok()?;
        let failure = subject.evaluate(&case, Purpose::Search, &mut Tally::default()).ok()??;
        failure.expected.is_some().then_some(Finding { case, record: Some(record), failure })
    })
}

/// Whether the same input fails in the same way again, or `None` if that was not found out. These
/// runs also bring the backtrace, which would be too slow to take on every failure.
fn repeats<C>(subject: &Subject<'_, C>, finding: &mut Finding<C>) -> Option<bool> {
    let answer_of = |failure: &Failure| match failure.actual.as_deref() {
        // Other verdicts cut the output off at no fixed point.
        _ if failure.verdict != Verdict::WrongAnswer => None,
        Some(answer) if subject.view.has_debug_answers() => Some(debug_text::canonical(answer)),
        answer => answer.map(str::to_owned),
    };
    let first = &mut finding.failure;
    for _ in 0..if first.is_timed() { 1 } else { RERUNS } {
        let again = subject.evaluate(&finding.case, Purpose::Repeat(first), &mut Tally::default());
        match again.ok()? {
            Some(again) if answer_of(&again) == answer_of(first) => {
                first.backtrace = again.backtrace;
            }
            _ => return Some(false),
        }
    }
    Some(true)
}
