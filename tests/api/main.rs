//! Tests of the OpenCL C API, through the dispatch table and through the ICD loader.

#[macro_use]
mod support;
mod tiers;

mod atomics;
mod buffers;
mod devices;
mod environment;
mod faults;
mod images;
mod library;
mod lifetimes;
mod opencl_3;
mod process;
mod programs;
mod queues;
mod sanitizer;
mod scratch;
mod shared_memory;
