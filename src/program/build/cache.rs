//! Keeps each build in the user's cache folder, under a hash of everything that went into it.

use std::fmt::Debug;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Build, BuildError, Tool};

/// The file of an entry that holds a hash of its other files.
const CHECKSUM: &str = "checksum";

/// Everything that a build depends on. Its digest names the entry in the cache.
#[derive(Default, Clone)]
pub(super) struct CacheKey {
    facts: Sha256,
    pub files: Vec<PathBuf>,
}

impl CacheKey {
    pub fn note(&mut self, fact: impl Debug) {
        self.facts.update(format!("{fact:?}\n"));
    }

    pub fn note_bytes(&mut self, bytes: &[u8]) {
        self.facts.update(Sha256::digest(bytes));
    }

    fn digest(&self) -> String {
        let mut hash = self.facts.clone();
        for file in &self.files {
            hash.update(Sha256::digest(fs::read(file).unwrap_or_default()));
        }
        hexadecimal(hash)
    }
}

impl Build<'_> {
    /// Starts a key with the tool, what it prints for the arguments `version`, and the values of
    /// the environment `variables`.
    pub(super) fn key(
        &self,
        tool: &Tool,
        version: &[&str],
        variables: &[&str],
    ) -> Result<CacheKey, BuildError> {
        let said = self.try_tool(tool.command().args(version))?;
        let installed = fs::metadata(&tool.executable).and_then(|it| it.modified()).ok();
        let mut key = CacheKey::default();
        key.note((env!("CARGO_PKG_VERSION"), tool, installed, said.stdout, said.stderr));
        variables.iter().for_each(|name| key.note(env::var_os(name)));
        Ok(key)
    }

    /// The folder with the build: from the cache, or else newly made by `fill`. Without a key,
    /// or without a cache, the build lasts only as long as this command.
    pub(super) fn cached(
        &self,
        key: Option<&CacheKey>,
        fill: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let cache = dirs::cache_dir().map(|folder| folder.join("crosscheck"));
        let entry = cache.zip(key).map(|(cache, key)| cache.join(key.digest()));
        if let Some(entry) = entry.as_ref().filter(|entry| is_intact(entry)) {
            return Ok(entry.clone());
        }
        let draft_in =
            |folder: &Path| fs::create_dir_all(folder).and_then(|()| TempDir::new_in(folder));
        let (draft, entry) = match entry.as_deref().and_then(Path::parent).map(draft_in) {
            Some(Ok(draft)) => (draft, entry),
            _ => (draft_in(self.builder.host.scratch()).map_err(|error| self.io(error))?, None),
        };
        fill(draft.path())?;
        let Some((entry, key)) = entry.zip(key) else { return Ok(draft.keep()) };
        if !entry.ends_with(key.digest()) {
            return Err(self.io(io::Error::other("it was edited while it was being built")));
        }
        store(draft.path(), &entry).map(|()| entry).map_err(|error| self.io(error))
    }
}

/// Renames `draft` to `entry`, so that nobody sees a half-written entry. Another Crosscheck process
/// may store the same one first.
fn store(draft: &Path, entry: &Path) -> io::Result<()> {
    fs::write(draft.join(CHECKSUM), checksum(draft)?)?;
    if fs::rename(draft, entry).is_ok() || is_intact(entry) {
        return Ok(());
    }
    let _ = fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry));
    fs::rename(draft, entry).or_else(|error| if is_intact(entry) { Ok(()) } else { Err(error) })
}

fn is_intact(entry: &Path) -> bool {
    let stored = fs::read_to_string(entry.join(CHECKSUM));
    stored.is_ok_and(|stored| checksum(entry).is_ok_and(|found| found == stored))
}

fn checksum(folder: &Path) -> io::Result<String> {
    let mut hash = Sha256::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.file_name() != CHECKSUM {
            let can_run = entry.metadata()?.permissions().mode() & 0o100;
            hash.update(format!("{:?} {can_run}", entry.file_name()));
            hash.update(Sha256::digest(fs::read(entry.path())?));
        }
    }
    Ok(hexadecimal(hash))
}

fn hexadecimal(hash: Sha256) -> String {
    hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
