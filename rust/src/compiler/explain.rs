//! Says how a kernel will run, for its author. It reads the plan.

#![forbid(unsafe_code)]

use super::error::CompileError;
use super::ir::{Access, Function, Value};
use super::kernel::Kernel;
use super::llvm::Context;
use super::pipeline::lower;
use super::plan::{Check, LoopPlan, Plan, Version};
use super::spec::{Choice, Spec, local_size};
use super::target::Target;
use super::usage::Usage;
use crate::abi::{AccessKind, Argument, KernelSignature, NdRange, Pattern, Safety};
use itertools::Itertools;

/// Says how many lanes a large launch runs on, and how each line reaches memory; with `asm`, in what code. Must run on
/// a [compiler thread](super::on_compiler_thread).
pub fn explain(kernel: &Kernel, target: &Target, asm: bool) -> Result<String, CompileError> {
    let Kernel { signature, usage, .. } = kernel;
    let range = typical_range(signature, *usage);
    let arguments = vec![Argument::Value(&[]); signature.parameters.len()];
    let spec = Spec::new(kernel, &range, local_size(*usage, &range), &arguments, Safety::Guard, false);
    let context = Context::new();
    let lowered = lower(&context, kernel, &spec, &Choice::default(), target, &mut |_, _| {})?;
    let text = describe(&lowered.function, &lowered.plan);
    Ok(if asm { text + &lowered.assembly()? } else { text })
}

/// A large launch with long rows, since the kernel's real ones are not known.
fn typical_range(signature: &KernelSignature, usage: Usage) -> NdRange {
    let local = signature.required_group_size.or((usage != Usage::IgnoresGroups).then_some([64, 1, 1]));
    NdRange { dimensions: 3, offset: [0; 3], global: local.unwrap_or([64, 1, 1]).map(|size| 64 * size), local }
}

fn describe(function: &Function, plan: &Plan) -> String {
    let mut remarks = Vec::new();
    if let dimension @ 1.. = plan.geometry.dimensions()[0] {
        remarks.push(format!("lanes lie along dimension {dimension}, where memory is closer together"));
    }
    remarks.extend(plan.jam.as_ref().map(|jam| format!("{} rows run at once, and share their loads", jam.rows)));
    for name in plan.reductions.iter().map(|reduction| &plan.objects[reduction.object].name) {
        remarks.push(format!("each thread may update a privatized copy of {name}, without atomic instructions"));
    }
    let others = plan.candidates.iter().filter_map(|it| it.lanes()).join(", ");
    if !others.is_empty() {
        remarks.push(format!("if it runs for long, other numbers of lanes are tried: {others}"));
    }
    // The tables of the math functions have no line, and are not the author's concern.
    let own = function.accesses().filter(|(_, access)| access.location.line > 0);
    let accesses = own.map(|(value, it)| (it.location.line, describe_access(&plan.general, value, it)));
    remarks.extend(accesses.sorted().dedup().map(|(line, remark)| format!("line {line}: {remark}")));

    let (lanes, plural) = (plan.lanes(), if plan.lanes() == 1 { "" } else { "s" });
    let heading = format!("{}: {lanes} lane{plural}, as {}\n", function.name, plan.lane_reason);
    remarks.iter().fold(heading, |text, remark| text + "  " + remark + "\n")
}

fn describe_access(version: &Version, value: Value, access: &Access) -> String {
    // A loop's fast copy is the one that usually runs.
    let in_fast_copy = version.loops.values().find_map(|plan| match plan {
        LoopPlan::Versioned(versioned) => versioned.accesses.get(&value),
        LoopPlan::Unrolled(_) => None,
    });
    let plan = in_fast_copy.unwrap_or(&version.accesses[&value]);
    let (action, per_lane) = match access.kind {
        AccessKind::Load | AccessKind::VolatileLoad => ("read", "a gather"),
        AccessKind::Store => ("write", "a scatter"),
        AccessKind::Atomic(_) => ("atomic", "one lane at a time"),
    };
    let pattern = match plan.pattern(access) {
        Pattern::OnePlace => "one address for all lanes",
        Pattern::Contiguous => "contiguous",
        Pattern::Strided => "strided",
        Pattern::Tested => "evenly spaced if a test at run time says so",
        Pattern::PerLane => per_lane,
        Pattern::Untraced => "slow, since its object is found for each lane",
    };
    let check = match plan.check {
        Check::Proved => "proved in bounds",
        Check::Hoisted => "bounds checked before its loop",
        Check::EachTime => "bounds checked",
        Check::Off => "not checked",
    };
    format!("{action}, {pattern}, {check}")
}

#[cfg(test)]
mod tests {
    use crate::jit::{Kernel, Program};

    fn explained(body: &str) -> String {
        let source = format!("kernel void k(global const float* in, global float* out, int n) {{\n{body}\n}}");
        Kernel::new(&Program::build(source.as_bytes(), b"").unwrap().program.kernels()[0]).explain(None, false).unwrap()
    }

    #[test]
    fn a_counted_loop_has_its_checks_before_it() {
        let text = explained(
            "int i = get_global_id(0); float sum = 0;
            for (int k = 0; k < n; k++) sum += in[k * n + i];
            out[i] = sum;",
        );
        assert!(text.contains("line 3: read, contiguous, bounds checked before its loop\n"), "{text}");
        assert!(text.contains("line 4: write, contiguous, bounds checked\n"), "{text}");
    }

    #[test]
    fn only_the_authors_own_accesses_are_listed() {
        let text = explained("out[get_global_id(0)] = sin(in[get_global_id(0)]);");
        assert_eq!(text.matches("  line ").count(), 2, "{text}");
    }

    #[test]
    fn lanes_follow_the_dimension_that_is_contiguous() {
        let body = |row, column| format!("out[(int)get_global_id({row}) * n + (int)get_global_id({column})] = 1;");
        let (usual, turned) = (explained(&body(1, 0)), explained(&body(0, 1)));
        assert!(usual.contains("write, contiguous") && !usual.contains("dimension"), "{usual}");
        assert!(turned.contains("write, contiguous") && turned.contains("along dimension 1"), "{turned}");
    }
}
