//! Answers a file as it streams past.

use std::io::{self, Read, Write};

use super::{CaseFile, Contest, ReadError};

/// Output is handed over in pieces of about this size.
const PENDING_BYTES: usize = 64 * 1024;

/// How [`Contest::solve`] gets its answers and what it prints.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Method {
    reference: bool,
    explain: bool,
}

impl Method {
    /// Uses the naive solver in place of the optimized one.
    #[must_use]
    pub fn reference(self, reference: bool) -> Self {
        Self { reference, ..self }
    }

    /// Follows each answer with a drawing of the moves or captures behind it.
    #[must_use]
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }
}

/// Why a file was not answered to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The input could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The output could not be written.
    #[error("cannot write the answers: {0}")]
    Write(#[source] io::Error),
    /// The naive solver gave up.
    #[error("case {case}: the reference ran out of its budget of states")]
    #[non_exhaustive]
    OutOfBudget {
        /// The case, counted from 1.
        case: u64,
    },
}

impl<I, O> Contest<I, O> {
    /// Reads the contest's input and writes the contest's output, holding one buffer at a time.
    ///
    /// # Errors
    ///
    /// See [`SolveError`]. The answers to earlier cases have been written by then.
    pub fn solve(
        &self,
        input: impl Read,
        mut output: impl Write,
        method: Method,
    ) -> Result<(), SolveError> {
        let mut file = CaseFile::open(input)?;
        let scan = self.scan.filter(|_| method == Method::default());
        let mut answers = Vec::new();
        let mut pending = Vec::new();
        loop {
            if let Some(scan) = scan {
                let first = file.taken + 1;
                file.scan(scan, &mut answers);
                for (answer, case) in answers.drain(..).zip(first..) {
                    (self.write_answer)(&mut pending, case, &answer);
                }
            }
            if pending.len() >= PENDING_BYTES || file.reader.is_drained() {
                hand_over(&mut pending, &mut output)?;
            }
            match self.answer_next(&mut file, method, &mut pending) {
                Ok(true) => {}
                ended => return hand_over(&mut pending, &mut output).and(ended.map(drop)),
            }
        }
    }

    /// Answers one case by the careful route, and tells whether there was one.
    fn answer_next(
        &self,
        file: &mut CaseFile<'_>,
        method: Method,
        pending: &mut Vec<u8>,
    ) -> Result<bool, SolveError> {
        let Some(input) = file.next(self.read_case)? else { return Ok(false) };
        let answer = if method.reference {
            (self.reference)(&input).ok_or(SolveError::OutOfBudget { case: file.taken })?
        } else {
            (self.solve)(&input)
        };
        (self.write_answer)(pending, file.taken, &answer);
        if method.explain {
            pending.extend_from_slice((self.explain)(&input).as_bytes());
        }
        Ok(true)
    }
}

fn hand_over(pending: &mut Vec<u8>, output: &mut impl Write) -> Result<(), SolveError> {
    output.write_all(pending).and_then(|()| output.flush()).map_err(SolveError::Write)?;
    pending.clear();
    Ok(())
}
