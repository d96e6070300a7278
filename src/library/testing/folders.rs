//! Which folder holds the counterexamples of each name.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::harness::Settings;

/// A file that marks a folder as belonging to one name, so that no other replays it as a shared
/// folder (see `Folders::new`).
const MARK: &str = ".exclusive";
const MOST_LETTERS: usize = 120;

pub(in crate::library) struct Folders {
    pub own: PathBuf,
    /// These are only replayed.
    others: Vec<PathBuf>,
}

impl Folders {
    pub fn new(package: &Path, name: &str) -> Self {
        let root = package.join("counterexamples");
        let own = root.join(folder_of(name));
        // Older saved files are in a folder with `_` for each character that is no letter or digit,
        // which several names may share.
        let shared = root.join(name.replace(|letter: char| !letter.is_alphanumeric(), "_"));
        let is_older =
            shared != own && shared != root && shared.is_dir() && !shared.join(MARK).exists();
        Self { own, others: is_older.then_some(shared).into_iter().collect() }
    }

    /// Also replays the counterexamples of `other`.
    pub fn and(mut self, other: Self) -> Self {
        self.others.extend((other.own != self.own).then_some(other.own));
        self
    }

    /// Calls `run` with these folders, unless the settings name one.
    pub fn with<T>(&self, mut settings: Settings, run: impl FnOnce(&Settings) -> T) -> T {
        if settings.folder.is_none() {
            (settings.folder, settings.other_folders) =
                (Some(self.own.clone()), self.others.clone());
        }
        let is_new = !self.own.exists();
        let result = run(&settings);
        let name = self.own.file_name().unwrap_or_default().to_string_lossy();
        if is_new && name.contains('_') && name.chars().all(is_plain) {
            // This fails where nothing was saved, and so there is nothing to mark.
            let _ = fs::write(self.own.join(MARK), "");
        }
        result
    }
}

fn is_plain(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '_')
}

/// `largest run` is in `largest-run`, and `tests::sorts` in `tests.sorts`. A name with capitals or
/// other punctuation gets a hash as well, since a file system may refuse or confuse those.
fn folder_of(name: &str) -> String {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_plain);
    if name.len() <= MOST_LETTERS && name.split("::").flat_map(|it| it.split(' ')).all(is_word) {
        return name.replace("::", ".").replace(' ', "-");
    }
    let letters = name.replace("::", ".");
    let letters = letters.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
    // FNV-1a, which no release of another crate can change.
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325, mix);
    format!("{}+{hash:016x}", letters.take(MOST_LETTERS).collect::<String>())
}

pub(in crate::library) fn package_under_test() -> PathBuf {
    shortened(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().as_ref())
}

/// Without the current folder, where it starts with that.
pub(in crate::library) fn shortened(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_keep_their_folders_and_share_none() {
        let folders = ["sum", "a_b", "a b", "a::b", "A/b"].map(folder_of);
        assert_eq!(folders, ["sum", "a_b", "a-b", "a.b", "A_b+fa76e319a0b04741"]);

        let long = "x".repeat(300);
        let names =
            ["a b", "a-b", "a.b", "a_b", "A b", "a  b", "a::b", "", "..", "é", &long, &long[1..]];
        let folders: HashSet<_> = names.iter().map(|it| folder_of(it).to_lowercase()).collect();
        assert_eq!(folders.len(), names.len());
        assert!(folders.iter().all(|it| it.len() < 200 && !it.starts_with('.')));
    }
}
