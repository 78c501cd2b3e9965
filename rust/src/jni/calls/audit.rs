//! What the JUnit extension needs to know.

use crate::jni::driver::Queue;
use crate::jni::native::Class;
use crate::jni::upcalls::AUDITING;
use std::sync::atomic::Ordering::Relaxed;

pub fn methods(class: &mut Class) {
    class.add(c"setCounting", |on: u32| {
        AUDITING.store(on != 0, Relaxed);
        Ok(())
    });
    class.add(c"isBuiltin", |queue: Queue| Ok(usize::from(queue.driver.is_builtin())));
}
