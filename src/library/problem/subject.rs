//! A problem as the harness sees it.

use std::fmt::Debug;

use super::{Problem, TextFormat};
use crate::harness::{
    Choice, Choices, Effort, Failure, Fault, Format, Generator, NoCase, Purpose, Subject, Tally,
    Unit, View, debug_text,
};
use crate::library::{COLUMNS, panics};

/// A problem without the type of its answers.
pub(super) trait Checked<I>: Send + Sync {
    fn subject(&self) -> Subject<'_, I>;

    /// See [`Problem::judge`].
    fn judge_by_turns(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
        turn: &dyn Fn(Option<usize>),
    ) -> Result<Option<Failure>, Fault>;

    fn solver_name(&self, index: usize) -> &str;

    fn label_names(&self) -> Vec<&'static str>;
}

impl<I: Debug, O: Debug> Checked<I> for Problem<I, O> {
    fn subject(&self) -> Subject<'_, I> {
        Problem::subject(self)
    }

    fn judge_by_turns(
        &self,
        input: &I,
        purpose: Purpose<'_>,
        tally: &mut Tally,
        turn: &dyn Fn(Option<usize>),
    ) -> Result<Option<Failure>, Fault> {
        self.judge(input, purpose, tally, turn)
    }

    fn solver_name(&self, index: usize) -> &str {
        &self.solvers[index].name
    }

    fn label_names(&self) -> Vec<&'static str> {
        self.labels.iter().map(|label| label.name).collect()
    }
}

impl<I: Debug, O: Debug> Problem<I, O> {
    pub(in crate::library) fn subject(&self) -> Subject<'_, I> {
        Subject {
            name: &self.name,
            generator: self,
            oracle: self,
            view: self,
            format: self.format.as_deref().map(|format| format as _),
            editor: None,
            batch: None,
            shared: None,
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

    fn layout(&self, input: &I) -> Option<String> {
        let text = self.presentation.is_none().then(|| self.show_input(input))?;
        Some(if self.format.is_some() { text } else { debug_text::laid_out(&text, COLUMNS) })
    }

    fn has_debug_answers(&self) -> bool {
        self.presentation.is_none()
    }

    fn picture(&self, input: &I) -> Option<String> {
        // Drawing the picture may call the very code that is broken.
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
