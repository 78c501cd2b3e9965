//! Reads memory that may not be there.
//!
//! The kernel does the reading, as it copies the bytes into a pipe, so a bad address is an error and no signal.
//! Sandboxes often forbid `process_vm_readv`, which would do it in one call.

use parking_lot::Mutex;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsRawFd;

/// Empty whenever it is unlocked.
static PIPE: Mutex<Option<(PipeReader, PipeWriter)>> = Mutex::new(None);

/// The words at `address`, unless it is misaligned or one of them can't be read.
pub fn words<const N: usize>(address: usize) -> Option<[usize; N]> {
    const WORD: usize = size_of::<usize>();
    const { assert!(N * WORD <= libc::PIPE_BUF, "a longer write could block") };
    if address == 0 || !address.is_multiple_of(WORD) {
        return None;
    }
    let mut pipe = PIPE.lock();
    if pipe.is_none() {
        *pipe = io::pipe().ok();
    }
    let (reader, writer) = pipe.as_mut()?;
    // SAFETY: the kernel checks the address, and only reads there.
    let written = usize::try_from(unsafe { libc::write(writer.as_raw_fd(), address as *const _, N * WORD) }).ok()?;
    let mut words = [[0; WORD]; N];
    reader.read_exact(&mut words.as_flattened_mut()[..written]).ok()?;
    (written == N * WORD).then(|| words.map(usize::from_ne_bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_address_gives_nothing_and_spoils_no_later_read() {
        let known = [1usize, 2, 3];
        let address = known.as_ptr() as usize;
        for bad in [0, 8, address + 1, usize::MAX - 7, 1 << 62] {
            assert_eq!(words::<3>(bad), None);
            assert_eq!(words(address), Some(known));
        }
    }
}
