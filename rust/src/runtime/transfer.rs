//! Copies and fills of boxes of bytes.
//!
//! A [`Span`] is memory that stays valid while the value lives, so a [`Transfer`] is safe to run.

use super::history::{Action, Trace};
use super::{BackingStore, Memory, Region, settings, work_sharing};
use crate::jit::{ResourceError, Safety};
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
    owner: Option<Arc<Memory>>,
}

impl Span {
    /// `None` if the region leaves the object.
    pub fn in_memory(memory: Arc<Memory>, region: Region) -> Option<Span> {
        let region = region.at(memory.address).filter(|_| region.end() <= memory.size)?;
        Some(Span { region, owner: Some(memory) })
    }

    /// `None` if the region leaves the address space.
    ///
    /// # Safety
    /// The region, counted from `base`, must stay valid for the transfer's access until the span is dropped.
    pub unsafe fn on_host(base: usize, region: Region) -> Option<Span> {
        Some(Span { region: region.at(base)?, owner: None })
    }

    pub fn address(&self) -> usize {
        self.region.offset()
    }

    pub fn overlaps(&self, other: &Span) -> bool {
        self.region.overlaps(&other.region)
    }

    /// The memory object's storage, and the rows' bytes in that. `None` for the host's memory.
    fn in_storage(&self) -> Option<(&Arc<BackingStore>, impl Iterator<Item = Range<usize>>)> {
        let storage = &self.owner.as_ref()?.storage;
        let relative = |bytes: Range<usize>| bytes.start - storage.address()..bytes.end - storage.address();
        Some((storage, (0..self.region.rows()).map(move |row| relative(self.region.row(row)))))
    }

    pub(super) fn trace(&self, action: Action) -> Option<Trace> {
        let (storage, rows) = self.in_storage()?;
        Some(Trace { storage: Arc::downgrade(storage), action, bytes: rows.collect(), argument: None })
    }

    /// Notes that its bytes are written. If they come from a memory object, only those that are set there count.
    #[inline]
    pub(super) fn mark_set(&self, source: Option<&Span>) {
        if let Some(memory) = self.owner.as_ref().filter(|it| !it.storage.contents.is_whole()) {
            // Without room to follow the bytes, all count as set.
            if settings::safety() != Safety::Sanitize || self.mark_each_byte(source).is_err() {
                memory.storage.contents.set_all();
            }
        }
    }

    #[cold]
    fn mark_each_byte(&self, source: Option<&Span>) -> Result<(), ResourceError> {
        let unless_whole = |storage: &BackingStore| storage.contents.unless_set(0..storage.size());
        let Some((storage, rows)) = self.in_storage() else { return Ok(()) };
        let Some(set) = unless_whole(storage)? else { return Ok(()) };
        match source.and_then(Span::in_storage) {
            Some((origin, origin_rows)) if let Some(set_in_origin) = unless_whole(origin)? => {
                for (row, from) in rows.zip(origin_rows) {
                    let moved =
                        |run: Range<usize>| row.start + run.start - from.start..row.start + run.end - from.start;
                    set_in_origin.runs(from.clone()).into_iter().for_each(|run| set.insert(moved(run)));
                }
            }
            _ => rows.for_each(|row| set.insert(row)),
        }
        Ok(())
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

    fn source(&self) -> Option<&Span> {
        if let Source::Span(span) = &self.source { Some(span) } else { None }
    }

    pub(super) fn traces(&self) -> Vec<Trace> {
        let read = self.source().and_then(|source| source.trace(Action::Reads));
        self.target.trace(Action::Writes).into_iter().chain(read).collect()
    }

    pub fn run(&self, threads: usize) {
        let target = self.target.region;
        self.target.mark_set(self.source());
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
