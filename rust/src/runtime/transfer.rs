//! Copies and fills of boxes of bytes.
//!
//! A [`Place`] is memory that stays valid while the value lives, so a [`Transfer`] is safe to run.

use super::{Memory, job};
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

/// Below this, waking another thread costs more than it saves.
const SHARED_FROM_BYTES: usize = 1 << 20;
/// A long row is shared out in pieces of this size, which every fill pattern divides.
const PIECE_BYTES: usize = 128 << 10;

/// A non-empty box of bytes. Its rows ascend without overlap, and its end fits a `usize`.
#[derive(Clone, Copy)]
pub struct Region {
    offset: usize,
    /// Bytes, rows and slices.
    extent: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
    end: usize,
}

impl Region {
    /// `None` if the box is empty, the pitches are too small for it, or its end overflows.
    pub fn new(origin: [usize; 3], extent: [usize; 3], row_pitch: usize, slice_pitch: usize) -> Option<Region> {
        let at =
            |[x, y, z]: [usize; 3]| y.checked_mul(row_pitch)?.checked_add(z.checked_mul(slice_pitch)?)?.checked_add(x);
        if extent.contains(&0) || row_pitch < extent[0] || slice_pitch < row_pitch.checked_mul(extent[1])? {
            return None;
        }
        let offset = at(origin)?;
        let end = offset.checked_add(at([extent[0], extent[1] - 1, extent[2] - 1])?)?;
        Some(Region { offset, extent, row_pitch, slice_pitch, end })
    }

    /// As [`Region::new`], where a pitch of 0 means no gaps.
    pub fn with_default_pitches(
        origin: [usize; 3],
        extent: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Option<Region> {
        let row_pitch = if row_pitch == 0 { extent[0] } else { row_pitch };
        let slice_pitch = if slice_pitch == 0 { row_pitch.checked_mul(extent[1])? } else { slice_pitch };
        Region::new(origin, extent, row_pitch, slice_pitch)
    }

    pub fn linear(offset: usize, size: usize) -> Option<Region> {
        let end = offset.checked_add(size).filter(|_| size > 0)?;
        Some(Region { offset, extent: [size, 1, 1], row_pitch: size, slice_pitch: size, end })
    }

    /// A box of the same extent at offset 0, with no gaps.
    pub fn packed(&self) -> Region {
        let [width, height, _] = self.extent;
        Region { offset: 0, extent: self.extent, row_pitch: width, slice_pitch: width * height, end: self.bytes() }
    }

    pub fn extent(&self) -> [usize; 3] {
        self.extent
    }

    pub fn pitches(&self) -> (usize, usize) {
        (self.row_pitch, self.slice_pitch)
    }

    fn rows(&self) -> usize {
        self.extent[1] * self.extent[2]
    }

    fn bytes(&self) -> usize {
        self.extent[0] * self.rows()
    }

    fn has_gaps(&self) -> bool {
        self.end - self.offset != self.bytes()
    }

    /// The bytes of a row, counted through all slices.
    fn row(&self, index: usize) -> Range<usize> {
        let start = self.offset + index / self.extent[1] * self.slice_pitch + index % self.extent[1] * self.row_pitch;
        start..start + self.extent[0]
    }

    /// The same box, `base` bytes further on.
    pub fn at(self, base: usize) -> Option<Region> {
        let end = self.end.checked_add(base)?;
        Some(Region { offset: self.offset + base, end, ..self })
    }

    /// The same bytes as one row. There must be no gaps.
    fn flattened(self) -> Region {
        let size = self.bytes();
        Region { extent: [size, 1, 1], row_pitch: size, slice_pitch: size, ..self }
    }

    fn overlaps(&self, other: &Region) -> bool {
        if self.end <= other.offset || other.end <= self.offset {
            return false;
        }
        let (mut ours, mut theirs) = (0, 0);
        while ours < self.rows() && theirs < other.rows() {
            match (self.row(ours), other.row(theirs)) {
                (a, b) if a.end <= b.start => ours += 1,
                (a, b) if b.end <= a.start => theirs += 1,
                _ => return true,
            }
        }
        false
    }
}

/// A region whose offsets are addresses.
pub struct Place {
    region: Region,
    _owner: Option<Arc<Memory>>,
}

impl Place {
    /// `None` if the region leaves the object.
    pub fn in_memory(memory: Arc<Memory>, region: Region) -> Option<Place> {
        let region = region.at(memory.address).filter(|_| region.end <= memory.size)?;
        Some(Place { region, _owner: Some(memory) })
    }

    /// `None` if the region leaves the address space.
    ///
    /// # Safety
    /// The region, counted from `base`, must stay valid for the transfer's access until the place is dropped.
    pub unsafe fn on_host(base: usize, region: Region) -> Option<Place> {
        Some(Place { region: region.at(base)?, _owner: None })
    }

    pub fn address(&self) -> usize {
        self.region.offset
    }

    pub fn overlaps(&self, other: &Place) -> bool {
        self.region.overlaps(&other.region)
    }
}

pub struct Transfer {
    source: Source,
    target: Place,
}

enum Source {
    Place(Place),
    Pattern(Arc<[u8]>),
}

impl Transfer {
    /// The places have equally many rows of one length. A 1D array's layers may thus become a 2D image's rows.
    #[inline]
    pub fn copy(mut source: Place, mut target: Place) -> Transfer {
        assert_eq!((source.region.extent[0], source.region.rows()), (target.region.extent[0], target.region.rows()));
        if !source.region.has_gaps() && !target.region.has_gaps() {
            (source.region, target.region) = (source.region.flattened(), target.region.flattened());
        }
        Transfer { source: Source::Place(source), target }
    }

    /// The pattern's length is a power of two, up to 128, that divides a row's.
    pub fn fill(pattern: &[u8], mut target: Place) -> Transfer {
        if !target.region.has_gaps() {
            target.region = target.region.flattened();
        }
        // Repeated, so that the fill moves long runs and not single patterns.
        let run = pattern.repeat(target.region.extent[0].min(8192) / pattern.len());
        Transfer { source: Source::Pattern(run.into()), target }
    }

    pub fn run(&self, threads: usize) {
        let target = self.target.region;
        match &self.source {
            Source::Place(Place { region: source, .. }) => {
                let source = *source;
                // Pieces of overlapping memory would race. An application's pointer may well alias a buffer.
                let threads = if source.overlaps(&target) { 1 } else { threads };
                for_each_piece(target, threads, move |row, bytes| {
                    let (from, to) = (source.row(row).start + bytes.start, target.row(row).start + bytes.start);
                    // SAFETY: the piece lies in both places, which outlive this call of `run`.
                    unsafe { ptr::copy(from as *const u8, to as *mut u8, bytes.len()) }
                });
            }
            Source::Pattern(run) => {
                let run = run.clone();
                for_each_piece(target, threads, move |row, bytes| {
                    let start = target.row(row).start;
                    for offset in bytes.clone().step_by(run.len()) {
                        let size = run.len().min(bytes.end - offset);
                        // SAFETY: the piece lies in the place, which outlives this call of `run`.
                        unsafe { ptr::copy_nonoverlapping(run.as_ptr(), (start + offset) as *mut u8, size) }
                    }
                });
            }
        }
    }
}

/// Covers `region` with calls of `move_bytes(row, bytes of that row)`.
fn for_each_piece(region: Region, threads: usize, move_bytes: impl Fn(usize, Range<usize>) + Send + Sync + 'static) {
    let width = region.extent[0];
    if threads == 1 || region.bytes() < SHARED_FROM_BYTES {
        return (0..region.rows()).for_each(|row| move_bytes(row, 0..width));
    }
    let per_row = width.div_ceil(PIECE_BYTES);
    let grain = (PIECE_BYTES / width).max(1);
    job::share((region.rows() * per_row) as u64, threads, grain as u64, move |chunks| {
        for pieces in chunks {
            let (first, end) = (pieces.start as usize, pieces.end as usize);
            for row in first / per_row..end.div_ceil(per_row) {
                let byte = |piece: usize| (piece.saturating_sub(row * per_row) * PIECE_BYTES).min(width);
                move_bytes(row, byte(first)..byte(end));
            }
        }
    });
}
