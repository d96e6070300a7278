//! The scratch folders that programs run in. Every run finds its folder as it was made.

use std::fs::{self, File};
use std::io;
use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::Host;

/// What each folder starts with. All names are relative to its top, and parents come first.
#[derive(Default)]
pub(in crate::program) struct Contents {
    pub entries: Vec<(PathBuf, Entry)>,
    /// Where the program runs.
    pub current: PathBuf,
}

pub(in crate::program) enum Entry {
    Folder,
    CopyOf(PathBuf),
    LinkTo(PathBuf),
}

/// A pool of folders with the same contents. One is used again only if its run changed nothing.
pub(in crate::program) struct Folders<'a> {
    host: &'a Host,
    contents: Contents,
    idle: Mutex<Vec<Made>>,
}

struct Made {
    top: TempDir,
    current: PathBuf,
    /// When each folder and copy in it was last changed.
    stamps: Vec<(PathBuf, SystemTime)>,
}

/// A folder that one run has to itself.
pub(in crate::program) struct Folder<'a> {
    idle: &'a Mutex<Vec<Made>>,
    made: Option<Made>,
}

impl<'a> Folders<'a> {
    pub fn new(host: &'a Host, contents: Contents) -> Self {
        Self { host, contents, idle: Mutex::default() }
    }

    pub fn take(&self) -> io::Result<Folder<'_>> {
        let idle = self.idle.lock().expect("no thread panics").pop();
        Ok(Folder { idle: &self.idle, made: Some(idle.map_or_else(|| self.make(), Ok)?) })
    }

    /// A folder that lasts as long as the host, for a process that makes many runs.
    pub fn take_for_good(&self) -> io::Result<PathBuf> {
        let Made { top, current, .. } = self.make()?;
        let _ = top.keep();
        Ok(current)
    }

    fn make(&self) -> io::Result<Made> {
        let top = self.host.temporary_folder()?;
        let (mut folders, current) =
            (vec![top.path().to_owned()], top.path().join(&self.contents.current));
        let mut made = Made { top, current, stamps: Vec::new() };
        for (name, entry) in &self.contents.entries {
            let path = made.top.path().join(name);
            match entry {
                Entry::Folder => fs::create_dir(&path).map(|()| folders.push(path))?,
                // A file that is gone, or is not ours to read, is missing for the program too.
                Entry::CopyOf(original) => drop(made.copy(original, path)),
                Entry::LinkTo(original) => symlink(original, path)?,
            }
        }
        for folder in folders {
            made.stamp(folder, SystemTime::UNIX_EPOCH)?;
        }
        Ok(made)
    }
}

impl Made {
    fn copy(&mut self, original: &Path, path: PathBuf) -> io::Result<()> {
        fs::copy(original, &path)?;
        self.stamp(path, modified(original)?)
    }

    /// The clock of a file system is coarse, so only a time in the past shows every later change.
    fn stamp(&mut self, path: PathBuf, time: SystemTime) -> io::Result<()> {
        File::open(&path)?.set_modified(time)?;
        let kept = modified(&path)?;
        self.stamps.push((path, kept));
        Ok(())
    }
}

impl Folder<'_> {
    /// Adds copies of all that is in `original`, in place of anything of the same name.
    pub fn add(&mut self, original: &Path) -> io::Result<()> {
        let made = self.made.as_mut().expect("it is there until the drop");
        for entry in WalkDir::new(original).min_depth(1).follow_links(true) {
            let entry = entry?;
            let path =
                made.current.join(entry.path().strip_prefix(original).map_err(io::Error::other)?);
            // It may be there as a link, which must not be written through.
            let _ = fs::remove_file(&path);
            match entry.file_type().is_dir() {
                true => fs::create_dir_all(path)?,
                false => made.copy(entry.path(), path)?,
            }
        }
        // No later run may find these files.
        made.stamps.push((PathBuf::new(), SystemTime::UNIX_EPOCH));
        Ok(())
    }

    /// The names of the files that the run has made or changed.
    pub fn written(&self) -> impl Iterator<Item = PathBuf> {
        let Made { current, stamps, .. } = self.made();
        let is_ours = move |path: &Path| stamps.iter().any(|it| it.0 == path && is_unchanged(it));
        let entries = fs::read_dir(current).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_file()));
        files.filter(move |file| !is_ours(&file.path())).map(|file| file.file_name().into())
    }

    fn made(&self) -> &Made {
        self.made.as_ref().expect("it is there until the drop")
    }
}

impl Deref for Folder<'_> {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.made().current
    }
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        let unchanged = self.made.take().filter(|made| made.stamps.iter().all(is_unchanged));
        self.idle.lock().expect("no thread panics").extend(unchanged);
    }
}

fn is_unchanged((path, time): &(PathBuf, SystemTime)) -> bool {
    modified(path).is_ok_and(|now| now == *time)
}

fn modified(path: &Path) -> io::Result<SystemTime> {
    fs::metadata(path)?.modified()
}
