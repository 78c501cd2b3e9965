//! The bytes in which compiled code finds a launch's sizes and its arguments by value.
//!
//! The constants are byte offsets. Each size is three `u64`s. A buffer takes no room here, since its
//! [`Descriptor`](super::Descriptor) says where it lies.

use super::inputs::{Argument, NdRange};
use super::signature::{KernelSignature, ParameterKind};

pub const OFFSET: u64 = 0;
pub const GLOBAL_SIZE: u64 = 24;
pub const LOCAL_SIZE: u64 = 48;
pub const GROUPS: u64 = 72;
pub const DIMENSIONS: u64 = 96;
pub const ARGUMENTS: u64 = 104;

/// A kernel that allows partial groups runs as [uniform parts](NdRange::uniform_parts). Behind its arguments, the first
/// four sizes come again for the whole range, and then this: the whole range's id for the part's first group.
pub const FIRST_GROUP: u64 = 96;

/// Each argument's offset in the block, and last where they end.
pub fn argument_offsets(signature: &KernelSignature) -> Vec<u64> {
    let mut offsets = vec![ARGUMENTS];
    for parameter in &signature.parameters {
        let bytes = match parameter.kind {
            ParameterKind::Value { size } => (size as u64).next_multiple_of(8),
            ParameterKind::Image { .. } => 64,
            ParameterKind::Sampler => 8,
            _ => 0,
        };
        offsets.push(offsets[offsets.len() - 1] + bytes);
    }
    offsets
}

/// The block of one launch. `offsets` is what [`argument_offsets`] gives.
pub fn pack(offsets: &[u64], range: &NdRange, local: [usize; 3], arguments: &[Argument]) -> Vec<u8> {
    let mut block = vec![0; offsets[arguments.len()] as usize];
    let put = |block: &mut [u8], start: u64, words: &[usize]| {
        let slots = block[start as usize..].chunks_exact_mut(8);
        slots.zip(words).for_each(|(slot, word)| slot.copy_from_slice(&word.to_ne_bytes()));
    };
    put(&mut block, OFFSET, &range.offset);
    put(&mut block, GLOBAL_SIZE, &range.global);
    put(&mut block, LOCAL_SIZE, &local);
    put(&mut block, GROUPS, &[0, 1, 2].map(|dimension| range.global[dimension] / local[dimension]));
    put(&mut block, DIMENSIONS, &[range.dimensions as usize]);
    for (argument, &start) in arguments.iter().zip(offsets) {
        match *argument {
            Argument::Value(bytes) => block[start as usize..][..bytes.len()].copy_from_slice(bytes),
            Argument::Sampler(bits) => put(&mut block, start, &[bits as usize]),
            Argument::Image(_, it) => {
                let (order, ty) = (it.channel_order as usize, it.channel_type as usize);
                let words = [order, ty, it.width, it.height, it.depth, it.array_size, it.row_pitch, it.slice_pitch];
                put(&mut block, start, &words);
            }
            Argument::Buffer(_) | Argument::Local { .. } => {}
        }
    }
    block
}

/// Completes the block of a `part` of `whole`, which may be all of it. `local` is the part's local size.
pub fn append_whole_range(block: &mut Vec<u8>, whole: &NdRange, part: &NdRange, local: [usize; 3]) {
    let local = whole.local.unwrap_or(local);
    let groups = [0, 1, 2].map(|it| whole.global[it].div_ceil(local[it]));
    let first_group = [0, 1, 2].map(|it| (part.offset[it] - whole.offset[it]) / local[it]);
    let sizes = [whole.offset, whole.global, local, groups, first_group];
    block.extend(sizes.into_iter().flatten().flat_map(usize::to_ne_bytes));
}
