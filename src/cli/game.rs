//! The built-in problems by name.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::contest::Game;
use crate::{cannon, chess};

/// A new problem is registered here.
pub(super) static GAMES: &[GameRef] = &[&cannon::CONTEST, &chess::CONTEST];

pub(super) type GameRef = &'static dyn Game;

pub(super) fn parser() -> impl TypedValueParser<Value = GameRef> {
    let named =
        |name: String| *GAMES.iter().find(|game| game.name() == name).expect("a listed name");
    PossibleValuesParser::new(GAMES.iter().map(|game| game.name())).map(named)
}
