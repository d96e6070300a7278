//! What a file's name says about its part in a test.
//!
//! Every convention marks a part with a word: `1.in`, `input1.txt`, `a.in.2`, `in/1.txt`. An input
//! and its answer have the same name but for that word.

use std::path::{Path, PathBuf};

use crate::program::mirror::is_executable;

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// Where a test has several, the first counts: beside an `.ans`, an `.out` is a program's own.
const ANSWER_WORDS: [&str; 9] =
    ["ans", "answer", "answers", "a", "expected", "ok", "out", "output", "outputs"];
/// These mark an answer only as an extension.
const SHORT_WORDS: [&str; 2] = ["a", "ok"];
const TEST_WORDS: [&str; 8] =
    ["test", "tests", "case", "testcase", "sample", "example", "data", "t"];
const TEXT: [&str; 2] = ["txt", "dat"];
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

impl Name {
    /// `None` for a file that is plainly something else. `path` lies in the user's `folder`.
    pub fn of(folder: &Path, path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let words = words_of(&name);
        let extension = name.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
        let is_extension = |at: usize| {
            at > 0 && words[at - 1] == "." && words.get(at + 1).is_none_or(|&it| it == ".")
        };
        let mark =
            (0..words.len()).rev().find_map(|at| Some((at, part_of(words[at], is_extension(at))?)));

        let above = folder.parent().unwrap_or(Path::new(""));
        let folders = path.parent()?.strip_prefix(above).unwrap_or(path.parent()?).iter();
        let folders = folders.map(|it| (it, part_of(&it.to_string_lossy(), false)));
        let folder_part = folders.clone().filter_map(|(_, part)| part).next_back();
        let place =
            above.join(PathBuf::from_iter(folders.filter(|it| it.1.is_none()).map(|it| it.0)));

        let is_text = extension
            .as_deref()
            .is_none_or(|it| TEXT.contains(&it) || is_number(it) || part_of(it, true).is_some());
        let is_marked_by_extension = mark.is_some_and(|(at, _)| is_extension(at));
        let part = match mark.map(|(_, part)| part).or(folder_part) {
            _ if name == "a.out" && is_executable(path) => return None,
            part if is_text => part.unwrap_or(Part::Unmarked),
            _ if !is_marked_by_extension => return None,
            _ if extension.as_deref().is_some_and(|it| PACKED.contains(&it)) => Part::Packed,
            _ if name.ends_with(".statement") || name.ends_with(".download") => return None,
            _ => Part::Copy,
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
        Some(Self {
            part,
            keys: [own, telling].map(|words| place.join(words.join(" ") + ".")),
            is_certain: is_usual || is_numbered || (has_number && folder_part.is_some()),
            is_likely: has_number || part != Part::Unmarked,
        })
    }
}

/// Runs of letters, runs of digits, and each other character.
fn words_of(name: &str) -> Vec<&str> {
    let kind = |it: char| (it.is_alphabetic(), it.is_ascii_digit());
    let (mut words, mut rest) = (Vec::new(), name);
    while let Some(first) = rest.chars().next() {
        let differs = |(at, it): &(usize, char)| {
            *at > 0 && (kind(*it) != kind(first) || !it.is_alphanumeric())
        };
        let word;
        (word, rest) =
            rest.split_at(rest.char_indices().find(differs).map_or(rest.len(), |it| it.0));
        words.push(word);
    }
    words
}

fn part_of(word: &str, is_extension: bool) -> Option<Part> {
    let rank = ANSWER_WORDS.iter().position(|it| word.eq_ignore_ascii_case(it));
    let rank = rank.filter(|_| is_extension || !is_among(word, &SHORT_WORDS));
    is_among(word, &INPUT_WORDS).then_some(Part::Input).or(rank.map(Part::Answer))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| word.eq_ignore_ascii_case(it))
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit())
}
