//! Every threshold that steers the compiler.
//!
//! None of them carries safety: any values give correct code, which only differs in its speed and its time to compile.
//! The limits that safety rests on are in `abi::limits`, and the facts about a processor are in its `Target`.

#![forbid(unsafe_code)]

#[derive(Clone, Debug)]
pub struct Tuning {
    pub launch: LaunchTuning,
    pub legalize: LegalizeTuning,
    pub cost: CostTuning,
    pub lanes: LaneTuning,
    pub speculation: SpeculationTuning,
    pub loops: LoopTuning,
    pub memory: MemoryTuning,
    pub prefetch: PrefetchTuning,
    /// A block of up to this many plain instructions costs less to run with an empty mask than to test for one.
    pub max_unskipped_instructions: usize,
    /// How often a spin loop goes round before it yields. A lock that another thread holds is usually free by then.
    pub spins_per_yield: u32,
    /// LLVM's code motion and register allocation take time for each value and each block that it lives across. Beyond
    /// these many blocks, first the one and then the other give way to something that takes linear time.
    pub max_blocks_for_code_motion: usize,
    pub max_blocks_for_optimising: usize,
}

/// Sorts launches into the classes that share machine code.
#[derive(Clone, Debug)]
pub struct LaunchTuning {
    /// Shorter rows waste too many lanes.
    pub min_row_items: usize,
    /// The range of `SizeClass::Modest`.
    pub min_modest_items: usize,
    pub max_modest_items: usize,
    pub min_vast_items: usize,
    /// The largest work-group that we make where the application leaves the local size to us.
    pub max_chosen_group_items: usize,
}

#[derive(Clone, Debug)]
pub struct LegalizeTuning {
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
    /// Whether LLVM unrolls the loops that it finds short, or that the source marks.
    pub unrolls_short_loops: bool,
    /// These three limit a loop that is unrolled because it counts through a small array.
    pub max_unrolled_iterations: i64,
    pub max_unrolled_instructions: usize,
    pub max_unrolled_array_bytes: u64,
    /// For all such loops of a kernel, which bounds the time to compile them.
    pub unroll_budget_instructions: usize,
    /// Rotating a loop takes time for each pair of the values that it carries. So does InstCombine, though less.
    pub max_rotated_phis: usize,
    pub max_combined_phis: usize,
    /// LLVM's `mem2reg` takes time for each pair of a function's variables.
    pub max_variables_for_mem2reg: usize,
}

/// The cost model. A plain instruction or a contiguous access costs 1.
#[derive(Clone, Debug)]
pub struct CostTuning {
    /// A loop is taken to repeat this often, down to `max_loop_depth`.
    pub loop_iterations: u64,
    pub max_loop_depth: u32,
    /// For lanes that lie up to `max_strided_elements` apart. Any further apart cost `per_lane_access`.
    pub strided_access: u64,
    pub max_strided_elements: u64,
    pub per_lane_access: u64,
    pub division: u64,
    /// The test for lanes that take a rare branch.
    pub rare_branch: u64,
    /// Lanes leave the launch's own dimension only for one whose accesses cost less than this share of its.
    pub max_turned_percent: u64,
}

#[derive(Clone, Debug)]
pub struct LaneTuning {
    /// One work-item's private memory, beyond which a vector's would swamp the caches.
    pub max_private_bytes: u64,
    /// Beyond these many varying instructions, two or four machine vectors gain little and take long to compile.
    pub max_doubled_instructions: u64,
    pub max_quadrupled_instructions: u64,
    /// The registers that a loop needs beside what it carries: in all for two machine vectors, and each for four.
    pub spare_registers_doubled: u64,
    pub spare_registers_quadrupled: u64,
    /// With so many vector registers, the autotuner tries twice the lanes for every kernel.
    pub min_registers_to_try_doubling: u64,
    /// The registers that each word of an access takes while it is shuffled.
    pub registers_per_accessed_word: u64,
    /// With this share of its vector work in packs, a kernel's lanes go by the size of those.
    pub min_packed_percent: u64,
    /// The registers that its widest pack may then fill, and the share of all registers that a loop may carry.
    pub max_pack_registers: u64,
    pub max_carried_percent: u64,
    /// With more varying instructions, and this share of its work in packs, a kernel gets one register for a pack.
    /// An instruction on 64 bits counts twice.
    pub max_unpacked_instructions: u64,
    pub min_long_packed_percent: u64,
    /// With this share of its work in gathers and scatters of scratch memory, a kernel has no latency to hide.
    pub min_scratch_gather_percent: u64,
    /// A kernel whose private arrays overflow the cache still gets this many lanes.
    pub min_private_table_lanes: u64,
    /// A kernel that gathers or scatters starts with at most so many, since each lane of those is code to compile. If
    /// an inner loop does, it starts with one machine vector: more rows than that may not fit one set of the cache.
    pub max_first_gathering_lanes: u64,
    /// The machine vectors that a launch of `SizeClass::Modest` starts with.
    pub modest_launch_vectors: u64,
    /// A store of at least so many components, of at most this width, is costly to spread over lanes.
    pub min_long_vector_components: u64,
    pub max_long_vector_component_bytes: u64,
    /// A loop does little but gather if it has so many gathers, and at most so many instructions for each.
    pub min_gathers: usize,
    pub instructions_per_gather: usize,
    /// Lanes that lie more elements apart walk rows of their own.
    pub max_near_elements: u64,
    /// The work-items that a filter selects run its instructions again.
    pub max_filter_instructions: usize,
}

#[derive(Clone, Debug)]
pub struct SpeculationTuning {
    /// Bounds the time to compile a kernel twice.
    pub max_instructions: usize,
    /// The speculative version must spare one in this many of the instructions that run on vectors.
    pub instructions_per_saving: u64,
    /// A bailout adds this to a penalty, of which each vector takes 1 away. Vectors don't speculate while the penalty
    /// is at `max_penalty` or above.
    pub penalty_per_bailout: u32,
    pub max_penalty: u32,
}

#[derive(Clone, Debug)]
pub struct LoopTuning {
    /// The instructions of all the loops of a kernel that get two versions, which bounds the time to compile them.
    pub versioning_budget_instructions: usize,
    /// In a loop with more instructions than this for each affine access, the checks hardly show.
    pub max_instructions_per_access: usize,
    /// A loop that repeats less often runs its checks faster than it would hoist them.
    pub min_versioned_repeats: u32,
    /// Of a fully unrolled loop. Most are sums for addresses, which fold away.
    pub max_unrolled_instructions: usize,
    /// A loop in which each lane walks a row of its own is unrolled by this factor, if it is this short.
    pub row_walk_iterations: u32,
    pub max_row_walk_instructions: usize,
    /// In a loop that is vectorized across its iterations, each store is tested against all that it may overlap.
    pub max_overlap_tests: usize,
    /// Such a loop runs this many machine vectors at once, and then its rest on lanes fewer by `epilogue_ratio`.
    pub interleaved_vectors: u64,
    pub epilogue_ratio: u64,
    /// The height of a tile, where the loops over work-items are tiled.
    pub tile_rows: u64,
    /// The rows that one vector runs at once, and the instructions that may be copied for all of them.
    pub max_jammed_rows: u64,
    pub max_jammed_instructions: u64,
    /// For each word that a row carries round a loop: two machine vectors, and as many again for the operands.
    pub registers_per_jammed_word: u64,
}

#[derive(Clone, Debug)]
pub struct MemoryTuning {
    pub max_coalesced_components: u64,
    /// Up to this many elements of a private array, trying each of them beats a gather or a scatter.
    pub max_tried_elements: u64,
    /// A constant table that fits so many vector registers is permuted, and not gathered from.
    pub max_table_registers: u64,
    /// A window of local memory is permuted for lanes that fill so many registers, at the square of that in cost.
    pub max_window_registers: u64,
    /// In a group with longer rows, so few vectors have a clamped lane that a test for a run is cheaper than a window.
    pub max_windowed_row_vectors: u64,
    /// For a pointer of unknown provenance. Each costs a comparison of all lanes; the slow path tries the others.
    pub max_searched_objects: usize,
    /// A gather, a scatter or a strided access that runs often has a load or a store for each lane. That is as fast as
    /// the instructions for it or faster, but takes far longer to compile.
    pub unrolls_gathers: bool,
    /// A smaller private array is cleared whole for each work-item.
    pub min_lazily_cleared_bytes: u64,
    /// The most components in a shuffle block for which transposing blocks beats one general shuffle.
    pub max_transposed_components: u64,
}

#[derive(Clone, Debug)]
pub struct PrefetchTuning {
    pub stream_bytes_ahead: u64,
    /// For lanes that are more than a cache line apart.
    pub wide_stream_bytes_ahead: u64,
    /// Lanes at most so many cache lines apart, as in an array of large structs, are taken to use all between them.
    pub max_dense_lines: u64,
    /// The cache lines that are fetched for the next tile.
    pub tile_lines: u64,
    /// The processor follows a loop's steps of up to this many cache lines by itself.
    pub max_followed_lines: u64,
    pub rows_ahead: i64,
    /// The rows of a column that is at most this long each fetch along themselves instead. All those lines must stay
    /// in the cache until later vectors come.
    pub max_short_column_rows: i64,
    pub short_column_bytes_ahead: u64,
    pub indices_ahead: i64,
    /// A smaller table stays in a core's own caches.
    pub min_table_bytes: u64,
}

impl Tuning {
    /// An index's bits below this one are taken to differ within a vector, and the rest not.
    pub const LANE_BITS: u32 = 5;
    /// How many instructions deep an analysis follows an expression.
    pub const MAX_SEARCH_DEPTH: u32 = 12;

    pub const DEFAULT: Tuning = Tuning {
        launch: LaunchTuning {
            min_row_items: 8,
            min_modest_items: 512,
            max_modest_items: 2048,
            min_vast_items: 1 << 19,
            max_chosen_group_items: 256,
        },
        legalize: LegalizeTuning {
            max_promoted_bytes: 4096,
            max_copy_pieces: 128,
            max_fill_pieces: 8,
            max_short_math_instructions: 20,
            max_provenance_depth: 8,
            unrolls_short_loops: true,
            max_unrolled_iterations: 16,
            max_unrolled_instructions: 700,
            max_unrolled_array_bytes: 256,
            unroll_budget_instructions: 2500,
            max_rotated_phis: 200,
            max_combined_phis: 500,
            max_variables_for_mem2reg: 200,
        },
        cost: CostTuning {
            loop_iterations: 8,
            max_loop_depth: 6,
            strided_access: 3,
            max_strided_elements: 4,
            per_lane_access: 8,
            division: 8,
            rare_branch: 4,
            max_turned_percent: 66,
        },
        lanes: LaneTuning {
            max_private_bytes: 64 << 10,
            max_doubled_instructions: 500,
            max_quadrupled_instructions: 80,
            spare_registers_doubled: 4,
            spare_registers_quadrupled: 2,
            min_registers_to_try_doubling: 32,
            registers_per_accessed_word: 4,
            min_packed_percent: 66,
            max_pack_registers: 4,
            max_carried_percent: 50,
            max_unpacked_instructions: 4000,
            min_long_packed_percent: 90,
            min_scratch_gather_percent: 33,
            min_private_table_lanes: 4,
            max_first_gathering_lanes: 16,
            modest_launch_vectors: 2,
            min_long_vector_components: 8,
            max_long_vector_component_bytes: 2,
            min_gathers: 2,
            instructions_per_gather: 12,
            max_near_elements: 16,
            max_filter_instructions: 24,
        },
        speculation: SpeculationTuning {
            max_instructions: 500,
            instructions_per_saving: 16,
            penalty_per_bailout: 7,
            max_penalty: 32,
        },
        loops: LoopTuning {
            versioning_budget_instructions: 300,
            max_instructions_per_access: 25,
            min_versioned_repeats: 3,
            max_unrolled_instructions: 700,
            row_walk_iterations: 4,
            max_row_walk_instructions: 40,
            max_overlap_tests: 12,
            interleaved_vectors: 2,
            epilogue_ratio: 4,
            tile_rows: 32,
            max_jammed_rows: 4,
            max_jammed_instructions: 480,
            registers_per_jammed_word: 4,
        },
        memory: MemoryTuning {
            max_coalesced_components: 16,
            max_tried_elements: 10,
            max_table_registers: 4,
            max_window_registers: 2,
            max_windowed_row_vectors: 4,
            max_searched_objects: 8,
            unrolls_gathers: true,
            min_lazily_cleared_bytes: 512,
            max_transposed_components: 4,
        },
        prefetch: PrefetchTuning {
            stream_bytes_ahead: 1024,
            wide_stream_bytes_ahead: 2048,
            max_dense_lines: 2,
            tile_lines: 2,
            max_followed_lines: 4,
            rows_ahead: 8,
            max_short_column_rows: 256,
            short_column_bytes_ahead: 256,
            indices_ahead: 24,
            min_table_bytes: 1 << 20,
        },
        max_unskipped_instructions: 8,
        spins_per_yield: 64,
        max_blocks_for_code_motion: 1500,
        max_blocks_for_optimising: 4000,
    };
}

#[cfg(test)]
impl Default for LegalizeTuning {
    fn default() -> LegalizeTuning {
        Tuning::DEFAULT.legalize
    }
}
