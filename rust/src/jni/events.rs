//! What every enqueue has: a wait list, an event to hand back, and Java buffers to keep until the command ends.

use super::buffers::{Buffer, Pointers};
use super::driver::{Event, Queue, run};
use super::error::{Result, require};
use super::jvm::Kept;
use super::native::natives;
use opencl_sys::{CL_COMPLETE, CL_INVALID_EVENT, CL_INVALID_EVENT_WAIT_LIST, cl_event, cl_int};
use std::ffi::c_void;
use std::ptr::null_mut;

/// Calls a `clEnqueue…` function, adding the queue and the last three arguments.
macro_rules! enqueue {
    ($queue:ident, $events:expr, $function:ident($($argument:expr),*)) => {
        $events.submit($queue, |count, wait_list, event| {
            $crate::jni::driver::run!($queue.driver, $function($queue.raw, $($argument,)* count, wait_list, event))
        })
    };
}
pub(super) use enqueue;

/// The last three parameters of an enqueue.
pub struct Events<'frame> {
    count: u32,
    wait_list: Pointers<'frame>,
    event: Pointers<'frame>,
    borrowed: Vec<Kept>,
}

natives!(Events<'frame>(count: u32, wait_list: Pointers<'static>, event: Pointers<'static>));

impl<'frame> Events<'frame> {
    fn new(count: u32, wait_list: Pointers<'frame>, event: Pointers<'frame>) -> Result<Self> {
        Ok(Events { count, wait_list, event, borrowed: Vec::new() })
    }

    /// Keeps the buffer until the command ends. A blocking call's own argument does that already.
    pub fn borrowing(mut self, buffer: Buffer, blocking: u32) -> Result<Self> {
        if blocking == 0 {
            self.borrowed.extend(buffer.keep()?);
        }
        Ok(self)
    }

    pub fn submit(
        self,
        queue: Queue,
        enqueue: impl FnOnce(u32, *const cl_event, *mut cl_event) -> Result<()>,
    ) -> Result<()> {
        self.event.reserve(1)?;
        require((self.count == 0) == self.wait_list.is_null(), CL_INVALID_EVENT_WAIT_LIST)?;
        self.wait_list.reserve(self.count as usize)?;
        let wait_list = queue.driver.own_all::<CL_INVALID_EVENT>(self.count, self.wait_list);
        let wait_list = wait_list.map_err(|_| CL_INVALID_EVENT_WAIT_LIST)?;
        if self.event.is_null() && self.borrowed.is_empty() {
            return enqueue(self.count, wait_list.as_ptr(), null_mut());
        }
        let mut raw = null_mut();
        enqueue(self.count, wait_list.as_ptr(), &mut raw)?;
        if !self.borrowed.is_empty() {
            // The command runs whatever happens here, and a failure only leaks the buffers.
            let _ = drop_when_complete(Event { driver: queue.driver, raw }, self.borrowed);
        }
        if self.event.is_null() {
            return run!(queue.driver, clReleaseEvent(raw));
        }
        hand_over(queue.driver.adopt(raw), self.event);
        Ok(())
    }
}

pub fn hand_over(event: Event, destination: Pointers) {
    destination.write(&[event.raw as usize]);
}

fn drop_when_complete(event: Event, buffers: Vec<Kept>) -> Result<()> {
    /// Also runs for a command that failed.
    unsafe extern "C" fn completed(_: cl_event, _: cl_int, buffers: *mut c_void) {
        // SAFETY: this is the box below, and the driver calls once.
        drop(unsafe { Box::from_raw(buffers.cast::<Vec<Kept>>()) });
    }
    let buffers = Box::into_raw(Box::new(buffers)).cast();
    run!(event.driver, clSetEventCallback(event.raw, CL_COMPLETE, Some(completed), buffers))
}
