//! Facts about a function. An analysis only reads the IR, and decides nothing: that is the plan's job.
//!
//! | Question | Module |
//! | --- | --- |
//! | Which sums of multiples is an integer made of? | [`affine`], and with products of arguments [`polynomial`] |
//! | How does a value differ from lane to lane? | [`shape`], [`uniformity`] |
//! | Which private objects are the same in all lanes? | [`uniform_objects`] |
//! | Where do lanes wait while others run? | [`frontiers`], and with the shapes [`divergence`] |
//! | Which test would make a value uniform? | [`guard`] |
//! | Which values are known before a work-item runs? | [`launch_values`] |
//! | How does a loop count? | [`induction`], for any of its values [`recurrence`], and as a guess [`likely_step`] |
//! | How large can an offset be? | [`range`] |
//! | Can two accesses meet? | [`alias`] |
//! | Can those of two work-items race? | [`conflicts`], [`barrier_intervals`], [`ownership`] |
//! | Can work-items talk through local memory without a barrier? | [`exchanges`] |
//! | May a loop wait for another work-item? | [`spin_loops`], [`retry`] |

#![forbid(unsafe_code)]

pub mod affine;
pub mod alias;
pub mod barrier_intervals;
pub mod conflicts;
pub mod divergence;
pub mod exchanges;
pub mod frontiers;
pub mod guard;
pub mod induction;
pub mod launch_values;
pub mod likely_step;
pub mod ownership;
pub mod polynomial;
pub mod range;
pub mod recurrence;
pub mod retry;
pub mod shape;
pub mod slice;
pub mod spin_loops;
pub mod uniform_objects;
pub mod uniformity;
