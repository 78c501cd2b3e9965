//! The log on standard error. A forked child gets a logger of its own, since another thread may have locked the
//! parent's.

#![forbid(unsafe_code)]

use crate::sys::fork::PerProcess;
use crate::sys::output;
use env_logger::{Builder, Target};
use log::{Log, Metadata, Record};
use std::sync::OnceLock;

static FILTERS: OnceLock<String> = OnceLock::new();
static LOGGER: PerProcess<env_logger::Logger> = PerProcess::new(|| {
    let filters = FILTERS.get().map_or("", String::as_str);
    Builder::new().parse_filters(filters).target(Target::Pipe(Box::new(output::STDERR))).build()
});

/// A Rust program that links this crate may have a logger of its own, which then stays.
pub fn start(filters: &str) {
    FILTERS.get_or_init(|| filters.into());
    if log::set_logger(&LOGGER).is_ok() {
        log::set_max_level(LOGGER.filter());
    }
}

impl Log for PerProcess<env_logger::Logger> {
    fn enabled(&self, metadata: &Metadata) -> bool {
        (**self).enabled(metadata)
    }

    fn log(&self, record: &Record) {
        (**self).log(record);
    }

    fn flush(&self) {}
}
