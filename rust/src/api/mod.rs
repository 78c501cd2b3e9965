//! OpenCL's C entry points and ICD table: handles, validation and error codes.
//!
//! Each entry point is a safe function over checked types. `entry` wraps it for C, and `table` lists them all.

// The entry points take OpenCL's arguments.
#![allow(clippy::too_many_arguments)]

mod arena;
mod buffer_commands;
mod clock_rate;
mod context;
mod device;
mod device_info;
mod entry;
mod error;
mod event;
mod from_c;
mod gpu_hint;
mod handle;
mod image;
mod image_commands;
mod image_type;
mod info;
mod kernel;
mod launch;
mod memory;
mod memory_commands;
mod missing_features;
mod platform;
mod pointer;
mod program;
mod program_build;
mod properties;
mod queue;
mod sampler;
mod shared_memory;
mod submission;
mod table;
mod version;

pub use crate::runtime::{
    BackingStore, BuildRefusal, Moment, OfflineProgram, expect_cancellation, observing, set_printf_sink, settings,
};
pub use arena::owns;
pub use clock_rate::rank_below;
pub use error::take_failure_report;
pub use memory::storage_of;
pub use queue::{cancel_kernels, unfinished_commands};
pub use shared_memory::shared_allocation_at;
pub use table::dispatch_table;
pub use version::stay_behind;
