//! An awkward source of bytes, for tests.

use std::io::{self, Read};

/// Yields at most so many bytes at a time, and is interrupted before each read.
pub(crate) struct Trickle<'a> {
    bytes: &'a [u8],
    read_size: usize,
    was_interrupted: bool,
}

impl<'a> Trickle<'a> {
    pub fn new(bytes: &'a [u8], read_size: usize) -> Self {
        Self { bytes, read_size, was_interrupted: false }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.was_interrupted = !self.was_interrupted;
        if self.was_interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let size = self.read_size.min(buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}
