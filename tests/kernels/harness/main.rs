//! Runs each `.cl` file under `tests/kernels` on every target and lane count. `README.md` there has the format.

mod case;
mod files;
mod values;

use case::{Case, Input};
use jocl_rs::compiler::TYPICAL_CPUS;
use jocl_rs::jit::*;
use libtest_mimic::{Arguments, Failed, Trial};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Code {
    Quick,
    Optimised,
    /// As for a kernel that has run for long.
    Hot,
}

const COMMON: Option<&str> = Some(TYPICAL_CPUS[0]);
const OLD: Option<&str> = Some(TYPICAL_CPUS[1]);

/// CPUs, lane counts where `None` is the compiler's choice, and the kind of code.
const TARGETS: &[(Option<&str>, Option<u32>, Code)] = &[
    (None, None, Code::Optimised),
    (None, None, Code::Hot),
    (None, Some(1), Code::Optimised),
    (None, Some(16), Code::Optimised),
    (COMMON, None, Code::Optimised),
    (COMMON, Some(1), Code::Optimised),
    (COMMON, Some(1), Code::Hot),
    (OLD, None, Code::Optimised),
    (OLD, Some(4), Code::Hot),
    (OLD, Some(1), Code::Optimised),
    (None, None, Code::Quick),
    (COMMON, None, Code::Quick),
    (OLD, None, Code::Quick),
];

/// Surrounds each buffer, and must be found unchanged.
const FENCE: [u8; 512] = [0xa5; 512];

const LONGEST_LAUNCH: Duration = Duration::from_secs(120);

fn main() {
    env_logger::init_from_env("JOCL_RS_LOG");
    // A CPU whose code the host can't run shows as an ignored test.
    let cpus: BTreeSet<&str> = TARGETS.iter().filter_map(|&(cpu, ..)| cpu).collect();
    let left_out = cpus.into_iter().filter_map(|cpu| check_cpu(cpu).err());
    let left_out = left_out.map(|error| Trial::test(error.to_string(), || Err(error.into())).with_ignored_flag(true));
    let trials = files::trials("tests/kernels", run_file).into_iter().chain(left_out).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn run_file(path: &Path) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    let options = source.lines().find_map(|line| line.strip_prefix("//! options ")).unwrap_or_default();
    let program = Program::build(source.as_bytes(), options.as_bytes()).map_err(|error| format!("{error:?}"))?.program;
    for case in Case::all_in(&source)? {
        let kernel = program.kernels().iter().find(|it| it.signature.name == case.kernel).ok_or("no such kernel")?;
        let kernel = &Kernel::new(kernel);
        for &(cpu, lanes, code) in TARGETS.iter().filter(|(cpu, ..)| cpu.is_none_or(|name| check_cpu(name).is_ok())) {
            let (hot, tier) = (code == Code::Hot, if code == Code::Quick { Tier::Quick } else { Tier::Optimised });
            let options = LaunchOptions { safety: case.safety, cpu, lanes, hot, tier, ..LaunchOptions::default() };
            run_case(&case, &program, kernel, &options)
                .map_err(|error| format!("line {}, cpu {cpu:?}, lanes {lanes:?}, {code:?}: {error}", case.line))?;
        }
        // The sanitizer's checks must change nothing else.
        let (strict, watch) = (LaunchOptions { safety: Safety::Strict, ..LaunchOptions::default() }, quiet_watch());
        if case.safety != Safety::Sanitize && run_case(&case, &program, kernel, &strict).is_ok() {
            run_case(
                &case,
                &program,
                kernel,
                &LaunchOptions { safety: Safety::Sanitize, watch: Some(&watch), ..strict },
            )
            .map_err(|error| format!("line {}, sanitized: {error}", case.line))?;
        }
    }
    Ok(())
}

fn quiet_watch() -> Arc<Watch> {
    let filter = Filter { ignores_races: true, ignores_uninitialised: true, ..Filter::default() };
    Arc::new(Watch { filter, ..Watch::default() })
}

/// Tells the sanitizer of the buffers that nothing has written to.
fn watch_for(case: &Case, kernel: &Kernel) -> Arc<Watch> {
    let unset = |name: &String| match case.inputs.get(name)? {
        Input::Buffer { bytes, is_unset: true, .. } => {
            let set = Some(Arc::new(ByteSet::new(bytes.len()).ok()?));
            Some(WatchedBuffer { set, offset: 0, was_never_written: true, footprint: None })
        }
        _ => None,
    };
    Arc::new(Watch {
        buffers: kernel.signature().parameters.iter().map(|it| unset(&it.name)).collect(),
        ..Watch::default()
    })
}

/// A buffer between fences, aligned to its element and no further.
struct Fenced {
    memory: Vec<u8>,
    content: std::ops::Range<usize>,
}

impl Fenced {
    fn new(content: &[u8], element_bytes: usize) -> Fenced {
        let memory = [&FENCE, &FENCE[..element_bytes], content, &FENCE].concat();
        let start = FENCE.len() + element_bytes;
        Fenced { memory, content: start..start + content.len() }
    }

    fn view(&mut self, read_only: bool) -> MemoryView {
        MemoryView {
            address: self.memory.as_mut_ptr() as usize + self.content.start,
            size: self.content.len(),
            read_only,
        }
    }

    fn is_intact(&self) -> bool {
        self.memory[..self.content.start].iter().chain(&self.memory[self.content.end..]).all(|&byte| byte == FENCE[0])
    }
}

fn check_lanes(case: &Case, launch: &Launch, options: &LaunchOptions) -> Result<(), String> {
    if options.lanes.is_none()
        && !options.hot
        && options.safety != Safety::Sanitize
        && options.tier == Tier::Optimised
        && (launch.lanes() == 1) != (case.one_lane || case.range.global == [1; 3])
    {
        return Err(format!("ran on {} lanes", launch.lanes()));
    }
    Ok(())
}

fn run_on_two_threads(case: &Case, launch: &Launch, options: &LaunchOptions) {
    // Reports and printed text come in a fixed order only from one thread.
    let split = if case.report.is_empty() && case.printed.is_empty() { launch.units() / 2 } else { 0 };
    std::thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        for (units, running) in [(0..split, running.clone()), (split..launch.units(), running)] {
            scope.spawn(|| (launch.run(units), drop(running)));
        }
        if ended.recv_timeout(LONGEST_LAUNCH) == Err(mpsc::RecvTimeoutError::Timeout) {
            eprintln!("{} of line {} hangs, with {options:?}", case.kernel, case.line);
            std::process::exit(1);
        }
    });
}

fn run_case(case: &Case, program: &Program, kernel: &Kernel, options: &LaunchOptions) -> Result<(), String> {
    let mut buffers: Vec<(&str, Fenced)> = Vec::new();
    let mut arguments = Vec::new();
    for parameter in kernel.signature().declared_parameters() {
        let input = case.inputs.get(&parameter.name).ok_or_else(|| format!("no arg {}", parameter.name))?;
        arguments.push(match input {
            Input::Value(bytes) => Argument::Value(bytes),
            Input::Local(size) => Argument::Local { size: *size },
            Input::Null => Argument::Buffer(MemoryView { address: 0, size: 0, read_only: false }),
            Input::Same(name) => {
                Argument::Buffer(buffers.iter_mut().find(|it| it.0 == name).ok_or("no such buffer")?.1.view(false))
            }
            Input::Buffer { element, bytes, read_only, .. } => Argument::Buffer(
                buffers.push_mut((&parameter.name, Fenced::new(bytes, element.bytes()))).1.view(*read_only),
            ),
        });
    }

    let watch = (case.safety == Safety::Sanitize).then(|| watch_for(case, kernel));
    let variables = ProgramVariables::new(program.variables()).ok_or("no memory for the variables")?;
    arguments.extend(variables.arguments_for(kernel.signature()));
    let whole = WholeRange { range: case.range, status: Arc::default() };
    let options = &LaunchOptions { watch: watch.as_ref().or(options.watch), whole: Some(&whole), ..*options };
    let parts = if case.range.has_partial_groups() { kernel.parts_of(&case.range) } else { vec![case.range] };
    for (index, part) in parts.iter().enumerate() {
        // SAFETY: `buffers` and `variables` outlive the launch.
        let launch = unsafe { Launch::new(kernel, part, &arguments, options) }.map_err(|error| format!("{error:?}"))?;
        if index == 0 {
            check_lanes(case, &launch, options)?;
        }
        run_on_two_threads(case, &launch, options);
    }

    let outcome = whole.status.finish();
    let lines: Vec<&str> = outcome.report.iter().flat_map(|report| report.lines()).collect();
    let is_reported =
        lines.len() == case.report.len() && lines.iter().zip(&case.report).all(|(line, it)| line.contains(it));
    if !is_reported || outcome.failed != case.fails || outcome.printed != case.printed.as_bytes() {
        let Outcome { report, failed, printed } = outcome;
        return Err(format!("report {report:?}, failed {failed}, printed {:?}", String::from_utf8_lossy(&printed)));
    }
    if let Some((name, _)) = buffers.iter().find(|(_, buffer)| !buffer.is_intact()) {
        return Err(format!("memory beside {name} was written"));
    }
    case.expectations.iter().try_for_each(|expected| {
        let (_, buffer) = buffers.iter().find(|it| it.0 == expected.buffer).ok_or("no such buffer")?;
        expected.check(&buffer.memory[buffer.content.clone()])
    })
}
