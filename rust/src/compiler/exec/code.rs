//! One variant's machine code, loaded.

use super::imports::imports;
use crate::compiler::KernelSignature;
use crate::compiler::layout::{Layout, Storage, Worker, argument_offsets, frame_offsets, symbol};
use crate::compiler::llvm::LoadedObject;
use crate::compiler::pipeline::Compiled;
use crate::compiler::variant::Variant;

pub struct Code {
    pub variant: Variant,
    pub(super) name: String,
    pub(super) layout: Layout,
    pub(super) argument_offsets: Vec<u64>,
    pub(super) frame_offsets: Vec<u64>,
    pub(super) constants: Vec<u64>,
    pub(super) entry: unsafe extern "C" fn(*mut Worker),
    /// Holds what `entry` and `constants` point to.
    _object: LoadedObject,
}

impl Code {
    pub fn load(compiled: Compiled, signature: &KernelSignature, variant: &Variant) -> Result<Code, String> {
        let Compiled { object, layout } = compiled;
        let object = LoadedObject::load(&object, &imports())?;
        let entry = object.address_of(symbol::ENTRY)?;
        let count = layout.objects.iter().filter(|it| matches!(it.storage, Storage::Constant { .. })).count();
        let constants = match count {
            0 => Vec::new(),
            // SAFETY: the compiler defines this symbol as an array with one pointer for each constant object.
            _ => unsafe { std::slice::from_raw_parts(object.address_of(symbol::CONSTANTS)? as *const u64, count) }
                .to_vec(),
        };
        Ok(Code {
            variant: variant.clone(),
            name: signature.name.clone(),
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
