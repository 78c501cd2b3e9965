//! Program objects, with one build for each of their devices.
//!
//! The compiler runs with no lock held. A program that has kernel objects is never rebuilt.

#![forbid(unsafe_code)]

use super::built_kernel::BuiltKernel;
use super::launch_settings::warm_up_compiler;
use super::settings::{self, Version};
use super::{Context, Device, Identity};
use crate::jit::{self, BuildError, Built, Header};
use crate::sys::sync::Mutex;
use crate::sys::thread::panic_message;
use opencl_sys::*;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

#[derive(Clone)]
pub struct Build {
    pub status: cl_build_status,
    pub options: Vec<u8>,
    pub log: Arc<str>,
    /// The last build's result, or what the program was created from.
    pub binary: Option<Arc<jit::Program>>,
    /// `-cl-kernel-arg-info` was given to this build, or to an input of this link.
    pub has_argument_info: bool,
    /// Empty until an executable is built, even if the program was created from one.
    kernels: Vec<Arc<BuiltKernel>>,
}

impl Build {
    pub fn is_executable(&self) -> bool {
        let kind = self.binary.as_ref().map(|binary| binary.kind());
        self.status == CL_BUILD_SUCCESS && kind == Some(jit::ProgramKind::Executable)
    }

    pub fn variable_bytes(&self) -> usize {
        self.binary.iter().flat_map(|binary| binary.variables()).map(|variable| variable.bytes).sum()
    }

    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.kernels.iter().map(|code| code.kernel.signature().name.as_str())
    }
}

/// What a build starts from.
#[derive(Clone, Copy)]
pub enum BuildStep<'a> {
    /// Source to executable.
    Build(&'a [u8]),
    /// A binary of any kind to an executable.
    Rebuild(&'a jit::Program),
    /// Source to object.
    Compile(&'a [u8], &'a [Header<'a>]),
    /// Objects and libraries to an executable or a library.
    Link(&'a [Build]),
}

impl BuildStep<'_> {
    fn run(self, options: &[u8]) -> Result<Built, BuildError> {
        // A binary keeps its options, and so its meaning under another setting.
        let for_source = &match settings::fixed().opencl {
            Version::V1_2 => options.to_vec(),
            Version::V3_0 => [jit::OPENCL_3_OPTIONS.as_bytes(), b" ", options].concat(),
        };
        match self {
            BuildStep::Build(source) => jit::Program::build(source, for_source),
            BuildStep::Rebuild(binary) => binary.rebuild(options),
            BuildStep::Compile(source, headers) => jit::Program::compile(source, for_source, headers),
            BuildStep::Link(inputs) => {
                let binaries: Vec<_> = inputs.iter().filter_map(|input| input.binary.as_deref()).collect();
                jit::Program::link(&binaries, options)
            }
        }
    }
}

/// Gives a program's kernels a new copy of its variables.
pub(super) fn load(program: &jit::Program) -> Result<Vec<Arc<BuiltKernel>>, BuildError> {
    let no_room =
        || BuildError::Failed { log: "error: the device has no memory left for the program's variables\n".into() };
    let variables = Arc::new(jit::ProgramVariables::new(program.variables()).ok_or_else(no_room)?);
    let mut kernels = Vec::new();
    for kernel in program.kernels().iter().rev() {
        let next = kernels.last().map(Arc::downgrade).unwrap_or_default();
        kernels.push(BuiltKernel::new(jit::Kernel::new(kernel), variables.clone(), next));
    }
    kernels.reverse();
    Ok(kernels)
}

pub enum BuildRefusal {
    /// Kernel objects exist, or another build is running.
    InUse,
    InvalidOptions,
    Failed,
}

pub struct Program {
    pub identity: Identity,
    pub context: Arc<Context>,
    pub devices: Vec<Arc<Device>>,
    pub source: Option<Vec<u8>>,
    /// The binaries that it was created from, by device.
    pub binaries: Option<Vec<Arc<jit::Program>>>,
    state: Mutex<State>,
}

struct State {
    builds: Vec<Build>,
    kernel_objects: usize,
}

impl Program {
    /// With neither source nor binaries, the program awaits a link.
    pub fn new(
        context: Arc<Context>,
        devices: Vec<Arc<Device>>,
        source: Option<Vec<u8>>,
        binaries: Option<Vec<Arc<jit::Program>>>,
    ) -> Arc<Program> {
        let unbuilt = |device: usize| Build {
            status: CL_BUILD_NONE,
            options: Vec::new(),
            log: "".into(),
            binary: binaries.as_ref().map(|binaries| binaries[device].clone()),
            has_argument_info: false,
            kernels: Vec::new(),
        };
        let state = Mutex::new(State { builds: (0..devices.len()).map(unbuilt).collect(), kernel_objects: 0 });
        Arc::new(Program { identity: Identity::default(), context, devices, source, binaries, state })
    }

    /// The builds as they are now, by device.
    pub fn builds(&self) -> Vec<Build> {
        self.builds_in_force(&self.state.lock()).cloned().collect()
    }

    /// A sub-device with no build or binary of its own uses its nearest ancestor's.
    fn builds_in_force<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Build> {
        self.devices.iter().zip(&state.builds).map(|(device, own)| {
            let mut builds =
                device.lineage().filter_map(|device| Some(&state.builds[device.position_in(&self.devices)?]));
            builds.find(|build| build.status != CL_BUILD_NONE || build.binary.is_some()).unwrap_or(own)
        })
    }

    /// Makes the result of `step` the build for `devices`, which are indices into [`Program::devices`].
    pub fn build(&self, devices: &[usize], options: &[u8], step: BuildStep) -> Result<(), BuildRefusal> {
        let mut state = self.state.lock();
        if state.kernel_objects > 0 || devices.iter().any(|&device| state.builds[device].status == CL_BUILD_IN_PROGRESS)
        {
            return Err(BuildRefusal::InUse);
        }
        devices.iter().for_each(|&device| state.builds[device].status = CL_BUILD_IN_PROGRESS);
        drop(state);

        warm_up_compiler();
        let compiled = panic::catch_unwind(AssertUnwindSafe(|| step.run(options))).unwrap_or_else(|payload| {
            Err(BuildError::Failed { log: format!("internal compiler error: {}", panic_message(&*payload)) })
        });
        let (binary, kernels, log, result) = match compiled.and_then(|built| Ok((load(&built.program)?, built))) {
            Ok((kernels, Built { program, log })) => (Some(Arc::new(program)), kernels, log, Ok(())),
            Err(BuildError::InvalidOptions { log }) => (None, Vec::new(), log, Err(BuildRefusal::InvalidOptions)),
            Err(BuildError::Failed { log }) => (None, Vec::new(), log, Err(BuildRefusal::Failed)),
        };
        let build = Build {
            status: if result.is_ok() { CL_BUILD_SUCCESS } else { CL_BUILD_ERROR },
            options: options.to_vec(),
            log: log.into(),
            has_argument_info: options.split(u8::is_ascii_whitespace).any(|option| option == b"-cl-kernel-arg-info")
                || matches!(step, BuildStep::Link(inputs) if inputs.iter().any(|input| input.has_argument_info)),
            kernels,
            binary,
        };
        let mut state = self.state.lock();
        devices.iter().for_each(|&device| state.builds[device] = build.clone());
        result
    }

    /// Counts a new kernel object, and returns its code by device. The error is OpenCL's code for why there is none.
    pub(super) fn attach_kernel(&self, name: &[u8]) -> Result<Vec<Option<Arc<BuiltKernel>>>, cl_int> {
        let mut state = self.state.lock();
        let named = |build: &Build| {
            let index = build.kernel_names().position(|other| other.as_bytes() == name)?;
            build.is_executable().then(|| build.kernels[index].clone())
        };
        let code: Vec<_> = self.builds_in_force(&state).map(named).collect();
        let executables = self.builds_in_force(&state).filter(|build| build.is_executable()).count();
        let found: Vec<_> = code.iter().flatten().map(|code| code.kernel.signature().declared_parameters()).collect();
        if executables == 0 {
            return Err(CL_INVALID_PROGRAM_EXECUTABLE);
        } else if found.is_empty() {
            return Err(CL_INVALID_KERNEL_NAME);
        } else if found.len() < executables || found.iter().any(|parameters| *parameters != found[0]) {
            return Err(CL_INVALID_KERNEL_DEFINITION);
        }
        state.kernel_objects += 1;
        Ok(code)
    }

    /// Counts the copy of a kernel object.
    pub(super) fn attach_copy(&self) {
        self.state.lock().kernel_objects += 1;
    }

    pub(super) fn detach_kernel(&self) {
        self.state.lock().kernel_objects -= 1;
    }
}
