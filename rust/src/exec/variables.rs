//! The memory of a built program's variables.

use crate::abi::{Argument, KernelSignature, MemoryView, ProgramVariable};
use crate::sys::memory::{Block, Purpose};

pub struct ProgramVariables(Vec<(Block, MemoryView)>);

impl ProgramVariables {
    /// With their initial values. `None` if the device's memory is used up.
    pub fn new(variables: &[ProgramVariable]) -> Option<ProgramVariables> {
        let allocate = |variable: &ProgramVariable| {
            let block = Block::new(variable.bytes.max(1), Purpose::MemoryObject)?;
            let view = MemoryView { address: block.address(), size: variable.bytes, read_only: variable.is_read_only };
            Some((block, view))
        };
        let memory: Vec<_> = variables.iter().map(allocate).collect::<Option<_>>()?;
        for (variable, (_, view)) in variables.iter().zip(&memory) {
            // SAFETY: the block is new, zeroed and at least this long.
            let bytes = unsafe { std::slice::from_raw_parts_mut(view.address as *mut u8, view.size) };
            bytes[..variable.content.len()].copy_from_slice(&variable.content);
            for relocation in &variable.relocations {
                let word = bytes[relocation.at..].first_chunk_mut().expect("a whole pointer");
                *word = usize::from_ne_bytes(*word).wrapping_add(memory[relocation.target].1.address).to_ne_bytes();
            }
        }
        Some(ProgramVariables(memory))
    }

    /// Those that follow a kernel's declared arguments. They are valid while `self` lives.
    pub fn arguments_for<'a>(&self, signature: &KernelSignature) -> impl Iterator<Item = Argument<'a>> {
        signature.variables.iter().map(|&index| Argument::Buffer(self.0[index].1))
    }
}
