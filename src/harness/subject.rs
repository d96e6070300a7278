//! The thing that a campaign checks, and the one way in which a case is evaluated.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Batch, Choice, Choices, Effort, Failure, Fault, List, NoCase, Record};

/// Code under test, with a way to make cases of type `C` for it and to judge it on them.
pub(crate) struct Subject<'a, C> {
    pub name: &'a str,
    pub generator: &'a dyn Generator<C>,
    pub oracle: &'a dyn Oracle<C>,
    pub view: &'a dyn View<C>,
    /// Without one, a case is saved as its choices.
    pub format: Option<&'a dyn Format<C>>,
    /// A second generator, for shrinking a case in ways that the first has no choices for.
    pub editor: Option<&'a dyn Generator<C>>,
    pub batch: Option<&'a dyn Batch<C>>,
    /// Without this, every case runs on the thread that started the campaign.
    pub shared: Option<&'a dyn Shared<C>>,
    pub effort: Effort,
}

/// Gives other threads a subject of their own.
pub(crate) trait Shared<C>: Sync {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, C>));
}

/// Makes a case out of choices.
pub(crate) trait Generator<C> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<C, NoCase>;

    fn control(&self) -> Control {
        Control::Full
    }

    /// Whether the code under test runs between the draws, so that a failure cuts them short.
    fn runs_the_check(&self) -> bool {
        false
    }

    /// Choices from which `generate` makes `case`, so that an input from a file can shrink.
    fn tape_of(&self, _case: &C) -> Option<Vec<Choice>> {
        None
    }

    /// The lists in a record: those that were declared, and those that it seems to have.
    fn lists(&self, record: &Record) -> Vec<List> {
        super::tape::infer::lists(record)
    }
}

/// How far the choices decide what a generator makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    /// The choices alone decide the case. Only then does listing them show anything about all
    /// inputs.
    Full,
    /// Something else may have a part, such as the clock.
    Partial,
    /// The choices are only a seed, so simpler ones make no simpler case.
    Seed,
}

/// Says whether the code under test is right on a case.
pub(crate) trait Oracle<C> {
    /// Runs the code once, and enters labels and skipped cases in `tally`.
    fn check(
        &self,
        case: &C,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault>;

    /// Whether a random case is worth its run, when `refused` others have just been turned down.
    fn admits(&self, _case: &C, _refused: u64) -> bool {
        true
    }

    /// Whether it could see the `failure` of a test on a smaller input, which comes with no answer.
    fn can_judge_others(&self, _failure: &Failure) -> bool {
        true
    }
}

/// Shows a case to people.
pub(crate) trait View<C> {
    fn text(&self, case: &C) -> Vec<u8>;

    /// The whole case, laid out for a report. Without it, a report has the start of the text.
    fn layout(&self, _case: &C) -> Option<String> {
        None
    }

    /// Whether answers are in their `Debug` form, in which the order of a map means nothing.
    fn has_debug_answers(&self) -> bool {
        false
    }

    /// A picture of the case and of its right answer.
    fn picture(&self, _case: &C) -> Option<String> {
        None
    }

    /// What [`size`](Self::size) counts, if anything.
    fn unit(&self) -> Option<Unit>;

    fn size(&self, case: &C) -> usize;
}

/// What a report measures inputs in. Shrinking must order them by the same measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    /// [`Size::bytes`](super::tape::Size::bytes)
    Byte,
    /// [`Size::items`](super::tape::Size::items), under a name such as `"cell"`.
    Item(&'static str),
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Item(name) => name,
        }
    }
}

/// Reads back what [`View::text`] writes.
pub(crate) trait Format<C> {
    fn parse(&self, text: &[u8]) -> Result<Vec<C>, String>;

    /// As `parse`, for the counterexample that was saved at `path`.
    fn parse_saved(&self, text: &[u8], _path: &Path) -> Result<Vec<C>, String> {
        self.parse(text)
    }
}

/// Why a case is evaluated.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// To find any failure, and to count what was covered.
    Search,
    /// To find any failure, fast. The oracle may run its costly checks on only some cases. It picks
    /// them by these bytes of the corpus entry, so that an entry always gets the same checks.
    Fuzz(&'a [u8]),
    /// To see whether this failure remains. The oracle may skip checks that cannot show it, and
    /// may answer from memory.
    Shrink(&'a Failure),
    /// To see whether this failure happens a second time. The code must really run.
    Repeat(&'a Failure),
}

impl<'a> Purpose<'a> {
    /// The only kind of failure that counts.
    pub fn focus(self) -> Option<&'a Failure> {
        match self {
            Self::Search | Self::Fuzz(_) => None,
            Self::Shrink(focus) | Self::Repeat(focus) => Some(focus),
        }
    }
}

/// What some evaluations covered.
#[derive(Debug, Default, Clone)]
pub(crate) struct Tally {
    pub cases: u64,
    /// Cases that the reference could not afford.
    pub skipped: u64,
    pub largest: usize,
    pub labels: BTreeMap<&'static str, u64>,
}

impl Tally {
    fn count(&mut self, size: usize) {
        (self.cases, self.largest) = (self.cases + 1, self.largest.max(size));
    }

    pub fn add(&mut self, other: &Self) {
        self.cases += other.cases;
        self.skipped += other.skipped;
        self.largest = self.largest.max(other.largest);
        for (label, count) in &other.labels {
            *self.labels.entry(label).or_default() += count;
        }
    }
}

impl<C> Subject<'_, C> {
    /// Judges a case, whether for a search, a fuzzer or the shrinker. Only a hang bypasses this.
    pub fn evaluate(
        &self,
        case: &C,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let failure = self.oracle.check(case, purpose, tally)?;
        match self.batch {
            Some(batch) => batch.sizes(case).into_iter().for_each(|size| tally.count(size)),
            None => tally.count(self.view.size(case)),
        }
        Ok(failure.filter(|failure| purpose.focus().is_none_or(|focus| focus.is_like(failure))))
    }
}

impl<C> dyn Generator<C> + '_ {
    /// The case that `choices` stand for, and what was drawn for it.
    pub fn make(&self, mut choices: Choices<'_>) -> Result<(C, Record), NoCase> {
        let case = choices.run(|choices| self.generate(choices))?;
        Ok((case, choices.into_record()))
    }
}

impl<C> Clone for Subject<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Subject<'_, C> {}
