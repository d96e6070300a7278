//! A *mirror* of the current folder, in which a program finds the user's files and cannot harm
//! them. It has a copy of each file that the program names and of other small ones, and links to the rest.

use std::ffi::OsString;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Program;
use super::process::{Contents, Entry};
use crate::harness::store::{MOST_INPUT_BYTES, read_input};

/// The extensions of files that may be an input or an output.
const DATA: [&str; 5] = ["in", "out", "ans", "txt", "log"];
/// How many bytes of files are copied although the program does not name them. Each file
/// counts as at least `BLOCK`.
const MOST_UNNAMED_BYTES: u64 = 4 << 20;
const BLOCK: u64 = 16 << 10;
const MOST_LEVELS_UP: usize = 3;
const MOST_LEVELS: usize = 8;

struct Mirror<'a> {
    top: &'a Path,
    current: &'a Path,
    /// The program's arguments, each in quotes, and its source.
    text: &'a str,
    later_arguments: &'a [OsString],
    bytes_left: u64,
    entries: Vec<(PathBuf, Entry)>,
}

pub(super) fn mirror_for(program: &Program) -> io::Result<Contents> {
    let arguments = program.arguments_around(&[]);
    let mut text: String = arguments.iter().map(|it| format!("\"{}\"", it.display())).collect();
    for source in program.files.iter().filter(|file| !is_executable(file)) {
        let source = String::from_utf8_lossy(&read_input(source).unwrap_or_default()).into_owned();
        text.extend(source.lines().filter(|line| !line.starts_with("#include")));
    }
    let current = std::env::current_dir()?;
    let levels_up = (1..=MOST_LEVELS_UP).take_while(|&it| text.contains(&"../".repeat(it))).count();
    let top = current.ancestors().take(levels_up + 1).last().unwrap_or(&current);
    let mut mirror = Mirror {
        top,
        current: &current,
        text: &text,
        later_arguments: &program.later_arguments,
        bytes_left: MOST_UNNAMED_BYTES,
        entries: Vec::new(),
    };
    mirror.reflect(Path::new(""));
    let current = current.strip_prefix(top).map_err(io::Error::other)?.to_owned();
    Ok(Contents { entries: mirror.entries, current })
}

/// Whether a program may take this file for its input, or write its output there.
pub(super) fn is_data(path: &Path) -> bool {
    path.extension().is_some_and(|kind| DATA.iter().any(|it| kind.eq_ignore_ascii_case(it)))
}

impl Mirror<'_> {
    fn reflect(&mut self, folder: &Path) {
        let entries = fs::read_dir(self.top.join(folder)).into_iter().flatten().flatten();
        let mut entries: Vec<DirEntry> = entries.collect();
        entries.sort_by_cached_key(|entry| (!is_data(&entry.path()), entry.file_name()));
        for entry in entries {
            let (original, name) = (entry.path(), folder.join(entry.file_name()));
            let is_entered = self.current.starts_with(&original)
                || (self.names_folder(&original) && name.iter().count() < MOST_LEVELS);
            if is_entered {
                self.entries.push((name.clone(), Entry::Folder));
                self.reflect(&name);
            } else if self.needs_copy(&original) {
                self.entries.push((name, Entry::CopyOf(original)));
            } else {
                self.entries.push((name, Entry::LinkTo(original)));
            }
        }
    }

    fn names_folder(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let starts = ['"', '\'', '/', '=', ' ', '>'].map(|before| format!("{before}{name}/"));
        (self.quotes(&name) || starts.iter().any(|it| self.text.contains(it))) && path.is_dir()
    }

    fn needs_copy(&mut self, path: &Path) -> bool {
        let [name, stem] =
            [path.file_name(), path.file_stem()].map(|it| it.unwrap_or_default().to_string_lossy());
        let is_named = self.text.contains(&*name) || self.quotes(&stem);
        let Some(file) = path.metadata().ok().filter(|it| it.is_file()) else { return false };
        let most = if is_named { MOST_INPUT_BYTES as u64 } else { self.bytes_left };
        let is_argument = self.later_arguments.iter().any(|it| Path::new(it).ends_with(&*name));
        let is_script = || file.permissions().mode() & 0o111 != 0 && starts_with(path, b"#!");
        let bytes = file.len().max(BLOCK);
        // A copy cannot be started while another thread's fork still holds it open.
        let is_copied = bytes <= most && !is_executable(path) && (is_argument || !is_script());
        self.bytes_left -= if is_copied && !is_named { bytes } else { 0 };
        is_copied
    }

    fn quotes(&self, word: &str) -> bool {
        ['"', '\''].iter().any(|quote| self.text.contains(&format!("{quote}{word}{quote}")))
    }
}

pub(super) fn is_executable(file: &Path) -> bool {
    starts_with(file, b"\x7fELF")
}

fn starts_with(file: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    File::open(file).and_then(|mut it| it.read_exact(&mut start)).is_ok() && start == magic
}
