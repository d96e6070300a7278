//! What a file's name says about its part in a test.
//!
//! Every convention marks a part with a word: `1.in`, `input1.txt`, `a.in.2`, `in/1.txt`. An input
//! and its answer have the same name but for that word.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::program::mirror::is_executable;

const INPUT_WORDS: [&str; 6] = ["in", "input", "inputs", "inp", "stdin", "i"];
/// Where a test has several, the first counts: beside an `.ans`, an `.out` is a program's own.
const ANSWER_WORDS: [&str; 16] = [
    "ans", "answer", "answers", "a", "expected", "exp", "ok", "sol", "out", "output", "outputs",
    "stdout", "o", "res", "result", "results",
];
/// These are marks only as an extension.
const SHORT_WORDS: [&str; 6] = ["a", "exp", "i", "o", "ok", "sol"];
const TEST_WORDS: [&str; 8] =
    ["test", "tests", "case", "testcase", "sample", "example", "data", "t"];
const TEXT: [&str; 3] = ["txt", "text", "dat"];
const PACKED: [&str; 6] = ["gz", "xz", "bz2", "zst", "zip", "7z"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Input,
    /// Nothing marks it, as in Polygon's `02`.
    Unmarked,
    /// With the place of its word among `ANSWER_WORDS`.
    Answer(usize),
    /// It would be a part of a test if it were unpacked.
    Packed,
    /// A marked file with a further extension, such as `1.in.bak`.
    Copy,
}

#[derive(Debug)]
pub(super) struct Name {
    pub part: Part,
    /// What it shares with its partner: first all but its mark, then only the other words that say
    /// which test it is.
    pub keys: [PathBuf; 2],
    /// Whether it can be nothing but a part of a test.
    pub is_certain: bool,
    /// Whether it might be one.
    pub is_likely: bool,
}

/// All the files, since a name means more beside its neighbours.
pub(super) struct Layout<'a> {
    files: HashSet<&'a Path>,
    /// Each folder that has a marked folder in it, and whether that one is for inputs.
    marked_folders: HashSet<(&'a Path, bool)>,
}

impl<'a> Layout<'a> {
    pub fn of(files: impl IntoIterator<Item = &'a Path>) -> Self {
        let files = HashSet::from_iter(files);
        let folders = files.iter().flat_map(|file| file.ancestors().skip(1));
        let marked = folders.filter_map(|it| Some((it.parent()?, mark_of(it)? == Part::Input)));
        Self { marked_folders: marked.collect(), files }
    }

    /// `None` for a file that is plainly something else. `path` lies in the user's `folder`.
    pub fn name(&self, folder: &Path, path: &Path) -> Option<Name> {
        let name = path.file_name()?.to_string_lossy();
        let words = words_of(&name);
        let extension = name.rsplit_once('.').map(|(_, it)| it);
        let is_packed = extension.is_some_and(|it| is_among(it, &PACKED));
        let is_extension = |at: usize| {
            at > 0 && words[at - 1] == "." && words.get(at + 1).is_none_or(|&it| it == ".")
        };
        let mark =
            (0..words.len()).rev().find_map(|at| Some((at, part_of(words[at], is_extension(at))?)));
        let is_marked_by_extension = mark.is_some_and(|(at, _)| is_extension(at));
        let is_text = extension
            .is_none_or(|it| is_among(it, &TEXT) || is_number(it) || part_of(it, true).is_some());
        // `no-answer` is an input if there is a `no-answer.a`.
        let is_stem = (!is_marked_by_extension || mark.is_some_and(|it| it.1 == Part::Input))
            && ["a", "ans", "out"]
                .iter()
                .any(|it| self.has(&path.with_file_name(format!("{name}.{it}"))));
        let mark = mark.filter(|_| !is_stem);

        let folders = path.ancestors().skip(1).take_while(|it| it.starts_with(folder));
        let folder_part = folders.clone().find_map(mark_of);
        let twin_part = folders.clone().find(|it| self.has_twin(it)).and_then(mark_of);
        let part = match twin_part.or(mark.map(|(_, part)| part)).or(folder_part) {
            _ if is_executable(path) || (is_packed && self.has(&path.with_extension(""))) => {
                return None;
            }
            _ if is_packed && (is_marked_by_extension || twin_part.is_some()) => Part::Packed,
            _ if is_stem && twin_part.is_none() && is_marked_by_extension => Part::Input,
            part if is_text || is_stem || twin_part.is_some() => part.unwrap_or(Part::Unmarked),
            _ if name.ends_with(".statement") || name.ends_with(".download") => return None,
            _ => is_marked_by_extension.then_some(Part::Copy)?,
        };

        let is_own = |&(at, _): &(usize, &&str)| mark.is_none_or(|(mark, _)| at != mark);
        let own = words.iter().enumerate().filter(is_own).map(|(_, word)| *word);
        let own = Vec::from_iter(own.filter(|word| word.starts_with(char::is_alphanumeric)));
        let is_telling = |word: &&str| !is_among(word, &TEXT) && part_of(word, false).is_none();
        let telling = Vec::from_iter(own.iter().copied().filter(is_telling));
        let has_number = telling.iter().any(|word| is_number(word));
        let is_numbered =
            has_number && telling.iter().all(|it| is_number(it) || is_among(it, &TEST_WORDS));
        let is_usual =
            mark.is_some_and(|(at, _)| is_extension(at) && is_among(words[at], &["in", "ans"]));
        let key = |words: Vec<&str>, is_mark: &dyn Fn(&Path) -> bool| {
            let mut kept = Vec::from_iter(folders.clone().filter(|it| !is_mark(it)));
            kept.reverse();
            let below = PathBuf::from_iter(kept.iter().filter_map(|it| it.file_name()));
            folder.parent().unwrap_or(folder).join(below).join(words.join(" ") + ".")
        };
        Some(Name {
            part,
            keys: [key(own, &|it| self.has_twin(it)), key(telling, &|it| mark_of(it).is_some())],
            is_certain: is_text
                && (is_usual || is_numbered || (has_number && folder_part.is_some())),
            is_likely: has_number || part != Part::Unmarked,
        })
    }

    fn has(&self, file: &Path) -> bool {
        self.files.contains(file)
    }

    /// Whether it is one of a pair such as `in/` and `out/`, whose marks count before any other.
    fn has_twin(&self, folder: &Path) -> bool {
        let twin = folder.parent().zip(mark_of(folder).map(|part| part != Part::Input));
        twin.is_some_and(|twin| self.marked_folders.contains(&twin))
    }
}

/// Runs of letters, runs of digits, and each other character. `sampleInput` and `sampleinput` are two.
fn words_of(name: &str) -> Vec<&str> {
    let kind = |it: char| (it.is_alphabetic(), it.is_ascii_digit());
    let (mut words, mut rest) = (Vec::new(), name);
    while !rest.is_empty() {
        let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
        let end = pairs.find_map(|(before, (at, it))| {
            let is_hump = before.is_lowercase() && it.is_uppercase();
            (kind(before) != kind(it) || !it.is_alphanumeric() || is_hump).then_some(at)
        });
        let word = &rest[..end.unwrap_or(rest.len())];
        let is_compound = |&at: &usize| {
            let halves = word.split_at_checked(at).filter(|_| at > 1);
            halves.is_some_and(|it| is_among(it.0, &TEST_WORDS) && part_of(it.1, false).is_some())
        };
        let (word, after) = rest.split_at((0..word.len()).find(is_compound).unwrap_or(word.len()));
        words.push(word);
        rest = after;
    }
    words
}

fn mark_of(folder: &Path) -> Option<Part> {
    part_of(folder.file_name()?.to_str()?, false)
}

fn part_of(word: &str, is_extension: bool) -> Option<Part> {
    let rank = ANSWER_WORDS.iter().position(|it| word.eq_ignore_ascii_case(it));
    let part = is_among(word, &INPUT_WORDS).then_some(Part::Input).or(rank.map(Part::Answer));
    part.filter(|_| is_extension || !is_among(word, &SHORT_WORDS))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| word.eq_ignore_ascii_case(it))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit())
}
