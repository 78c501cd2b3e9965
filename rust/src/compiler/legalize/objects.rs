//! The table of the memory objects that a kernel can reach.

use super::bulk::variable_type;
use super::names::source_name;
use crate::abi::{FIRST_ARGUMENT_OBJECT, Object, Space, Storage};
use crate::compiler::front::variable_symbol;
use crate::compiler::llvm::{Module, Opcode, Type, Value, address_space};
use crate::compiler::{KernelSignature, ParameterKind};
use rustc_hash::FxHashMap;

/// The size of what each parameter points to, where indexing shows it. Optimisation erases these types.
pub fn element_sizes(module: &Module, function: Value, signature: &KernelSignature) -> Vec<Option<u64>> {
    let element_size = |parameter: Value| {
        let casts = parameter.users().into_iter().filter(|user| user.is_a(Opcode::LLVMAddrSpaceCast));
        let steps = casts.chain([parameter]).flat_map(Value::users).filter(|user| user.is_a(Opcode::LLVMGetElementPtr));
        steps.map(|gep| module.size_of(gep.indexed_type())).filter(|&size| size > 1).min()
    };
    let declared = function.parameters().into_iter().take(signature.declared_parameters().len()).map(element_size);
    let variables = signature.variables.iter().map(|&index| module.global(&variable_symbol(index)));
    declared.chain(variables.map(|variable| element_bytes(module, variable?.value_type()))).collect()
}

/// Of an array of any rank, or of what is no array.
fn element_bytes(module: &Module, mut ty: Type) -> Option<u64> {
    while ty.is_array() {
        ty = ty.element();
    }
    Some(module.size_of(ty)).filter(|&size| size > 0)
}

pub fn space_of(pointer: Type) -> Space {
    match pointer.address_space() {
        address_space::PRIVATE => Space::Private,
        address_space::LOCAL => Space::Local,
        _ => Space::Global,
    }
}

pub struct Table<'a, 'c> {
    module: &'a Module<'c>,
    objects: Vec<Object>,
    constants: Vec<Value>,
    indices: FxHashMap<Value, usize>,
}

impl<'a, 'c> Table<'a, 'c> {
    pub fn new(module: &'a Module<'c>, function: Value, signature: &KernelSignature, sizes: Vec<Option<u64>>) -> Self {
        let nothing = Object { name: String::new(), element_bytes: None, space: Space::Global, storage: Storage::None };
        let mut objects = vec![nothing; FIRST_ARGUMENT_OBJECT];
        objects.extend(signature.parameters.iter().zip(sizes).map(|(parameter, element_bytes)| Object {
            name: parameter.name.clone(),
            element_bytes,
            space: if parameter.kind == ParameterKind::Local { Space::Local } else { Space::Global },
            storage: Storage::Argument,
        }));
        let indices = function.parameters().into_iter().zip(FIRST_ARGUMENT_OBJECT..).collect();
        let mut table = Table { module, objects, constants: Vec::new(), indices };

        // A constant may be reached only through the pointers that another holds.
        let globals = module.globals().into_iter().filter(|it| !it.is_declaration() && !it.users().is_empty());
        let variables = function.instructions().into_iter().filter(|it| it.is_a(Opcode::LLVMAlloca));
        globals.chain(variables).for_each(|variable| table.add(variable));
        table
    }

    fn add(&mut self, variable: Value) {
        let ty = variable_type(variable).expect("a variable");
        let bytes = self.module.size_of(ty);
        let space = if variable.is_global_variable() && space_of(variable.ty()) != Space::Local {
            self.constants.push(variable);
            Space::Global
        } else {
            space_of(variable.ty())
        };
        let storage = match space {
            Space::Global => Storage::Constant { bytes },
            Space::Local => Storage::Local { bytes },
            Space::Private => Storage::Private { bytes, granule: bytes },
        };
        let element_bytes = element_bytes(self.module, ty);
        self.indices.insert(variable, self.objects.len());
        self.objects.push(Object { name: source_name(variable), element_bytes, space, storage });
    }

    pub fn index_of(&self, pointer: Value) -> Option<usize> {
        self.indices.get(&pointer).copied()
    }

    pub fn space(&self, index: usize) -> Space {
        self.objects[index].space
    }

    pub fn finish(self) -> (Vec<Object>, Vec<Value>) {
        (self.objects, self.constants)
    }
}
