//! Events.

use super::error::{Result, ensure, error};
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use super::pointer::{In, List, UserData};
use super::submission::ensure_same_context;
use crate::runtime::{Command, Context, Event, Stage};
use opencl_sys::*;
use std::ffi::c_void;
use std::sync::Arc;

pub fn create_user(context: Arc<Context>) -> Result<Arc<Event>> {
    Ok(Event::user(context))
}

pub fn set_user_status(event: Arc<Event>, status: cl_int) -> Result {
    ensure(event.queue().is_none(), CL_INVALID_EVENT, "not a user event")?;
    ensure(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or an error")?;
    ensure(event.resolve(status), CL_INVALID_OPERATION, "the status is already set")
}

pub fn release(event: Handle<Event>) -> Result {
    // Nobody can set this user event any more, so whatever waits for it would wait for ever.
    if let Some(event) = event.release_last()?.filter(|event| event.queue().is_none()) {
        event.resolve(CL_INVALID_EVENT);
    }
    Ok(())
}

/// One or more events of one context.
pub fn read_list(events: List<cl_event>) -> Result<Vec<Arc<Event>>> {
    ensure(events.count() > 0, CL_INVALID_VALUE, "the list of events is empty")?;
    let events = events.objects::<Event>()?;
    events.iter().try_for_each(|event| ensure_same_context(events[0].context(), event.context()))?;
    Ok(events)
}

pub fn wait(count: cl_uint, events: In<cl_event>) -> Result {
    // SAFETY: `count` is the list's length.
    let events = unsafe { events.list(count) };
    let mut outcome = Ok(());
    for event in read_list(events)? {
        // Waits for all, even after a failure.
        outcome = outcome.and(event.wait());
    }
    Ok(outcome?)
}

pub fn info(event: Handle<Event>, name: cl_event_info) -> Result<Info> {
    event.inspect(|event, references| match name {
        CL_EVENT_COMMAND_QUEUE => Info::handle(event.queue()),
        CL_EVENT_CONTEXT => Info::handle(event.context()),
        CL_EVENT_COMMAND_TYPE => Ok(event.command_type.into()),
        CL_EVENT_REFERENCE_COUNT => Ok(references.into()),
        CL_EVENT_COMMAND_EXECUTION_STATUS => {
            // An application that polls will make no blocking call to run the command.
            event.queue().filter(|_| !event.is_finished()).inspect(|queue| queue.flush());
            Ok(event.show_status().into())
        }
        _ => Err(UNKNOWN_QUERY),
    })
}

pub fn profiling_info(event: Arc<Event>, name: cl_profiling_info) -> Result<Info> {
    let stage = match name {
        CL_PROFILING_COMMAND_QUEUED => Stage::Queued,
        CL_PROFILING_COMMAND_SUBMIT => Stage::Submitted,
        CL_PROFILING_COMMAND_START => Stage::Started,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => Stage::Ended,
        _ => return Err(UNKNOWN_QUERY),
    };
    let unavailable = error(CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete, or was not profiled");
    Ok(event.time(stage).ok_or(unavailable)?.into())
}

pub fn set_callback(
    event: Arc<Event>,
    trigger: cl_int,
    callback: Option<unsafe extern "C" fn(cl_event, cl_int, *mut c_void)>,
    data: UserData,
) -> Result {
    let callback = callback.ok_or(error(CL_INVALID_VALUE, "the callback is null"))?;
    ensure(
        matches!(trigger, CL_SUBMITTED | CL_RUNNING | CL_COMPLETE),
        CL_INVALID_VALUE,
        "no callback has this status",
    )?;
    let handle = Handle::pin(&event)?;
    event.on_status(trigger, move |_, status| {
        // SAFETY: the application's callback, with the arguments that OpenCL gives it.
        unsafe { callback(handle.raw(), status, data.get()) };
        handle.unpin();
    });
    Ok(())
}
