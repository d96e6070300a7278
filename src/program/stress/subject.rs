//! A problem of the user's, as the harness sees it.

use crate::harness::{Effort, Format, Shared, Subject, Unit, View};
use crate::program::generator::{Absent, TextEditor, UserGenerator};
use crate::program::judge::Jury;
use crate::program::{Input, Validity};

pub(super) struct Programs<'a, 'h> {
    pub name: &'a str,
    pub generator: Option<&'a UserGenerator<'h>>,
    pub jury: &'a Jury<'h>,
    pub effort: Effort,
}

impl Programs<'_, '_> {
    pub fn subject(&self) -> Subject<'_, Input> {
        Subject {
            name: self.name,
            generator: self.generator.map_or(&Absent, |it| it),
            oracle: self.jury,
            view: &PlainText,
            format: Some(&PlainText),
            // Edited text is worth trying only if a validator can vouch for it.
            editor: self.jury.validator.is_some().then_some(&TextEditor),
            batch: None,
            shared: Some(self),
            effort: self.effort,
        }
    }
}

impl Shared<Input> for Programs<'_, '_> {
    fn with_subject(&self, work: &mut dyn FnMut(Subject<'_, Input>)) {
        work(self.subject());
    }
}

/// Inputs of which nothing is known but their bytes.
pub(super) struct PlainText;

impl View<Input> for PlainText {
    fn text(&self, input: &Input) -> Vec<u8> {
        input.text.clone()
    }

    fn unit(&self) -> Option<Unit> {
        Some(Unit::Byte)
    }

    fn size(&self, input: &Input) -> usize {
        input.text.len()
    }
}

impl Format<Input> for PlainText {
    fn parse(&self, text: &[u8]) -> Result<Vec<Input>, String> {
        Ok(vec![Input { text: text.to_vec(), validity: Validity::Due }])
    }
}
