//! What the library asks of a work-group or a sub-group: barriers, fences, collectives' memory and operations across
//! lanes.

use super::annotation::Annotation;
use super::names::is_builtin;
use super::ops::{Id, Op};
use crate::abi::{AWAITS_COPIES, GLOBAL_FENCE, IMAGE_FENCE, MAX_GROUP_ITEMS, SUB_GROUP_ITEMS};
use crate::compiler::llvm::{Builder, Module, Value, address_space};
use crate::compiler::spec::Spec;

pub fn replace_group_calls(module: &Module, spec: &Spec) {
    let builder = Builder::new(module.context());
    let replace = |name: &str, op: Op, operands: &dyn Fn(Value) -> Vec<Value>| {
        for call in module.calls_of(name) {
            builder.before(call);
            call.replace_with(op.build(module, &builder, call.ty(), &operands(call)));
        }
    };
    replace("_Z7barrierj", Op::Barrier, &|call| {
        vec![Annotation::default().to_operand(&builder), flags(&builder, call)]
    });
    replace("__joclrs_sub_group_barrier", Op::SubGroupBarrier, &|call| vec![flags(&builder, call)]);
    replace("__joclrs_local_fence", Op::LocalFence, &Value::operands);
    for ty in ["int", "long", "float", "double"] {
        replace(&format!("__joclrs_cross_lane_{ty}"), Op::CrossLane, &Value::operands);
    }
    for call in module.calls_of("__joclrs_lane") {
        let lane = Op::Id.build(module, builder.before(call), call.ty(), &[builder.i32(Id::Lane.code())]);
        lane.set_result_range(SUB_GROUP_ITEMS);
        call.replace_with(lane);
    }

    let items = spec.local_size.map_or(MAX_GROUP_ITEMS, |local| local.iter().product());
    for role in ["inputs", "results"] {
        let calls = module.calls_of(&format!("__joclrs_group_{role}"));
        if !calls.is_empty() {
            let slots = module.context().int(64).array(items as u64);
            let slots = module.add_variable(&format!("a collective's {role}"), slots, address_space::LOCAL);
            calls.into_iter().for_each(|call| call.replace_with(slots));
        }
    }
}

/// Of a barrier. Images lie in global memory.
fn flags(builder: &Builder, barrier: Value) -> Value {
    let (given, bits) = (barrier.operand(0), |flags: u64| builder.i32(flags as i64));
    let has_image_fence = builder.ne(builder.and(given, bits(IMAGE_FENCE)), bits(0));
    let awaits = if is_builtin(barrier.block().function(), "wait_group_events") { AWAITS_COPIES } else { 0 };
    builder.or(given, builder.select(has_image_fence, bits(awaits | GLOBAL_FENCE), bits(awaits)))
}
