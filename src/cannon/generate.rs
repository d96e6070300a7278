//! Boards for every engine.
//!
//! A board is recorded as a direction and three rows of cells: behind the cannon, between it and
//! the king, and beyond the king. Cells drawn at random soon put two friends side by side, which
//! no cannon passes, so random runs mostly aim at boards that are worth solving.

use arbitrary::{Arbitrary, Unstructured};

use super::{Board, CONTEST, Cell};
use crate::contest::Sizes;
use crate::harness::Choices;

const PLAIN: [Cell; 3] = [Cell::Blank, Cell::Enemy, Cell::Friend];

pub(super) fn board(choices: &mut Choices<'_>, sizes: &Sizes) -> Board {
    let (fewest, most) = (sizes.start() - 2, sizes.end() - 2);
    choices.aim(|choices| hard_rows(choices, fewest, most));
    choices.add_items(2);
    let faces_left = choices.bool();
    let mut cells = row(choices, 0, most);
    cells.push(Cell::Cannon);
    cells.extend(row(choices, 0, most + 1 - cells.len()));
    cells.push(Cell::King);
    cells.extend(row(choices, (fewest + 2).saturating_sub(cells.len()), most + 2 - cells.len()));
    if faces_left {
        cells.reverse();
    }
    Board::new(cells).expect("one cannon and one king")
}

fn row(choices: &mut Choices<'_>, fewest: usize, most: usize) -> Vec<Cell> {
    choices.vec(fewest..=most, |choices| choices.pick(&PLAIN))
}

/// The choices from which [`board`] makes this one.
pub(super) fn choices_of(board: &Board) -> Vec<i128> {
    let faces_left = board.king() < board.cannon();
    let mut cells = board.cells().to_vec();
    if faces_left {
        cells.reverse();
    }
    choices_of_rows(faces_left, cells.split(|cell| !PLAIN.contains(cell)))
}

fn choices_of_rows<'a>(faces_left: bool, rows: impl IntoIterator<Item = &'a [Cell]>) -> Vec<i128> {
    let mut values = vec![i128::from(faces_left)];
    for row in rows {
        values.push(row.len() as i128);
        values.extend(
            row.iter().map(|cell| PLAIN.iter().take_while(|it| *it != cell).count() as i128),
        );
    }
    values
}

fn hard_rows(choices: &mut Choices<'_>, fewest: usize, most: usize) -> Vec<i128> {
    let mut cells = match choices.uniform(8) {
        0 => return Vec::new(),
        1 | 2 => periodic(choices, fewest, most),
        // Without blanks a jump has one landing, so only a detour can mend a wrong parity.
        3 | 4 => {
            choices.vec(fewest..=most, |it| it.pick(&[Cell::Enemy, Cell::Enemy, Cell::Friend]))
        }
        _ => row(choices, fewest, most),
    };
    if choices.uniform(8) > 0 {
        breach_walls(&mut cells);
    }
    // A detour happens within a few cells of either end, so those vary on their own.
    // With no room behind the cannon, it has to be made beyond the king.
    let behind = [0, 0, 0, 1, 2, 3, 4, 4][choices.uniform(8)].min(cells.len());
    let beyond = choices.uniform(7).min(cells.len() - behind);
    let king = cells.len() - beyond;
    for place in (0..behind).chain(king.saturating_sub(choices.uniform(4))..cells.len()) {
        cells[place] = [Cell::Blank, Cell::Enemy, Cell::Enemy, Cell::Friend][choices.uniform(4)];
    }
    choices_of_rows(
        choices.uniform(2) == 1,
        [&cells[..behind], &cells[behind..king], &cells[king..]],
    )
}

fn periodic(choices: &mut Choices<'_>, fewest: usize, most: usize) -> Vec<Cell> {
    let period = 1 + choices.uniform(6);
    let motif: Vec<Cell> = (0..period).map(|_| PLAIN[choices.uniform(3)]).collect();
    let mut cells = motif.into_iter().cycle();
    choices.vec(fewest..=most, |_| cells.next().expect("a cycle has no end"))
}

/// Turns the second of two adjacent friends into an enemy.
fn breach_walls(cells: &mut [Cell]) {
    for place in 1..cells.len() {
        if cells[place - 1..=place] == [Cell::Friend; 2] {
            cells[place] = Cell::Enemy;
        }
    }
}

impl Arbitrary<'_> for Board {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        crate::arbitrary(bytes, |choices| board(choices, &CONTEST.checked_sizes()))
    }
}
