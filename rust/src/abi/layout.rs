//! What the compiler tells `exec` about one piece of machine code.

use super::access::{AtomicKind, Site};
use super::objects::Object;
use super::ownership::Ownership;
use super::runtime_calls::RuntimeCall;
use serde::{Deserialize, Serialize};

/// Everything that must be known of a kernel's machine code to run it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub lanes: u64,
    /// With [`Geometry::Flat`], the rows of one unit of work. The code runs any box, but whole units fastest.
    pub unit_rows: u64,
    pub reductions: Vec<Reduction>,
    pub geometry: Geometry,
    pub objects: Vec<Object>,
    pub runtime_calls: Vec<RuntimeCall>,
    /// The code misses races in a launch for which one of these does not hold.
    pub ownerships: Vec<Ownership>,
    pub sites: Vec<Site>,
    /// A frame holds the private objects of one vector of work-items, and what it keeps across barriers.
    pub frame_bytes: u64,
    /// Whether each vector of a group needs a frame of its own.
    pub has_barriers: bool,
    pub spill_bytes: u64,
    /// The objects in global memory that it may write.
    pub written_objects: Vec<usize>,
    /// Whether it uses what an atomic finds in global memory, which depends on the order of the work-items.
    pub uses_global_atomics_results: bool,
}

/// A buffer that the kernel only combines values into, with one atomic operation whose result it ignores. Each
/// thread may update a privatized copy instead, and merge that into the buffer at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reduction {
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
