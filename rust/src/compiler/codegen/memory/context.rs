//! An access, with its plan and the lanes that make it.

use crate::abi::{AccessKind, IndexType};
use crate::compiler::codegen::active::Active;
use crate::compiler::ir::Access;
use crate::compiler::llvm::{Type, Value};
use crate::compiler::plan::{AccessPlan, Index};

#[derive(Clone, Copy)]
pub struct AccessContext<'a> {
    pub active: Active<'a>,
    pub access: &'a Access,
    pub plan: &'a AccessPlan,
    /// What a packed store writes. It is put together once, for the fast and the slow path.
    pub packed: Option<Value>,
}

impl AccessContext<'_> {
    pub fn component(self) -> Type {
        self.active.builder.context().int(self.access.component_bits)
    }

    /// One lane's components.
    pub fn tuple(self) -> Type {
        self.component().vector(self.access.components)
    }

    /// What a store writes, or an atomic's operands: a vector for each component, or else one pack.
    pub fn operand_vectors(self) -> Vec<Value> {
        match self.packed {
            Some(pack) => vec![self.active.simd.in_all_lanes(pack, self.access.components)],
            None => self.active.values.vectors(&self.access.values),
        }
    }

    /// The part of the offset that all lanes have in common.
    pub fn common_offset(self) -> Value {
        let (Active { builder, values, .. }, address) = (self.active, &self.plan.address);
        let terms = address.common.iter().map(|&(value, factor)| match factor {
            1 => values.scalar(value),
            _ => builder.mul(values.scalar(value), builder.i64(factor)),
        });
        let constant = (address.constant != 0).then(|| builder.i64(address.constant));
        terms.chain(constant).reduce(|sum, term| builder.add(sum, term)).unwrap_or(builder.i64(0))
    }

    /// All lanes of an index, at 32 or 64 bits.
    pub fn index_vector(self, index: Index) -> Value {
        let bits = if index.ty == IndexType::Wide { 64 } else { 32 };
        self.active.builder.resize(self.active.values.vector(index.value), bits, index.ty == IndexType::Signed32)
    }

    pub fn load(self, ty: Type, pointer: Value) -> Value {
        match self.access.kind {
            AccessKind::Load => self.active.builder.load(ty, pointer),
            _ => self.active.builder.load_volatile(ty, pointer),
        }
    }
}
