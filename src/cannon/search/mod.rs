//! A breadth-first search that is linear in the length of the board.
//!
//! The reference is exponential because it tells boards apart by every capture ever made. This
//! search ignores the widths of gaps and forgets all but three pieces behind the cannon, which
//! leaves a bounded number of states for each piece on the way to the king.

mod state;

use std::collections::VecDeque;
use std::iter;

use rustc_hash::{FxBuildHasher, FxHashMap};

use self::state::{Jump, Outcome, Piece, REMEMBERED, Side, State};
use super::{Board, Cell, Move};

/// Enough that the search of a short board never reallocates.
const INITIAL_STATES: usize = 28;

/// The fewest moves that capture the king, or 0 if none do.
///
/// ```
/// # use crosscheck::cannon::search;
/// assert_eq!(search::solve(&"CKEEB".parse()?), 3);
/// # Ok::<(), crosscheck::cannon::BoardError>(())
/// ```
pub fn solve(board: &Board) -> u32 {
    explore(board, |_| {})
}

/// A shortest sequence of moves that captures the king. It is empty if there is none.
pub fn shortest_moves(board: &Board) -> Vec<Move> {
    // The start is state 0, and its link is never followed.
    let mut links = vec![Link(0)];
    let moves = explore(board, |link| links.push(link));
    let backwards = iter::successors(links.last(), |link| links.get(link.parent()));
    let jumps: Vec<Jump> = backwards.take(moves as usize).map(|link| link.jump()).collect();
    drop(links);
    play(board, jumps.into_iter().rev())
}

/// Returns the fewest moves, and reports how it came to each new state and last to the king.
fn explore(board: &Board, mut report: impl FnMut(Link)) -> u32 {
    let behind: Vec<_> = pieces(board, Side::Behind).take(REMEMBERED).map(|(_, it)| it).collect();
    let course: Vec<_> = pieces(board, Side::Ahead).map(|(_, piece)| piece).collect();
    let mut seen = Seen(FxHashMap::with_capacity_and_hasher(INITIAL_STATES, FxBuildHasher));
    let mut queue = VecDeque::with_capacity(INITIAL_STATES);
    queue.push_back((State::start(&behind), 1));
    let mut attempts = (0..).map(Link);
    while let Some((state, moves)) = queue.pop_front() {
        for (jump, link) in iter::zip(Jump::ALL, &mut attempts) {
            match state.after(jump, &course) {
                Some(Outcome::TakesKing) => {
                    report(link);
                    return moves;
                }
                Some(Outcome::Reaches(next)) if seen.insert(next) => {
                    report(link);
                    queue.push_back((next, moves + 1));
                }
                _ => {}
            }
        }
    }
    0
}

/// The serial number of an attempted jump. States leave the queue in the order they were found
/// and each attempts every jump, so the number tells both the state and the jump.
#[derive(Clone, Copy)]
struct Link(u32);

impl Link {
    fn parent(self) -> usize {
        self.0 as usize / Jump::ALL.len()
    }

    fn jump(self) -> Jump {
        Jump::ALL[self.0 as usize % Jump::ALL.len()]
    }
}

/// A set of states. The same few surroundings recur all along the board, so states that differ
/// only slightly in `touched` share an entry and take one bit each.
struct Seen(FxHashMap<State, u64>);

impl Seen {
    /// Whether `state` is new.
    fn insert(&mut self, mut state: State) -> bool {
        let bit = 1 << (state.touched % u64::BITS);
        state.touched /= u64::BITS;
        let bits = self.0.entry(state).or_default();
        let is_new = *bits & bit == 0;
        *bits |= bit;
        is_new
    }
}

/// Turns legal `jumps` into moves between the cells of `board`.
fn play(board: &Board, jumps: impl Iterator<Item = Jump>) -> Vec<Move> {
    let mut stacks = [Side::Behind, Side::Ahead].map(|side| {
        let mut cells: Vec<usize> = pieces(board, side).map(|(cell, _)| cell).collect();
        cells.reverse();
        cells
    });
    let mut cannon = board.cannon();
    let moves = jumps.map(|Jump { side, captures }| {
        let mut nearest = || stacks[side as usize].pop().expect("the search saw a piece there");
        let (from, screen) = (cannon, nearest());
        cannon = if captures { nearest() } else { screen.wrapping_add_signed(stride(board, side)) };
        stacks[side.opposite() as usize].push(screen);
        Move { from, to: cannon }
    });
    moves.collect()
}

/// The pieces on one side of the cannon with their cells, nearest first.
fn pieces(board: &Board, side: Side) -> impl Iterator<Item = (usize, Piece)> {
    let (cells, stride) = (board.cells(), stride(board, side));
    let beyond = move |cell: usize| cell.checked_add_signed(stride).filter(|&it| it < cells.len());
    iter::successors(beyond(board.cannon()), move |&cell| beyond(cell))
        .filter(|&cell| cells[cell] != Cell::Blank)
        .map(move |cell| {
            let gap = beyond(cell).is_some_and(|next| cells[next] == Cell::Blank);
            (cell, Piece { kind: cells[cell], gap })
        })
}

/// The step in index from one cell to the next towards `side`.
fn stride(board: &Board, side: Side) -> isize {
    let ahead = board.king().cmp(&board.cannon()) as isize;
    match side {
        Side::Behind => -ahead,
        Side::Ahead => ahead,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cannon::reference;
    use crate::cannon::samples::{board, every_board, long_boards};

    /// Plays `moves` under the reference's rules, and tells whether the last takes the king.
    fn takes_king(board: &Board, moves: &[Move]) -> bool {
        let mut current = Some(board.clone());
        for step in moves {
            let board = current.expect("a move after the king was taken");
            assert_eq!(step.from, board.cannon(), "{board}");
            assert!(reference::landings(&board).contains(&step.to), "{board}: {step:?}");
            current = reference::after(&board, step.to);
        }
        current.is_none()
    }

    #[test]
    fn agrees_with_the_reference_on_short_boards() {
        for board in every_board(7) {
            assert_eq!(Some(solve(&board)), reference::solve(&board, usize::MAX), "{board}");
        }
    }

    #[test]
    fn moves_replay_and_number_the_answer() {
        for board in every_board(7).chain(long_boards().take(200)) {
            let moves = shortest_moves(&board);
            assert_eq!(moves.len(), solve(&board) as usize, "{board}");
            assert_eq!(takes_king(&board, &moves), !moves.is_empty(), "{board}");
        }
    }

    #[test]
    fn captures_far_behind_do_not_multiply_states() {
        let states = |periods| {
            let mut states = 0;
            explore(&board(&format!("C{}FFFK", "EEEF".repeat(periods))), |_| states += 1);
            states
        };
        assert_eq!(states(300) - states(200), states(200) - states(100));
    }

    #[test]
    fn neighbouring_states_share_an_entry() {
        let mut seen = Seen(FxHashMap::default());
        let mut state = State::default();
        for touched in 0..128 {
            state.touched = touched;
            assert!(seen.insert(state) && !seen.insert(state));
        }
        assert_eq!(seen.0.len(), 2);
    }
}
