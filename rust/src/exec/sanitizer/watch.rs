//! What a sanitized launch is told about its buffers, and what it leaves for later commands.

#![forbid(unsafe_code)]

use super::byte_set::ByteSet;
use crate::abi::SourceLine;
use crate::exec::error::ResourceError;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::Arc;

/// The default takes all buffers to be set, and reports everything.
#[derive(Default)]
pub struct Watch {
    /// By argument.
    pub buffers: Vec<Option<WatchedBuffer>>,
    pub filter: Filter,
}

pub struct WatchedBuffer {
    /// The bytes of its storage that are set, to which the launch adds. `None` if all of its own are.
    pub set: Option<Arc<ByteSet>>,
    /// Where it starts in its storage.
    pub offset: usize,
    pub was_never_written: bool,
    /// For the launch to fill, if another command may run at the same time.
    pub footprint: Option<Footprint>,
}

/// The bytes of a buffer that a launch has touched.
pub struct Footprint {
    pub read: ByteSet,
    pub written: ByteSet,
    pub atomic: ByteSet,
}

impl Footprint {
    pub fn new(size: usize) -> Result<Footprint, ResourceError> {
        Ok(Footprint { read: ByteSet::new(size)?, written: ByteSet::new(size)?, atomic: ByteSet::new(size)? })
    }
}

impl Watch {
    pub fn partly_set(&self) -> Vec<usize> {
        (0..self.buffers.len()).filter(|&index| self.buffer(index).is_some_and(|it| it.set.is_some())).collect()
    }

    pub fn records_footprints(&self) -> bool {
        self.buffers.iter().flatten().any(|buffer| buffer.footprint.is_some())
    }

    /// For a launch that has copies of some arguments, for which `copied_size` answers. It leaves nothing for later
    /// commands.
    pub fn for_copies(&self, copied_size: impl Fn(usize) -> Option<usize>) -> Result<Watch, ResourceError> {
        // Arguments that share a storage must share the copy of its set too.
        let (mut copies, mut buffers) = (FxHashMap::<*const ByteSet, Arc<ByteSet>>::default(), Vec::new());
        for (argument, buffer) in self.buffers.iter().enumerate() {
            let mut buffer = buffer.as_ref().map(|it| WatchedBuffer { set: it.set.clone(), footprint: None, ..*it });
            if let Some((WatchedBuffer { set: Some(set), offset, .. }, size)) =
                buffer.as_mut().zip(copied_size(argument))
            {
                let copy = match copies.entry(Arc::as_ptr(set)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(Arc::new(ByteSet::new(set.capacity())?)),
                };
                copy.insert_from(set, *offset..*offset + size);
                *set = copy.clone();
            }
            buffers.push(buffer);
        }
        Ok(Watch { buffers, filter: self.filter.clone() })
    }

    pub fn buffer(&self, argument: usize) -> Option<&WatchedBuffer> {
        self.buffers.get(argument)?.as_ref()
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Watch").field("filter", &self.filter).finish_non_exhaustive()
    }
}

/// The findings that the user does not want to hear of.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub ignores_races: bool,
    pub ignores_uninitialised: bool,
    pub accepted: Vec<Acceptance>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Acceptance {
    pub kernel: String,
    /// In any of its files. `None` stands for all lines.
    pub line: Option<u32>,
}

impl Filter {
    pub fn accepts(&self, kernel: &str, place: Option<&SourceLine>) -> bool {
        let line = place.map(|place| place.line);
        self.accepted.iter().any(|it| it.kernel == kernel && (it.line.is_none() || it.line == line))
    }
}
