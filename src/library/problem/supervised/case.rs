//! An input together with the way to make it again. The input itself cannot be fetched from a
//! thread that hangs, or sent to a child process.

use std::sync::Arc;

use crate::harness::tape::Size;
use crate::harness::{Fault, Format, Recipe, Record, Subject, Unit, View};

pub(super) struct Case<I> {
    pub input: I,
    pub provenance: Provenance,
    pub size: Size,
}

#[derive(Clone)]
pub(super) enum Provenance {
    Choices(Recipe),
    /// A saved file, and the index of a case in it.
    Text(Arc<[u8]>, usize),
}

impl Provenance {
    pub fn remake<C>(&self, subject: &Subject<'_, C>) -> Result<(C, Option<Record>), Fault> {
        let remade = match self {
            Self::Choices(recipe) => {
                subject.generator.make(recipe.choices()).ok().map(|(case, it)| (case, Some(it)))
            }
            Self::Text(text, index) => {
                let cases = subject.format.and_then(|format| format.parse(text).ok());
                cases.into_iter().flatten().nth(*index).map(|case| (case, None))
            }
        };
        remade.ok_or_else(|| Fault::new("the generator did not make an input a second time"))
    }
}

/// Lets the problem's view and format, which work on inputs, work on a `Case`.
pub(super) struct Cases<'a, I>(pub Subject<'a, I>);

impl<I> View<Case<I>> for Cases<'_, I> {
    fn text(&self, case: &Case<I>) -> Vec<u8> {
        self.0.view.text(&case.input)
    }

    fn layout(&self, case: &Case<I>) -> Option<String> {
        self.0.view.layout(&case.input)
    }

    fn has_debug_answers(&self) -> bool {
        self.0.view.has_debug_answers()
    }

    fn picture(&self, case: &Case<I>) -> Option<String> {
        self.0.view.picture(&case.input)
    }

    fn unit(&self) -> Option<Unit> {
        self.0.view.unit()
    }

    fn size(&self, case: &Case<I>) -> usize {
        self.0.view.size(&case.input)
    }
}

impl<I> Format<Case<I>> for Cases<'_, I> {
    fn parse(&self, text: &[u8]) -> Result<Vec<Case<I>>, String> {
        let (inputs, text) =
            (self.0.format.map_or(Ok(Vec::new()), |it| it.parse(text))?, Arc::from(text));
        let case = |(index, input)| {
            let size = Size { items: usize::MAX, ..Size::default() };
            Case { input, provenance: Provenance::Text(Arc::clone(&text), index), size }
        };
        Ok(inputs.into_iter().enumerate().map(case).collect())
    }
}
