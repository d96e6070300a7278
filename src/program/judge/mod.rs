//! Decides whether a contestant's program is right on an input. Start at `jury.rs`.

mod checker;
mod comparison;
mod evidence;
mod expected;
mod hints;
mod interactor;
mod jury;
mod origin;
mod outcomes;
mod protocol;
mod reach;
mod reference;
mod rubbish;
mod saved;
mod solution;
mod solver;
mod tokens;
mod validator;

pub(super) use checker::Checker;
pub(super) use comparison::Comparison;
pub(super) use evidence::{Evidence, Probe};
use expected::{Author, Expected};
pub(super) use hints::windows_formats;
pub(super) use interactor::Interactor;
pub(super) use jury::Jury;
pub(super) use origin::Origin;
pub(crate) use protocol::Protocol;
pub(super) use reference::Reference;
pub(super) use solution::Solution;
pub(crate) use solver::NamedFiles;
pub(super) use solver::{NAMED_FILES_HINT, Role, Solver};
pub(crate) use tokens::TokenRules;
pub(super) use validator::Validator;
