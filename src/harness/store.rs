//! Counterexamples on disk. Files are only ever added.
//!
//! A subject with a text format saves `NAME.in`, with the right answer in `NAME.ans`. Any other
//! saves `NAME.choices`: a header, a line of integers, then the input as comments. Where a text
//! cannot be turned back into choices, those are kept beside it as `NAME.seed`, for a fuzzer.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::search::Slot;
use super::{Choice, Choices, Finding, Subject, Unit};

const CHOICES_HEADER: &str = "crosscheck choices 1";
/// The largest input that is read from a file or a generator.
pub(crate) const MOST_INPUT_BYTES: usize = 32 << 20;

/// A file's cases, or why they cannot be replayed.
type Loaded<C> = Result<Vec<Slot<C>>, String>;

/// Every saved file, in the order of their names.
pub(super) fn load<C>(subject: &Subject<'_, C>, folder: &Path) -> Vec<(PathBuf, Loaded<C>)> {
    match inputs_in(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        Err(error) => vec![(folder.to_owned(), Err(error.to_string()))],
        Ok(paths) => {
            paths.into_iter().map(|path| (path.clone(), load_file(subject, &path))).collect()
        }
    }
}

/// The whole of a file, which is refused if it has more than [`MOST_INPUT_BYTES`].
pub(crate) fn read_input(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_INPUT_BYTES {
        return Err(io::Error::other(format!("larger than {} MiB", MOST_INPUT_BYTES >> 20)));
    }
    Ok(bytes)
}

fn inputs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.is_file() && (has_extension(path, "in") || has_extension(path, "choices"))
    });
    paths.sort();
    Ok(paths)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// The cases of a text in the subject's format.
pub(super) fn parse<C>(subject: &Subject<'_, C>, text: &[u8]) -> Loaded<C> {
    let cases = subject.format.ok_or("the problem has no text format")?.parse(text)?;
    Ok(cases.into_iter().map(|case| Slot::Made(case, None)).collect())
}

fn load_file<C>(subject: &Subject<'_, C>, path: &Path) -> Loaded<C> {
    let bytes = read_input(path).map_err(|error| error.to_string())?;
    if has_extension(path, "in") {
        return parse(subject, &bytes);
    }
    if subject.view.unit() == Some(Unit::Byte) {
        return Err("it holds the choices of a Rust generator".to_owned());
    }
    let tape = parse_choices(&bytes)?;
    let mut choices = Choices::replay(&tape);
    match choices.run(|choices| subject.generator.generate(choices)) {
        Ok(case) if choices.followed_tape(tape.len()) => {
            Ok(vec![Slot::Made(case, Some(choices.into_record()))])
        }
        _ => Err("the generator has changed, and no longer takes these choices".to_owned()),
    }
}

pub(super) fn parse_choices(bytes: &[u8]) -> Result<Vec<Choice>, String> {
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
    values.zip(1..).map(parse).collect()
}

fn write_choices(tape: &[Choice], input: &[u8]) -> Vec<u8> {
    let values: Vec<_> = tape.iter().map(|choice| choice.value.to_string()).collect();
    let comments: String =
        String::from_utf8_lossy(input).lines().map(|line| format!("# {line}\n")).collect();
    format!("{CHOICES_HEADER}\n{}\n{comments}", values.join(" ")).into_bytes()
}

/// Saves a finding under a new name, or finds the file that already holds it.
pub(super) fn save<C>(
    subject: &Subject<'_, C>,
    folder: &Path,
    finding: &Finding<C>,
) -> io::Result<PathBuf> {
    let input = subject.view.text(&finding.case);
    let choices = finding.record.as_ref().map(|record| write_choices(&record.choices, &input));
    let (extension, content, companions) = if subject.format.is_some() {
        let answer = finding.failure.expected.clone().map(|it| ("ans", it.into_bytes()));
        let is_opaque = subject.view.unit().is_none();
        let seed = choices.filter(|_| is_opaque).map(|it| ("seed", it));
        ("in", input, [answer, seed])
    } else {
        let lost = || io::Error::other("the generator did not make it a second time");
        ("choices", choices.ok_or_else(lost)?, [None, None])
    };

    fs::create_dir_all(folder)?;
    let holds_it = |path: &PathBuf| read_input(path).is_ok_and(|bytes| bytes == content);
    if let Some(path) = inputs_in(folder)?.into_iter().find(holds_it) {
        return Ok(path);
    }
    for number in 1.. {
        let path = folder.join(format!("{number:03}.{extension}"));
        if ["ans", "seed"].iter().any(|companion| path.with_extension(companion).exists()) {
            continue;
        }
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            file => file?.write_all(&content)?,
        }
        for (extension, content) in companions.iter().flatten() {
            File::create_new(path.with_extension(extension))?.write_all(content)?;
        }
        return Ok(path);
    }
    unreachable!("a folder holds finitely many files")
}
