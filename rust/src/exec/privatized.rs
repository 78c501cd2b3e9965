//! A thread's privatized copies of the buffers that a launch [reduces into](Reduction). It updates them without atomic
//! instructions.
//!
//! A copy has its buffer's size, and starts as the operation's identity. It is merged into the buffer atomically,
//! before the thread's last unit counts as run.

use super::atomic;
use super::canaries::Canaries;
use super::lane_mask::each_lane;
use super::launch::Launch;
use super::scratch::{Area, Scratch};
use crate::abi::{Descriptor, Layout, Reduction};
use crate::sys::host::simd_level;
use fearless_simd::{dispatch, prelude::*, u32x16, u64x8};
use std::time::Duration;

/// For all of a thread's copies together. It keeps their memory for the next launch.
const MAX_BYTES: u64 = 8 << 20;
/// A copy of this many bytes for each nanosecond of work costs a small part of that work, even if it stays unused.
const BYTES_PER_NANOSECOND: u64 = 4;
const BATCH_WORDS: usize = 128;

pub struct PrivatizedCopies<'a> {
    /// Whose buffers are copied.
    launch: &'a Launch,
    /// Present if there are copies.
    memory: Option<Scratch>,
    /// Each with the index of its first word.
    copies: Vec<(Reduction, usize)>,
    canaries: Canaries,
}

impl<'a> PrivatizedCopies<'a> {
    pub fn none(launch: &'a Launch) -> Self {
        PrivatizedCopies { launch, memory: None, copies: Vec::new(), canaries: Canaries::default() }
    }

    /// Copies the buffers for which that pays, in a thread that will work for `time`, if the device has the room.
    pub fn new(launch: &'a Launch, may_privatize: impl Fn(&Reduction) -> bool, time: Duration) -> Self {
        let max_bytes = MAX_BYTES.min((time.as_nanos() as u64).saturating_mul(BYTES_PER_NANOSECOND));
        let (mut copies, mut canaries) = (Vec::new(), Canaries::default());
        let (mut copied, mut end) = (0, launch.gap);
        for &reduction in launch.layout().reductions.iter().filter(|it| may_privatize(it)) {
            let Descriptor { address, size, writable_size, .. } = launch.descriptors[reduction.object];
            if address.is_multiple_of(reduction.cell_bytes) && size == writable_size && copied + size <= max_bytes {
                copies.push((reduction, end as usize / 8));
                copied += size;
                end += size.next_multiple_of(8) + launch.gap;
                if launch.gap > 0 {
                    let name = &launch.code.layout.objects[reduction.object].name;
                    canaries.add(end - launch.gap..end, &format!("a thread's copy of {name}"));
                }
            }
        }
        let memory = (!copies.is_empty()).then(|| Scratch::optional(Area::PrivatizedCopies, end as usize)).flatten();
        let Some(mut memory) = memory else { return PrivatizedCopies::none(launch) };
        for &(reduction, first) in &copies {
            let count = launch.descriptors[reduction.object].size.div_ceil(8) as usize;
            memory.words()[first..][..count].fill(identities(reduction));
        }
        if launch.gap > 0 {
            canaries.add(0..launch.gap, "the start of a thread's copies");
            canaries.paint(&mut memory);
        }
        PrivatizedCopies { launch, memory: Some(memory), copies, canaries }
    }

    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// Points code of `layout` at the copies, wherever it has the same reduction into the same buffer.
    pub fn redirect(&mut self, layout: &Layout, descriptors: &mut [Descriptor]) {
        let Some(memory) = &self.memory else { return };
        for &(reduction, first) in self.copies.iter().filter(|(it, _)| layout.reductions.contains(it)) {
            let descriptor = &mut descriptors[reduction.object];
            assert_eq!(*descriptor, self.launch.descriptors[reduction.object], "the buffer that was copied");
            descriptor.address = memory.start().wrapping_add(8 * first) as u64;
            descriptor.is_privatized = true;
        }
    }

    /// Threads that start at different `fraction`s of a buffer don't fight over its cache lines.
    pub fn merge(self, fraction: f64) {
        let launch = self.launch;
        let Some(mut memory) = self.memory else { return };
        self.canaries.check(&mut memory).unwrap_or_else(|overwritten| launch.fail(overwritten));
        for &(reduction, first) in &self.copies {
            let buffer = launch.descriptors[reduction.object];
            let words = &memory.words()[first..][..buffer.size.div_ceil(8) as usize];
            let batches = words.len().div_ceil(BATCH_WORDS);
            for batch in (0..batches).cycle().skip((fraction * batches as f64) as usize).take(batches) {
                let start = batch * BATCH_WORDS;
                let (words, totals) =
                    (&words[start..words.len().min(start + BATCH_WORDS)], buffer.address as usize + 8 * start);
                // SAFETY: the buffer is valid and writable (see the header of `exec`), and aligned, as `new` checked.
                // A cell that does not lie wholly inside it was never changed.
                unsafe {
                    match reduction.cell_bytes {
                        4 => combine::<4>(reduction, words, totals as *mut u8),
                        _ => combine::<8>(reduction, words, totals as *mut u8),
                    }
                }
            }
        }
    }
}

/// A word full of cells that change nothing.
fn identities(reduction: Reduction) -> u64 {
    let cell = reduction.kind.identity(8 * reduction.cell_bytes as u32).expect("an identity") as u64;
    if reduction.cell_bytes == 4 { u64::from(cell as u32) * 0x1_0000_0001 } else { cell }
}

/// # Safety
/// For each cell of `words` that is not the identity, the same one at `totals` must be valid and aligned.
unsafe fn combine<const BYTES: usize>(reduction: Reduction, words: &[u64], totals: *mut u8) {
    let (kind, identities, mut offsets) = (reduction.kind, identities(reduction), [0; 2 * BATCH_WORDS]);
    let touched = dispatch!(simd_level(), simd => touched_cells::<_, BYTES>(simd, words, identities, &mut offsets));
    let partial = |offset: usize| words[offset / 8] >> (8 * (offset % 8)) & u64::MAX >> (64 - 8 * BYTES);
    let changing = keep(&mut offsets[..touched], |offset| {
        // SAFETY: by the contract.
        let total = unsafe { atomic::load::<BYTES>(totals.add(offset)) };
        atomic::updated::<BYTES>(kind, total, [partial(offset), 0]) != total
    });
    for offset in changing.iter().map(|&offset| usize::from(offset)) {
        // SAFETY: by the contract.
        unsafe { atomic::apply::<BYTES>(kind, totals.add(offset), [partial(offset), 0]) };
    }
}

/// Lists the offsets of the cells that differ from the identity, and gives their number. Often they are few.
#[inline(always)]
fn touched_cells<S: Simd, const BYTES: usize>(simd: S, words: &[u64], identities: u64, offsets: &mut [u16]) -> usize {
    let (vector_cells, mut count) = (size_of::<[u64; 8]>() / BYTES, 0);
    // One bit for each cell of a piece.
    for (piece, words) in words.chunks(8 * BYTES).enumerate() {
        let ((vectors, rest), mut last, mut touched) = (words.as_chunks(), [identities; 8], 0);
        last[..rest.len()].copy_from_slice(rest);
        for (index, &vector) in vectors.iter().chain((!rest.is_empty()).then_some(&last)).enumerate() {
            let changes = u64x8::load_array(simd, vector) ^ identities;
            let bits = if BYTES == 4 {
                changes.bitcast::<u32x16<S>>().simd_ne(0).to_bitmask()
            } else {
                changes.simd_ne(0).to_bitmask()
            };
            touched |= bits << (index * vector_cells);
        }
        for cell in each_lane(touched) {
            offsets[count] = ((64 * piece + cell as usize) * BYTES) as u16;
            count += 1;
        }
    }
    count
}

/// Filters without a branch, which would be mispredicted.
fn keep(offsets: &mut [u16], is_kept: impl Fn(usize) -> bool) -> &mut [u16] {
    let mut count = 0;
    for index in 0..offsets.len() {
        let offset = offsets[index];
        offsets[count] = offset;
        count += usize::from(is_kept(offset.into()));
    }
    &mut offsets[..count]
}

#[cfg(test)]
mod tests {
    use super::{dispatch, simd_level, touched_cells};
    use crate::jit::{Argument, Kernel, Launch, MemoryView, NdRange, Program};
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    /// What the first bin holds between two chunks of one thread, and after them.
    fn counts(bins: usize, then: &str) -> (u32, u32) {
        let source = format!(
            "kernel void k(global uint* bins) {{ local volatile int busy; busy = 0; atomic_inc(bins); {then} }}"
        );
        let program = Program::build(source.as_bytes(), b"").unwrap().program;
        let bins: Vec<AtomicU32> = (0..bins).map(|_| AtomicU32::new(0)).collect();
        let view = MemoryView { address: bins.as_ptr() as usize, size: 4 * bins.len(), read_only: false };
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [4096, 1, 1], local: None };
        // SAFETY: `bins` outlives the launch.
        let launch = unsafe {
            Launch::new(&Kernel::new(&program.kernels()[0]), &range, &[Argument::Buffer(view)], &Default::default())
        }
        .unwrap();
        let (half, mut between) = (launch.units() / 2, 0);
        let mut chunks = [0..half, half..2 * half].into_iter().inspect(|_| between = bins[0].load(Relaxed));
        launch.run_chunks(&mut launch.scratch().unwrap(), &mut chunks);
        (between, bins[0].load(Relaxed))
    }

    #[test]
    fn a_small_buffer_is_updated_once_by_a_thread_and_a_huge_one_as_it_goes() {
        assert_eq!(counts(16, ""), (0, 4096));
        assert_eq!(counts(super::MAX_BYTES as usize / 4 + 1, ""), (2048, 4096));
    }

    #[test]
    fn a_merge_finds_each_touched_cell() {
        for (length, cell) in [1, 7, 8, 33, 70, 128].into_iter().flat_map(|it| (0..2 * it).map(move |cell| (it, cell)))
        {
            let (mut words, mut offsets) = (vec![u64::MAX; length], [[0; 2]; 2]);
            words[cell / 2] ^= 1 << (32 * (cell % 2));
            let counts = dispatch!(simd_level(), simd => [
                touched_cells::<_, 4>(simd, &words, u64::MAX, &mut offsets[0]),
                touched_cells::<_, 8>(simd, &words, u64::MAX, &mut offsets[1]),
            ]);
            assert_eq!((counts, offsets.map(|it| it[0] as usize)), ([1, 1], [4 * cell, 8 * (cell / 2)]));
        }
    }

    #[test]
    fn a_kernel_that_may_wait_shows_its_updates_at_once() {
        assert_eq!(counts(16, "while (busy) {}"), (2048, 4096));
    }
}
