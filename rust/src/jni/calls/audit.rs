//! What the JUnit extension needs.

#![forbid(unsafe_code)]

use crate::api;
use crate::jni::driver::Queue;
use crate::jni::native::Class;
use crate::jni::upcalls::AUDITING;
use opencl_sys::CL_INVALID_COMMAND_QUEUE;
use std::sync::atomic::Ordering::Relaxed;

pub fn methods(class: &mut Class) {
    class.add(c"setCounting", |on: u32| {
        AUDITING.store(on != 0, Relaxed);
        api::expect_cancellation(on != 0);
        Ok(())
    });
    class.add(c"isBuiltin", |queue: Queue| Ok(usize::from(queue.driver.is_builtin())));
    class.add(c"unfinishedCommands", |queue: Queue| {
        Ok(api::unfinished_commands(queue.raw).ok_or(CL_INVALID_COMMAND_QUEUE)?)
    });
    class.add(c"cancelKernels", |queue: Queue| Ok(api::cancel_kernels(queue.raw).ok_or(CL_INVALID_COMMAND_QUEUE)?));
}
