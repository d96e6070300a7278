//! Finds the tests in a folder, as online-judge-tools and Kattis lay them out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::harness::Fault;
use crate::harness::store::read_input;
use crate::text::tidied;

/// In a Kattis package, these test the validators.
const OTHER_FOLDERS: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "valid_output"];

pub(super) struct Test {
    pub input: PathBuf,
    answer: Option<PathBuf>,
}

impl Test {
    pub fn name(&self) -> String {
        self.input.display().to_string()
    }

    /// The input and the answer, as a judge would have them.
    pub fn read(&self) -> Result<(Vec<u8>, Option<Vec<u8>>), Fault> {
        let read = |path: &Path| {
            let text = read_input(path).and_then(|bytes| tidied(&bytes));
            text.map_err(|error| Fault::new(format!("{}: {error}", path.display())))
        };
        Ok((read(&self.input)?, self.answer.as_deref().map(read).transpose()?))
    }
}

/// The tests of each folder in turn, in natural order: `2.in` before `10.in`.
pub(super) fn find(folders: &[PathBuf]) -> Result<Vec<Test>, Fault> {
    let tests = folders.iter().map(|folder| {
        tests_in(folder).map_err(|why| Fault::new(format!("{}: {why}", folder.display())))
    });
    Ok(tests.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn tests_in(folder: &Path) -> Result<Vec<Test>, String> {
    if !folder.metadata().map_err(|error| error.to_string())?.is_dir() {
        return Err("not a folder".to_owned());
    }
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    // macOS puts a hidden `._1.in` beside each `1.in` that it copies or zips.
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0
            || !(name(entry).starts_with('.') || OTHER_FOLDERS.contains(&&*name(entry)))
    };
    let walk = WalkDir::new(folder).follow_links(true);
    let walk = walk.sort_by(move |one, other| natord::compare(&name(one), &name(other)));
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Err(error) if error.loop_ancestor().is_none() => return Err(error.to_string()),
            _ => {}
        }
    }

    let by_kind: HashMap<_, _> = files.iter().map(|path| (stem_and_kind(path), path)).collect();
    let test = |input: &PathBuf| {
        let (stem, kind) = stem_and_kind(input);
        let answer = ["ans", "out"].iter().find_map(|&it| by_kind.get(&(stem.clone(), it.into())));
        (kind == "in").then(|| Test { input: input.clone(), answer: answer.copied().cloned() })
    };
    let tests: Vec<Test> = files.iter().filter_map(test).collect();
    if tests.is_empty() { Err("it has no .in files".to_owned()) } else { Ok(tests) }
}

/// Notepad saves `1.in` as `1.in.txt`, and old archives have `1.IN`.
fn stem_and_kind(path: &Path) -> (PathBuf, String) {
    let kind = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem = path.with_extension("");
    if kind == "txt" { stem_and_kind(&stem) } else { (stem, kind) }
}
