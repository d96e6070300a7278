//! Cannon solvers with one mistake each.

use std::collections::{HashSet, VecDeque};

use crosscheck::cannon::{Board, Cell, automaton};

use super::Bug;

pub const BUGS: &[Bug<Board>] = &[
    Bug("captured pieces stay", "CEEK", |board| search(board, Flaw::CapturedStay)),
    Bug("visited by cell alone", "CEEK", |board| search(board, Flaw::VisitedByCell)),
    Bug("king is no screen", "CKBEB", |board| search(board, Flaw::KingIsNoScreen)),
    Bug("never turns back", "CEEK", |board| search(board, Flaw::NeverTurns)),
    Bug("captures friends", "CEFK", |board| search(board, Flaw::CapturesFriends)),
    Bug("never lands on a blank", "CEEK", |board| search(board, Flaw::SkipsBlanks)),
    Bug("leaves a piece behind", "CEEK", |board| search(board, Flaw::LeavesAPiece)),
    Bug("two pieces behind", "EFECKB", |board| within(board, 2, 4)),
    Bug("three pieces beyond", "CKEEFE", |board| within(board, 3, 3)),
    Bug("king must be right", "KEC", |board| {
        if board.king() > board.cannon() { automaton::solve(board) } else { 0 }
    }),
    Bug("only past 64 cells", "65 cells", |board| {
        let kept: String = board.to_string().chars().take(64).collect();
        kept.parse().map_or(0, |board| automaton::solve(&board))
    }),
    // The longest path through the automaton's tables is 15 moves at 17 cells, and 16 at 18.
    Bug("only a long answer", "18 cells", |board| automaton::solve(board) % 16),
    Bug("no room for 200 cells", "200 cells", |board| {
        let mut buffer = [1_u8; 200];
        buffer[board.cells().len()] = 0;
        automaton::solve(board) * u32::from(buffer[0])
    }),
    Bug("only past 256 pieces", "257 cells", |board| {
        let pieces = board.cells().iter().filter(|&&cell| cell != Cell::Blank).count();
        if pieces > 256 { 0 } else { automaton::solve(board) }
    }),
    Bug("only past 2,048 cells", "2049 cells", |board| {
        automaton::solve(board) + u32::from(board.cells().len() > 2048)
    }),
];

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    CapturedStay,
    VisitedByCell,
    KingIsNoScreen,
    NeverTurns,
    CapturesFriends,
    SkipsBlanks,
    LeavesAPiece,
}

/// A breadth-first search with a flaw. Where that would take too long, it is right.
fn search(board: &Board, flaw: Flaw) -> u32 {
    let cells = board.to_string().replace('C', "B").into_bytes();
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(board.cannon(), cells, 0)]);
    while let Some((cannon, cells, moves)) = queue.pop_front() {
        let key = (cannon, if flaw == Flaw::VisitedByCell { Vec::new() } else { cells.clone() });
        if !seen.insert(key) {
            continue;
        }
        if seen.len() > 300 {
            return automaton::solve(board);
        }
        for step in [-1, 1] {
            if flaw == Flaw::NeverTurns && (step > 0) != (board.king() > board.cannon()) {
                continue;
            }
            let path = (1..).map_while(|count| cannon.checked_add_signed(step * count));
            let mut path = path.take_while(|&cell| cell < cells.len());
            let Some(screen) = path.find(|&cell| cells[cell] != b'B') else { continue };
            if flaw == Flaw::KingIsNoScreen && cells[screen] == b'K' {
                continue;
            }
            for landing in path {
                let may_land = match cells[landing] {
                    b'K' => return moves + 1,
                    b'F' => flaw == Flaw::CapturesFriends,
                    b'B' => flaw != Flaw::SkipsBlanks,
                    _ => true,
                };
                if may_land {
                    let mut next = cells.clone();
                    if flaw != Flaw::CapturedStay {
                        next[landing] = b'B';
                    }
                    if flaw == Flaw::LeavesAPiece {
                        next[cannon] = b'E';
                    }
                    queue.push_back((landing, next, moves + 1));
                }
                if cells[landing] != b'B' {
                    break;
                }
            }
        }
    }
    0
}

/// Solves the board with all but a few pieces behind the cannon and beyond the king cut off.
fn within(board: &Board, behind: usize, beyond: usize) -> u32 {
    let mut letters: Vec<char> = board.to_string().chars().collect();
    if board.king() < board.cannon() {
        letters.reverse();
    }
    let pieces: Vec<usize> = (0..letters.len()).filter(|&cell| letters[cell] != 'B').collect();
    let place_of = |letter| pieces.iter().position(|&cell| letters[cell] == letter).unwrap();
    let start = place_of('C').checked_sub(behind + 1).map_or(0, |cut| pieces[cut] + 1);
    let end = pieces.get(place_of('K') + beyond + 1).copied().unwrap_or(letters.len());
    automaton::solve(&letters[start..end].iter().collect::<String>().parse().unwrap())
}
