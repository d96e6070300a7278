//! A campaign from start to end: replay, search, shrink, run again, save, report.

use std::time::Instant;

use super::Minimality;
use super::report::count_of;
use super::schedule::Schedule;
use super::search::{Chunk, End, Listed, Search, Searched, Slot};
use super::settings::{Engine, Settings};
use super::subject::Finding;
use super::{
    Choices, Counterexample, Failure, Fault, Purpose, Report, Subject, Tally, Verdict, saved,
    shrink,
};

/// How often the final input is run again to see whether its failure repeats.
const RERUNS: usize = 3;

/// Checks the saved counterexamples, then new cases.
pub(crate) fn run<S: Subject>(subject: &S, settings: &Settings) -> Report {
    run_from(subject, settings, Vec::new())
}

/// As [`run`], after checking `given`.
pub(crate) fn run_from<S: Subject>(
    subject: &S,
    settings: &Settings,
    given: Vec<S::Case>,
) -> Report {
    let started = Instant::now();
    let mut report = Report::new(subject, settings.seed);
    let searched = search(subject, settings, given, &mut report);
    report.count(&searched.tally);
    if let Engine::Exhaustive(size) = settings.engine
        && matches!(searched.end, End::Finished | End::Stopped)
        && ![Some(Listed::UpTo(size)), Some(Listed::Everything)].contains(&searched.listed)
        && searched.tally.cases > 0
    {
        report.warnings.push(format!("the sweep was stopped before the end of size {size}"));
    }
    match searched.listed {
        _ if settings.shard.1 > 1 => {}
        Some(Listed::UpTo(size)) => report.exhaustive_up_to = Some(size),
        Some(Listed::Everything) => report.exhaustive = true,
        None => {}
    }
    match searched.end {
        End::Finished | End::Stopped => report.fault = nothing_compared(&searched.tally),
        End::Faulted(fault) => report.fault = Some(fault),
        End::Failed(finding) => conclude(subject, settings, *finding, &mut report),
    }
    if report.fault.is_none() {
        report.warnings.extend(subject.warnings(report.counterexample.is_none()));
    }
    report.interrupted = settings.interrupt.is_raised();
    report.elapsed = started.elapsed();
    report
}

fn search<S: Subject>(
    subject: &S,
    settings: &Settings,
    given: Vec<S::Case>,
    report: &mut Report,
) -> Searched<S::Case> {
    let search = Search { subject, settings, deadline: None, focus: None };
    let replay = |slots| search.run(std::iter::once(Ok(Chunk { slots, completes: None })));

    if !given.is_empty() {
        let searched = replay(given.into_iter().map(|case| Slot::Made(case, None)).collect());
        if !matches!(searched.end, End::Finished) {
            return searched;
        }
        let is_compared = searched.tally.skipped == 0;
        let outcome = if is_compared { "does not fail" } else { "is too much for the reference" };
        report.warnings.push(format!("the given file {outcome}"));
        if settings.cases == Some(0) {
            return searched;
        }
    }

    for (path, slots) in settings.folder.iter().flat_map(|folder| saved::load(subject, folder)) {
        // A saved file may be left from another problem, so it cannot stop this one's check.
        let why = match slots.map(replay) {
            Err(why) => why,
            Ok(Searched { end: End::Faulted(fault), .. }) => fault.to_string(),
            Ok(Searched { end: End::Finished, tally, .. }) if tally.skipped < tally.cases => {
                report.replayed += 1;
                continue;
            }
            Ok(Searched { end: End::Finished, .. }) => "the reference cannot afford it".to_owned(),
            Ok(searched) => {
                report.still_fails = matches!(searched.end, End::Failed(_)).then_some(path);
                return searched;
            }
        };
        report.warnings.push(format!("cannot replay {}: {why}", path.display()));
    }

    let deadline = settings.time.and_then(|time| Instant::now().checked_add(time));
    Search { deadline, ..search }.run(Schedule::new(subject, settings))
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
pub(super) fn conclude<S: Subject>(
    subject: &S,
    settings: &Settings,
    finding: Finding<S::Case>,
    report: &mut Report,
) {
    let finding = follow_leads(subject, &finding.failure).unwrap_or(finding);
    let before = extent(subject, &finding);
    let shrunk = shrink::shrink(subject, settings, finding);
    report.warnings.extend(shrunk.warnings);
    let finding = shrunk.finding;
    let after = extent(subject, &finding);
    let deterministic = repeats(subject, settings, &finding);
    let mut counterexample = Counterexample {
        // A simpler input may have passed by luck.
        minimality: if deterministic == Some(false) {
            Minimality::Unproved
        } else {
            shrunk.minimality
        },
        candidates: shrunk.candidates,
        enumerated: shrunk.enumerated,
        deterministic,
        shrunk: Some((if after.0 < before.0 { before.1 } else { after.1.clone() }, after.1)),
        ..Counterexample::new(subject, &finding.cases, finding.failure.clone())
    };
    if let Some(folder) = &settings.folder {
        match saved::save(subject, folder, &finding) {
            Ok(path) => counterexample.saved = Some(path),
            Err(error) => {
                report.warnings.push(format!("cannot save in {}: {error}", folder.display()));
            }
        }
    }
    report.counterexample = Some(counterexample);
}

/// Behind a broken law there is usually one input with a wrong answer, which is easier to debug.
fn follow_leads<S: Subject>(subject: &S, failure: &Failure) -> Option<Finding<S::Case>> {
    failure.leads.iter().find_map(|tape| {
        let mut choices = Choices::replay(tape);
        let cases = vec![choices.run(|choices| subject.generate(choices)).ok()?];
        let failure = subject.check(&cases, Purpose::Search, &mut Tally::default()).ok()??;
        let tapes = Some(vec![choices.into_record().choices]);
        failure.expected.is_some().then_some(Finding { cases, tapes, failure })
    })
}

/// Whether the same input fails in the same way again, or `None` if that was not found out.
fn repeats<S: Subject>(
    subject: &S,
    settings: &Settings,
    finding: &Finding<S::Case>,
) -> Option<bool> {
    let started = Instant::now();
    let first = &finding.failure;
    for _ in 0..RERUNS {
        let again =
            subject.check(&finding.cases, Purpose::Repeat(first), &mut Tally::default()).ok()?;
        // Other verdicts cut the output off at no fixed point.
        let is_same = |again: Failure| {
            again.is_like(first)
                && (first.verdict != Verdict::WrongAnswer || again.actual == first.actual)
        };
        if !again.is_some_and(is_same) {
            return Some(false);
        }
        if started.elapsed() > settings.shrink_time / 100 {
            break;
        }
    }
    Some(true)
}

/// How large a failing run is, as a number and in words such as `17 pieces in 3 cases`.
fn extent<S: Subject>(subject: &S, finding: &Finding<S::Case>) -> (usize, String) {
    let (size, unit) = match subject.unit() {
        Some(unit) => (finding.cases.iter().map(|case| subject.measure(case)).sum(), unit),
        None => {
            (String::from_utf8_lossy(&subject.write(&finding.cases)).chars().count(), "character")
        }
    };
    match (count_of(size as u64, unit), finding.cases.len()) {
        (words, 1) => (size, words),
        (words, cases) => (size, format!("{words} in {cases} cases")),
    }
}
