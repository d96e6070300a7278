//! What a property can say besides `assert!`.

use std::fmt::{Debug, Display};

use crate::harness::Choices;
use crate::harness::source::journal::Annotation;

impl Choices<'_> {
    /// Adds a line to the report on a [`Property`](crate::Property), should this case fail.
    pub fn note(&mut self, note: impl Display) {
        self.annotate(|| Annotation::Note(note.to_string()));
    }

    /// Makes the search climb towards a higher `score`, such as an error, a depth or a count of
    /// steps. The report on a [`Property`](crate::Property) that holds gives the best case.
    ///
    /// If a case gives several scores, the highest counts. NaN is ignored.
    pub fn target(&mut self, score: impl Into<f64>) {
        let score = Some(score.into()).filter(|score| !score.is_nan());
        self.score = self.score.into_iter().chain(score).reduce(f64::max);
    }

    /// A differential check inside a [`Property`](crate::Property). It returns the solver's answer.
    ///
    /// Unlike with `assert_eq!`, the verdict is a wrong answer, and a panic or a hang in the
    /// reference is not held against the solver.
    ///
    /// ```
    /// crosscheck::property(|choices| {
    ///     let text = choices.string(0..=20, "a b");
    ///     choices.compare(|| text.split(' ').next().unwrap(), || text.split_once(' ').map_or(&*text, |it| it.0));
    /// })
    /// .test();
    /// ```
    ///
    /// # Panics
    ///
    /// If the answers differ.
    #[track_caller]
    pub fn compare<O: Debug + PartialEq>(
        &mut self,
        reference: impl FnOnce() -> O,
        solver: impl FnOnce() -> O,
    ) -> O {
        self.compare_by(reference, solver, O::eq)
    }

    /// As [`compare`](Self::compare), with `equal(expected, actual)` in place of `==`.
    ///
    /// # Panics
    ///
    /// If the answers differ.
    #[track_caller]
    pub fn compare_by<E: Debug, A: Debug>(
        &mut self,
        reference: impl FnOnce() -> E,
        solver: impl FnOnce() -> A,
        equal: impl FnOnce(&E, &A) -> bool,
    ) -> A {
        self.annotate(|| Annotation::Reference);
        let expected = reference();
        self.annotate(|| Annotation::Expected(format!("{expected:?}")));
        let actual = solver();
        if !equal(&expected, &actual) {
            self.annotate(|| Annotation::Actual(format!("{actual:?}")));
            panic!("expected {expected:?}, got {actual:?}");
        }
        self.annotate(|| Annotation::Agreed);
        actual
    }
}
