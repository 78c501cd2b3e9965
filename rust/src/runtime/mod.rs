//! Contexts, memory objects, queues, events, programs and the worker pool.
//!
//! Arguments arrive validated. Objects are shared through `Arc`, and each holds what it needs alive. No lock is
//! held while a callback runs, nor while an object that may have callbacks is dropped.

mod backing_store;
mod built_kernel;
mod callbacks;
mod cancellation;
mod contents;
mod context;
mod device;
mod dispatch;
mod event;
mod failure;
mod history;
mod identity;
mod image;
mod image_format;
mod job;
mod kernel;
mod launch_settings;
mod logger;
mod memory;
mod observer;
mod offline;
mod platform;
mod pool;
mod program;
mod queue;
mod region;
pub mod settings;
mod shared_memory;
mod transfer;
mod wait;
mod watching;
mod work;
mod work_sharing;
mod workers;

pub use crate::jit::{EXTENSIONS, FEATURES, Header, LATER_EXTENSIONS, Program as Binary, ProgramKind};
pub use backing_store::BackingStore;
pub use built_kernel::ArgumentValue;
pub use callbacks::Destructors;
pub use cancellation::expect_cancellation;
pub use context::{Context, ErrorHandler};
pub use device::Device;
pub use dispatch::set_printf_sink;
pub use event::{Event, Queue, Stage};
pub use failure::Failure;
pub use identity::Identity;
pub use image::Image;
pub use image_format::ImageFormat;
pub use kernel::{Kernel, Sampler, UnboundArgument};
pub use memory::Memory;
pub use observer::{Moment, observing};
pub use offline::OfflineProgram;
pub use platform::Platform;
pub use program::{Build, BuildRefusal, BuildStep, Program};
pub use queue::{Command, Fencing};
pub use region::Region;
pub use shared_memory::SharedAllocation;
pub use transfer::{Span, Transfer};
pub use work::Work;
