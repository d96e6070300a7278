//! Tells whether a saved input belongs to the problem at hand.
//!
//! Everyone calls their program `sol.cpp`, so one folder sees many problems. `NAME.origin` holds
//! a header, then a line for each program that defined the problem when the input was saved.

use std::fs;
use std::path::Path;

use crate::harness::source::{Layer, Listing};
use crate::harness::{Control, Finding, Origin, Subject, Verdict};

const HEADER: &str = "crosscheck origin 1";

impl Origin {
    pub(super) fn text(&self) -> String {
        format!("{HEADER}\n{}\n", self.marks.join("\n"))
    }

    /// Whether the input at `path` was saved for this problem, if that is on record.
    fn is_of(&self, path: &Path) -> Option<bool> {
        let text = fs::read_to_string(path.with_extension("origin")).ok()?;
        Some(text.lines().any(|line| self.marks.iter().any(|mark| mark == line.trim())))
    }

    /// A reason, from its `.origin` or `.ans` file, to think that `path` belongs to another
    /// problem.
    pub(super) fn doubt_from_files(
        &self,
        path: &Path,
        expected: Option<&str>,
    ) -> Option<&'static str> {
        let answer = super::read_input(&path.with_extension("ans")).ok();
        let answer = answer.as_deref().map(String::from_utf8_lossy);
        let differs = answer.zip(expected).is_some_and(|(answer, expected)| {
            let answer = answer.trim_start_matches('\u{feff}');
            answer.split_ascii_whitespace().ne(expected.split_ascii_whitespace())
        });
        match self.is_of(path) {
            _ if self.is_validated => None,
            Some(true) => None,
            Some(false) => Some("it was saved with another reference and generator"),
            None => differs.then_some("its answer is not the one that the reference gives"),
        }
    }

    /// A reason to think that the failing input at `path` belongs to another problem.
    pub(in crate::harness) fn doubt<C>(
        &self,
        subject: &Subject<'_, C>,
        path: &Path,
        Finding { case, failure, .. }: &Finding<C>,
    ) -> Option<&'static str> {
        // An input that breaks the rules of this problem most often ends in a crash or a loop.
        let is_suspect = failure.verdict != Verdict::WrongAnswer
            && !self.is_validated
            && self.is_of(path).is_none();
        self.doubt_from_files(path, failure.expected.as_deref()).or_else(|| {
            (is_suspect && never_makes(subject, case)).then_some("the generator cannot print it")
        })
    }
}

/// Whether the generator has few enough inputs to list, and `case` is not among them.
fn never_makes<C>(subject: &Subject<'_, C>, case: &C) -> bool {
    let (text, mut listing) = (subject.view.text(case), Listing::new(Layer::of(0)));
    let most_steps = 10 * subject.effort.proof;
    for _ in (0..most_steps).take_while(|_| subject.generator.control() == Control::Full) {
        match listing.step(|choices| subject.generator.generate(choices)) {
            Ok(Some((made, _))) if subject.view.text(&made) == text => return false,
            Ok(_) if listing.is_finished() => return true,
            Ok(_) if listing.steps_left(None) <= most_steps as f64 => {}
            _ => return false,
        }
    }
    false
}
