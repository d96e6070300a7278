//! A row of cells with exactly one cannon and one king.

use std::fmt::{self, Write};
use std::str::FromStr;

/// What stands in a cell. Each discriminant is the cell's letter in the contest's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Cell {
    /// Nothing.
    Blank = b'B',
    /// A piece that can be jumped or captured.
    Enemy = b'E',
    /// A piece that can only be jumped.
    Friend = b'F',
    /// The one piece that moves.
    Cannon = b'C',
    /// The piece to capture. It can be jumped too.
    King = b'K',
}

impl Cell {
    pub(super) fn letter(self) -> char {
        char::from(self as u8)
    }

    fn from_letter(letter: char) -> Option<Self> {
        [Self::Blank, Self::Enemy, Self::Friend, Self::Cannon, Self::King]
            .into_iter()
            .find(|cell| cell.letter() == letter.to_ascii_uppercase())
    }
}

/// One jump of the cannon, between cells counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// The cell it leaves.
    pub from: usize,
    /// The cell it lands on.
    pub to: usize,
}

/// A legal board. It parses from and prints as its letters, such as `CKEEB`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    cells: Vec<Cell>,
    cannon: usize,
    king: usize,
}

/// Why some cells or letters are not a board. Indices count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The character at this index names no cell.
    #[error("{1:?} at index {0} is none of B, C, E, F and K")]
    UnknownLetter(usize, char),
    /// A second cannon or king stands at this index.
    #[error("a second {letter} at index {0}", letter = .1.letter())]
    Repeated(usize, Cell),
    /// The cannon or the king is missing.
    #[error("the board has no {}", .0.letter())]
    Missing(Cell),
    /// There are more than [`Board::MAX_CELLS`] cells.
    #[error("the board has more than {} cells", Board::MAX_CELLS)]
    TooLong,
}

impl Board {
    /// The most cells that a board can have.
    pub const MAX_CELLS: usize = 1_000_000;

    /// The board made of `cells`.
    ///
    /// # Errors
    ///
    /// Unless there is one cannon, one king, and at most [`Board::MAX_CELLS`] cells.
    pub fn new(cells: Vec<Cell>) -> Result<Self, BoardError> {
        if cells.len() > Self::MAX_CELLS {
            return Err(BoardError::TooLong);
        }
        let only = |wanted: Cell| {
            let mut places = (0..cells.len()).filter(|&index| cells[index] == wanted);
            let first = places.next().ok_or(BoardError::Missing(wanted))?;
            places.next().map_or(Ok(first), |second| Err(BoardError::Repeated(second, wanted)))
        };
        Ok(Self { cannon: only(Cell::Cannon)?, king: only(Cell::King)?, cells })
    }

    /// The cells from left to right.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The index of the cannon's cell.
    pub fn cannon(&self) -> usize {
        self.cannon
    }

    /// The index of the king's cell.
    pub fn king(&self) -> usize {
        self.king
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(letters: &str) -> Result<Self, BoardError> {
        let cells = letters.chars().enumerate().map(|(index, letter)| {
            Cell::from_letter(letter).ok_or(BoardError::UnknownLetter(index, letter))
        });
        Self::new(cells.collect::<Result<_, _>>()?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells.iter().try_for_each(|cell| f.write_char(cell.letter()))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
