//! A *campaign* is one check from start to end: replay saved cases, search, shrink, run the result
//! again, save it and report.

use std::path::Path;
use std::time::Instant;

use super::erased::{AnyCase, Erasable, unboxed};
use super::report::{Reduction, count_of};
use super::search::{Chunk, End, Listed, Schedule, Search, Searched};
use super::settings::{Engine, Settings};
use super::store::Saved;
use super::{
    Choices, Counterexample, Failure, Fault, Finding, Minimality, Purpose, Report, Subject, Tally,
    Verdict, View, debug_text, shrink, store,
};

/// How often the final input is run again to see whether its failure repeats.
const RERUNS: usize = 3;

/// A file of the user's, to be checked before anything else.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub path: &'a Path,
    pub text: &'a [u8],
}

/// Checks the given file, then the saved counterexamples, then new cases.
pub(crate) fn run<C: Erasable>(
    subject: Subject<'_, C>,
    settings: &Settings,
    given: Option<Given<'_>>,
) -> Report {
    subject.erased(|subject| run_erased(subject, settings, given))
}

fn run_erased(
    subject: Subject<'_, AnyCase>,
    settings: &Settings,
    given: Option<Given<'_>>,
) -> Report {
    let started = Instant::now();
    let mut report = Report::new(&subject, settings.seed);
    let searched = replay(subject, settings, given, &mut report)
        .unwrap_or_else(|| search(subject, settings, &mut report));
    report.count(&searched.tally);
    match searched.end {
        End::Finished | End::Stopped => report.fault = nothing_compared(&searched.tally),
        End::Faulted(fault) => report.fault = Some(fault),
        End::Failed(finding) => conclude_erased(subject, settings, *finding, &mut report),
    }
    report.interrupted = settings.interrupt.is_raised();
    report.elapsed = started.elapsed();
    report
}

/// Checks the given file and the saved ones. Returns a result only if that ends the campaign.
fn replay<C: Send>(
    subject: Subject<'_, C>,
    settings: &Settings,
    given: Option<Given<'_>>,
    report: &mut Report,
) -> Option<Searched<C>> {
    let deadline = settings.deadline(None);
    let search = Search { subject, settings, deadline: &deadline, purpose: Purpose::Search };
    let check = |slots: Result<_, Fault>| search.run(std::iter::once(slots.map(Chunk::of)));

    if let Some(Given { path, text }) = given {
        let slots = store::parse(&subject, text);
        let searched = check(slots.map_err(|why| Fault::new(format!("{}: {why}", path.display()))));
        if !matches!(searched.end, End::Finished) {
            return Some(searched);
        }
        let is_compared = searched.tally.skipped == 0;
        let outcome = if is_compared { "does not fail" } else { "is too much for the reference" };
        report.warnings.push(format!("the given file {outcome}"));
        if settings.cases == Some(0) {
            return Some(searched);
        }
    }

    let folders = settings.folder.iter().chain(&settings.other_folders);
    for Saved { path, slots, change } in folders.flat_map(|folder| store::load(&subject, folder)) {
        // A saved file may be left from another problem, so it cannot stop this one's check.
        let why = match check(slots.map_err(Fault::new)) {
            Searched { end: End::Faulted(fault), .. } => fault.to_string(),
            Searched { end: End::Finished, .. } if change.is_some() => {
                report.has_disarmed_file = true;
                format!("the generator has changed, and {}", change.unwrap_or_default())
            }
            Searched { end: End::Finished, tally, .. } if tally.skipped < tally.cases.max(1) => {
                report.replayed += 1;
                continue;
            }
            Searched { end: End::Finished, .. } => "the reference cannot afford it".to_owned(),
            searched => {
                if let (End::Failed(finding), Some(origin)) = (&searched.end, &settings.origin)
                    && let Some(doubt) = origin.doubt(&subject, &path, finding)
                {
                    report.warnings.push(format!(
                        "{} seems to belong to another problem, since {doubt}. It fails ({}), \
                         but does not count. A --validator would settle it",
                        path.display(),
                        finding.failure.verdict,
                    ));
                    continue;
                }
                report.still_fails = matches!(searched.end, End::Failed(_)).then_some(path);
                return Some(searched);
            }
        };
        report.warnings.push(format!("cannot replay {}: {why}", path.display()));
    }
    None
}

/// Checks new cases, and records in `report` up to which size they were exhaustive.
fn search<C: Send>(
    subject: Subject<'_, C>,
    settings: &Settings,
    report: &mut Report,
) -> Searched<C> {
    let deadline = settings.deadline(settings.time);
    let search = Search { subject, settings, deadline: &deadline, purpose: Purpose::Search };
    let searched = search.run(Schedule::new(subject, settings, &deadline));

    match searched.compared {
        _ if settings.shard.1 > 1 => {}
        Some(Listed::UpTo(size)) => report.exhaustive_up_to = Some(size),
        Some(Listed::Everything) => report.exhaustive = searched.tally.skipped == 0,
        None => {}
    }
    let has_passed = matches!(searched.end, End::Finished | End::Stopped);
    let is_late = matches!(searched.end, End::Stopped) && !settings.interrupt.is_raised();
    let has_swept =
        |size| [Some(Listed::UpTo(size)), Some(Listed::Everything)].contains(&searched.listed);
    match (settings.engine, settings.cases) {
        _ if !has_passed || searched.tally.cases == 0 => {}
        (Engine::Exhaustive(size), _) if !has_swept(size) => {
            report.warnings.push(format!("the sweep was stopped before the end of size {size}"));
        }
        (_, Some(cases)) if is_late => {
            report.warnings.push(format!("the time ran out before {}", count_of(cases, "case")));
        }
        _ => {}
    }
    searched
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

/// Shrinks a finding, runs the result again, saves it, and enters it in `report`.
pub(crate) fn conclude<C: Erasable>(
    subject: Subject<'_, C>,
    settings: &Settings,
    finding: Finding<C>,
    report: &mut Report,
) {
    subject.erased(|subject| conclude_erased(subject, settings, finding.erased(), report));
}

fn conclude_erased(
    subject: Subject<'_, AnyCase>,
    settings: &Settings,
    finding: Finding<AnyCase>,
    report: &mut Report,
) {
    let finding = wrong_answer_behind(&subject, &finding.failure).unwrap_or(finding);
    let reduction = Reduction::starting_at(&subject, &finding);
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
        let saved = store::save(view, has_format, folder, settings.origin.as_ref(), finding);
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
