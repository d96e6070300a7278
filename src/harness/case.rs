//! One input, of whatever type.

use std::any::Any;

use super::tape::Size;
use super::{Failure, Recipe, Record};

/// Its type is hidden, so that the engine is compiled once and not again for each of a user's tests.
pub(crate) struct Case {
    input: Box<dyn Any + Send>,
    /// How to make it again, since an input cannot be fetched from a thread that hangs or be sent to
    /// a child process. Every case has one under a supervisor.
    pub recipe: Option<Recipe>,
    pub size: Size,
}

/// A failing case.
pub(crate) struct Finding {
    pub case: Case,
    /// How the generator made it, unless it came from a file.
    pub record: Option<Record>,
    pub failure: Failure,
}

impl Case {
    pub fn new(input: impl Any + Send) -> Self {
        Self { input: Box::new(input), recipe: None, size: Size::default() }
    }

    pub fn input<T: Any>(&self) -> &T {
        self.input.downcast_ref().expect("a subject only gets the cases that it made")
    }

    pub fn into_input<T: Any>(self) -> T {
        *self.input.downcast().expect("a subject only gets the cases that it made")
    }
}
