//! A problem whose inputs are files, and whose generator and reference run in this process.

use std::collections::BTreeMap;

use super::{Choice, Choices};

/// A file is a list of cases. A test of the user's may be any bytes at all.
pub(crate) trait FileProblem: Sync {
    fn name(&self) -> &'static str;

    /// What [`sizes`](Self::sizes) counts.
    fn unit(&self) -> &'static str;

    /// A file of one case.
    fn generate(&self, choices: &mut Choices<'_>) -> Vec<u8>;

    /// The choices from which `generate` makes each case of `file` in turn.
    fn tape_of(&self, file: &[u8]) -> Option<Vec<Choice>>;

    /// A file for each case of `file`, or why the statement does not allow it.
    fn split(&self, file: &[u8]) -> Result<Vec<Vec<u8>>, String>;

    /// One file with the cases of all these, which come from `generate` or `split`.
    fn join(&self, files: &[&[u8]]) -> Vec<u8>;

    /// The size of each case.
    fn sizes(&self, file: &[u8]) -> Vec<usize>;

    /// The right output, or why `file` cannot be read.
    fn answer(&self, file: &[u8]) -> Result<Vec<u8>, String>;

    /// How many cases have each label.
    fn labels(&self, file: &[u8]) -> BTreeMap<&'static str, u64>;

    /// A picture of the cases and their answers, if they are few.
    fn picture(&self, file: &[u8]) -> Option<String>;
}
