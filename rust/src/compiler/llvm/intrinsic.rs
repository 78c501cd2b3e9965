//! Recognises LLVM's intrinsics by their ids, which is much cheaper than by their names.

use super::Value;
use llvm_sys::core::{LLVMGetIntrinsicID, LLVMLookupIntrinsicID};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

macro_rules! intrinsics {
    ($($variant:ident $name:literal,)*) => {
        /// The intrinsics that the compiler tells apart, whatever their types.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($variant,)*
            Other,
        }

        const NAMES: &[(Intrinsic, &str)] = &[$((Intrinsic::$variant, concat!("llvm.", $name))),*];
    };
}

intrinsics! {
    Abs "abs",
    Assume "assume",
    Ctlz "ctlz",
    Cttz "cttz",
    DebugTrap "debugtrap",
    Expect "expect",
    ExpectWithProbability "expect.with.probability",
    FMulAdd "fmuladd",
    IsFpClass "is.fpclass",
    LifetimeEnd "lifetime.end",
    LifetimeStart "lifetime.start",
    MaxNum "maxnum",
    Memcpy "memcpy",
    MemcpyInline "memcpy.inline",
    Memmove "memmove",
    Memset "memset",
    MemsetInline "memset.inline",
    MinNum "minnum",
    NoAliasScopeDecl "experimental.noalias.scope.decl",
    Prefetch "prefetch",
    PtrMask "ptrmask",
    ReduceAdd "vector.reduce.add",
    ReduceAnd "vector.reduce.and",
    ReduceFAdd "vector.reduce.fadd",
    ReduceFMax "vector.reduce.fmax",
    ReduceFMaximum "vector.reduce.fmaximum",
    ReduceFMin "vector.reduce.fmin",
    ReduceFMinimum "vector.reduce.fminimum",
    ReduceFMul "vector.reduce.fmul",
    ReduceMul "vector.reduce.mul",
    ReduceOr "vector.reduce.or",
    ReduceSMax "vector.reduce.smax",
    ReduceSMin "vector.reduce.smin",
    ReduceUMax "vector.reduce.umax",
    ReduceUMin "vector.reduce.umin",
    ReduceXor "vector.reduce.xor",
    SAddWithOverflow "sadd.with.overflow",
    SMax "smax",
    SMin "smin",
    SMulWithOverflow "smul.with.overflow",
    Sqrt "sqrt",
    SSubWithOverflow "ssub.with.overflow",
    Trap "trap",
    UAddWithOverflow "uadd.with.overflow",
    UbsanTrap "ubsantrap",
    UMax "umax",
    UMin "umin",
    UMulWithOverflow "umul.with.overflow",
    USubSat "usub.sat",
    USubWithOverflow "usub.with.overflow",
    VarAnnotation "var.annotation",
}

static BY_ID: LazyLock<FxHashMap<u32, Intrinsic>> =
    LazyLock::new(|| NAMES.iter().map(|&(intrinsic, name)| (id_of(name), intrinsic)).collect());

pub(super) fn id_of(name: &str) -> u32 {
    let id = ffi!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()));
    assert_ne!(id, 0, "LLVM has no intrinsic {name}");
    id
}

impl Value {
    pub(super) fn intrinsic_id(self) -> Option<u32> {
        Some(ffi!(LLVMGetIntrinsicID(self.callee()?.raw()))).filter(|&id| id != 0)
    }

    /// The intrinsic that this instruction calls.
    pub fn called_intrinsic(self) -> Option<Intrinsic> {
        self.intrinsic_id().map(|id| BY_ID.get(&id).copied().unwrap_or(Intrinsic::Other))
    }
}
