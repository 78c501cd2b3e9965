//! Unroll-and-jam of the loop over rows: each instruction that differs from row to row is followed by a copy for each
//! further row. All rows take the same branches, so no block is copied.

use crate::compiler::ir::{Function, Id, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Returns the row of each copy.
pub fn jam_rows(function: &mut Function, rows: u64, copied: &FxHashSet<Value>) -> FxHashMap<Value, u64> {
    let mut copies = FxHashMap::default();
    let instructions: Vec<Value> = function.instructions().collect();
    for pair in instructions.windows(2).filter(|pair| copied.contains(&pair[0])) {
        for row in 1..rows {
            let op = if let Op::Id(_) = function.op(pair[0]) {
                Op::Id(Id::JammedRow(row))
            } else {
                function.op(pair[0]).clone()
            };
            copies.insert((pair[0], row), function.insert_before(pair[1], function.ty(pair[0]), op));
        }
    }
    // Only now, since a phi may use what comes after it.
    for (&(_, row), &copy) in &copies {
        function.replace_operands(copy, |operand| *copies.get(&(operand, row)).unwrap_or(&operand));
    }
    copies.into_iter().map(|((_, row), copy)| (copy, row)).collect()
}
