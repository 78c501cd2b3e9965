//! Takes a program's variables out of its module, since all kernels and all their variants share one copy of each.
//!
//! A constant goes with them if an initialiser ties it to a variable. So no initialiser that stays holds the address of
//! one that has gone.

#![forbid(unsafe_code)]

use super::error::{FrontError, Refusal};
use crate::abi::{ProgramVariable, Relocation};
use crate::compiler::builtins::RESERVED_PREFIX;
use crate::compiler::llvm::{Module, Opcode, Value, address_space};
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// The name of the declaration that is left of a variable.
pub fn variable_symbol(index: usize) -> String {
    format!("{RESERVED_PREFIX}_variable.{index}")
}

/// The reverse of [`variable_symbol`].
pub fn variable_index(global: Value) -> Option<usize> {
    global.name().strip_prefix(RESERVED_PREFIX)?.strip_prefix("_variable.")?.parse().ok()
}

/// Each global of `program` must have a definition.
pub fn take_variables(program: &Module) -> Result<Vec<ProgramVariable>, FrontError> {
    let globals = tied_to_variables(program);
    let indices = globals.iter().copied().zip(0..).collect();
    let describe = |&global: &Value| {
        // Clang puts a function's name before that of its static variable.
        let name = global.name().split('.').rfind(|word| word.parse::<u32>().is_err()).unwrap_or_default().to_owned();
        let (bytes, is_read_only) = (program.size_of(global.value_type()) as usize, global.is_read_only());
        let variable = ProgramVariable { name, bytes, is_read_only, content: Vec::new(), relocations: Vec::new() };
        let mut writer = ContentWriter { program, indices: &indices, variable };
        match writer.write(global.operand(0), 0) {
            Some(()) => Ok(writer.variable),
            None => Err(Refusal::UnsupportedInitialiser(writer.variable.name).into()),
        }
    };
    let variables = globals.iter().map(describe).collect();
    for (index, global) in globals.into_iter().enumerate() {
        global.drop_definition();
        global.set_name(&variable_symbol(index));
    }
    variables
}

/// In the module's order.
fn tied_to_variables(program: &Module) -> Vec<Value> {
    let globals = program.globals().into_iter().filter(|it| it.ty().address_space() != address_space::LOCAL);
    let mut pending = globals.clone().filter(|global| !global.is_read_only()).collect_vec();
    if pending.is_empty() {
        return pending;
    }
    let references = |global: Value| globals_in(global.operand(0)).into_iter().map(move |target| (global, target));
    let ties = globals.clone().flat_map(references).flat_map(|(from, to)| [(from, to), (to, from)]).into_group_map();
    let mut tied = HashSet::new();
    while let Some(global) = pending.pop() {
        if tied.insert(global) {
            pending.extend(ties.get(&global).into_iter().flatten());
        }
    }
    globals.filter(|global| tied.contains(global)).collect()
}

fn globals_in(constant: Value) -> Vec<Value> {
    match constant.is_global_variable() {
        true => vec![constant],
        false => constant.operands().into_iter().flat_map(globals_in).collect(),
    }
}

struct ContentWriter<'a> {
    program: &'a Module<'a>,
    indices: &'a HashMap<Value, usize>,
    variable: ProgramVariable,
}

impl ContentWriter<'_> {
    /// `None` for a constant that is neither a number nor an address.
    fn write(&mut self, constant: Value, at: usize) -> Option<()> {
        let (program, ty) = (self.program, constant.ty());
        if constant.is_undefined() || constant.is_zero() {
            return Some(());
        }
        if ty.is_struct() || ty.is_array() || ty.is_vector() {
            let member =
                |index| self.write(constant.constant_member(index)?, at + program.offset_of(ty, index) as usize);
            return (0..ty.count()).try_for_each(member);
        }
        let bytes = program.stored_size_of(ty) as usize;
        let words = match constant.constant_words() {
            Some(words) => words,
            None if bytes == size_of::<u64>() => vec![self.relocate(constant, at)?],
            None => return None,
        };
        self.variable.content.resize(at, 0);
        self.variable.content.extend(words.into_iter().flat_map(u64::to_le_bytes).take(bytes));
        Some(())
    }

    /// Returns what is added to the address of the variable that `address` points into, if it points into one.
    fn relocate(&mut self, address: Value, at: usize) -> Option<u64> {
        if address.is_constant_expression()
            && matches!(address.constant_opcode(), Opcode::LLVMPtrToInt | Opcode::LLVMIntToPtr)
        {
            let operand = address.operand(0);
            return operand.as_int().map(|number| number as u64).or_else(|| self.relocate(operand, at));
        }
        let (base, offset) = address.ty().is_pointer().then(|| self.program.strip_constant_offset(address))?;
        if !base.is_zero() {
            self.variable.relocations.push(Relocation { at, target: *self.indices.get(&base)? });
        }
        Some(offset as u64)
    }
}
