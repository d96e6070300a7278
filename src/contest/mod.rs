//! What the built-in problems have in common: a file that holds a count, then that many cases.

#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod game;
mod levels;
mod problem;
mod solve;

use std::io::Read;
use std::ops::RangeInclusive;

use fearless_simd::Level;
#[cfg(feature = "cli")]
pub(crate) use game::Game;
pub(crate) use levels::LEVELS;
pub(crate) use problem::{Label, Law, Sizes, Solver};
pub use solve::{Method, SolveError};

use crate::harness::Choices;
pub use crate::text::{ReadError, SyntaxError};
use crate::text::{Reader, Scanned};

/// A contest problem with cases of type `I` and answers of type `O`: its format, its generator, its
/// solvers and its laws.
///
/// [`cannon::CONTEST`](crate::cannon::CONTEST) and [`chess::CONTEST`](crate::chess::CONTEST) are
/// the two that exist.
pub struct Contest<I: 'static, O: 'static> {
    pub(crate) name: &'static str,
    /// What [`size`](Self::size) counts.
    pub(crate) unit: &'static str,
    pub(crate) size: fn(&I) -> usize,
    /// The sizes that the solvers take, and those that the contest's statement allows.
    pub(crate) sizes: &'static RangeInclusive<usize>,
    pub(crate) contest_sizes: &'static RangeInclusive<usize>,
    /// Beyond this size there are too many inputs for any sweep to finish.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `verify` reads it"))]
    pub(crate) largest_sweep: usize,

    pub(crate) read_case: fn(&mut Reader<'_>) -> Result<I, ReadError>,
    pub(crate) write_case: fn(&I) -> String,
    /// Appends the line that answers the case with the given number.
    pub(crate) write_answer: fn(&mut Vec<u8>, u64, &O),
    pub(crate) explain: fn(&I, &O) -> String,

    /// Draws an input cell by cell or piece by piece, so that each has exactly one tape.
    pub(crate) generate: fn(&mut Choices<'_>, &Sizes) -> I,
    /// The choices for `generate` that make a random input worth solving.
    pub(crate) hard_case: fn(&mut Choices<'_>, &Sizes) -> Vec<i128>,
    /// The same for a fuzzer's raw bytes. It must never change, since users keep such bytes.
    pub(crate) fuzzed_case: fn(&mut Choices<'_>, &Sizes) -> Vec<i128>,
    /// The choices from which `generate` makes an input.
    pub(crate) choices_of: fn(&I) -> Vec<i128>,
    pub(crate) laws: &'static [Law<I, O>],
    pub(crate) labels: &'static [Label<I, O>],

    pub(crate) reference: fn(&I) -> Option<O>,
    /// The reference, with a budget that suits thousands of cases a second.
    pub(crate) quick_reference: fn(&I) -> Option<O>,
    /// A fuzzer spends the reference and each law on one in this many inputs like the given one.
    pub(crate) fuzzing_odds: fn(&I) -> u64,
    /// The first is the second opinion where the reference gives up.
    pub(crate) solvers: &'static [Solver<I, O>],
    /// The fastest of them.
    pub(crate) solve: fn(&I) -> O,
    /// Answers at most the given number of cleanly written cases straight from the bytes, and
    /// stops before anything else. `read_case` has the last word on what is valid.
    pub(crate) scan: Option<Scan<O>>,
}

type Scan<O> = fn(Level, &[u8], usize, &mut Vec<O>) -> Scanned;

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

    /// The output that gives these answers.
    pub(crate) fn write_answers(&self, answers: &[O]) -> String {
        let mut output = Vec::new();
        for (answer, case) in answers.iter().zip(1..) {
            (self.write_answer)(&mut output, case, answer);
        }
        String::from_utf8_lossy(&output).into_owned()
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
        if announced > 0 {
            // Otherwise the first case would miss the fast path, and could not show a fault in it.
            reader.top_up()?;
        }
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
        self.reader.scan(|bytes| scan(Level::new(), bytes, most, answers));
        self.taken += (answers.len() - before) as u64;
    }
}
