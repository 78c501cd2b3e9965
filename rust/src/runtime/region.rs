//! Boxes of bytes, as OpenCL's rectangular commands and images name them.

#![forbid(unsafe_code)]

use std::ops::Range;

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

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn end(&self) -> usize {
        self.end
    }

    pub fn extent(&self) -> [usize; 3] {
        self.extent
    }

    pub fn pitches(&self) -> (usize, usize) {
        (self.row_pitch, self.slice_pitch)
    }

    pub(super) fn rows(&self) -> usize {
        self.extent[1] * self.extent[2]
    }

    pub(super) fn bytes(&self) -> usize {
        self.extent[0] * self.rows()
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.end - self.offset != self.bytes()
    }

    /// The bytes of a row, counted through all slices.
    pub(super) fn row(&self, index: usize) -> Range<usize> {
        let start = self.offset + index / self.extent[1] * self.slice_pitch + index % self.extent[1] * self.row_pitch;
        start..start + self.extent[0]
    }

    /// The same box, `base` bytes further on.
    pub fn at(self, base: usize) -> Option<Region> {
        let end = self.end.checked_add(base)?;
        Some(Region { offset: self.offset + base, end, ..self })
    }

    /// The same bytes as one row. There must be no gaps.
    pub(super) fn flattened(self) -> Region {
        let size = self.bytes();
        Region { extent: [size, 1, 1], row_pitch: size, slice_pitch: size, ..self }
    }

    pub(super) fn overlaps(&self, other: &Region) -> bool {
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
