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

#[cfg(test)]
mod tests {
    use super::write_answer;
    use crate::chess::{CONTEST, Position};

    const SAMPLE: &str = "2\n2\nA1-K\nA8-Q\n3\nB2-K\nA1-P\nH8-Q\n";

    fn sample() -> Vec<Position> {
        vec!["A1-K A8-Q".parse().unwrap(), "B2-K A1-P H8-Q".parse().unwrap()]
    }

    fn error(text: &str) -> String {
        CONTEST.read(text.as_bytes()).unwrap_err().to_string()
    }

    #[test]
    fn writes_the_sample() {
        assert_eq!(CONTEST.write(&sample()), SAMPLE);
    }

    #[test]
    fn reads_the_sample_however_it_was_saved() {
        let separated = ["\n", "\r\n", "\r", " ", "\u{a0}", " \t\n\n "];
        let others = [SAMPLE.to_lowercase(), SAMPLE.trim_end().into(), format!("{SAMPLE}\x1a")];
        for text in separated.map(|gap| SAMPLE.replace('\n', gap)).into_iter().chain(others) {
            assert_eq!(CONTEST.read(text.as_bytes()).unwrap(), sample(), "{text:?}");
        }
    }

    #[test]
    fn says_what_is_wrong_with_a_piece() {
        let mistakes: [(&[&str], &str); 3] = [
            (&["A1K", "A1-", "A-K", "A1-KK", "A1–K", "A1-K,", "7"], "a piece such as D2-P"),
            (&["I1-K", "@1-K", "A0-K", "A9-K", "A10-K", "1A-K"], "a square from A1 to H8"),
            (&["A1-X", "A1-1", "A1--"], "K, Q, R, B, N or P after the hyphen"),
        ];
        for (words, expected) in mistakes {
            for word in words {
                assert_eq!(
                    error(&format!("2\n0\n2\nH8-K {word}\n")),
                    format!("line 4, column 6, case 2: found `{word}`, expected {expected}")
                );
            }
        }
    }

    #[test]
    fn refuses_a_square_used_twice() {
        assert_eq!(
            error("1\n3\nC5-K\nA1-R\nc5-p\n"),
            "line 5, column 1, case 1: found a second piece on C5, expected an empty square"
        );
    }

    #[test]
    fn refuses_a_wrong_number_of_pieces() {
        assert_eq!(
            error("1\n65\n"),
            "line 2, column 1, case 1: found `65`, expected the number of pieces, at most 64"
        );
        assert_eq!(
            error("1\n2\nA1-K\n"),
            "line 4, column 1, case 1: found the end of the input, expected a piece such as D2-P"
        );
        assert_eq!(
            error("2\n1\nA1-K\nA2-K\n"),
            "line 4, column 1, case 2: found `A2-K`, expected the number of pieces"
        );
    }

    #[test]
    fn appends_answers_of_any_length() {
        let (mut output, mut expected) = (Vec::new(), String::new());
        for (case, captures) in [(1, 0), (99, 420), (1_000_000, 17), (u64::MAX, u32::MAX)] {
            write_answer(&mut output, case, &captures);
            expected += &format!("Case #{case}: {captures}\n");
        }
        assert_eq!(String::from_utf8(output).unwrap(), expected);
    }
}
