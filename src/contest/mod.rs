//! What the built-in problems have in common: a file that holds a count, then that many cases.

mod solve;

use std::io::Read;

pub use solve::{Method, SolveError};

pub use crate::text::{ReadError, SyntaxError};
use crate::text::{Reader, Scanned};

/// A contest problem with cases of type `I` and answers of type `O`: its format and its solvers.
///
/// [`cannon::CONTEST`](crate::cannon::CONTEST) and [`chess::CONTEST`](crate::chess::CONTEST) are
/// the two that exist.
pub struct Contest<I, O> {
    pub(crate) name: &'static str,
    pub(crate) read_case: fn(&mut Reader<'_>) -> Result<I, ReadError>,
    pub(crate) write_case: fn(&I) -> String,
    /// Appends the line that answers the case with the given number.
    pub(crate) write_answer: fn(&mut Vec<u8>, u64, &O),
    pub(crate) reference: fn(&I) -> Option<O>,
    pub(crate) solve: fn(&I) -> O,
    /// Answers at most the given number of cleanly written cases straight from the bytes, and
    /// stops before anything else. `read_case` has the last word on what is valid.
    pub(crate) scan: Option<Scan<O>>,
    pub(crate) explain: fn(&I) -> String,
}

type Scan<O> = fn(&[u8], usize, &mut Vec<O>) -> Scanned;

impl<I, O> Contest<I, O> {
    /// The name that the command line knows this problem by.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Reads every case of a file.
    ///
    /// # Errors
    ///
    /// If `input` fails, or is not in the contest's format.
    pub fn read(&self, input: impl Read) -> Result<Vec<I>, ReadError> {
        let mut file = CaseFile::open(input)?;
        std::iter::from_fn(|| file.next(self.read_case).transpose()).collect()
    }

    /// The file that holds `cases`, in the contest's exact format.
    pub fn write(&self, cases: &[I]) -> String {
        format!("{}\n", cases.len()) + &cases.iter().map(self.write_case).collect::<String>()
    }
}

/// A file being read, and how many of its cases are left.
struct CaseFile<'a> {
    reader: Reader<'a>,
    announced: u64,
    taken: u64,
}

impl<'a> CaseFile<'a> {
    fn open(input: impl Read + 'a) -> Result<Self, ReadError> {
        let mut reader = Reader::new(input);
        let announced = reader.number(u64::MAX, "the number of cases")?;
        Ok(Self { reader, announced, taken: 0 })
    }

    fn next<I>(
        &mut self,
        read_case: fn(&mut Reader<'_>) -> Result<I, ReadError>,
    ) -> Result<Option<I>, ReadError> {
        self.reader.case = Some(self.taken + 1);
        if self.taken == self.announced {
            let expected = format!("the end of the input, as the count of cases is {}", self.taken);
            return self.reader.finish(&expected).map(|()| None);
        }
        self.taken += 1;
        read_case(&mut self.reader).map(Some)
    }

    /// Appends the answers to the cases that `scan` can take from memory.
    fn scan<O>(&mut self, scan: Scan<O>, answers: &mut Vec<O>) {
        let most = usize::try_from(self.announced - self.taken).unwrap_or(usize::MAX);
        let before = answers.len();
        self.reader.scan(|bytes| scan(bytes, most, answers));
        self.taken += (answers.len() - before) as u64;
    }
}
