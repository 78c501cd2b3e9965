//! One variant's machine code, loaded.

use super::imports::imports;
use crate::compiler::KernelSignature;
use crate::compiler::layout::{Layout, Storage, Worker, argument_offsets, frame_offsets, symbol};
use crate::compiler::llvm::LoadedObject;
use crate::compiler::pipeline::Compiled;
use crate::compiler::variant::Variant;
use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

pub struct Code {
    pub(super) variant: Variant,
    pub(super) name: String,
    pub(super) layout: Layout,
    pub(super) stack_bytes: u64,
    pub(super) compile_time: Duration,
    pub(super) argument_offsets: Vec<u64>,
    pub(super) frame_offsets: Vec<u64>,
    pub(super) constants: Vec<u64>,
    pub(super) entry: unsafe extern "C" fn(*mut Worker),
    /// Holds what `entry` and `constants` point to.
    _object: LoadedObject,
}

impl Code {
    pub fn load(compiled: Compiled, signature: &KernelSignature, variant: &Variant) -> Result<Code, String> {
        let (object, layout) = (LoadedObject::load(&compiled.object, &imports())?, compiled.layout);
        let entry = object.address_of(symbol::ENTRY)?;
        if let Err(error) = name_for_perf(entry, compiled.object.len(), &signature.name) {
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
            variant: variant.clone(),
            name: signature.name.clone(),
            stack_bytes: compiled.stack_bytes,
            compile_time: compiled.compile_time,
            argument_offsets: argument_offsets(signature),
            frame_offsets: frame_offsets(&layout.objects, layout.lanes),
            layout,
            constants,
            // SAFETY: the compiler defines this symbol as a function of this type.
            entry: unsafe { std::mem::transmute::<usize, unsafe extern "C" fn(*mut Worker)>(entry) },
            _object: object,
        })
    }

    /// This code's variant, held to the geometry that it got, so that rivals count units alike.
    pub(super) fn same_variant(&self) -> Variant {
        Variant { geometry: self.layout.geometry, long_dimensions: [false; 3], ..self.variant.clone() }
    }

    pub(super) fn describe(&self) -> String {
        let Variant { pins, shortcut, .. } = &self.variant;
        format!("on {} lanes ({} values compiled in, shortcut: {shortcut:?})", self.layout.lanes, pins.len())
    }
}

/// Lists the code in the file where `perf` looks for a JIT's symbols, if `perf` started this process.
fn name_for_perf(address: usize, most_bytes: usize, name: &str) -> std::io::Result<()> {
    if std::env::var_os("PERF_BUILDID_DIR").is_none() {
        return Ok(());
    }
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let mut map = OpenOptions::new().append(true).create(true).mode(0o600).custom_flags(libc::O_NOFOLLOW).open(path)?;
    map.write_all(format!("{address:x} {most_bytes:x} kernel {name}\n").as_bytes())
}
