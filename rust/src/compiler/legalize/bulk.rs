//! Expands copies and fills into single accesses.
//!
//! The pieces follow the type of the variable involved, where there is one, so that a pointer in a struct stays
//! traceable and an array keeps one element width.

use super::ops::Op;
use super::outline::Outliner;
use crate::abi::AccessKind;
use crate::compiler::llvm::{Builder, Module, Opcode, Type, Value};
use crate::compiler::tuning::LegalizeTuning;

pub fn expand_copies(module: &Module, function: Value, tuning: &LegalizeTuning) {
    let builder = Builder::new(module.context());
    for copy in function.instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Copy)) {
        let outliner = Outliner { module, builder: builder.before(copy), annotation: copy.operand(0) };
        let (target, source, bytes) = (copy.operand(1), copy.operand(2), copy.operand(3));
        let load = |ty, offset| outliner.load(AccessKind::Load, ty, builder.offset(source, offset));
        match cut(module, &[target, source], bytes, tuning.max_copy_pieces) {
            Cut::Pieces(pieces) => {
                let values: Vec<Value> = pieces.iter().map(|&(at, ty)| load(ty, builder.i64(at as i64))).collect();
                for (&(at, _), value) in pieces.iter().zip(values) {
                    outliner.store_copy(builder.offset_by(target, at), value);
                }
            }
            Cut::Repeated(ty) => {
                let last = builder.sub(bytes, builder.i64(module.size_of(ty) as i64));
                let backwards =
                    may_overlap(target, source).then(|| builder.ult(builder.cast_pointer(source, target.ty()), target));
                repeat(module, &builder, copy, ty, |offset| {
                    let offset = backwards.map_or(offset, |it| builder.select(it, builder.sub(last, offset), offset));
                    outliner.store_copy(builder.offset(target, offset), load(ty, offset));
                });
            }
        }
        copy.erase();
    }
}

pub fn expand_fills(module: &Module, function: Value, tuning: &LegalizeTuning) {
    let builder = Builder::new(module.context());
    for fill in function.instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Fill)) {
        let outliner = Outliner { module, builder: builder.before(fill), annotation: fill.operand(0) };
        let (target, byte) = (fill.operand(1), fill.operand(2));
        let store = |ty: Type, offset| {
            let int = module.context().int(ty.bits());
            let pattern = builder.mul(builder.resize(byte, ty.bits(), false), int.int(0x0101_0101_0101_0101));
            outliner.store(builder.offset(target, offset), pattern);
        };
        match cut(module, &[target], fill.operand(3), tuning.max_fill_pieces) {
            Cut::Pieces(pieces) => pieces.into_iter().for_each(|(at, ty)| store(ty, builder.i64(at as i64))),
            Cut::Repeated(ty) => repeat(module, &builder, fill, ty, |offset| store(ty, offset)),
        }
        fill.erase();
    }
}

/// Puts a loop over the bytes of the copy or fill `bulk` in front of it.
fn repeat(module: &Module, builder: &Builder, bulk: Value, piece: Type, body: impl FnOnce(Value)) {
    let (head, bytes) = (bulk.block(), bulk.operand(3));
    let (tail, start) = (bulk.split_block(), head.function().append_block("bulk"));
    builder.at_end(head).branch(builder.eq(bytes, builder.i64(0)), tail, start);
    builder.at_end(start).counted_loop(builder.i64(0), bytes, builder.i64(module.size_of(piece) as i64), body);
    builder.jump(tail);
}

pub fn root(mut pointer: Value) -> Value {
    while pointer.is_a(Opcode::LLVMGetElementPtr) || pointer.is_a(Opcode::LLVMAddrSpaceCast) {
        pointer = pointer.operand(0);
    }
    pointer
}

fn may_overlap(target: Value, source: Value) -> bool {
    let (target, source) = (root(target), root(source));
    target.ty() == source.ty() && (target == source || variable_type(target).or(variable_type(source)).is_none())
}

/// The content type of an `alloca` or a global.
pub fn variable_type(pointer: Value) -> Option<Type> {
    if pointer.is_a(Opcode::LLVMAlloca) {
        Some(pointer.allocated_type())
    } else {
        pointer.is_global_variable().then(|| pointer.value_type())
    }
}

enum Cut {
    /// Offsets and scalar types that cover every byte.
    Pieces(Vec<(u64, Type)>),
    Repeated(Type),
}

fn cut(module: &Module, pointers: &[Value], bytes: Value, max_pieces: usize) -> Cut {
    let Some(bytes) = bytes.as_int().map(|bytes| bytes as u64) else { return Cut::Repeated(module.context().int(8)) };
    let mut leaves = Vec::new();
    let typed = pointers.iter().map(|&pointer| module.strip_constant_offset(pointer));
    if let Some((ty, start)) = typed.filter_map(|(base, start)| Some((variable_type(base)?, start))).next()
        && bytes <= 8 * max_pieces as u64
    {
        collect_leaves(module, ty, start.wrapping_neg(), bytes as i64, &mut leaves);
    }

    let mut element = pointers.iter().find_map(|&pointer| variable_type(root(pointer)));
    while let Some(whole) = element.filter(|ty| ty.is_struct() || ty.element() != *ty) {
        element = (whole.count() > 0).then(|| whole.member(0));
    }
    let widest = element.map(|ty| module.size_of(ty)).filter(|size| size.is_power_of_two()).map_or(4, |it| it.min(8));
    let filler = |length: u64| module.context().int(8 * widest.min(1 << length.trailing_zeros().min(3)) as u32);

    let (mut pieces, mut done) = (Vec::new(), 0);
    for (start, leaf) in leaves.into_iter().map(|(start, ty)| (start, Some(ty))).chain([(bytes, None)]) {
        while done < start && pieces.len() <= max_pieces {
            pieces.push((done, filler(start - done)));
            done += module.size_of(filler(start - done));
        }
        pieces.extend(leaf.map(|ty| (start, ty)));
        done = start + leaf.map_or(0, |ty| module.size_of(ty));
    }
    if pieces.len() <= max_pieces { Cut::Pieces(pieces) } else { Cut::Repeated(filler(bytes)) }
}

/// The scalars of a `ty` at `start` that lie within `0..end`.
fn collect_leaves(module: &Module, ty: Type, start: i64, end: i64, leaves: &mut Vec<(u64, Type)>) {
    let size = module.size_of(ty) as i64;
    if start >= end || start.saturating_add(size) <= 0 {
        return;
    }
    if ty.is_struct() || ty.is_array() || ty.is_vector() {
        for index in 0..ty.count() {
            collect_leaves(module, ty.member(index), start + module.offset_of(ty, index) as i64, end, leaves);
        }
    } else if start >= 0 && start + size <= end && size <= 8 && i64::from(ty.bits()) == 8 * size {
        leaves.push((start as u64, ty));
    }
}
