//! A check's corpus on disk: a file for each entry, named by its contents.
//!
//! Several processes share the folder. Each writes an entry before it deletes those that this has
//! made needless, so nothing is lost whenever one of them ends.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use crate::harness::search::guided::corpus::Entry;
use crate::library::fuzz::entry;
use crate::library::testing::{corpus_files, stable_hash};

/// A slower case is not kept, since plain `cargo test` replays each, and without optimization.
const MOST_SECONDS: f64 = 0.05;

pub(super) struct CorpusFolder<'a> {
    path: &'a Path,
    may_delete: bool,
    /// The file of each entry, by its id.
    files: BTreeMap<u32, PathBuf>,
    /// Those that have been read or written.
    known: HashSet<PathBuf>,
}

impl<'a> CorpusFolder<'a> {
    pub fn new(path: &'a Path, may_delete: bool) -> Self {
        Self { path, may_delete, files: BTreeMap::new(), known: HashSet::new() }
    }

    /// The files that are new to this process, shortest first.
    pub fn new_files(&mut self) -> Vec<PathBuf> {
        let mut files = corpus_files(self.path);
        files.retain(|path| self.known.insert(path.clone()));
        files.sort_by_cached_key(|path| fs::metadata(path).map_or(0, |it| it.len()));
        files
    }

    pub fn adopt(&mut self, id: u32, file: PathBuf) {
        self.files.insert(id, file);
    }

    /// Deletes a file that adds nothing, unless a person has named it.
    pub fn discard(&self, file: &Path) {
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        if self.may_delete && name.len() == 16 && name.iter().all(u8::is_ascii_hexdigit) {
            let _ = fs::remove_file(file);
        }
    }

    /// Makes the folder hold these `entries`, and none that they have replaced.
    pub fn keep(&mut self, entries: &[Entry]) -> io::Result<()> {
        let (mut bytes, mut kept) = (Vec::new(), BTreeMap::new());
        for entry in entries {
            if let Some(file) = self.files.get(&entry.id) {
                kept.insert(entry.id, file.clone());
            } else if entry.seconds < MOST_SECONDS {
                entry::write(&entry.record.choices, &mut bytes);
                let file = self.path.join(format!("{:016x}", stable_hash(&bytes)));
                let partial = self.path.join(format!("{}.partial", process::id()));
                fs::create_dir_all(self.path)?;
                fs::write(&partial, &bytes).and_then(|()| fs::rename(&partial, &file))?;
                self.known.insert(file.clone());
                kept.insert(entry.id, file);
            }
        }
        let before = std::mem::replace(&mut self.files, kept);
        let kept = HashSet::<&PathBuf>::from_iter(self.files.values());
        before.values().filter(|file| !kept.contains(file)).for_each(|file| self.discard(file));
        Ok(())
    }
}
