//! Decides whether an output is right.

use super::{Checker, Tokens};
use crate::harness::{Failure, Fault, Verdict};
use crate::program::process::escaped;

pub(in crate::program) enum Comparison<'a> {
    Tokens(Tokens),
    Checker(Box<Checker<'a>>),
}

impl Comparison<'_> {
    /// The wrong answer of `solver`, if `actual` is one.
    pub fn failure_in(
        &self,
        solver: &str,
        input: &[u8],
        expected: Option<&[u8]>,
        actual: &[u8],
    ) -> Result<Option<Failure>, Fault> {
        let wrong = || Failure {
            actual: Some(escaped(actual)),
            ..Failure::new(Verdict::WrongAnswer, solver)
        };
        let objection = match (self, expected) {
            (Self::Tokens(_), None) => None,
            (Self::Tokens(tokens), Some(expected)) => {
                let difference = tokens.first_difference(expected, actual);
                return Ok(difference.map(|_| Failure { difference, ..wrong() }));
            }
            (Self::Checker(checker), Some(expected)) => {
                checker.objection(input, expected, actual)?
            }
            (Self::Checker(checker), None) => checker.objection_without_answer(input, actual)?,
        };
        Ok(objection.map(|message| {
            let detail = format!("The checker rejects the output.\n{message}");
            Failure { detail: Some(detail.trim_end().to_owned()), ..wrong() }
        }))
    }
}
