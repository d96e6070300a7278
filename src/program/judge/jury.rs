//! The oracle for a problem of the user's.

use std::sync::{Arc, OnceLock};

use super::{Expected, Reference, Solution, Validator};
use crate::harness::{Failure, Fault, Oracle, Purpose, Tally};
use crate::program::{Input, Start, Validity};

/// The solution with the programs that judge it: the validator checks an input, and then the
/// reference gives the expected output.
pub(in crate::program) struct Jury<'a> {
    pub solution: Solution<'a>,
    pub reference: Option<Reference<'a>>,
    pub validator: Option<Arc<Validator<'a>>>,
    /// The input and the answer of a test that is being shrunk. That answer is used for that input,
    /// which may be too large for the reference.
    pub test: OnceLock<(Vec<u8>, Vec<u8>)>,
}

impl Jury<'_> {
    fn expect(&self, input: &Input, start: Start) -> Result<Expected, Fault> {
        if let Some(validator) = &self.validator
            && input.validity != Validity::Confirmed
            && let Some(objection) = validator.objection(&input.text)?
        {
            let fault = Fault::new(format!("this input is not accepted as valid: {objection}"));
            let is_doubtful = input.validity == Validity::Doubtful;
            return if is_doubtful { Ok(Expected::Invalid) } else { Err(fault) };
        }
        match (self.test.get(), &self.reference) {
            (Some((test, answer)), _) if *test == input.text => Ok(Expected::of(answer.clone())),
            (_, Some(reference)) => reference.expect_and_note(&input.text, start),
            (_, None) => Ok(Expected::Nothing),
        }
    }
}

impl Oracle<Input> for Jury<'_> {
    fn check(
        &self,
        input: &Input,
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        let is_warm = self.reference.as_ref().is_some_and(|it| it.solver.can_start_warm());
        self.solution.judge(&input.text, purpose, tally, is_warm, |it| self.expect(input, it))
    }

    fn admits(&self, input: &Input, refused: u64) -> bool {
        self.reference.as_ref().is_none_or(|reference| reference.admits(&input.text, refused))
    }
}
