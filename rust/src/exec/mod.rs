//! Runs one launch of one piece of machine code. This is the edge at which kernels touch device memory.
//!
//! Every descriptor that compiled code sees covers memory that is valid for the whole call: a launch's buffers by the
//! contract of [`Launch::new`], constants through the loaded code, and the rest through the thread's [`Workspace`].

mod access;
mod atomic;
mod canaries;
mod code;
mod error;
mod imports;
mod lane_mask;
mod launch;
mod printf;
mod privatized;
mod running;
mod runtime_calls;
mod sanitizer;
mod scratch;
mod status;
mod subrange;
mod thread_run;
mod variables;
mod watchdog;

pub use code::Code;
pub use error::ResourceError;
pub use imports::imports;
pub use launch::{Binding, Launch};
pub use sanitizer::{Acceptance, ByteSet, Filter, Footprint, Watch, WatchedBuffer};
pub use scratch::{Scratch, free_spare_scratch};
pub use status::{Outcome, Status};
pub use subrange::{Subrange, UnitShape};
pub use thread_run::{Workspace, run_on_this_thread};
pub use variables::ProgramVariables;
pub use watchdog::supervise;
