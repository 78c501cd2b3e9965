//! Follows a plan, and writes the LLVM function that runs a range of work-items, a vector at a time. It decides
//! nothing: all that it does by itself is to leave out what a constant makes needless.
//!
//! Invariants of the code:
//! - No value is poison, in any lane, active or not.
//! - A uniform or affine value is a scalar: the first lane's. Any other is a vector.
//! - A vector of truth values is a *mask*, whose elements have the plan's width and are all ones or all zeros.
//! - Whatever touches memory runs for at least one lane.
//! - Memory is touched only behind a check of the very offsets that are used, or of the ends of their range.
//!
//! Here a `Value` or a `Block` is LLVM's, and those of our IR are written `ir::Value` and `ir::Block`.
//!
//! | Job | Module |
//! | --- | --- |
//! | The function, and the loops over groups and vectors | [`entry`], [`item_loops`], [`jammed_rows`], [`stretch_loop`], [`filter`] |
//! | Whether a vector speculates | [`penalty`], [`stretch`] |
//! | Barriers and yields | [`coroutines`], [`frames`] |
//! | One version of the body, and the copies of its loops | [`version`], [`range_checks`], [`vector_loop`] |
//! | Clearing private arrays | [`private_memory`] |
//! | Blocks, masks and phis | [`control`] |
//! | One instruction | [`statements`], [`arithmetic`], [`packs`], [`cross_lane`], [`division`], [`guards`], [`memory`], [`ordering`] |
//! | What those are given | [`active`], [`code_copy`], [`values`], [`runtime`] |
//! | Building blocks | [`simd`], [`branches`], [`launch_data`], [`spill_area`] |

#![forbid(unsafe_code)]

mod active;
mod arithmetic;
mod branches;
mod code_copy;
mod control;
mod coroutines;
mod cross_lane;
mod division;
mod entry;
mod filter;
mod frames;
mod guards;
mod item_loops;
mod jammed_rows;
mod launch_data;
mod memory;
mod ordering;
mod packs;
mod penalty;
mod private_memory;
mod range_checks;
mod runtime;
mod simd;
mod spill_area;
mod statements;
mod stretch;
mod stretch_loop;
mod values;
mod vector_loop;
mod version;

pub use entry::generate;
