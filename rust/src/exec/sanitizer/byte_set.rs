//! A set of a buffer's bytes, to which any thread may add.

#![forbid(unsafe_code)]

use super::words::Words;
use crate::exec::error::ResourceError;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// One bit for each byte.
pub struct ByteSet(Words);

impl ByteSet {
    /// An empty set of the offsets below `size`.
    pub fn new(size: usize) -> Result<ByteSet, ResourceError> {
        Words::new(size.div_ceil(64) as u64).map(ByteSet)
    }

    pub fn insert(&self, bytes: Range<usize>) {
        for (index, mask) in masks(bytes) {
            match mask {
                u64::MAX => self.0[index].store(mask, Relaxed),
                _ if self.0[index].load(Relaxed) & mask == mask => {}
                _ => _ = self.0[index].fetch_or(mask, Relaxed),
            }
        }
    }

    /// Inserts what `other` has of `bytes`.
    pub fn insert_from(&self, other: &ByteSet, bytes: Range<usize>) {
        masks(bytes).for_each(|(index, mask)| _ = self.0[index].fetch_or(other.0[index].load(Relaxed) & mask, Relaxed));
    }

    /// The offsets that it has room for.
    pub fn capacity(&self) -> usize {
        64 * self.0.len()
    }

    pub fn contains_all(&self, bytes: Range<usize>) -> bool {
        masks(bytes).all(|(index, mask)| self.0[index].load(Relaxed) & mask == mask)
    }

    pub fn contains_any(&self, bytes: Range<usize>) -> bool {
        masks(bytes).any(|(index, mask)| self.0[index].load(Relaxed) & mask != 0)
    }

    /// Its longest runs within `bytes`, in order.
    pub fn runs(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (index, mask) in masks(bytes) {
            let mut word = self.0[index].load(Relaxed) & mask;
            while word != 0 {
                let first = word.trailing_zeros();
                let end = first + (word >> first).trailing_ones();
                let run = 64 * index + first as usize..64 * index + end as usize;
                match runs.last_mut().filter(|last| last.end == run.start) {
                    Some(last) => last.end = run.end,
                    None => runs.push(run),
                }
                word &= u64::MAX.unbounded_shl(end);
            }
        }
        runs
    }
}

/// Each word that has some of `bytes`, with their bits.
fn masks(bytes: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (bytes.start / 64..bytes.end.div_ceil(64)).map(move |index| {
        let from = |byte: usize| u64::MAX.unbounded_shl(byte.saturating_sub(64 * index).min(64) as u32);
        (index, from(bytes.start) & !from(bytes.end))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_joined_across_words_and_cut_to_the_range() {
        let set = ByteSet::new(300).unwrap();
        [3..5, 60..64, 64..200, 299..300].into_iter().for_each(|bytes| set.insert(bytes));
        assert_eq!(set.runs(0..300), [3..5, 60..200, 299..300]);
        assert_eq!(set.runs(4..130), [4..5, 60..130]);
        assert!(set.contains_all(60..200) && !set.contains_all(59..200) && !set.contains_all(60..201));
        assert!(set.contains_any(0..4) && !set.contains_any(200..299));
    }
}
