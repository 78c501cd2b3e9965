//! Lays private objects out as `[element][lane]`, so that an index that all lanes share reads one vector.

use super::order::Order;
use crate::abi::{Object, Storage};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::Module;
use rustc_hash::FxHashMap;

/// Interleaves each private object whose accesses all have one width, and are aligned to it.
pub fn interleave_private_objects(module: &Module, order: &Order, objects: &mut [Object]) {
    let mut widths: FxHashMap<usize, Option<u64>> = FxHashMap::default();
    for access in order.all_instructions().filter_map(Access::of) {
        let width = access.component_bytes();
        let is_aligned = module.known_trailing_zeros(access.offset) >= width.trailing_zeros();
        for index in access.possible_objects() {
            let agreed = widths.entry(index).or_insert(Some(width));
            *agreed = agreed.filter(|&earlier| earlier == width && is_aligned);
        }
    }
    for (index, width) in widths {
        if let (Storage::Private { bytes: bytes @ 1.., granule }, Some(width)) = (&mut objects[index].storage, width)
            && bytes.is_multiple_of(width)
        {
            *granule = width;
        }
    }
}
