//! Draws a board, and the board after each move of a shortest solution.

use std::fmt::Write;

use super::{Board, Cell, search};

/// A longer board is shown as a window round the cannon, which keeps the drawing linear in size.
const WINDOW: usize = 40;

/// Moves are drawn only if there are `answer` of them, since the search may be what is broken.
pub(super) fn explain(board: &Board, &answer: &u32) -> String {
    let mut cells = board.cells().to_vec();
    let mut drawing = format!("start  {}\n", window(&cells, board.cannon()));
    if answer == 0 {
        return drawing + "       the king cannot be taken\n";
    }
    let moves = search::shortest_moves(board);
    if moves.len() != answer as usize {
        return drawing + "       no moves to draw: the search gives another answer\n";
    }
    for (step, number) in moves.iter().zip(1..) {
        let outcome = match cells[step.to] {
            Cell::King => ", takes the king",
            Cell::Enemy => ", takes an enemy",
            _ => "",
        };
        (cells[step.from], cells[step.to]) = (Cell::Blank, Cell::Cannon);
        let (from, to, row) = (step.from + 1, step.to + 1, window(&cells, step.to));
        writeln!(drawing, "{number:>5}  {row}  {from} to {to}{outcome}")
            .expect("a string has room");
    }
    drawing
}

fn window(cells: &[Cell], centre: usize) -> String {
    let start = centre.saturating_sub(WINDOW / 2).min(cells.len().saturating_sub(WINDOW));
    let end = cells.len().min(start + WINDOW);
    let letters: String = cells[start..end]
        .iter()
        .map(|&cell| if cell == Cell::Blank { '.' } else { cell.letter() })
        .collect();
    if cells.len() <= WINDOW {
        return letters;
    }
    let mark = |is_cut, mark| if is_cut { mark } else { '|' };
    format!("{}{letters}{}", mark(start > 0, '<'), mark(end < cells.len(), '>'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cannon::samples::board;

    #[test]
    fn moves_for_another_answer_are_not_drawn() {
        let drawing = explain(&board("CEK"), &2);
        assert_eq!(
            drawing,
            "start  CEK\n       no moves to draw: the search gives another answer\n"
        );
    }
}
