//! What compiled code and the code that runs it agree on. Plain data, with no tie to LLVM.

use super::{KernelSignature, ParameterKind};
use serde::{Deserialize, Serialize};
use std::sync::atomic::AtomicBool;

/// Everything that must be known of a kernel's machine code to run it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub lanes: u64,
    /// The most promising first.
    pub rivals: Vec<Rival>,
    /// The fields for whose values it may pay to compile the kernel again.
    pub telling_fields: Vec<TellingField>,
    pub accumulators: Vec<Accumulator>,
    pub geometry: Geometry,
    pub objects: Vec<Object>,
    pub notices: Vec<Notice>,
    pub sites: Vec<Site>,
    /// A frame holds the private objects of one vector of work-items, and what it keeps across barriers.
    pub frame_bytes: u64,
    /// Whether each vector of a group needs a frame of its own.
    pub has_barriers: bool,
    pub exchange_bytes: u64,
}

/// A change that may make a kernel's code faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rival {
    Shortcut,
    Lanes(u32),
}

/// A scalar among a launch's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TellingField {
    pub offset: u64,
    pub bytes: u64,
    /// It only counts a loop, which gains nothing if that is long.
    pub only_if_small: bool,
}

/// A buffer that the kernel only combines values into, with one atomic operation whose result it ignores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accumulator {
    pub object: usize,
    /// Has an [identity](AtomicKind::identity), and is never `Sub`.
    pub kind: AtomicKind,
    pub cell_bytes: u64,
}

/// How work-items are dealt to lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Geometry {
    /// Along one dimension of the whole range, across the borders of groups.
    Flat { lane_dimension: usize },
    /// Along one dimension of one group at a time.
    Groups { lane_dimension: usize },
    /// As if each group were a single row.
    PackedGroups,
}

impl Geometry {
    /// The dimension that each axis of the loops runs over. Lanes lie along axis 0.
    pub fn dimensions(self) -> [usize; 3] {
        match self {
            Geometry::Flat { lane_dimension } | Geometry::Groups { lane_dimension } => {
                [[0, 1, 2], [1, 0, 2], [2, 0, 1]][lane_dimension]
            }
            Geometry::PackedGroups => [0, 1, 2],
        }
    }

    /// The lengths of the loops over one group's work-items, by axis.
    pub fn group_extent(self, local: [usize; 3]) -> [usize; 3] {
        if self == Geometry::PackedGroups {
            [local.iter().product(), 1, 1]
        } else {
            self.dimensions().map(|dimension| local[dimension])
        }
    }
}

/// The names that compiled code defines and imports.
pub mod symbol {
    /// `fn(*mut Worker)`
    pub const ENTRY: &str = "joclrs_entry";
    /// The addresses of the objects of constant storage.
    pub const CONSTANTS: &str = "joclrs_constants";
    /// `fn(*mut Worker, site: u32, lanes: u64, object: u32, common_offset: i64, first_index: i64)`
    pub const ACCESS: &str = "joclrs_access";
    /// `fn(*mut Worker, notice: u32, line: u32, lanes: u64)`
    pub const NOTIFY: &str = "joclrs_notify";
    /// `fn(*mut Worker, barrier: u32, line: u32, absent_lanes: u64)`, where barrier 0 is the kernel's end.
    pub const ARRIVE: &str = "joclrs_arrive";
}

/// Given to [`symbol::ARRIVE`] as the barrier, before a group's vectors go on to their next one.
pub const NO_ARRIVAL: u32 = u32::MAX;

/// One thread's view of a launch.
#[repr(C)]
pub struct Worker {
    pub fields: *const u8,
    pub descriptors: *const Descriptor,
    pub frames: *mut u8,
    pub frame_bytes: u64,
    pub exchange: *mut u8,
    pub stop: *const AtomicBool,
    /// The box of units to run, by axis.
    pub from: [u64; 3],
    pub to: [u64; 3],
    /// Compiled code keeps the rest current: the running vector's frame, and where its first lane is.
    pub frame: *mut u8,
    pub position: [u64; 3],
    pub group: [u64; 3],
}

/// Where an object lies. A private object has the address of its copy in the first frame, whichever item asks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    pub address: u64,
    pub size: u64,
    /// 0 if writes are refused.
    pub writable_size: u64,
    /// The object is this thread's own copy of an [`Accumulator`].
    pub is_subtotal: bool,
}

/// Byte offsets into a launch's fields. Sizes are three `u64`s each.
pub mod field {
    pub const OFFSET: u64 = 0;
    pub const GLOBAL_SIZE: u64 = 24;
    pub const LOCAL_SIZE: u64 = 48;
    pub const GROUPS: u64 = 72;
    pub const DIMENSIONS: u64 = 96;
    pub const ARGUMENTS: u64 = 104;
}

/// Each argument's offset in the fields, and last the fields' size.
pub fn argument_offsets(signature: &KernelSignature) -> Vec<u64> {
    let mut offsets = vec![field::ARGUMENTS];
    for parameter in &signature.parameters {
        let bytes = match parameter.kind {
            ParameterKind::Value { size } => (size as u64).next_multiple_of(8),
            ParameterKind::Image { .. } => 64,
            ParameterKind::Sampler => 8,
            _ => 0,
        };
        offsets.push(offsets[offsets.len() - 1] + bytes);
    }
    offsets
}

pub const MOST_LANES: u64 = 64;

/// On one lane, an access to so many components moves them as one vector.
pub const FEWEST_PACKED_COMPONENTS: u64 = 8;

/// Byte offsets into the area in which compiled code and its helpers pass one value per lane.
pub mod exchange {
    pub const OBJECTS: u64 = 0;
    pub const INDICES: u64 = 4 * super::MOST_LANES;
    /// One row of all lanes for each component or operand.
    pub const VALUES: u64 = INDICES + 8 * super::MOST_LANES;
}

/// Local memory is followed by this much, so that a wide load may run past its last element.
pub const LOCAL_SLACK_BYTES: u64 = 256;

/// Has no bytes.
pub const NULL_OBJECT: usize = 0;
/// Stands for whichever object holds the address that is given as the offset.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The lanes' copies alternate every `granule` bytes.
    Private {
        bytes: u64,
        granule: u64,
    },
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccessKind {
    Load,
    VolatileLoad,
    Store,
    Atomic(AtomicKind),
}

impl AccessKind {
    pub fn writes(self) -> bool {
        matches!(self, AccessKind::Store | AccessKind::Atomic(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AtomicKind {
    Add,
    Sub,
    And,
    Or,
    Xor,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    Swap,
    CompareSwap,
}

impl AtomicKind {
    pub const ALL: [AtomicKind; 11] = {
        use AtomicKind::*;
        [Add, Sub, And, Or, Xor, SignedMin, SignedMax, UnsignedMin, UnsignedMax, Swap, CompareSwap]
    };

    /// The operand that changes nothing, where operands can be combined beforehand.
    pub fn identity(self, bits: u32) -> Option<i64> {
        use AtomicKind::*;
        let lowest = i64::MIN >> (64 - bits);
        match self {
            Add | Sub | Or | Xor | UnsignedMax => Some(0),
            And | UnsignedMin => Some(-1),
            SignedMin => Some(!lowest),
            SignedMax => Some(lowest),
            Swap | CompareSwap => None,
        }
    }

    /// The operation that combines two operands of this one.
    pub fn combining(self) -> AtomicKind {
        if self == AtomicKind::Sub { AtomicKind::Add } else { self }
    }
}

/// An access in the code, as its slow path needs it. A lane's offset is a common one plus `scale` times its index.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    pub line: u32,
    pub kind: AccessKind,
    pub component_bytes: u64,
    pub components: u64,
    pub index: Option<IndexType>,
    pub scale: i64,
    /// If the indices count from the first by this step, only the first is passed.
    pub step: Option<i64>,
    pub object_varies: bool,
    pub pattern: Pattern,
    pub check: Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Check {
    /// The compiler proved the access in bounds, which leaves no slow path.
    Proved,
    /// One check before the access's loop usually covers all iterations.
    BeforeLoop,
    EachTime,
}

/// How the lanes of an access's fast path reach memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pattern {
    OnePlace,
    Contiguous,
    Strided,
    /// Evenly spaced if a test says so, and else per lane.
    Tested,
    PerLane,
    /// Each lane's object must be found first.
    Untraced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IndexType {
    Signed32,
    Unsigned32,
    Wide,
}

/// Something that compiled code tells the runtime, with 64-bit operands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    /// The format comes first.
    Print(Vec<PrintOperand>),
    /// The image's address, x, y, z, and whether it is a write.
    StrayPixel,
    DivisionByZero,
    Unreachable,
    Trap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PrintOperand {
    Int {
        bits: u32,
        components: usize,
    },
    /// Each component is passed as a `double`.
    Float {
        bits: u32,
        components: usize,
    },
    Pointer,
}
