//! Contexts, queues and events.

use super::platform::extension;
use crate::jni::buffers::{Pointers, Query};
use crate::jni::driver::{Context, Device, Driver, Event, Queue, answer, create, run};
use crate::jni::error::{Result, require};
use crate::jni::events::{Events, enqueue, hand_over};
use crate::jni::installed::registry;
use crate::jni::jvm::Local;
use crate::jni::native::Class;
use crate::jni::{platforms, upcalls};
use opencl_sys::*;
use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

type ErrorHandler = Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;

pub fn methods(class: &mut Class) {
    class.add(c"createContext", create_context);
    class.add(c"createContextFromType", create_context_from_type);
    class.add(c"clRetainContext", Context::retain);
    class.add(c"clReleaseContext", Context::release);
    class.add(c"getContextInfo", context_info);
    class.add(c"clTerminateContextKHR", terminate_context);

    class.add(c"createQueue", |context: Context, device: Device, properties: u64| -> Result<Queue> {
        let device = context.driver.own(device)?;
        create!(context.driver, clCreateCommandQueue(context.raw, device, properties))
    });
    class.add(c"createQueueWithProperties", create_queue_with_properties);
    class.add(c"clRetainCommandQueue", Queue::retain);
    class.add(c"clReleaseCommandQueue", Queue::release);
    class.add(c"getQueueInfo", |queue: Queue, query: Query| {
        answer!(queue.driver, clGetCommandQueueInfo(queue.raw), query)
    });
    class.add(c"clFlush", |queue: Queue| run!(queue.driver, clFlush(queue.raw)));
    class.add(c"clFinish", |queue: Queue| run!(queue.driver, clFinish(queue.raw)).inspect(|()| queue.driver.sweep()));
    class.add(c"clEnqueueMarker", enqueue_marker);
    class.add(c"clEnqueueBarrier", |queue: Queue| run!(queue.driver, clEnqueueBarrier(queue.raw)));
    class.add(c"clEnqueueWaitForEvents", enqueue_wait_for_events);
    class.add(c"enqueueMarker", |queue: Queue, events: Events| enqueue!(queue, events, clEnqueueMarkerWithWaitList()));
    class
        .add(c"enqueueBarrier", |queue: Queue, events: Events| enqueue!(queue, events, clEnqueueBarrierWithWaitList()));

    class.add(c"createUserEvent", |context: Context| -> Result<Event> {
        create!(context.driver, clCreateUserEvent(context.raw))
    });
    class.add(c"clSetUserEventStatus", |event: Event, status: i32| {
        run!(event.driver, clSetUserEventStatus(event.raw, status))
    });
    class.add(c"clRetainEvent", Event::retain);
    class.add(c"clReleaseEvent", Event::release);
    class.add(c"clWaitForEvents", wait_for_events);
    class.add(c"getEventInfo", |event: Event, query: Query| answer!(event.driver, clGetEventInfo(event.raw), query));
    class.add(c"getEventProfilingInfo", |event: Event, query: Query| {
        answer!(event.driver, clGetEventProfilingInfo(event.raw), query)
    });
    class.add(c"setEventCallback", set_event_callback);
}

fn create_context(properties: Pointers, count: u32, devices: Pointers, handler: Local) -> Result<Context> {
    let properties = properties.properties()?;
    let platform = platforms::named_in(properties.words())?;
    let driver = Device::first_of(count, devices)?.driver;
    require(platform.is_none_or(|platform| platform.driver == driver), CL_INVALID_DEVICE)?;
    let devices = driver.own_all::<CL_INVALID_DEVICE>(count, devices)?;
    with_handler(driver, handler, |notify, data| {
        create!(driver, clCreateContext(properties.as_ptr(), count, devices.as_ptr(), notify, data))
    })
}

fn create_context_from_type(properties: Pointers, kind: u64, handler: Local) -> Result<Context> {
    let mut properties = properties.properties()?;
    let driver = platforms::for_context(&mut properties)?.driver;
    super::platform::spare_needless_hint(driver, kind)?;
    with_handler(driver, handler, |notify, data| {
        create!(driver, clCreateContextFromType(properties.as_ptr(), kind, notify, data))
    })
}

/// The handler lives as long as the context, which may be well beyond its last release. Where a system driver
/// has no destructor callback to say when that is, the handler stays for good.
fn with_handler(
    driver: Driver,
    handler: Local,
    create: impl FnOnce(ErrorHandler, *mut c_void) -> Result<Context>,
) -> Result<Context> {
    if handler.is_null() {
        return create(None, null_mut());
    }
    upcalls::lend(handler, |data| {
        let context = create(Some(upcalls::context_error), data)?;
        let watch = || run!(driver, clSetContextDestructorCallback(context.raw, Some(upcalls::drop_lent), data));
        let _ = watch();
        Ok(context)
    })
}

fn context_info(context: Context, query: Query) -> Result<usize> {
    answer!(context.driver, clGetContextInfo(context.raw), query)
}

fn terminate_context(context: Context) -> Result<()> {
    let devices = Query::bytes(CL_CONTEXT_DEVICES, |query| context_info(context, query))?;
    let device = usize::from_ne_bytes(*devices.first_chunk().ok_or(CL_INVALID_CONTEXT)?);
    // SAFETY: the type is the name's, and the driver gave the device.
    let function = unsafe { extension::<clTerminateContextKHR_t>(context.driver, device, c"clTerminateContextKHR") }?;
    run!(@pointer function, (context.raw))
}

fn create_queue_with_properties(context: Context, device: Device, properties: Pointers) -> Result<Queue> {
    let (device, properties) = (context.driver.own(device)?, properties.properties()?);
    create!(context.driver, clCreateCommandQueueWithProperties(context.raw, device, properties.as_ptr()))
}

fn enqueue_marker(queue: Queue, event: Pointers) -> Result<()> {
    require(!event.is_null(), CL_INVALID_VALUE)?;
    event.reserve(1)?;
    let mut raw = null_mut();
    run!(queue.driver, clEnqueueMarker(queue.raw, &mut raw))?;
    hand_over(queue.driver.adopt(raw), event);
    Ok(())
}

fn enqueue_wait_for_events(queue: Queue, count: u32, events: Pointers) -> Result<()> {
    let events = queue.driver.own_all::<CL_INVALID_EVENT>(count, events)?;
    run!(queue.driver, clEnqueueWaitForEvents(queue.raw, count, events.as_ptr()))
}

fn wait_for_events(count: u32, events: Pointers) -> Result<()> {
    let driver = Event::first_of(count, events)?.driver;
    let events = driver.own_all::<CL_INVALID_EVENT>(count, events)?;
    run!(driver, clWaitForEvents(count, events.as_ptr()))
}

/// The event stays valid until the callback has returned, which the built-in driver sees to itself.
fn set_event_callback(event: Event, trigger: i32, callback: Local) -> Result<()> {
    unsafe extern "C" fn on_installed_driver(event: cl_event, status: cl_int, listener: *mut c_void) {
        // SAFETY: the listener is lent below, and the driver calls once.
        unsafe { upcalls::event_state_changed(event, status, listener) };
        registry::callback_returned(event as usize);
    }
    upcalls::lend(callback, |data| {
        let register = |function| run!(event.driver, clSetEventCallback(event.raw, trigger, Some(function), data));
        let Some(functions) = event.driver.installed() else { return register(upcalls::event_state_changed) };
        registry::expect_callback(functions, event.raw as usize);
        register(on_installed_driver).inspect_err(|_| registry::callback_returned(event.raw as usize))
    })
}
