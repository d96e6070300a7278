//! Hides the type of a subject's cases.
//!
//! The search and the shrinker are large. With their cases in boxes they are compiled once, and not
//! again for each type of input in each of a user's tests.

use std::any::Any;
use std::path::Path;

use super::{
    Batch, Choice, Choices, Control, Failure, Fault, Finding, Format, Generator, List, NoCase,
    Oracle, Purpose, Record, Shared, Subject, Tally, Unit, View,
};

pub(super) type AnyCase = Box<dyn Any + Send>;

/// What a case must be to go into an [`AnyCase`].
pub(crate) trait Erasable: Any + Send {}
impl<C: Any + Send> Erasable for C {}

impl<C: Erasable> Subject<'_, C> {
    /// Calls `work` with the same subject, whose cases are now boxed.
    pub(super) fn erased<T>(self, work: impl FnOnce(Subject<'_, AnyCase>) -> T) -> T {
        let (editor, format) = (self.editor.map(Erased), self.format.map(Erased));
        let (batch, shared) = (self.batch.map(Erased), self.shared.map(Erased));
        work(Subject {
            name: self.name,
            generator: &Erased(self.generator),
            oracle: &Erased(self.oracle),
            view: &Erased(self.view),
            format: format.as_ref().map(|it| it as _),
            editor: editor.as_ref().map(|it| it as _),
            batch: batch.as_ref().map(|it| it as _),
            shared: shared.as_ref().map(|it| it as _),
            effort: self.effort,
        })
    }
}

impl<C: Erasable> Finding<C> {
    pub(super) fn erased(self) -> Finding<AnyCase> {
        Finding { case: boxed(self.case), record: self.record, failure: self.failure }
    }
}

/// One part of a subject, for boxed cases.
struct Erased<'a, Part: ?Sized>(&'a Part);

const SAME_TYPE: &str = "a subject only gets the cases that it made";

pub(super) fn boxed<C: Erasable>(case: C) -> AnyCase {
    Box::new(case)
}

fn typed<C: Erasable>(case: &AnyCase) -> &C {
    case.downcast_ref().expect(SAME_TYPE)
}

pub(super) fn unboxed<C: Erasable>(case: AnyCase) -> C {
    *case.downcast().expect(SAME_TYPE)
}

impl<C: Erasable> Generator<AnyCase> for Erased<'_, dyn Generator<C> + '_> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<AnyCase, NoCase> {
        self.0.generate(choices).map(boxed)
    }

    fn control(&self) -> Control {
        self.0.control()
    }

    fn runs_the_check(&self) -> bool {
        self.0.runs_the_check()
    }

    fn tape_of(&self, case: &AnyCase) -> Option<Vec<Choice>> {
        self.0.tape_of(typed(case))
    }

    fn lists(&self, record: &Record) -> Vec<List> {
        self.0.lists(record)
    }
}

impl<C: Erasable> Oracle<AnyCase> for Erased<'_, dyn Oracle<C> + '_> {
    fn check(
        &self,
        case: &AnyCase,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        self.0.check(typed(case), purpose, tally)
    }

    fn admits(&self, case: &AnyCase, refused: u64) -> bool {
        self.0.admits(typed(case), refused)
    }

    fn can_judge_others(&self, failure: &Failure) -> bool {
        self.0.can_judge_others(failure)
    }
}

impl<C: Erasable> View<AnyCase> for Erased<'_, dyn View<C> + '_> {
    fn text(&self, case: &AnyCase) -> Vec<u8> {
        self.0.text(typed(case))
    }

    fn layout(&self, case: &AnyCase) -> Option<String> {
        self.0.layout(typed(case))
    }

    fn has_debug_answers(&self) -> bool {
        self.0.has_debug_answers()
    }

    fn picture(&self, case: &AnyCase) -> Option<String> {
        self.0.picture(typed(case))
    }

    fn unit(&self) -> Option<Unit> {
        self.0.unit()
    }

    fn size(&self, case: &AnyCase) -> usize {
        self.0.size(typed(case))
    }
}

impl<C: Erasable> Format<AnyCase> for Erased<'_, dyn Format<C> + '_> {
    fn parse(&self, text: &[u8]) -> Result<Vec<AnyCase>, String> {
        Ok(self.0.parse(text)?.into_iter().map(boxed).collect())
    }

    fn parse_saved(&self, text: &[u8], path: &Path) -> Result<Vec<AnyCase>, String> {
        Ok(self.0.parse_saved(text, path)?.into_iter().map(boxed).collect())
    }
}

impl<C: Erasable> Batch<AnyCase> for Erased<'_, dyn Batch<C> + '_> {
    fn capacity(&self) -> usize {
        self.0.capacity()
    }

    fn join(&self, files: Vec<AnyCase>) -> AnyCase {
        boxed(self.0.join(files.into_iter().map(unboxed).collect()))
    }

    fn sizes(&self, file: &AnyCase) -> Vec<usize> {
        self.0.sizes(typed(file))
    }
}

impl<C: Erasable> Shared<AnyCase> for Erased<'_, dyn Shared<C> + '_> {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, AnyCase>)) {
        self.0.with_subject(&mut |subject| subject.erased(&mut *work));
    }
}
