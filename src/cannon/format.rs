//! The contest's format: one word of letters for each board, one number for each answer.

use super::{Board, BoardError, Cell};
use crate::text::{ReadError, Reader, quote};

const A_BOARD: &str = "a board of the letters B, C, E, F and K";

pub(super) fn read_case(reader: &mut Reader<'_>) -> Result<Board, ReadError> {
    let name = |piece| if piece == Cell::King { "king (K)" } else { "cannon (C)" };
    reader.token(Board::MAX_CELLS, A_BOARD)?.parse().map_err(|error| match error {
        BoardError::UnknownLetter(index, letter) => {
            reader.error(index, quote(&letter.to_string()), A_BOARD)
        }
        BoardError::Repeated(index, piece) => {
            reader.error(index, format!("a second {}", name(piece)), "exactly one")
        }
        BoardError::Missing(piece) => reader.unexpected(format!("a board with a {}", name(piece))),
        BoardError::TooLong => reader.unexpected(format!("at most {} cells", Board::MAX_CELLS)),
    })
}

pub(super) fn write_case(board: &Board) -> String {
    format!("{board}\n")
}

pub(super) fn write_answer(output: &mut Vec<u8>, _case: u64, moves: &u32) {
    output.extend_from_slice(itoa::Buffer::new().format(*moves).as_bytes());
    output.push(b'\n');
}
