//! What a parent and its isolated child say to each other about one case.

use super::Check;
use super::isolation::tell;
use super::worker::HELPER;
use crate::harness::source::journal::{Event, Journal};
use crate::harness::{Failure, NoCase, Outcome, Purpose, Recipe};
use crate::library::panics::traced;
use crate::library::property::Call;

pub(in crate::library) struct Request {
    pub recipe: Recipe,
    /// The only kind of failure that counts.
    pub focus: Option<Failure>,
    pub is_repeat: bool,
}

/// What the child tells while the case runs, in case it never returns.
pub(in crate::library) enum News {
    Event(Event),
    Turn(usize),
}

/// Runs one case in the child.
pub(super) fn answer(check: &dyn Check, request: Request) -> Result<Outcome, NoCase> {
    let (subject, Request { recipe, focus, is_repeat }) = (check.subject(), request);
    traced(is_repeat, || {
        let Some(problem) = check.detached() else {
            let mut choices = recipe.choices();
            choices.keep_journal(Journal::told_to(|it| tell(&News::Event(it.clone()))).into());
            return Ok(subject.generator.generate(&mut choices)?.into_input::<Call>().outcome);
        };
        let purpose = focus.as_ref().map_or(Purpose::Search, Purpose::Shrink);
        let turn = |solver: Option<usize>| tell(&News::Turn(solver.unwrap_or(HELPER)));
        problem.judge_by_turns(&subject.make(&recipe)?.0, purpose, &turn).map_err(NoCase::Fault)
    })
}
