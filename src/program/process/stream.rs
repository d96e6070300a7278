//! Collects a program's output without ever blocking on it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub(super) struct Stream {
    pub pipe: Option<File>,
    pub kept: Vec<u8>,
    total: usize,
    limit: usize,
    /// How much of the end is kept, at least.
    keep: usize,
}

impl Stream {
    pub fn new(pipe: Option<OwnedFd>, limit: usize, keep: usize) -> Self {
        Self { pipe: pipe.map(File::from), kept: Vec::new(), total: 0, limit, keep }
    }

    pub fn is_flooded(&self) -> bool {
        self.total > self.limit
    }

    fn read_once(&mut self) -> io::Result<()> {
        let mut buffer = [0; 16 << 10];
        match self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(&mut buffer))? {
            0 => self.pipe = None,
            count => {
                self.total += count;
                self.kept.extend_from_slice(&buffer[..count]);
                if self.kept.len() / 2 > self.keep {
                    self.kept.drain(..self.kept.len() - self.keep);
                }
            }
        }
        Ok(())
    }
}

/// Waits up to `patience` for output or for `notice`, and tells whether a stream was ready.
pub(super) fn read_available(
    streams: &mut [Stream],
    notice: Option<&OwnedFd>,
    patience: Duration,
) -> io::Result<bool> {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut watched: Vec<PollFd<'_>> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    watched.extend(notice.map(|notice| PollFd::new(notice, PollFlags::IN)));
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
    let is_ready: Vec<bool> = watched.iter().map(|it| !it.revents().is_empty()).collect();

    let mut any = false;
    let open = streams.iter_mut().filter(|stream| stream.pipe.is_some());
    for (stream, _) in open.zip(is_ready).filter(|&(_, is_ready)| is_ready) {
        stream.read_once()?;
        any = true;
    }
    Ok(any)
}
