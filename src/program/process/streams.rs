//! The files that a program reads and writes as its standard streams.

use std::fs::{self, File, FileTimes};
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::time::SystemTime;

use super::{Ended, Ending, Host, Job, Run, Way, ending_of};

/// A run that writes more than this to stderr is stopped.
pub(in crate::program) const MOST_STDERR_BYTES: usize = 64 << 20;
/// How much of the end of stderr is kept. Java's longest trace fits.
const KEPT_STDERR_BYTES: u64 = 256 << 10;

/// An input that can tell afterwards whether it was read.
///
/// It resets the file's access time and later sees whether that has changed, as it also does if the
/// program maps or reopens the file.
pub(in crate::program) struct InputFile(File);

impl InputFile {
    pub fn holding(file: File, input: &[u8]) -> io::Result<Self> {
        let file = Self(file);
        file.fill(input).map(|()| file)
    }

    pub(super) fn fill(&self, input: &[u8]) -> io::Result<()> {
        self.0.write_all_at(input, 0)?;
        self.0.set_len(input.len() as u64)?;
        self.0.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))
    }

    pub(super) fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    pub fn is_unread(&self) -> bool {
        let is_untouched = || {
            let accessed = self.0.metadata().and_then(|it| it.accessed());
            accessed.is_ok_and(|time| time == SystemTime::UNIX_EPOCH)
        };
        // Our own read shows whether this file system updates access times at all.
        is_untouched() && matches!(self.0.read_at(&mut [0], 0), Ok(1)) && !is_untouched()
    }
}

pub(super) struct Outputs {
    stdout: File,
    stderr: File,
}

impl Outputs {
    pub fn new(host: &Host) -> io::Result<Self> {
        Ok(Self { stdout: host.unnamed_file()?, stderr: host.unnamed_file()? })
    }

    pub fn connect(&self, command: &mut Command) -> io::Result<()> {
        command.stdout(self.stdout.try_clone()?).stderr(self.stderr.try_clone()?);
        Ok(())
    }

    /// Whether stdout, the named output file or stderr has exceeded its limit.
    pub fn is_flooded(&self, job: Job<'_>) -> bool {
        let named = job.output_file.and_then(|path| fs::metadata(path).ok());
        let most = length(&self.stdout).max(named.map_or(0, |it| it.len()));
        most > job.limits.output as u64 || length(&self.stderr) > MOST_STDERR_BYTES as u64
    }

    /// Takes what a run has written, and leaves the files empty for another.
    pub fn collect(
        &self,
        job: Job<'_>,
        ended: Ended,
        cut_short: Option<Ending>,
    ) -> io::Result<Run> {
        let flooded = self.is_flooded(job).then_some(Ending::OutputLimit);
        let most = job.limits.output as u64 + 1;
        let mut stdout = take(&self.stdout, 0, most)?;
        if let Some(path) = job.output_file.filter(|path| path.is_file()) {
            stdout = read(&File::open(path)?, 0, most)?;
        }
        let skipped = length(&self.stderr).saturating_sub(KEPT_STDERR_BYTES);
        let stderr = take(&self.stderr, skipped, KEPT_STDERR_BYTES)?;
        let ending = flooded.or(cut_short).unwrap_or_else(|| ending_of(ended, &stderr, job.limits));
        Ok(Run { ending, stdout, stderr, cost: ended.cost, ignored_input: false, way: Way::Plain })
    }
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |it| it.len())
}

fn read(file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length(file).saturating_sub(start).min(most) as usize];
    file.read_exact_at(&mut bytes, start).map(|()| bytes)
}

fn take(mut file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let bytes = read(file, start, most)?;
    if !bytes.is_empty() {
        file.set_len(0)?;
        file.rewind()?;
    }
    Ok(bytes)
}
