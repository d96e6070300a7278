//! The contest's format: one word of letters for each board, one number for each answer.

use super::{Board, BoardError, Cell};
use crate::text::{ReadError, Reader, quote, write_decimal};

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
    // Room for the longest line is made once, and what is left of it given back.
    let start = output.len();
    output.extend_from_slice(&[0; 16]);
    let end = start + write_decimal(&mut output[start..], (*moves).into());
    output[end] = b'\n';
    output.truncate(end + 1);
}

#[cfg(test)]
mod tests {
    use crate::cannon::{Board, BoardError, CONTEST, Cell};

    fn error(board: &str) -> String {
        CONTEST.read(format!("1\n{board}").as_bytes()).unwrap_err().to_string()
    }

    #[test]
    fn reads_and_writes_every_letter() {
        let boards = CONTEST.read(&b"2 bCeFk KC"[..]).unwrap();
        assert_eq!((boards[0].cannon(), boards[0].king()), (1, 4));
        assert_eq!(format!("{boards:?}"), "[BCEFK, KC]");
        assert_eq!(CONTEST.write(&boards), "2\nBCEFK\nKC\n");
        assert_eq!(CONTEST.write_answers(&[0, u32::MAX]), "0\n4294967295\n");
        assert_eq!(CONTEST.name(), "cannon");
    }

    #[test]
    fn says_what_is_wrong_with_a_board() {
        assert!(error("CEE").ends_with("found `CEE`, expected a board with a king (K)"));
        assert!(error("KEE").ends_with("expected a board with a cannon (C)"));
        assert!(error("CKEK").starts_with("line 2, column 4, case 1: found a second king (K)"));
        assert!(error("CK?").starts_with("line 2, column 3, case 1: found `?`"));
    }

    #[test]
    fn the_longest_board_is_legal_and_a_longer_one_is_not() {
        let blanks = |count| [vec![Cell::Cannon, Cell::King], vec![Cell::Blank; count]].concat();
        assert!(Board::new(blanks(Board::MAX_CELLS - 2)).is_ok());
        assert_eq!(Board::new(blanks(Board::MAX_CELLS - 1)), Err(BoardError::TooLong));
    }
}
