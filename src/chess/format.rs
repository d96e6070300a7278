//! The contest's format: a count and that many pieces for each case, `Case #x: y` for each answer.

use super::{Position, PositionError};
use crate::text::{ReadError, Reader, write_decimal};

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
    const PREFIX: &[u8] = b"Case #";
    // Room for the longest line is made once, and what is left of it given back.
    let start = output.len();
    output.extend_from_slice(&[0; 48]);
    let line = &mut output[start..];
    line[..PREFIX.len()].copy_from_slice(PREFIX);
    let mut end = PREFIX.len();
    end += write_decimal(&mut line[end..], case);
    line[end..][..2].copy_from_slice(b": ");
    end += 2;
    end += write_decimal(&mut line[end..], (*captures).into());
    line[end] = b'\n';
    output.truncate(start + end + 1);
}
