//! What `safety=sanitize` does while a kernel runs. `docs/sanitizer.md` has the design.
//!
//! Compiled code follows uninitialised values by itself, and calls here for a buffer's unset bytes, to report a use,
//! and before each access that may race. A finding does not stop the launch, which fails at its end.
//!
//! | Job | Module |
//! | --- | --- |
//! | What the runtime gives a launch, and gets back | [`watch`], [`byte_set`] |
//! | Each location's last accesses | [`cells`], [`record`], [`shadow`] |
//! | Whether one access happens before another | [`happens_before`], [`numbering`] |
//! | One thread's checks | [`checker`], [`operands`], [`race_check`], [`batch`], [`early_stores`] |
//! | Reports | [`findings`], [`wording`] |

mod batch;
mod byte_set;
mod cells;
mod checker;
mod early_stores;
mod findings;
mod happens_before;
mod numbering;
mod operands;
mod race_check;
mod record;
mod shadow;
mod watch;
mod wording;
mod words;

pub use byte_set::ByteSet;
pub(super) use checker::Checker;
pub(super) use findings::Findings;
pub(super) use numbering::Numbering;
pub(super) use operands::Operands;
pub(super) use shadow::LaunchShadow;
pub use watch::{Acceptance, Filter, Footprint, Watch, WatchedBuffer};
