//! A kernel's machine code, loaded.

use crate::abi::{KernelSignature, Layout, Safety, Storage, Worker, argument_offsets, frame_offsets, symbol};
use crate::compiler::{Artifact, CompileError, LoadedObject};
use crate::sys::perf_map;

pub struct Code {
    pub(super) name: String,
    pub(super) safety: Safety,
    pub(super) layout: Layout,
    pub(super) stack_bytes: u64,
    pub(super) argument_offsets: Vec<u64>,
    pub(super) frame_offsets: Vec<u64>,
    pub(super) constants: Vec<u64>,
    pub(super) entry: unsafe extern "C" fn(*mut Worker),
    /// Holds what `entry` and `constants` point to.
    _object: LoadedObject,
}

impl Code {
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Links the code against `imports`. Must run on a compiler thread.
    ///
    /// # Safety
    /// `artifact` must be what this build's compiler made of a kernel with `signature`, for a CPU whose code the host
    /// can run. `imports` must be [ours](super::imports).
    pub unsafe fn load(
        artifact: Artifact,
        signature: &KernelSignature,
        safety: Safety,
        imports: &[(&str, usize)],
    ) -> Result<Code, CompileError> {
        let (object, layout) = (LoadedObject::load(&artifact.object, imports)?, artifact.layout);
        let entry = object.address_of(symbol::ENTRY)?;
        if let Err(error) = perf_map::add(entry, artifact.object.len(), &signature.name) {
            log::info!("can't tell perf the kernel's name: {error}");
        }
        let count = layout.objects.iter().filter(|it| matches!(it.storage, Storage::Constant { .. })).count();
        let constants = match count {
            0 => Vec::new(),
            // SAFETY: the compiler defines this symbol as an array with one pointer for each constant object.
            _ => unsafe { std::slice::from_raw_parts(object.address_of(symbol::CONSTANTS)? as *const u64, count) }
                .to_vec(),
        };
        Ok(Code {
            name: signature.name.clone(),
            safety,
            stack_bytes: artifact.stack_bytes,
            argument_offsets: argument_offsets(signature),
            frame_offsets: frame_offsets(&layout.objects, layout.lanes),
            layout,
            constants,
            // SAFETY: the compiler defines this symbol as a function of this type.
            entry: unsafe { std::mem::transmute::<usize, unsafe extern "C" fn(*mut Worker)>(entry) },
            _object: object,
        })
    }
}
