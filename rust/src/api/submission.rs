//! What all enqueue calls share: the wait list, blocking, and the event that the caller gets.

#![forbid(unsafe_code)]

use super::error::{Result, ensure, error};
use super::handle::Handle;
use super::pointer::{List, Out};
use crate::runtime::{Context, Event, Fencing, Queue, Work};
use opencl_sys::*;
use std::sync::Arc;

pub struct Submission<'a> {
    wait_list: List<'a, cl_event>,
    event: Out<'a, cl_event>,
    blocking: bool,
    fencing: Fencing,
}

impl<'a> Submission<'a> {
    pub fn new(wait_list: List<'a, cl_event>, event: Out<'a, cl_event>) -> Self {
        Submission { wait_list, event, blocking: false, fencing: Fencing::default() }
    }

    pub fn blocking(self, blocking: bool) -> Self {
        Submission { blocking, ..self }
    }

    /// For markers and barriers, which wait for all earlier commands unless they have a wait list.
    pub fn synchronizing(self, is_barrier: bool) -> Self {
        Submission { fencing: Fencing { after_earlier: self.wait_list.count() == 0, before_later: is_barrier }, ..self }
    }

    fn wait_list(&self, queue: &Queue) -> Result<Vec<Arc<Event>>> {
        let invalid = |_| error(CL_INVALID_EVENT_WAIT_LIST, "the wait list has a bad length or a dead event");
        let events = self.wait_list.objects::<Event>().map_err(invalid)?;
        events.iter().try_for_each(|event| ensure_same_context(&queue.context, event.context()))?;
        Ok(events)
    }

    pub fn submit(self, queue: &Arc<Queue>, command_type: cl_command_type, work: Work) -> Result {
        let wait_list = self.wait_list(queue)?;
        if self.blocking && wait_list.is_empty() && self.event.is_null() && queue.run_if_idle(&work) {
            return Ok(queue.check()?);
        }
        let command = Event::command(queue.clone(), command_type, work);
        if !self.event.is_null() {
            Handle::reserve(&*command)?;
        }
        queue.enqueue(&command, &wait_list, self.fencing);
        if self.blocking {
            command.wait()?;
        }
        if !self.event.is_null() {
            self.event.set(Handle::create(command)?.raw());
        }
        Ok(())
    }
}

pub fn ensure_same_context(one: &Arc<Context>, other: &Arc<Context>) -> Result {
    ensure(Arc::ptr_eq(one, other), CL_INVALID_CONTEXT, "the objects belong to different contexts")
}
