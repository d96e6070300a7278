//! The contest's format: a count and that many pieces for each case, `Case #x: y` for each answer.

use super::{Position, PositionError};
use crate::text::{ReadError, Reader};

const A_PIECE: &str = "a piece such as D2-P";
/// A piece has four characters; the slack lets a near miss be quoted whole.
const LONGEST_WORD: usize = 16;

pub(super) fn read_case(reader: &mut Reader<'_>) -> Result<Position, ReadError> {
    let mut position = Position::default();
    for _ in 0..reader.number(64, "the number of pieces")? {
        let piece = reader.token(LONGEST_WORD, A_PIECE)?.parse();
        piece.and_then(|piece| position.place(piece)).map_err(|error| match error {
            PositionError::Malformed => reader.unexpected(A_PIECE),
            PositionError::OffBoard => reader.unexpected("a square from A1 to H8"),
            PositionError::UnknownKind => reader.unexpected("K, Q, R, B, N or P after the hyphen"),
            PositionError::SquareTaken(square) => {
                reader.error(0, format!("a second piece on {square}"), "an empty square")
            }
        })?;
    }
    Ok(position)
}

pub(super) fn write_case(position: &Position) -> String {
    let lines: String = position.pieces().iter().map(|piece| format!("{piece}\n")).collect();
    format!("{}\n{lines}", position.pieces().len())
}

pub(super) fn write_answer(output: &mut Vec<u8>, case: u64, captures: &u32) {
    let mut digits = itoa::Buffer::new();
    output.extend_from_slice(b"Case #");
    output.extend_from_slice(digits.format(case).as_bytes());
    output.extend_from_slice(b": ");
    output.extend_from_slice(digits.format(*captures).as_bytes());
    output.push(b'\n');
}
