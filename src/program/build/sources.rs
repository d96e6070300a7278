//! Finds the user's own headers and modules, so that editing one leads to a new build.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::harness::store::read_input;

/// `content`, then that of every file that it pulls in, directly or not.
pub(super) fn with_includes(
    path: &Path,
    content: Vec<u8>,
    includes: impl Fn(&str, &Path) -> Vec<PathBuf>,
) -> Vec<Vec<u8>> {
    let mut files = vec![(path.to_owned(), content)];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some((path, content)) = files.get(next) {
        let named: Vec<PathBuf> = String::from_utf8_lossy(content)
            .lines()
            .flat_map(|line| includes(line, path))
            .collect();
        for path in named.iter().filter_map(|path| path.canonicalize().ok()) {
            if path.is_file() && seen.insert(path.clone()) {
                files.extend(read_input(&path).map(|content| (path, content)));
            }
        }
        next += 1;
    }
    files.into_iter().map(|(_, content)| content).collect()
}

/// Where an `#include` may lead: beside `file`, or into a folder given with `-I`.
pub(super) fn headers(line: &str, file: &Path, flags: &[OsString]) -> Vec<PathBuf> {
    let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
    let included = directive.and_then(|rest| rest.strip_prefix("include"));
    let Some(name) = included.and_then(|rest| rest.split(['"', '<', '>']).nth(1)) else {
        return Vec::new();
    };
    // Any word may follow a lone -I. One that is no folder leads to no file.
    let folders =
        flags.iter().filter_map(|flag| flag.to_str()).map(|it| it.trim_start_matches("-I"));
    folders.map(|folder| Path::new(folder).join(name)).chain([file.with_file_name(name)]).collect()
}

/// Where a `mod name;`, a `#[path]` or an `include!` may lead.
pub(super) fn modules(line: &str, file: &Path, _: &[OsString]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if line.contains("include") || line.contains("#[path") {
        paths.extend(line.split('"').nth(1).map(|name| file.with_file_name(name)));
    }
    if let Some((name, _)) = line.split_once("mod ").and_then(|(_, rest)| rest.split_once(';')) {
        for module in [file.with_file_name(name.trim()), file.with_extension("").join(name.trim())]
        {
            paths.extend([module.with_extension("rs"), module.join("mod.rs")]);
        }
    }
    paths
}
