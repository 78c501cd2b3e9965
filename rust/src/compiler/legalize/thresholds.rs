//! The numbers that steer legalization. None of them carries safety: any values give correct code.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thresholds {
    /// A larger private variable stays in memory.
    pub max_promoted_bytes: u64,
    /// A copy of more scalars becomes a loop.
    pub max_copy_pieces: usize,
    /// Likewise for a fill. It is expanded only when its target stays in memory, where a loop costs little.
    pub max_fill_pieces: usize,
    /// A longer math function stays a call for a while, so that LLVM can share it or hoist it.
    pub max_short_math_instructions: usize,
    /// How many operations deep an integer is searched for the pointer that it was made from.
    pub max_provenance_depth: u32,
    /// These three limit a loop that is unrolled because it counts through a small array.
    pub max_unrolled_iterations: i64,
    pub max_unrolled_instructions: usize,
    pub max_unrolled_array_bytes: u64,
    /// For all such loops of a kernel, which bounds the time to compile them.
    pub unroll_budget_instructions: usize,
    /// These two bound scalar promotion's search for the uses of a loaded value.
    pub max_promotion_depth: u32,
    pub max_promotion_users: usize,
}

impl Default for Thresholds {
    fn default() -> Thresholds {
        Thresholds {
            max_promoted_bytes: 4096,
            max_copy_pieces: 128,
            max_fill_pieces: 8,
            max_short_math_instructions: 20,
            max_provenance_depth: 8,
            max_unrolled_iterations: 16,
            max_unrolled_instructions: 700,
            max_unrolled_array_bytes: 256,
            unroll_budget_instructions: 2500,
            max_promotion_depth: 8,
            max_promotion_users: 4,
        }
    }
}
