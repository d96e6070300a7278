//! What a property can say besides `assert!`.

use std::fmt::{Debug, Display};

use crate::harness::Choices;
use crate::harness::source::journal::Remark;

impl Choices<'_> {
    /// Adds a line to the report on a [`Property`](crate::Property), should this case fail.
    pub fn note(&mut self, note: impl Display) {
        self.remark(|| Remark::Note(note.to_string()));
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
        self.remark(|| Remark::Reference);
        let expected = reference();
        self.remark(|| Remark::Expected(format!("{expected:?}")));
        let actual = solver();
        if !equal(&expected, &actual) {
            self.remark(|| Remark::Actual(format!("{actual:?}")));
            panic!("expected {expected:?}, got {actual:?}");
        }
        self.remark(|| Remark::Agreed);
        actual
    }
}
