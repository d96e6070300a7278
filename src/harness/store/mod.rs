//! Counterexamples on disk. Files are only ever added.
//!
//! A subject with a text format saves `NAME.in`, with the right answer in `NAME.ans`. Any other
//! saves `NAME.choices`: a header, a line of integers, then the input as comments. Where a text
//! cannot be turned back into choices, those are kept beside it as `NAME.seed`, for a fuzzer.
//! `NAME.origin` says which problem an input of `stress` belongs to.

mod save;

use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) use save::save;

use super::Choice;

const CHOICES_HEADER: &str = "crosscheck choices 1";
/// The largest input that is read from a file or a generator.
pub(crate) const MOST_INPUT_BYTES: usize = 32 << 20;

/// The whole of a file, which is refused if it has more than [`MOST_INPUT_BYTES`].
pub(crate) fn read_input(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_INPUT_BYTES {
        return Err(io::Error::other(format!("larger than {} MiB", MOST_INPUT_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(crate) struct ChoicesFile {
    pub tape: Vec<Choice>,
    /// The input that it was saved for, unless the comments have been removed.
    pub input: String,
}

/// Every saved file, in the order of their names.
pub(super) fn inputs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())),
    };
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.is_file() && (has_extension(path, "in") || has_extension(path, "choices"))
    });
    paths.sort();
    Ok(paths)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub(crate) fn parse_choices(bytes: &[u8]) -> Result<ChoicesFile, String> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    if lines.next().map(str::trim) != Some(CHOICES_HEADER) {
        return Err(format!("line 1: expected `{CHOICES_HEADER}`"));
    }
    let values = lines.next().ok_or("line 2: expected the choices")?.split_whitespace();
    let parse = |(word, number): (&str, usize)| {
        word.parse()
            .map(Choice::literal)
            .map_err(|_| format!("line 2: word {number} is no integer"))
    };
    let input = Vec::from_iter(lines.filter_map(|line| line.strip_prefix('#'))).join("\n");
    Ok(ChoicesFile { tape: values.zip(1..).map(parse).collect::<Result<_, _>>()?, input })
}

fn write_choices(tape: &[Choice], input: &[u8]) -> Vec<u8> {
    let values: Vec<_> = tape.iter().map(|choice| choice.value.to_string()).collect();
    let comments: String =
        String::from_utf8_lossy(input).lines().map(|line| format!("# {line}\n")).collect();
    format!("{CHOICES_HEADER}\n{}\n{comments}", values.join(" ")).into_bytes()
}
