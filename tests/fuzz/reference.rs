//! The independent reference: a portable kernel compiled as C++ by g++, without optimisation, behind `reference.hpp`.

use crate::case::Case;
use crate::memory::{Buffer, parameter_types};
use libloading::Library;
use std::fs;
use std::process::Command;
use std::ptr::null_mut;

const PRELUDE: &str = include_str!("reference.hpp");
/// An Arm host has the compiler under this name too.
const COMPILER: &str = if cfg!(target_arch = "aarch64") { "aarch64-linux-gnu-g++" } else { "g++" };
/// Wrapping is for the prelude's sake. Linking no start-up files and no C++ library saves time.
/// Without `-frounding-math`, g++ makes -0 of `0.0f - (float)i` where `i` is 0.
const OPTIONS: &str = "-std=c++17 -O0 -w -fwrapv -fsigned-char -ffp-contract=off -frounding-math -fno-exceptions \
    -fno-asynchronous-unwind-tables -fvisibility=hidden -fno-gnu-unique -fPIC -pipe -shared -nostdlib -lm -lgcc";
const STACK_BYTES: usize = 64 << 10;

#[repr(C)]
struct Launch {
    offset: [usize; 3],
    global: [usize; 3],
    local: [usize; 3],
    buffers: *const *mut u8,
    n: i32,
    stacks: *mut u128,
    stack_bytes: usize,
}

pub struct Reference {
    library: Library,
    has_barriers: bool,
    /// The loader knows a library by its path and inode, which no other may get while this one is loaded.
    _folder: tempfile::TempDir,
}

impl Reference {
    pub fn build(source: &str) -> Result<Reference, String> {
        let arguments: String =
            parameter_types().enumerate().map(|(index, ty)| format!("({ty})launch.buffers[{index}], ")).collect();
        let call = format!("static void call_kernel() {{ fuzz({arguments}launch.n); }}");
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a temporary folder");
        let (input, output) = (folder.path().join("kernel.cpp"), folder.path().join("kernel.so"));
        fs::write(&input, format!("{PRELUDE}namespace opencl {{\n#line 1\n{source}{call}\n}}\n")).expect("a file");
        let mut compiler = Command::new(COMPILER);
        compiler.env_remove("GLIBC_TUNABLES").arg(input).arg("-o").arg(&output).args(OPTIONS.split(' '));
        let result = compiler.output().expect("g++ is installed");
        if !result.status.success() {
            return Err(format!("reference build: {}", String::from_utf8_lossy(&result.stderr)));
        }
        // SAFETY: the library has no initialisers.
        let library = unsafe { Library::new(&output) }.map_err(|error| format!("reference load: {error:?}"))?;
        Ok(Reference {
            library,
            has_barriers: ["barrier(", "work_group_", "sub_group_"].iter().any(|it| source.contains(it)),
            _folder: folder,
        })
    }

    pub fn run(&self, case: &Case, n: i32, buffers: &mut [Buffer]) {
        let local = case.range.local.unwrap_or([1; 3]);
        let starts: Vec<_> = buffers.iter_mut().map(Buffer::start).collect();
        let stacks = if self.has_barriers { local.iter().product() } else { 0 };
        let mut stacks = Vec::<u128>::with_capacity(stacks * STACK_BYTES / size_of::<u128>());
        let launch = Launch {
            offset: case.range.offset,
            global: case.range.global,
            local,
            buffers: starts.as_ptr(),
            n,
            stacks: if self.has_barriers { stacks.as_mut_ptr() } else { null_mut() },
            stack_bytes: STACK_BYTES,
        };
        // SAFETY: the prelude defines `run` so, and a portable kernel stays inside its buffers.
        unsafe { self.library.get::<unsafe extern "C" fn(&Launch)>(b"run").expect("the prelude's entry")(&launch) }
    }
}
