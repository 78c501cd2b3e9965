//! Instruments a kernel for `safety=sanitize`. `docs/sanitizer.md` has the design.
//!
//! It adds ordinary instructions and runtime calls, so the checks are planned and vectorized with the kernel. What the
//! kernel computes stays as it is.
//!
//! | Step | Module |
//! | --- | --- |
//! | Give each value that may be unset a *shadow* | [`shadows`] |
//! | Keep shadows in private and local memory | [`twins`] |
//! | Check the uses that are errors | [`pass`] |
//! | Tell the runtime of the accesses that may race, or that set a buffer's bytes | [`probes`] |
//! | Leave out what it would be told twice | [`repeats`] |

mod cursor;
mod pass;
mod probes;
mod repeats;
mod shadows;
mod twins;

pub use pass::instrument;
