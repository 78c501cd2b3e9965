//! Copies and fills of boxes of bytes.
//!
//! A [`Span`] is memory that stays valid while the value lives, so a [`Transfer`] is safe to run.

use super::{Memory, Region, work_sharing};
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

/// Below this, waking another thread costs more than it saves.
const MIN_SHARED_BYTES: usize = 1 << 20;
/// A long row is shared out in pieces of this size, which every fill pattern divides.
const PIECE_BYTES: usize = 128 << 10;
/// A fill copies its pattern in runs of up to this size.
const MAX_PATTERN_RUN_BYTES: usize = 8 << 10;

/// A region whose offsets are addresses.
pub struct Span {
    region: Region,
    _owner: Option<Arc<Memory>>,
}

impl Span {
    /// `None` if the region leaves the object.
    pub fn in_memory(memory: Arc<Memory>, region: Region) -> Option<Span> {
        let region = region.at(memory.address).filter(|_| region.end() <= memory.size)?;
        Some(Span { region, _owner: Some(memory) })
    }

    /// `None` if the region leaves the address space.
    ///
    /// # Safety
    /// The region, counted from `base`, must stay valid for the transfer's access until the span is dropped.
    pub unsafe fn on_host(base: usize, region: Region) -> Option<Span> {
        Some(Span { region: region.at(base)?, _owner: None })
    }

    pub fn address(&self) -> usize {
        self.region.offset()
    }

    pub fn overlaps(&self, other: &Span) -> bool {
        self.region.overlaps(&other.region)
    }
}

pub struct Transfer {
    source: Source,
    target: Span,
}

enum Source {
    Span(Span),
    Pattern(Arc<[u8]>),
}

impl Transfer {
    /// The spans have equally many rows of one length. A 1D array's layers may thus become a 2D image's rows.
    #[inline]
    pub fn copy(mut source: Span, mut target: Span) -> Transfer {
        assert_eq!(
            (source.region.extent()[0], source.region.rows()),
            (target.region.extent()[0], target.region.rows())
        );
        if !source.region.has_gaps() && !target.region.has_gaps() {
            (source.region, target.region) = (source.region.flattened(), target.region.flattened());
        }
        Transfer { source: Source::Span(source), target }
    }

    /// The pattern's length is a power of two, up to 128, that divides a row's.
    pub fn fill(pattern: &[u8], mut target: Span) -> Transfer {
        if !target.region.has_gaps() {
            target.region = target.region.flattened();
        }
        // Repeated, so that the fill moves long runs and not single patterns.
        let run = pattern.repeat(target.region.extent()[0].min(MAX_PATTERN_RUN_BYTES) / pattern.len());
        Transfer { source: Source::Pattern(run.into()), target }
    }

    pub fn run(&self, threads: usize) {
        let target = self.target.region;
        match &self.source {
            Source::Span(Span { region: source, .. }) => {
                let source = *source;
                // Pieces of overlapping memory would race. An application's pointer may well alias a buffer.
                let threads = if source.overlaps(&target) { 1 } else { threads };
                for_each_piece(target, threads, move |row, bytes| {
                    let (from, to) = (source.row(row).start + bytes.start, target.row(row).start + bytes.start);
                    // SAFETY: the piece lies in both spans, which outlive this call of `run`.
                    unsafe { ptr::copy(from as *const u8, to as *mut u8, bytes.len()) }
                });
            }
            Source::Pattern(run) => {
                let run = run.clone();
                for_each_piece(target, threads, move |row, bytes| {
                    let start = target.row(row).start;
                    for offset in bytes.clone().step_by(run.len()) {
                        let size = run.len().min(bytes.end - offset);
                        // SAFETY: the piece lies in the span, which outlives this call of `run`.
                        unsafe { ptr::copy_nonoverlapping(run.as_ptr(), (start + offset) as *mut u8, size) }
                    }
                });
            }
        }
    }
}

/// Covers `region` with calls of `move_bytes(row, bytes of that row)`.
fn for_each_piece(region: Region, threads: usize, move_bytes: impl Fn(usize, Range<usize>) + Send + Sync + 'static) {
    let width = region.extent()[0];
    if threads == 1 || region.bytes() < MIN_SHARED_BYTES {
        return (0..region.rows()).for_each(|row| move_bytes(row, 0..width));
    }
    let per_row = width.div_ceil(PIECE_BYTES);
    let grain = (PIECE_BYTES / width).max(1);
    work_sharing::share((region.rows() * per_row) as u64, threads, grain as u64, move |chunks| {
        for pieces in chunks {
            let (first, end) = (pieces.start as usize, pieces.end as usize);
            for row in first / per_row..end.div_ceil(per_row) {
                let byte = |piece: usize| (piece.saturating_sub(row * per_row) * PIECE_BYTES).min(width);
                move_bytes(row, byte(first)..byte(end));
            }
        }
    });
}
