//! Decides whether a contestant's program is right on an input.

mod comparison;
mod interactor;
mod jury;
mod outcomes;
mod protocol;
mod reach;
mod reference;
mod solution;
mod solver;
mod tokens;

pub(super) use comparison::Comparison;
pub(super) use interactor::Interactor;
pub(super) use jury::Jury;
pub(super) use outcomes::Outcome;
pub(crate) use protocol::Protocol;
pub(super) use protocol::{Checker, Validator};
pub(super) use reference::Reference;
pub(super) use solution::{Expected, OwnJudge, Solution};
pub(crate) use solver::NamedFiles;
pub(super) use solver::Solver;
pub(crate) use tokens::Tokens;
