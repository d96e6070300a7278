//! Gets a saved input back from its choices, although the generator may have been edited since.
//!
//! The file has the input as text too. If the choices now make another, they are edited until that
//! text comes out. Every input on the way is checked, since any failure is a real one.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;

use super::saved::Replayed;
use super::{Campaign, End, Stage};
use crate::harness::store::ChoicesFile;
use crate::harness::tape::edit;
use crate::harness::{Choice, Choices, Finding, NoCase, Purpose, Site};
use crate::text::debug_form;

const MOST_EDITS: usize = 5_000;
/// While recovering, every value is tried of a draw that has fewer than this.
const FEW: i128 = 32;
/// How many of a new draw's simplest values are tried.
const VALUES: i128 = 128;
/// How many other readings of a passing file are tried, of each kind.
const MOST_READINGS: usize = 256;

/// What one tape made.
struct Attempt {
    drawn: Vec<Choice>,
    /// `None` if it made no case.
    text: Option<String>,
    is_followed: bool,
    is_skipped: bool,
    picks: Vec<Site>,
}

impl Campaign<'_> {
    /// A file that `is_own` is recovered. Any other is only run as it is.
    pub(super) fn replay_choices(&mut self, file: ChoicesFile, is_own: bool) -> Stage<Replayed> {
        let (ChoicesFile { tape, input }, subject) = (file, self.subject);
        let (saved, first) = (comparable(&input), self.attempt(&tape)?);
        let is_saved = |attempt: &Attempt| {
            let goes_on = |text| subject.generator.runs_the_check() && goes_on(&saved, text);
            attempt.text.as_ref().is_some_and(|text| *text == saved || goes_on(text))
        };
        // A `Debug` form proves no change if it varies from run to run.
        let has_text = !saved.is_empty() && subject.format.is_none();
        let is_same = is_saved(&first)
            || (first.is_followed && (!has_text || self.attempt(&tape)?.text != first.text));
        let why = match &first.text {
            Some(text) => format!("these choices now make another input: {text:.200}"),
            None => "it no longer takes these choices".to_owned(),
        };
        let found = match is_same || !is_own {
            true => Some(first),
            false if has_text => self.recover(tape.clone(), first, &saved, is_saved)?,
            false => None,
        };
        let Some(found) = found else {
            let why = format!("the generator has changed, and {why}").replace('\n', " ");
            return Continue(Replayed::Disarmed(why));
        };
        if is_own && self.settings.cases != Some(0) {
            let known = if is_same { tape.len() } else { found.drawn.len() };
            for reading in continuations(&found.drawn, known).chain(reorderings(&found)) {
                self.attempt(&reading)?;
            }
        }
        Continue(if found.is_skipped { Replayed::Uncompared } else { Replayed::Passed })
    }

    /// At each place in turn, keeps the edit with which the text agrees the farthest with `saved`.
    fn recover(
        &mut self,
        mut tape: Vec<Choice>,
        mut best: Attempt,
        saved: &str,
        is_saved: impl Fn(&Attempt) -> bool,
    ) -> Stage<Option<Attempt>> {
        let agreement = |attempt: &Attempt| {
            let text = attempt.text.as_deref()?;
            Some(text.bytes().zip(saved.bytes()).take_while(|(one, other)| one == other).count())
        };
        let deadline = self.settings.deadline(Some(self.settings.shrink_time));
        let (mut edits_left, mut place, mut fruitless) = (MOST_EDITS, 0, 0);
        while fruitless < best.drawn.len() && !deadline.has_passed() {
            tape.extend(best.drawn.iter().skip(tape.len()).map(|it| Choice::literal(it.value)));
            (place, fruitless) = (place % best.drawn.len(), fruitless + 1);
            let at = agreement(&best).unwrap_or(0);
            let values = likely_values(best.drawn[place], saved, best.text.as_deref(), at);
            let spliced =
                |value| [1, 0].map(|len| edit::replace(&tape, place..place + len, &[value]));
            let edits = values.map(Choice::literal).flat_map(spliced);
            let edits = Vec::from_iter(edits.chain([edit::replace(&tape, place..place + 1, &[])]));
            for edited in edits.into_iter().take(edits_left) {
                let attempt = self.attempt(&edited)?;
                if is_saved(&attempt) {
                    return Continue(Some(attempt));
                }
                if agreement(&attempt) > agreement(&best) {
                    (tape, best, fruitless) = (edited, attempt, 0);
                }
                edits_left -= 1;
            }
            place += 1;
        }
        Continue(None)
    }

    fn attempt(&mut self, tape: &[Choice]) -> Stage<Attempt> {
        let (subject, mut choices) = (self.subject, Choices::replay(tape));
        let case = match choices.run(|choices| subject.generator.generate(choices)) {
            Err(NoCase::Fault(fault)) => return Break(End::Faulted(fault)),
            case => case.ok(),
        };
        let record = choices.into_record();
        let outcome = match case.as_ref().map(|case| subject.evaluate(case, Purpose::Search)) {
            Some(Err(fault)) => return Break(End::Faulted(fault)),
            outcome => outcome.and_then(Result::ok).unwrap_or_default(),
        };
        // Once its bug is fixed, a property draws past the end of the tape.
        let len = if subject.generator.runs_the_check() { tape.len() } else { usize::MAX };
        let values = record.choices.iter().take(len).map(|choice| choice.value);
        let is_followed = case.is_some() && values.eq(tape.iter().map(|choice| choice.value));
        match (case, outcome.failure) {
            (Some(case), Some(failure)) => {
                self.tally.cases += 1;
                Break(End::Failed(Finding { case, record: Some(record), failure: *failure }.into()))
            }
            (case, _) => Continue(Attempt {
                text: case
                    .as_ref()
                    .map(|it| comparable(&String::from_utf8_lossy(&subject.view.text(it)))),
                picks: case.map(|case| subject.view.picks(&case)).unwrap_or_default(),
                drawn: record.choices,
                is_followed,
                is_skipped: outcome.is_skipped,
            }),
        }
    }
}

/// The values of a small range, or else those that `saved` asks for where `text` departs from it.
fn likely_values(
    draw: Choice,
    saved: &str,
    text: Option<&str>,
    at: usize,
) -> impl Iterator<Item = i128> {
    let number = |text: &str| {
        let is_part = |letter: char| letter.is_ascii_digit() || letter == '-';
        let start = text.get(..at)?.trim_end_matches(is_part).len();
        text[start..].split(|letter| !is_part(letter)).next()?.parse::<i64>().ok().map(i128::from)
    };
    let shifted = number(saved).zip(text.and_then(number)).map(|(to, from)| draw.value + to - from);
    let letter =
        saved.get(at..).and_then(|rest| rest.chars().next()).map(|it| u32::from(it).into());
    let few = (0..=if draw.last_rank() < FEW { draw.last_rank() } else { 0 })
        .map(move |it| draw.value_at(it));
    let asked = [number(saved), shifted, letter, Some(draw.high)].into_iter().flatten();
    asked.filter(move |value| (draw.low..=draw.high).contains(value)).chain(few)
}

/// A draw after the `known` ones may have been a constant.
fn continuations(drawn: &[Choice], known: usize) -> impl Iterator<Item = Vec<Choice>> {
    let edits = drawn.iter().enumerate().skip(known).flat_map(|(place, draw)| {
        let ranks = (0..draw.last_rank().min(VALUES)).chain([draw.last_rank()]);
        let values = ranks.map(|rank| draw.value_at(rank)).filter(|&value| value != draw.value);
        values.map(move |value| (place, value))
    });
    edits.take(MOST_READINGS).map(|edit| edit::set(drawn, [edit]))
}

/// The text has only the index of an option, so the options may have been reordered.
fn reorderings(Attempt { drawn, picks, .. }: &Attempt) -> impl Iterator<Item = Vec<Choice>> {
    let (mut rng, mut seen) = (Rng::with_seed(0), HashSet::from([drawn.clone()]));
    let tapes = (0..16 * MOST_READINGS).map_while(move |_| {
        let site = *rng.choice(picks)?;
        let places = drawn.iter().enumerate().filter(|(_, draw)| draw.site == site);
        let mut order =
            Vec::from_iter(0..=places.clone().map(|(_, draw)| draw.high).max()?.min(999));
        let (from, to) = (rng.usize(..order.len()), rng.usize(..order.len()));
        match rng.u8(..4) {
            0 => order.swap(from, to),
            1 => order[from.min(to)..=from.max(to)].rotate_left(1),
            2 => order[from.min(to)..=from.max(to)].rotate_right(1),
            _ => rng.shuffle(&mut order),
        }
        Some(edit::set(
            drawn,
            places.filter_map(|(at, it)| Some((at, *order.get(it.value as usize)?))),
        ))
    });
    tapes.filter(move |tape| seen.insert(tape.clone())).take(MOST_READINGS)
}

/// Whether `text` is `saved` followed by more values, which may be inside its last list or step.
fn goes_on(saved: &str, text: &str) -> bool {
    let start = saved.trim_end_matches([')', ']']);
    let is_between_values =
        |rest: &str| start.ends_with(['(', '[']) || rest.starts_with([',', ')', ']', '\n']);
    text.strip_prefix(start).is_some_and(is_between_values)
}

fn comparable(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(debug_form::canonical).collect::<Vec<_>>().join("\n")
}
