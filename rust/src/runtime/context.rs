//! A set of devices with an error handler.

#![forbid(unsafe_code)]

use super::callbacks::{self, Destructors};
use super::history::History;
use super::shared_memory::SharedMemory;
use super::{Device, Identity};
use std::sync::Arc;

pub type ErrorHandler = Box<dyn Fn(&str) + Send + Sync>;

pub struct Context {
    pub destructors: Destructors,
    pub identity: Identity,
    pub devices: Vec<Arc<Device>>,
    /// As the application gave them, with the terminator.
    pub properties: Vec<isize>,
    pub shared_memory: SharedMemory,
    handler: Option<ErrorHandler>,
    pub(super) history: History,
}

impl Context {
    pub fn new(devices: Vec<Arc<Device>>, properties: Vec<isize>, handler: Option<ErrorHandler>) -> Arc<Context> {
        Arc::new(Context {
            destructors: Destructors::default(),
            identity: Identity::default(),
            devices,
            properties,
            shared_memory: SharedMemory::default(),
            handler,
            history: History::default(),
        })
    }

    /// Tells the log and the error handler. The context outlives the handler's call.
    pub fn report(self: &Arc<Self>, message: &str) {
        log::warn!("{message}");
        if self.handler.is_some() {
            let (context, message) = (self.clone(), message.to_owned());
            callbacks::call(move || context.handler.iter().for_each(|handler| handler(&message)));
        }
    }
}
