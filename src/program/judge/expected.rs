//! The right output for an input, or why there is none.

pub(in crate::program) enum Expected {
    Output(Vec<u8>, Author),
    /// The reference passed a limit, or a test has no answer. A crash of the solution still counts.
    Unknown,
    /// There is no reference.
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::program) enum Author {
    /// An answer file, which a checker may read in a form that is no valid output.
    File,
    Reference,
    /// The reference, without reading the input.
    ReferenceIgnoringInput,
}

impl Expected {
    pub fn text(&self) -> Option<&[u8]> {
        if let Self::Output(text, _) = self { Some(text) } else { None }
    }

    pub(super) fn author(&self) -> Option<Author> {
        if let Self::Output(_, author) = self { Some(*author) } else { None }
    }

    pub(super) fn is_from_reference(&self) -> bool {
        self.author().is_some_and(|author| author != Author::File)
    }
}
