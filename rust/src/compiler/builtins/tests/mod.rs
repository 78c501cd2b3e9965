//! Tests that need a reference in Rust or an image. The others are in `tests/kernels/builtins`.

mod accuracy;
mod images;
mod overloads;

use crate::jit::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Program};

fn view<T: Copy>(data: &mut [T]) -> MemoryView {
    MemoryView { address: data.as_mut_ptr() as usize, size: size_of_val(data), read_only: false }
}

/// Runs the only kernel of `source`, and returns its report. The arguments' views must be of live data.
fn run(source: &str, items: usize, arguments: &[Argument], cpu: Option<&str>) -> Option<String> {
    let program = Program::build(source.as_bytes(), b"").unwrap_or_else(|error| panic!("{error:?}")).program;
    let range = NdRange { dimensions: 1, offset: [0; 3], global: [items, 1, 1], local: None };
    let options = LaunchOptions { cpu, ..LaunchOptions::default() };
    // SAFETY: each test makes its views from variables that outlive this call.
    let launch = unsafe { Launch::new(&Kernel::new(&program.kernels()[0]), &range, arguments, &options) }.unwrap();
    launch.run(0..launch.units());
    launch.finish().report
}
