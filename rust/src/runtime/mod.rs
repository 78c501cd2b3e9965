//! Contexts, memory objects, queues, events, programs and the worker pool.
//!
//! Arguments arrive validated. Objects are shared through `Arc`, and each holds what it needs alive. No lock is
//! held while a callback runs, nor while an object that may have callbacks is dropped.

mod callbacks;
mod cancellation;
mod context;
mod device;
mod dispatch;
mod event;
mod identity;
mod image;
mod image_format;
mod job;
mod kernel;
mod memory;
mod observer;
mod pool;
mod program;
mod queue;
mod storage;
mod transfer;
mod watchdog;

pub use crate::sys::{host, panic_message};
pub use callbacks::Destructors;
pub use cancellation::expect_cancellation;
pub use context::{Context, ErrorHandler};
pub use device::Device;
pub use dispatch::{Dispatch, set_printf_sink};
pub use event::{Event, Failure, Stage};
pub use identity::Identity;
pub use image::Image;
pub use image_format::ImageFormat;
pub use kernel::{ArgumentValue, Kernel, Sampler, UnboundArgument};
pub use memory::Memory;
pub use observer::{Moment, observing};
pub use program::{Build, BuildRefusal, Program};
pub use queue::{Ordering, Queue, Work};
pub use storage::Storage;
pub use transfer::{Place, Region, Transfer};

/// Starts a thread that is never joined. Says whether it could.
fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> bool {
    let started = std::thread::Builder::new().name(name.into()).spawn(body);
    started.inspect_err(|error| log::error!("can't start the thread {name}: {error}")).is_ok()
}
