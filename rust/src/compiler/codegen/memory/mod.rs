//! Memory accesses. [`access`] follows an access's route, and the other modules are the steps on the way.
//!
//! | Step | Module |
//! | --- | --- |
//! | Find the object | [`bounds`], [`search`] |
//! | Check the offsets | [`checks`] |
//! | Move the data | [`one_place`], [`runs`], [`gather_scatter`], [`transpose`], [`table`], [`private`], [`atomics`] |
//! | After a failed check | [`slow_path`] |

mod access;
mod atomics;
mod bounds;
mod checks;
mod context;
mod gather_scatter;
mod one_place;
mod pointers;
mod prefetch;
mod private;
mod runs;
mod search;
mod slow_path;
mod table;
mod transpose;

pub use access::emit_access;
pub use bounds::{Bounds, elements_below, offset_limit};
pub use context::AccessContext;
pub use runs::access_iterations;
