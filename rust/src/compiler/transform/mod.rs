//! Passes that change the IR before it is planned. Each leaves it valid, and what a work-item computes as it was.

#![forbid(unsafe_code)]

mod coalesce;
mod dead_code;
mod jam;
mod rebase;
mod row_walks;
mod sanitizer;
mod scalar_promotion;
mod turns;

pub use coalesce::coalesce_accesses;
pub use dead_code::remove_dead_code;
pub use jam::jam_rows;
pub use rebase::rebase_offsets;
pub use row_walks::row_walks;
pub use sanitizer::instrument;
pub use scalar_promotion::promote_scalars;
pub use turns::insert_turns;
