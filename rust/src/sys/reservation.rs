//! Address space that is set aside for good, and becomes memory a part at a time.

use std::ops::Range;
use std::ptr;

pub struct Reservation {
    start: usize,
    bytes: usize,
}

impl Reservation {
    /// `None` if the system refuses. It is never unmapped.
    pub fn new(bytes: usize) -> Option<Reservation> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping touches no existing memory.
        let start = unsafe { libc::mmap(ptr::null_mut(), bytes, libc::PROT_NONE, flags, -1, 0) };
        (start != libc::MAP_FAILED).then_some(Reservation { start: start as usize, bytes })
    }

    pub fn start(&self) -> usize {
        self.start
    }

    /// Makes the pages that hold these offsets readable and writable. Says whether the system agreed.
    pub fn commit(&self, offsets: Range<usize>) -> bool {
        assert!(offsets.start <= offsets.end && offsets.end <= self.bytes);
        // SAFETY: the call only reads a constant.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let (first, access) = (offsets.start / page * page, libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: the pages lie in the reservation, and lose neither their content nor any access.
        unsafe { libc::mprotect((self.start + first) as *mut _, offsets.end - first, access) == 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_need_not_be_whole_pages() {
        let reservation = Reservation::new(1 << 20).unwrap();
        for (offsets, value) in [(0..100, 1), (100..70_001, 2)] {
            assert!(reservation.commit(offsets.clone()));
            // SAFETY: the bytes are committed.
            unsafe { ((reservation.start() + offsets.start) as *mut u8).write_bytes(value, offsets.len()) };
        }
        // SAFETY: as above.
        assert_eq!(unsafe { *((reservation.start() + 99) as *const [u8; 2]) }, [1, 2]);
    }
}
