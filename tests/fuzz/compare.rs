//! Runs one kernel in every form, and compares the memory that each leaves.

use crate::case::{Buffer, Case, MARGIN};
use crate::peer;
use jocl_rs::jit::{Argument, Kernel, Launch, LaunchOptions, MemoryView, Program, check_cpu};

/// The error is `kind: details`.
pub fn check(case: &Case, source: &str, lane_counts: &[Option<u32>], with_peer: bool) -> Result<(), String> {
    let built = Program::build(source.as_bytes(), b"-w").map_err(|error| format!("build: {error:?}"))?;
    let kernel = &Kernel::new(built.program.kernels().first().ok_or("build: no kernel")?);
    let initial = case.buffers();
    let reference = run(case, kernel, Some(1), false, initial.clone())?;
    for (index, &lanes) in lane_counts.iter().enumerate() {
        let hot = (index + case.n as usize).is_multiple_of(2);
        same(&reference, &run(case, kernel, lanes, hot, initial.clone())?)
            .map_err(|difference| format!("lanes differ: on {lanes:?} lanes, hot {hot}, {difference}"))?;
    }
    if with_peer && case.portable {
        eprintln!("ours agree; a crash from here on is the peer's");
        let mut buffers = initial;
        peer::run(case, source, &mut buffers).map_err(|error| format!("peer failed: {error}"))?;
        same(&reference, &buffers).map_err(|difference| format!("peer differs: {difference}"))?;
    }
    Ok(())
}

fn run(
    case: &Case,
    kernel: &Kernel,
    lanes: Option<u32>,
    hot: bool,
    mut buffers: Vec<Buffer>,
) -> Result<Vec<Buffer>, String> {
    let n = case.n.to_ne_bytes();
    let mut arguments: Vec<Argument> = buffers
        .iter_mut()
        .map(|buffer| MemoryView { address: buffer.start() as usize, size: buffer.size, read_only: false })
        .map(Argument::Buffer)
        .collect();
    arguments.push(Argument::Value(&n));
    let cpu = case.cpu.filter(|name| check_cpu(name).is_ok());
    let options = LaunchOptions { safety: case.safety, cpu, lanes, hot, ..LaunchOptions::default() };
    // SAFETY: `buffers` owns the memory, and is not touched until the last run below has returned.
    let launch = unsafe { Launch::new(kernel, &case.range, &arguments, &options) }
        .map_err(|error| format!("launch: on {lanes:?} lanes, {error:?}"))?;
    // Out of order, as a pool of threads might take them.
    launch.run(launch.units() / 3..launch.units());
    launch.run(0..launch.units() / 3);

    let outcome = launch.finish();
    if outcome.failed || (case.portable && outcome.report.is_some()) {
        return Err(format!("fault: on {lanes:?} lanes, {outcome:?}"));
    }
    match buffers.iter().find(|buffer| !buffer.has_intact_margins()) {
        Some(buffer) => Err(format!("overrun: on {lanes:?} lanes, a write beside `{}`", buffer.declaration)),
        None => Ok(buffers),
    }
}

fn same(reference: &[Buffer], actual: &[Buffer]) -> Result<(), String> {
    for (reference, actual) in reference.iter().zip(actual).filter(|(reference, actual)| reference != actual) {
        let mut pairs = reference.bytes().zip(actual.bytes()).skip(MARGIN).enumerate();
        if let Some((offset, (expected, found))) = pairs.find(|(_, (expected, found))| expected != found) {
            let name = actual.declaration;
            return Err(format!("byte {offset} of `{name}` is {found:#04x}; one lane gives {expected:#04x}"));
        }
    }
    Ok(())
}
