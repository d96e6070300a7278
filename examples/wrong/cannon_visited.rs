//! Cannon's Move, with one mistake. It passes the contest's sample.

use std::collections::VecDeque;
use std::io;

fn fewest_moves(board: &str) -> u32 {
    // The mistake: a cell is worth a second visit once the board round it has changed.
    let mut visited = vec![false; board.len()];
    let start = board.find('C').unwrap();
    visited[start] = true;
    let mut queue = VecDeque::from([(start, board.replace('C', "B").into_bytes(), 0)]);
    while let Some((cannon, cells, moves)) = queue.pop_front() {
        let leftwards: Vec<usize> = (0..cannon).rev().collect();
        for path in [leftwards, (cannon + 1..cells.len()).collect()] {
            for cell in path.into_iter().skip_while(|&cell| cells[cell] == b'B').skip(1) {
                if cells[cell] == b'K' {
                    return moves + 1;
                }
                if cells[cell] != b'F' && !visited[cell] {
                    visited[cell] = true;
                    let mut next = cells.clone();
                    next[cell] = b'B';
                    queue.push_back((cell, next, moves + 1));
                }
                if cells[cell] != b'B' {
                    break;
                }
            }
        }
    }
    0
}

fn main() {
    for board in io::read_to_string(io::stdin()).unwrap().split_whitespace().skip(1) {
        println!("{}", fewest_moves(board));
    }
}
