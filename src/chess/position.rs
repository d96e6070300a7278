//! Pieces on distinct squares of an 8x8 board.

use std::fmt;
use std::str::FromStr;

/// One of the 64 squares, named by a letter and a digit: `A1` to `H8`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in the given row (0 is `A`) and column (0 is `1`), if that is on the board.
    pub fn new(row: i32, column: i32) -> Option<Self> {
        let on_board = (0..8).contains(&row) && (0..8).contains(&column);
        on_board.then(|| Self((row * 8 + column) as u8))
    }

    /// The square with this [`index`](Self::index), if it is below 64.
    pub fn from_index(index: u8) -> Option<Self> {
        (index < 64).then_some(Self(index))
    }

    /// 0 for `A1`, 1 for `A2`, and so on to 63 for `H8`.
    pub fn index(self) -> u8 {
        self.0
    }

    /// The letter as a number from 0 to 7. Pawns capture towards higher rows.
    pub fn row(self) -> i32 {
        (self.0 / 8).into()
    }

    /// The digit as a number from 0 to 7.
    pub fn column(self) -> i32 {
        (self.0 % 8).into()
    }

    /// The set that holds this square alone.
    pub(super) fn bit(self) -> u64 {
        1 << self.0
    }
}

/// How a piece moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `P`: one step diagonally, towards the higher letter.
    Pawn,
    /// `N`: two steps one way and one step the other, over anything.
    Knight,
    /// `B`: along diagonals.
    Bishop,
    /// `R`: along rows and columns.
    Rook,
    /// `Q`: as a rook or a bishop.
    Queen,
    /// `K`: one step in any direction.
    King,
}

impl Kind {
    /// Every kind, in the order of declaration.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    pub(super) const fn letter(self) -> char {
        b"PNBRQK"[self as usize] as char
    }

    /// Takes either case. A search in place of the table would mispredict on most pieces.
    fn from_letter(letter: u8) -> Option<Self> {
        static KINDS: [Option<Kind>; 256] = {
            let mut kinds = [None; 256];
            let mut rest = Kind::ALL.as_slice();
            while let [kind, others @ ..] = rest {
                kinds[kind.letter() as usize] = Some(*kind);
                kinds[kind.letter().to_ascii_lowercase() as usize] = Some(*kind);
                rest = others;
            }
            kinds
        };
        KINDS[usize::from(letter)]
    }
}

/// A piece and where it stands. It parses from and prints as the contest's `D2-P`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Where it stands.
    pub square: Square,
    /// How it moves.
    pub kind: Kind,
}

/// One way to take a piece in one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Capture {
    /// The square of the piece that moves.
    pub attacker: Square,
    /// The square of the piece that is taken.
    pub victim: Square,
}

/// Up to 64 pieces on distinct squares, in the order listed. It parses from and prints as
/// `A1-R A2-P`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pieces: Vec<Piece>,
    occupied: u64,
}

/// Why some pieces or text are not a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A word is not a square, a hyphen and a letter.
    #[error("a piece is written like D2-P")]
    Malformed,
    /// A square is not within `A1` to `H8`.
    #[error("a square is off the board")]
    OffBoard,
    /// A letter names no kind of piece.
    #[error("a piece is none of K, Q, R, B, N and P")]
    UnknownKind,
    /// Two pieces stand on this square.
    #[error("two pieces stand on {0}")]
    SquareTaken(Square),
}

impl Position {
    /// The position that lists `pieces`.
    ///
    /// # Errors
    ///
    /// If two of them share a square.
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, PositionError> {
        let mut position = Self::default();
        pieces.into_iter().try_for_each(|piece| position.place(piece))?;
        Ok(position)
    }

    /// The pieces in the order listed.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(super) fn place(&mut self, piece: Piece) -> Result<(), PositionError> {
        let bit = piece.square.bit();
        if self.occupied & bit != 0 {
            return Err(PositionError::SquareTaken(piece.square));
        }
        self.occupied |= bit;
        self.pieces.push(piece);
        Ok(())
    }
}

impl FromStr for Piece {
    type Err = PositionError;

    fn from_str(word: &str) -> Result<Self, PositionError> {
        let [letter, digits @ .., b'-', kind] = word.as_bytes() else {
            return Err(PositionError::Malformed);
        };
        let square = match digits {
            [] => return Err(PositionError::Malformed),
            &[digit] => Square::new(
                i32::from(letter.to_ascii_uppercase()) - i32::from(b'A'),
                i32::from(digit) - i32::from(b'1'),
            ),
            _ => None,
        };
        Ok(Self {
            square: square.ok_or(PositionError::OffBoard)?,
            kind: Kind::from_letter(*kind).ok_or(PositionError::UnknownKind)?,
        })
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(words: &str) -> Result<Self, PositionError> {
        Self::new(words.split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>()?)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.0 / 8), char::from(b'1' + self.0 % 8))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.square, self.kind.letter())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = self.pieces.iter().map(Piece::to_string).collect();
        f.write_str(&words.join(" "))
    }
}

/// Failure reports show these types as the contest writes them.
macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
debug_as_display!(Square, Piece, Position);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_numbered_along_the_digits() {
        let square = Square::new(3, 1).unwrap();
        assert_eq!((square.index(), square.row(), square.column()), (25, 3, 1));
        assert_eq!(format!("{square} {square:?}"), "D2 D2");
        assert_eq!(Square::from_index(63), Square::new(7, 7));
        assert_eq!(Square::from_index(64), None);
    }

    #[test]
    fn every_piece_parses_from_what_it_prints_in_either_case() {
        for square in (0..64).filter_map(Square::from_index) {
            for piece in Kind::ALL.map(|kind| Piece { square, kind }) {
                assert_eq!(piece.to_string().parse(), Ok(piece));
                assert_eq!(piece.to_string().to_lowercase().parse(), Ok(piece));
            }
        }
    }

    #[test]
    fn a_position_keeps_its_order_and_refuses_a_shared_square() {
        assert_eq!(" h8-q\nA1-N ".parse::<Position>().unwrap().to_string(), "H8-Q A1-N");
        let error = "B3-K A1-P B3-Q".parse::<Position>().unwrap_err();
        assert_eq!(error.to_string(), "two pieces stand on B3");
    }
}
