//! A problem as the harness sees it.

use std::fmt::Debug;

use super::panics;
use super::problem::{Problem, TextFormat};
use crate::harness::{
    Choice, Choices, Effort, Fault, Format, Generator, NoCase, Subject, Unit, View,
};

impl<I: Debug, O: Debug> Problem<I, O> {
    pub(super) fn subject(&self) -> Subject<'_, I> {
        Subject {
            name: &self.name,
            generator: self,
            oracle: self,
            view: self,
            format: self.format.as_ref().map(|format| format as _),
            editor: None,
            batch: None,
            effort: Effort::FUNCTION,
        }
    }
}

impl<I, O> Generator<I> for Problem<I, O> {
    fn generate(&self, choices: &mut Choices<'_>) -> Result<I, NoCase> {
        panics::catch(|| (self.generate)(choices)).map_err(|panic| match panic.early_exit {
            Some(reason) => *reason,
            None => NoCase::Fault(Fault::new(format!("the generator {}", panic.describe()))),
        })
    }

    fn tape_of(&self, input: &I) -> Option<Vec<Choice>> {
        let values = (self.presentation.as_ref()?.choices_of)(input);
        Some(values.into_iter().map(Choice::literal).collect())
    }
}

impl<I: Debug, O: Debug> View<I> for Problem<I, O> {
    fn text(&self, input: &I) -> Vec<u8> {
        self.show_input(input).into_bytes()
    }

    fn picture(&self, input: &I) -> Option<String> {
        // The picture may rest on the very code that is broken.
        let picture = &self.presentation.as_ref()?.picture;
        panics::catch(|| picture(input)).ok()
    }

    fn unit(&self) -> Option<Unit> {
        self.presentation.as_ref().map(|presentation| Unit::Item(presentation.unit))
    }

    fn size(&self, input: &I) -> usize {
        self.presentation.as_ref().map_or(0, |presentation| (presentation.size)(input))
    }
}

impl<I> Format<I> for TextFormat<I> {
    fn parse(&self, text: &[u8]) -> Result<Vec<I>, String> {
        (self.parse)(text)
    }
}
