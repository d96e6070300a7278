//! Answers a file as it streams past.

use std::io::{self, Read, Write};

use super::{CaseFile, Contest, ReadError};

/// Output is handed over in pieces of about this size.
const PENDING_BYTES: usize = 64 * 1024;

/// How [`Contest::solve`] gets its answers and what it prints.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Method {
    reference: bool,
    explain: bool,
}

impl Method {
    /// Uses the naive solver in place of the optimized one.
    #[must_use]
    pub fn reference(self, reference: bool) -> Self {
        Self { reference, ..self }
    }

    /// Follows each answer with a drawing of the moves or captures behind it.
    #[must_use]
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }
}

/// Why a file was not answered to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The input could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The output could not be written.
    #[error("cannot write the answers: {0}")]
    Write(#[source] io::Error),
    /// The naive solver gave up.
    #[error("case {case}: the reference ran out of its budget of states")]
    #[non_exhaustive]
    OutOfBudget {
        /// The case, counted from 1.
        case: u64,
    },
}

impl<I, O> Contest<I, O> {
    /// Reads the contest's input and writes the contest's output, holding one buffer at a time.
    ///
    /// # Errors
    ///
    /// See [`SolveError`]. The answers to earlier cases have been written by then.
    pub fn solve(
        &self,
        input: impl Read,
        mut output: impl Write,
        method: Method,
    ) -> Result<(), SolveError> {
        let mut file = CaseFile::open(input)?;
        let scan = self.scan.filter(|_| method == Method::default());
        let mut answers = Vec::new();
        let mut pending = Vec::new();
        loop {
            if let Some(scan) = scan {
                let first = file.taken + 1;
                file.scan(scan, &mut answers);
                for (answer, case) in answers.drain(..).zip(first..) {
                    (self.write_answer)(&mut pending, case, &answer);
                }
            }
            if pending.len() >= PENDING_BYTES || file.reader.is_drained() {
                hand_over(&mut pending, &mut output)?;
            }
            match self.answer_next(&mut file, method, &mut pending) {
                Ok(true) => {}
                ended => return hand_over(&mut pending, &mut output).and(ended.map(drop)),
            }
        }
    }

    /// Answers one case by the careful route, and tells whether there was one.
    fn answer_next(
        &self,
        file: &mut CaseFile<'_>,
        method: Method,
        pending: &mut Vec<u8>,
    ) -> Result<bool, SolveError> {
        let Some(input) = file.next(self.read_case)? else { return Ok(false) };
        let answer = if method.reference {
            (self.reference)(&input).ok_or(SolveError::OutOfBudget { case: file.taken })?
        } else {
            (self.solve)(&input)
        };
        (self.write_answer)(pending, file.taken, &answer);
        if method.explain {
            pending.extend_from_slice((self.explain)(&input, &answer).as_bytes());
        }
        Ok(true)
    }
}

fn hand_over(pending: &mut Vec<u8>, output: &mut impl Write) -> Result<(), SolveError> {
    output.write_all(pending).and_then(|()| output.flush()).map_err(SolveError::Write)?;
    pending.clear();
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::chess::{CONTEST, Position};

    const TWO_CASES: &str = "2\n1\nA1-K\n2\nA1-K\nA2-R\n";

    /// The output, followed by the error if there is one.
    fn transcript(contest: &Contest<Position, u32>, input: &str, method: Method) -> String {
        let mut output = Vec::new();
        let error = contest.solve(input.as_bytes(), &mut output, method).err();
        String::from_utf8(output).unwrap() + &error.map(|e| e.to_string()).unwrap_or_default()
    }

    fn solved(input: &str) -> String {
        transcript(&CONTEST, input, Method::default())
    }

    #[test]
    fn answers_each_case_on_a_line() {
        assert_eq!(solved(TWO_CASES), "Case #1: 0\nCase #2: 2\n");
        assert_eq!(solved("0\n"), "");
    }

    #[test]
    fn refuses_a_file_that_does_not_start_with_a_count() {
        let starts = [("", "the end of the input"), ("Input\n1\n0\n", "`Input`")];
        for (input, found) in starts {
            let expected = format!("line 1, column 1: found {found}, expected the number of cases");
            assert_eq!(solved(input), expected);
        }
    }

    #[test]
    fn too_few_cases_are_answered_and_then_refused_whatever_the_count() {
        for count in [2, u64::MAX] {
            let input = format!("{count}\n1\nA1-K\n");
            let error = "line 4, column 1, case 2: found the end of the input, expected the number of pieces";
            assert_eq!(solved(&input), format!("Case #1: 0\n{error}"));
            assert_eq!(CONTEST.read(input.as_bytes()).unwrap_err().to_string(), error);
        }
    }

    #[test]
    fn a_case_beyond_the_count_is_refused_and_not_answered() {
        assert_eq!(
            solved("2\n0\n0\n0\n"),
            "Case #1: 0\nCase #2: 0\nline 4, column 1, case 3: found `0`, \
             expected the end of the input, as the count of cases is 2"
        );
    }

    #[test]
    fn the_reference_may_give_up_and_is_never_bypassed() {
        let reference = |position: &Position| (position.pieces().len() < 2).then_some(77);
        let method = Method::default().reference(true);
        assert_eq!(
            transcript(&Contest { reference, ..CONTEST }, TWO_CASES, method),
            "Case #1: 77\ncase 2: the reference ran out of its budget of states"
        );
    }

    #[test]
    fn clean_cases_take_the_fast_path() {
        let marked = Contest { solve: |_| 77, ..CONTEST };
        let ends_with =
            |input: &str, end| transcript(&marked, input, Method::default()).ends_with(end);
        assert!(ends_with(TWO_CASES, "Case #2: 2\n"));
        assert!(ends_with(&TWO_CASES.replace('\n', "\r\n"), "Case #2: 2\n"));
        assert!(ends_with(&TWO_CASES.replace('\n', " "), "Case #2: 77\n"));
    }

    #[test]
    fn each_explanation_follows_its_answer() {
        let contest = Contest { explain: |position, _| format!("{position}\n"), ..CONTEST };
        assert_eq!(
            transcript(&contest, TWO_CASES, Method::default().explain(true)),
            "Case #1: 0\nA1-K\nCase #2: 2\nA1-K A2-R\n"
        );
    }

    #[test]
    fn a_failed_write_is_reported() {
        let full: &mut [u8] = &mut [];
        let outcome = CONTEST.solve(TWO_CASES.as_bytes(), full, Method::default());
        assert!(matches!(outcome, Err(SolveError::Write(_))), "{outcome:?}");
    }

    /// Records each piece of output.
    struct Screen<'a>(&'a RefCell<Vec<String>>);

    impl Write for Screen<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.borrow_mut().push(String::from_utf8_lossy(bytes).into_owned());
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    /// Yields a line for each read, and echoes it.
    struct Keyboard<'a>(std::str::SplitInclusive<'a, char>, Screen<'a>);

    impl Read for Keyboard<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let line = self.0.next().unwrap_or_default().as_bytes();
            buffer[..line.len()].copy_from_slice(line);
            self.1.write(line)
        }
    }

    #[test]
    fn a_typed_case_is_answered_before_the_next_is_waited_for() {
        let shown = RefCell::default();
        let keyboard = Keyboard("02\n1\nA1-K\n0\n".split_inclusive('\n'), Screen(&shown));
        CONTEST.solve(keyboard, Screen(&shown), Method::default()).unwrap();
        assert_eq!(shown.take().concat(), "02\n1\nA1-K\nCase #1: 0\n0\nCase #2: 0\n");
    }

    #[test]
    fn a_long_file_is_answered_in_pieces_neither_tiny_nor_huge() {
        const CASES: usize = 100_000;
        let input = format!("{CASES}\n{}", "2\nA1-K\nA2-R\n".repeat(CASES));
        let expected: String = (1..=CASES).map(|case| format!("Case #{case}: 2\n")).collect();
        for method in [Method::default(), Method::default().reference(true)] {
            let shown = RefCell::default();
            CONTEST.solve(input.as_bytes(), Screen(&shown), method).unwrap();
            let pieces = shown.take();
            assert!(pieces.concat() == expected, "{method:?}");
            assert!(pieces.len() < 100, "{} writes", pieces.len());
            assert!(pieces.iter().all(|piece| piece.len() < expected.len() / 4));
        }
    }

    #[test]
    fn a_file_of_one_case_takes_the_fast_path() {
        let contest = Contest { solve: |_| unreachable!("the careful path"), ..CONTEST };
        let mut output = Vec::new();
        contest.solve(&b"1\n2\nA1-K\nA2-K\n"[..], &mut output, Method::default()).unwrap();
        assert_eq!(output, b"Case #1: 2\n");
    }
}
