//! Makes the decisions. A [`Strategy`] comes first, since it says which transforms to run. [`make_plan`] then decides
//! the rest, about the transformed function.
//!
//! | Decision | Module |
//! | --- | --- |
//! | The dimension that lanes lie along, and tiling | [`geometry`] |
//! | Whether a vector runs several rows | [`jam`] |
//! | Whether to run on one lane, and else on how many | [`lock_step`], [`one_lane`], [`lane_count`] |
//! | On one lane, which early returns are tested ahead | [`filter`] |
//! | The arguments to compile in | [`specialization`] |
//! | The layout of private objects, and privatized reductions | [`objects`] |
//! | What the speculative version assumes, and what it tests ahead | [`speculation`], [`stretches`] |
//! | For each version: masks, divisions, blocks and guards | [`version`], [`arithmetic`] |
//! | Which of the kernel's own vectors stay together | [`packs`] |
//! | Each access's route, check and prefetch | [`address`], [`bounds`], [`routes`], [`permutations`], [`atomics`], [`prefetch`] |
//! | Each loop's copies | [`versioning`], [`vector_loops`] |

mod address;
mod arithmetic;
mod atomics;
mod bounds;
mod context;
mod cost;
mod filter;
mod geometry;
mod jam;
mod kernel;
mod lane_count;
mod lock_step;
mod objects;
mod one_lane;
mod packs;
mod permutations;
mod prefetch;
mod routes;
mod specialization;
mod speculation;
mod strategy;
mod stretches;
mod vector_loops;
mod version;
mod versioning;

pub use context::Request;
pub use kernel::make_plan;
pub use lock_step::LockStep;
pub use strategy::Strategy;
