//! The objects that a kernel can point into. In compiled code, a pointer is an object's index and an offset.

use serde::{Deserialize, Serialize};

/// Has no bytes.
pub const NULL_OBJECT: usize = 0;
/// For a pointer of unknown provenance. It stands for whichever object holds the address that is given as the offset.
pub const UNTRACED_OBJECT: usize = 1;
/// Each parameter has an object, followed by the kernel's variables.
pub const FIRST_ARGUMENT_OBJECT: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    pub name: String,
    pub element_bytes: Option<u64>,
    pub space: Space,
    pub storage: Storage,
}

/// Who shares a piece of memory. Constant memory counts as global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Space {
    Global,
    Local,
    Private,
}

impl Space {
    pub const ALL: [Space; 3] = [Space::Global, Space::Local, Space::Private];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    None,
    Argument,
    Constant {
        bytes: u64,
    },
    Local {
        bytes: u64,
    },
    /// Local memory of the size that the launch gives this other object.
    LocalLike(usize),
    /// The lanes' copies alternate every `granule` bytes, unless that is [`ONE_COPY`].
    Private {
        bytes: u64,
        granule: u64,
    },
}

/// The granule of a private object whose first copy serves all lanes.
pub const ONE_COPY: u64 = 0;

/// The alignment of OpenCL's largest type.
pub const OBJECT_ALIGNMENT: u64 = 128;

/// A frame starts with the barrier that its vector waits at.
pub const FRAME_HEADER_BYTES: u64 = OBJECT_ALIGNMENT;

/// Each private object's offset in a frame, and last where they end.
pub fn frame_offsets(objects: &[Object], lanes: u64) -> Vec<u64> {
    let mut offsets = vec![FRAME_HEADER_BYTES];
    for object in objects {
        let bytes = if let Storage::Private { bytes, .. } = object.storage { bytes * lanes } else { 0 };
        offsets.push(offsets[offsets.len() - 1] + bytes.next_multiple_of(OBJECT_ALIGNMENT));
    }
    offsets
}
