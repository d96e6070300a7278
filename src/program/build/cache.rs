//! Keeps each build in the user's cache folder, named after everything that went into it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{Build, BuildError, Tool};

impl Build<'_> {
    /// The folder that `fill` has filled, now or on an earlier day.
    pub(super) fn cached(
        &self,
        tool: &Tool,
        flags: &[OsString],
        sources: &[Vec<u8>],
        fill: impl FnOnce(&Path) -> Result<(), BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let name = key(tool, flags, sources);
        let cache = dirs::cache_dir().map(|folder| folder.join("crosscheck"));
        if let Some(built) = cache.as_ref().map(|it| it.join(&name)).filter(|it| has_files(it)) {
            return Ok(built);
        }
        let draft_in =
            |folder: &Path| fs::create_dir_all(folder).and_then(|()| TempDir::new_in(folder));
        let draft = match cache.as_deref().map(draft_in) {
            Some(Ok(draft)) => draft,
            // Without a cache, the build lasts as long as this command.
            _ => draft_in(self.host.scratch()).map_err(|error| self.io(error))?,
        };
        fill(draft.path())?;
        // The name appears only once the build is whole. Another command may get there first.
        let built = draft.path().with_file_name(name);
        match fs::rename(draft.path(), &built) {
            Err(error) if !has_files(&built) => Err(self.io(error)),
            _ => Ok(built),
        }
    }
}

fn has_files(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

fn key(tool: &Tool, flags: &[OsString], sources: &[Vec<u8>]) -> String {
    // An upgraded compiler has a new date.
    let installed = fs::metadata(&tool.executable).and_then(|it| it.modified()).ok();
    let recipe = format!("{} {tool:?} {installed:?} {flags:?}", env!("CARGO_PKG_VERSION"));
    let mut hash = Sha256::new_with_prefix(recipe);
    for source in sources {
        hash.update(Sha256::digest(source));
    }
    hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
