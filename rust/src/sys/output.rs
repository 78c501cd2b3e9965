//! The process's standard output and error, without the standard library's locks, which a fork may leave locked.

use std::fs::File;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, RawFd};

/// Unbuffered.
pub struct Stream(RawFd);

pub const STDOUT: Stream = Stream(libc::STDOUT_FILENO);
pub const STDERR: Stream = Stream(libc::STDERR_FILENO);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: any part of a process may write to its standard streams, and the file is never closed here.
        ManuallyDrop::new(unsafe { File::from_raw_fd(self.0) }).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
