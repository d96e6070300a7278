//! A check's corpus on disk: a file for each entry, named by its contents.
//!
//! Several processes share the folder. Each writes an entry before it deletes those that this has
//! made needless, so nothing is lost whenever one of them ends.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use crate::harness::search::guided::corpus::{Entry, QUICK};
use crate::library::fuzz::entry;
use crate::library::testing::{corpus_files, stable_hash};

pub(super) struct CorpusFolder<'a> {
    path: &'a Path,
    may_delete: bool,
    /// The file of each entry, by its id.
    files: BTreeMap<u32, PathBuf>,
    /// Those that have been read or written.
    known: HashSet<PathBuf>,
    /// The ids of the entries that were too slow to be written.
    slow: HashSet<u32>,
}

impl<'a> CorpusFolder<'a> {
    pub fn new(path: &'a Path, may_delete: bool) -> Self {
        Self {
            path,
            may_delete,
            files: BTreeMap::new(),
            known: HashSet::new(),
            slow: HashSet::new(),
        }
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

    /// Makes the folder hold these `entries`, and none that they have replaced. A slow one replaces no
    /// file, since it gets none.
    pub fn keep(&mut self, entries: &[Entry]) -> io::Result<()> {
        let (mut bytes, mut kept, slow) = (Vec::new(), BTreeMap::new(), self.slow.len());
        for entry in entries {
            if let Some(file) = self.files.get(&entry.id) {
                kept.insert(entry.id, file.clone());
            } else if entry.time < QUICK {
                entry::write(&entry.record.choices, &mut bytes);
                let file = self.path.join(format!("{:016x}", stable_hash(&bytes)));
                let partial = self.path.join(format!("{}.partial", process::id()));
                fs::create_dir_all(self.path)?;
                fs::write(&partial, &bytes).and_then(|()| fs::rename(&partial, &file))?;
                self.known.insert(file.clone());
                kept.insert(entry.id, file);
            } else {
                self.slow.insert(entry.id);
            }
        }
        let before = std::mem::replace(&mut self.files, kept);
        let kept = HashSet::<&PathBuf>::from_iter(self.files.values());
        before
            .values()
            .filter(|file| self.slow.len() == slow && !kept.contains(file))
            .for_each(|file| self.discard(file));
        Ok(())
    }
}
