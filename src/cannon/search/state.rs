//! All that the search remembers of a board, in one machine word.

use crate::cannon::Cell;

/// How many pieces behind the cannon can matter. `EFECKB` needs all three.
pub(super) const REMEMBERED: usize = 3;

/// A side of the cannon. Ahead is where the king stands at the start.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Behind,
    Ahead,
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Behind => Self::Ahead,
            Self::Ahead => Self::Behind,
        }
    }
}

/// A jump over the nearest piece on one side, the screen. Where in a gap the cannon lands makes
/// no difference, so there are only four.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub side: Side,
    pub captures: bool,
}

impl Jump {
    pub const ALL: [Self; 4] = [
        Self { side: Side::Ahead, captures: true },
        Self { side: Side::Ahead, captures: false },
        Self { side: Side::Behind, captures: true },
        Self { side: Side::Behind, captures: false },
    ];
}

/// A piece as the cannon sees it.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub kind: Cell,
    /// Whether there is room to land on its far side.
    pub gap: bool,
}

/// Up to four pieces, a nibble each, the nearest lowest. No piece is a zero nibble.
#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
struct Stack(u16);

impl Stack {
    const KINDS: [Option<Cell>; 4] =
        [None, Some(Cell::Enemy), Some(Cell::Friend), Some(Cell::King)];

    fn push(&mut self, piece: Piece) {
        let kind = Self::KINDS.iter().take_while(|&&kind| kind != Some(piece.kind)).count();
        self.0 = (self.0 << 4) + (u16::from(piece.gap) << 2) + kind as u16;
    }

    fn pop(&mut self) -> Option<Piece> {
        let piece = Piece { kind: Self::KINDS[usize::from(self.0 & 3)]?, gap: self.0 & 4 != 0 };
        self.0 >>= 4;
        Some(piece)
    }

    fn truncate(&mut self, pieces: usize) {
        self.0 &= (1 << (4 * pieces)) - 1;
    }
}

/// Where a legal jump leads.
pub(super) enum Outcome {
    TakesKing,
    Reaches(State),
}

/// The pieces around the cannon. Further ahead the board is still as it was at the start.
///
/// The two stacks hold at most [`REMEMBERED`] pieces and the king between them: jumps only move
/// pieces from one to the other, until `ahead` is empty and an untouched piece is jumped.
#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State {
    behind: Stack,
    /// Pieces that the cannon has jumped back over.
    ahead: Stack,
    /// How many of the pieces that started ahead have been jumped or captured.
    pub touched: u32,
}

const _: () = assert!(size_of::<State>() == size_of::<u64>());

impl State {
    /// The state before the first move, given the pieces `behind` the cannon, nearest first.
    pub fn start(behind: &[Piece]) -> Self {
        let mut state = Self::default();
        behind.iter().rev().for_each(|&piece| state.behind.push(piece));
        state
    }

    /// Makes `jump` if it is legal. `course` is the pieces that started ahead, nearest first.
    pub fn after(mut self, jump: Jump, course: &[Piece]) -> Option<Outcome> {
        let screen = self.take(jump.side, course)?;
        if jump.captures {
            match self.take(jump.side, course)?.kind {
                Cell::King => return Some(Outcome::TakesKing),
                Cell::Enemy => {}
                _ => return None,
            }
        } else if !screen.gap {
            return None;
        }
        // The screen's far side is now the cell that the cannon has left.
        let screen = Piece { gap: true, ..screen };
        match jump.side {
            Side::Behind => self.ahead.push(screen),
            Side::Ahead => {
                self.behind.push(screen);
                // The cannon may have to come back over the king for all that it left there.
                if screen.kind != Cell::King {
                    self.behind.truncate(REMEMBERED);
                }
            }
        }
        Some(Outcome::Reaches(self))
    }

    /// Lifts the nearest piece on `side` off the board.
    fn take(&mut self, side: Side, course: &[Piece]) -> Option<Piece> {
        match side {
            Side::Behind => self.behind.pop(),
            Side::Ahead => self.ahead.pop().or_else(|| {
                let piece = *course.get(self.touched as usize)?;
                self.touched += 1;
                Some(piece)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_ahead_forgets_the_furthest_piece_unless_it_is_over_the_king() {
        let remembered = |screen| {
            let start = State::start(&[Piece { kind: Cell::Enemy, gap: false }; REMEMBERED]);
            let jump = Jump { side: Side::Ahead, captures: false };
            let outcome = start.after(jump, &[Piece { kind: screen, gap: true }]);
            let Some(Outcome::Reaches(mut state)) = outcome else { panic!("the jump is legal") };
            std::iter::from_fn(|| state.behind.pop()).count()
        };
        assert_eq!(remembered(Cell::Friend), REMEMBERED);
        assert_eq!(remembered(Cell::King), REMEMBERED + 1);
    }
}
