//! Reads saved counterexamples, and notices those that are *disarmed*: the generator has changed,
//! so their choices no longer make the input that failed.

use std::io;
use std::path::{Path, PathBuf};

use super::{has_extension, inputs_in, parse_choices, read_input};
use crate::harness::search::Slot;
use crate::harness::{Choice, Choices, Fault, NoCase, Record, Subject, Unit, debug_text};

pub(in crate::harness) struct Saved<C> {
    pub path: PathBuf,
    /// Its cases, or why they cannot be replayed.
    pub slots: Result<Vec<Slot<C>>, Fault>,
    /// How it no longer stands for the input that it was saved for.
    pub change: Option<String>,
}

/// Every saved file, in the order of their names.
pub(in crate::harness) fn load<C>(subject: &Subject<'_, C>, folder: &Path) -> Vec<Saved<C>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let unreadable = |error: io::Error| Fault::new(error.to_string());
    let saved = |path: PathBuf| {
        let bytes = read_input(&path).map_err(unreadable);
        let misfit = |why| Fault::foreign_input(format!("cannot replay {}: {why}", path.display()));
        match bytes.and_then(|it| parse(subject, &path, &it).map_err(misfit)) {
            Ok((slots, change)) => Saved { path, slots: Ok(slots), change },
            Err(fault) => Saved { path, slots: Err(fault), change: None },
        }
    };
    match inputs_in(folder) {
        Ok(paths) => paths.into_iter().map(saved).collect(),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Vec::new(),
        Err(why) => vec![Saved { path: folder.into(), slots: Err(unreadable(why)), change: None }],
    }
}

fn parse<C>(
    subject: &Subject<'_, C>,
    path: &Path,
    bytes: &[u8],
) -> Result<(Vec<Slot<C>>, Option<String>), String> {
    if has_extension(path, "in") {
        let format = subject.format.ok_or("the problem has no text format")?;
        return Ok((Slot::of_file(format.parse_saved(bytes, path)?), None));
    }
    if subject.view.unit() == Some(Unit::Byte) {
        return Err("it holds the choices of a Rust generator".to_owned());
    }
    let tape = parse_choices(bytes)?;
    let (case, record) = match follow(subject, &tape)? {
        Some(Some(made)) => made,
        Some(None) => return Ok((Vec::new(), None)),
        None => return Ok((Vec::new(), Some("no longer takes these choices".to_owned()))),
    };

    let saved = String::from_utf8_lossy(bytes);
    let saved = comparable(saved.lines().skip(2).filter_map(|line| line.strip_prefix('#')));
    let text_of = |case: &C| comparable(String::from_utf8_lossy(&subject.view.text(case)).lines());
    let text = text_of(&case);
    let is_same = text == saved || (subject.generator.runs_the_check() && goes_on(&saved, &text));
    // The input in the file's comment is a `Debug` form, which proves no change if it varies from
    // run to run.
    let is_checkable = || {
        let is_steady =
            || matches!(follow(subject, &tape), Ok(Some(Some(it))) if text_of(&it.0) == text);
        !saved.is_empty() && subject.format.is_none() && is_steady()
    };
    let change = (!is_same && is_checkable()).then(|| {
        let start: String = text.replace('\n', " ").chars().take(200).collect();
        format!("these choices now make another input: {start}")
    });
    Ok((vec![Slot::Made(case, Some(record))], change))
}

/// What the generator makes of `tape`, or `None` unless it takes every value as it stands. Once its
/// bug is fixed, a property draws past the end of the tape, and may then reject the case, which
/// gives `Some(None)`.
fn follow<C>(
    subject: &Subject<'_, C>,
    tape: &[Choice],
) -> Result<Option<Option<(C, Record)>>, String> {
    let mut choices = Choices::replay(tape);
    let case = match choices.run(|choices| subject.generator.generate(choices)) {
        Err(NoCase::Fault(fault)) => return Err(fault.to_string()),
        case => case.ok(),
    };
    let drawn = choices.record().choices.iter().map(|choice| choice.value);
    let is_followed = match subject.generator.runs_the_check() {
        true => drawn.take(tape.len()).eq(tape.iter().map(|choice| choice.value)),
        false => case.is_some() && choices.followed_tape(tape.len()),
    };
    Ok(is_followed.then(|| case.map(|case| (case, choices.into_record()))))
}

/// Whether `text` is `saved` followed by more values, which may be inside its last list or step.
fn goes_on(saved: &str, text: &str) -> bool {
    let start = saved.trim_end_matches([')', ']']);
    let is_between_values =
        |rest: &str| start.ends_with(['(', '[']) || rest.starts_with([',', ')', ']', '\n']);
    text.strip_prefix(start).is_some_and(is_between_values)
}

fn comparable<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines = lines.map(str::trim).filter(|line| !line.is_empty());
    lines.map(debug_text::canonical).collect::<Vec<_>>().join("\n")
}
