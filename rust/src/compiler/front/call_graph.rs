//! Checks that every call can be inlined, and measures each function as if all were.

#![forbid(unsafe_code)]

use super::error::{FrontError, Refusal};
use super::variables::variable_index;
use super::{dialect, limits, source_name};
use crate::compiler::builtins;
use crate::compiler::llvm::{Module, Opcode, Value, address_space};
use crate::compiler::usage::Usage;
use std::collections::{HashMap, HashSet};

/// A function with all that it calls. The sums saturate.
#[derive(Clone, Default)]
pub struct Footprint {
    pub instructions: u64,
    pub private_bytes: u64,
    /// In local memory, or of the program.
    pub variables: HashSet<Value>,
    pub usage: Usage,
    pub may_loop: bool,
    pub has_generic_pointers: bool,
    pub follows_pointers: bool,
}

pub struct CallGraph<'m> {
    module: &'m Module<'m>,
    footprints: HashMap<Value, Footprint>,
    /// The functions that are being measured, each called by the one before.
    path: Vec<Value>,
}

impl<'m> CallGraph<'m> {
    /// `module` has its built-ins linked.
    pub fn measure(module: &'m Module<'m>) -> Result<CallGraph<'m>, FrontError> {
        let mut graph = CallGraph { module, footprints: HashMap::new(), path: Vec::new() };
        for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
            graph.visit(function)?;
        }
        Ok(graph)
    }

    pub fn footprint(&self, function: Value) -> &Footprint {
        &self.footprints[&function]
    }

    fn visit(&mut self, function: Value) -> Result<(), FrontError> {
        if self.footprints.contains_key(&function) {
            return Ok(());
        }
        self.path.push(function);
        let mut total = Footprint {
            may_loop: branches_back(function),
            has_generic_pointers: dialect::has_generic_pointers(function),
            ..Footprint::default()
        };
        for instruction in function.instructions() {
            total.instructions = total.instructions.saturating_add(1);
            collect_variables(instruction, &mut total.variables);
            total.follows_pointers |= may_make_pointer(instruction);
            if instruction.is_a(Opcode::LLVMAlloca) {
                let bytes = self.module.size_of(instruction.allocated_type());
                total.private_bytes = total.private_bytes.saturating_add(bytes);
            }
            let Some(callee) = instruction.callee() else { continue };
            self.check_call(instruction, callee).map_err(|refusal| refusal.at(instruction))?;
            if callee.name().starts_with("_Z") {
                total.usage = total.usage.max(Usage::of_builtin(&callee.name()));
            }
            if !callee.is_declaration() {
                self.visit(callee)?;
                let called = &self.footprints[&callee];
                total.instructions = total.instructions.saturating_add(called.instructions);
                total.private_bytes = total.private_bytes.saturating_add(called.private_bytes);
                total.variables.extend(&called.variables);
                total.usage = total.usage.max(called.usage);
                total.may_loop |= called.may_loop;
                total.has_generic_pointers |= called.has_generic_pointers;
                total.follows_pointers |= called.follows_pointers;
            }
        }
        self.path.pop();
        self.footprints.insert(function, total);
        Ok(())
    }

    fn check_call(&self, call: Value, callee: Value) -> Result<(), Refusal> {
        let name = || source_name(callee);
        if callee.is_declaration() && call.called_intrinsic().is_none() && !builtins::is_left_to_lowering(callee) {
            Err(Refusal::UndefinedFunction(name()))
        } else if !call.matches_callee() {
            Err(Refusal::MismatchedCall(name()))
        } else if let Some(start) = self.path.iter().position(|&caller| caller == callee) {
            let cycle = self.path[start..].iter().chain([&callee]);
            Err(Refusal::Recursion(cycle.map(|&function| source_name(function)).collect()))
        } else if self.path.len() > limits::CALL_DEPTH {
            Err(Refusal::CallsTooDeep { limit: limits::CALL_DEPTH })
        } else {
            Ok(())
        }
    }
}

/// Every loop has such a branch, in whatever order its blocks lie.
fn branches_back(function: Value) -> bool {
    let mut passed = HashSet::new();
    function.blocks().into_iter().any(|block| {
        passed.insert(block);
        block.successors().iter().any(|successor| passed.contains(successor))
    })
}

/// Whether it may give a pointer that comes from none of the function's other pointers.
fn may_make_pointer(instruction: Value) -> bool {
    let is_pointer_variable = |place: Value| place.is_a(Opcode::LLVMAlloca) && place.allocated_type().is_pointer();
    instruction.ty().is_pointer()
        && match instruction.opcode() {
            Some(Opcode::LLVMLoad) => !is_pointer_variable(instruction.operand(0)),
            opcode => matches!(opcode, Some(Opcode::LLVMIntToPtr | Opcode::LLVMExtractValue)),
        }
}

fn collect_variables(user: Value, found: &mut HashSet<Value>) {
    for operand in user.operands() {
        if operand.is_constant_expression() {
            collect_variables(operand, found);
        } else if operand.is_global_variable()
            && (operand.ty().address_space() == address_space::LOCAL || variable_index(operand).is_some())
        {
            found.insert(operand);
        }
    }
}
