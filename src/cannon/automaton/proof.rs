//! A finite check that an automaton gives the true distance on boards of every length.
//!
//! It trusts only the reference's move rules. `docs/cannon-proof.md` argues why it is enough.

use std::collections::HashSet;
use std::hash::Hash;

use super::{Automaton, Part, Progress};
use crate::cannon::samples::PLAIN;
use crate::cannon::{Board, Cell, reference};

/// Wrong tables can tell endlessly many rows apart. The right ones need far fewer classes.
const MOST_CLASSES: usize = 200;

/// Why an automaton is rejected.
#[derive(Debug, PartialEq)]
enum Flaw {
    /// It reacts to the width of a gap, or to a blank beside the cannon.
    CountsBlanks,
    /// The classes of distant cells did not close, so a finite check is impossible.
    TooManyClasses,
    /// Its answer on this board is not one more than the best after a move.
    BreaksEquation(Board),
}

/// Cells on one side of the cannon, nearest first.
type Side = Vec<Cell>;

fn prove(automaton: Automaton<'_>) -> Result<(), Flaw> {
    if !ignores_spare_blanks(automaton) {
        return Err(Flaw::CountsBlanks);
    }
    let mut boards = representatives(automaton)?;
    let culprit = boards.find(|board| !satisfies_equation(automaton, board));
    culprit.map_or(Ok(()), |board| Err(Flaw::BreaksEquation(board)))
}

/// The shortest-path equation, which only the true distances satisfy on every board.
fn satisfies_equation(automaton: Automaton<'_>, board: &Board) -> bool {
    let remaining = |landing| match reference::after(board, landing) {
        Some(next) => automaton.distance(&next),
        None => Some(0),
    };
    let best = reference::landings(board).into_iter().filter_map(remaining).min();
    automaton.distance(board) == best.map(|moves| moves + 1)
}

/// Whether a blank changes nothing after another blank, or on either side of the cannon.
fn ignores_spare_blanks(automaton: Automaton<'_>) -> bool {
    let Automaton { behind, between, beyond } = automaton;
    let blank = |part: Part<'_>, progress| part.step(progress, Cell::Blank as u8);
    let ignores_blank = |part, progress| blank(part, progress) == progress;
    let ignores_second_blank = |part| states(part).all(|it| ignores_blank(part, blank(part, it)));
    [behind, between, beyond].into_iter().all(ignores_second_blank)
        && ignores_blank(behind, Progress::START)
        && states(behind).all(|state| ignores_blank(between, behind.end(state)))
}

/// One board for every combination of what is within reach of a move and the classes of what is
/// out of reach, each way round.
fn representatives(automaton: Automaton<'_>) -> Result<impl Iterator<Item = Board>, Flaw> {
    let plain = classes(vec![Side::new()], |rest| plain_effect(automaton, rest))?;
    let from_king = plain.iter().map(|beyond| [&[Cell::King], &beyond[..]].concat()).collect();
    let with_king = classes(from_king, |rest| effect_with_king(automaton, rest))?;

    let (mut behind, mut ahead) = (Vec::new(), Vec::new());
    for side in sides(&[plain, with_king].concat()) {
        match side.iter().filter(|&&cell| cell == Cell::King).count() {
            0 => behind.push(side),
            1 => ahead.push(side),
            _ => {}
        }
    }
    Ok(ahead.into_iter().flat_map(move |ahead| {
        let each_way = behind.iter().flat_map(|back| [join(back, &ahead), join(&ahead, back)]);
        each_way.collect::<Vec<_>>()
    }))
}

/// Every side with fewer than two pieces, and every side with two pieces and then one of `rests`.
/// No gap is wider than a cell, and none is next to the cannon.
fn sides(rests: &[Side]) -> Vec<Side> {
    let mut sides = vec![Side::new()];
    let pieces = [Cell::Enemy, Cell::Friend, Cell::King];
    for screen in pieces {
        for gap in [&[][..], &[Cell::Blank]] {
            let near = [&[screen], gap].concat();
            for target in pieces {
                sides.extend(rests.iter().map(|rest| [&near[..], &[target], rest].concat()));
            }
            sides.push(near);
        }
    }
    // Short ones first, so that a flaw shows early and on a small board.
    sides.sort_by_key(Vec::len);
    sides
}

fn join(left: &[Cell], right: &[Cell]) -> Board {
    let cells = left.iter().rev().chain(&[Cell::Cannon]).chain(right);
    Board::new(cells.copied().collect()).unwrap()
}

/// A row for each `effect` that is possible by putting any plain cells in front of any of `seeds`.
///
/// A cell and the effect of what follows it determine the effect of both, so one row of each
/// class is all that needs extending.
fn classes<Effect: Eq + Hash>(
    seeds: Vec<Side>,
    effect: impl Fn(&[Cell]) -> Effect,
) -> Result<Vec<Side>, Flaw> {
    let mut seen = HashSet::new();
    let mut classes = Vec::new();
    let mut candidates = seeds;
    while !candidates.is_empty() {
        candidates.retain(|row| seen.insert(effect(row)));
        classes.extend_from_slice(&candidates);
        if classes.len() > MOST_CLASSES {
            return Err(Flaw::TooManyClasses);
        }
        let longer = |row: Side| PLAIN.map(|cell| [&[cell], &row[..]].concat());
        candidates = candidates.into_iter().flat_map(longer).collect();
    }
    Ok(classes)
}

/// What cells without the king do from each state, read as behind the cannon or as beyond the
/// king. A jump over the king swaps the two roles.
fn plain_effect(automaton: Automaton<'_>, rest: &[Cell]) -> [Vec<Progress>; 2] {
    [automaton.behind, automaton.beyond]
        .map(|part| states(part).map(|state| part.cross(state, letters(rest))).collect())
}

/// The distance from each state over cells that hold the king, less the least of those distances.
fn effect_with_king(automaton: Automaton<'_>, rest: &[Cell]) -> Vec<Option<u32>> {
    let king = rest.iter().position(|&cell| cell == Cell::King).unwrap();
    let distance = |state| {
        let at_king = automaton.between.cross(state, letters(&rest[..king]));
        automaton.beyond.cross(at_king, letters(&rest[king + 1..])).distance()
    };
    let distances: Vec<_> = states(automaton.between).map(distance).collect();
    let least = distances.iter().flatten().min();
    distances.iter().map(|&moves| Some(moves? - least?)).collect()
}

fn states(part: Part<'_>) -> impl Iterator<Item = Progress> {
    (0..part.states()).map(Progress::at)
}

fn letters(cells: &[Cell]) -> impl Iterator<Item = u8> {
    cells.iter().map(|&cell| cell as u8)
}

mod tests {
    use super::*;
    use crate::cannon::automaton::derive::{WINDOW, Window, derive};
    use crate::cannon::automaton::{AUTOMATON, CAPTURED, END, Edge, Row};
    use crate::cannon::samples::board;

    type Tables = [Vec<Row>; 3];

    fn automaton(tables: &Tables) -> Automaton<'_> {
        Automaton::new(tables.each_ref().map(Vec::as_slice))
    }

    fn tables() -> Tables {
        [AUTOMATON.behind, AUTOMATON.between, AUTOMATON.beyond].map(|part| part.0.to_vec())
    }

    #[test]
    fn the_automaton_is_right_on_boards_of_every_length() {
        assert_eq!(prove(AUTOMATON), Ok(()));
        assert_eq!(representatives(AUTOMATON).unwrap().count(), 27_540, "the docs give this count");
    }

    #[test]
    fn rejects_a_window_one_piece_too_narrow() {
        let short_behind = Window { behind: WINDOW.behind - 1, ..WINDOW };
        let short_beyond = Window { beyond: WINDOW.beyond - 1, ..WINDOW };
        for (window, culprit) in [(short_behind, "EFECKE"), (short_beyond, "CKEEFE")] {
            let verdict = prove(automaton(&derive(window)));
            assert_eq!(verdict, Err(Flaw::BreaksEquation(board(culprit))));
        }
    }

    /// Every other state of the `states` that `edge` could lead to, and one move more or fewer.
    fn alterations((next, moves): Edge, states: usize) -> impl Iterator<Item = Edge> {
        let redirected = (0..states as u8).filter(move |&it| it != next).map(move |it| (it, moves));
        let repriced = [moves.checked_sub(1), Some(moves + 1)].into_iter().flatten();
        redirected.chain(repriced.map(move |moves| (next, moves)))
    }

    /// Whether no reading leads from `state` of `part` to the king's capture.
    fn is_dead_end(tables: &Tables, part: usize, state: u8) -> bool {
        let Some(rows) = tables.get(part) else { return state != CAPTURED };
        let (next, _) = rows[usize::from(state)][END];
        Part(rows).is_settled(state) && is_dead_end(tables, part + 1, next)
    }

    #[test]
    fn rejects_every_altered_entry_that_changes_an_answer() {
        let right = tables();
        for (part, rows) in right.iter().enumerate() {
            for (state, row) in rows.iter().enumerate() {
                for (column, &edge) in row.iter().enumerate() {
                    let next_part = part + usize::from(column == END);
                    let next_states = right.get(next_part).map_or(2, Vec::len);
                    let is_lost = |(next, _): Edge| is_dead_end(&right, next_part, next);
                    for wrong in alterations(edge, next_states) {
                        let mut altered = right.clone();
                        altered[part][state][column] = wrong;
                        let is_harmless = is_lost(edge) && is_lost(wrong);
                        assert!(
                            is_harmless || prove(automaton(&altered)).is_err(),
                            "accepted {wrong:?} in part {part}, state {state}, column {column}"
                        );
                    }
                }
            }
        }
    }
}
