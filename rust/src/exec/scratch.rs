//! The memory that a thread needs to run a launch, and what it keeps of that for the next one.
//!
//! All of it counts in the [device's budget](crate::sys::memory). What threads keep is freed as soon as anything else
//! finds no room.

use super::error::ResourceError;
use crate::sys::fork::PerProcess;
use crate::sys::memory::{self, Block, Purpose};
use crate::sys::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// A thread keeps no larger block between launches.
const MAX_KEPT_BYTES: usize = 16 << 20;
/// A smaller block is not worth waiting for, nor a shared counter's cost.
const MIN_AWAITED_BYTES: usize = 64 << 10;
const RETRY_INTERVAL: Duration = Duration::from_millis(1);

/// A thread keeps one block for each.
#[derive(Clone, Copy)]
pub enum Area {
    Variables,
    PrivatizedCopies,
}

/// Only ever tried, so that nobody waits for it.
type Spare = Mutex<Option<Block>>;

static ALL_SPARES: PerProcess<Mutex<Vec<Weak<[Spare; 2]>>>> = PerProcess::new(Mutex::default);
/// The bytes that running launches hold or are asking for, and will give back.
static BORROWED: PerProcess<AtomicUsize> = PerProcess::new(AtomicUsize::default);

thread_local! {
    static SPARES: Arc<[Spare; 2]> = {
        let (spares, mut all) = (Arc::default(), ALL_SPARES.lock());
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&spares));
        spares
    };
}

/// Frees the scratch memory that threads keep between launches.
pub fn free_spare_scratch() {
    for spares in ALL_SPARES.lock().iter().filter_map(Weak::upgrade) {
        spares.iter().filter_map(Spare::try_lock).for_each(|mut spare| *spare = None);
    }
}

/// Puts `block` in the place of this thread's spare, and returns that. A thread that is ending has none.
fn swap_spare(area: Area, block: Option<Block>) -> Option<Block> {
    SPARES.try_with(|spares| std::mem::replace(&mut *spares[area as usize].try_lock()?, block)).ok()?
}

/// Initialised memory, which holds what an earlier launch left.
pub struct Scratch {
    /// Present until the drop.
    block: Option<Block>,
    area: Area,
    _loan: Loan,
}

impl Scratch {
    /// What a thread can't run a launch without. Where other launches hold the room for it, this waits for them, or
    /// until `is_stopped`.
    pub fn required(bytes: usize, is_stopped: impl Fn() -> bool) -> Result<Scratch, ResourceError> {
        loop {
            // Read on both sides, so that a loan that begins or ends during the attempt is seen.
            let borrowed = BORROWED.load(SeqCst);
            if let Some(scratch) = Scratch::take(Area::Variables, bytes, Purpose::Scratch) {
                return Ok(scratch);
            }
            let (room, borrowed) = (memory::room_for_scratch(), borrowed.max(BORROWED.load(SeqCst)));
            if borrowed == 0 || room + borrowed < bytes || is_stopped() {
                return Err(match room < bytes {
                    true => ResourceError::DeviceFull { bytes, free: room + borrowed },
                    false => ResourceError::Refused { bytes },
                });
            }
            std::thread::sleep(RETRY_INTERVAL);
        }
    }

    /// The memory for one more thread, if the device has plenty.
    pub fn for_helper(bytes: usize) -> Option<Scratch> {
        Scratch::optional(Area::Variables, bytes)
    }

    /// Memory that only makes a launch faster, if there is plenty.
    pub(super) fn optional(area: Area, bytes: usize) -> Option<Scratch> {
        Scratch::take(area, bytes, Purpose::OptionalScratch)
    }

    fn take(area: Area, bytes: usize, purpose: Purpose) -> Option<Scratch> {
        let spare = swap_spare(area, None).filter(|spare| spare.size() >= bytes);
        let loan = Loan::new(spare.as_ref().map_or(bytes, Block::size));
        let block = spare.or_else(|| Block::new(bytes, purpose)).or_else(|| {
            free_spare_scratch();
            Block::new(bytes, purpose)
        })?;
        Some(Scratch { block: Some(block), area, _loan: loan })
    }

    pub(super) fn start(&self) -> *mut u8 {
        self.block.as_ref().map_or(0, Block::address) as *mut u8
    }

    pub fn size(&self) -> usize {
        self.block.as_ref().map_or(0, Block::size)
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the block is initialised and ours. Compiled code uses it only while the scratch is borrowed for it.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.size()) }
    }

    pub(super) fn words(&mut self) -> &mut [u64] {
        // SAFETY: as for `bytes`, and a block is aligned.
        unsafe { std::slice::from_raw_parts_mut(self.start().cast(), self.size() / 8) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.size() <= MAX_KEPT_BYTES {
            swap_spare(self.area, self.block.take());
        }
    }
}

/// Bytes that count in [`BORROWED`].
struct Loan(usize);

impl Loan {
    fn new(bytes: usize) -> Loan {
        if bytes >= MIN_AWAITED_BYTES {
            BORROWED.fetch_add(bytes, SeqCst);
        }
        Loan(bytes)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if self.0 >= MIN_AWAITED_BYTES {
            BORROWED.fetch_sub(self.0, SeqCst);
        }
    }
}
