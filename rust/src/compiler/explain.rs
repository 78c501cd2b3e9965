//! Says how a kernel will run, for its author.

use super::cpu::Cpu;
use super::error::CompileError;
use super::kernel::Kernel;
use super::llvm::Context;
use super::pipeline::Lowered;
use super::spec::{Candidate, Choice, Spec, local_size};
use super::usage::Usage;
use super::vectorize::Vectorized;
use crate::abi::{AccessKind, Argument, Check, KernelSignature, NdRange, Pattern, Safety};
use std::collections::BTreeSet;
use std::fmt::Write;

/// Says how many lanes a large launch runs on, and how each line reaches memory; with `asm`, in what code. Must run on
/// a [compiler thread](super::on_compiler_thread).
pub fn explain(kernel: &Kernel, cpu: &Cpu, asm: bool) -> Result<String, CompileError> {
    let Kernel { signature, usage, .. } = kernel;
    let range = typical_range(signature, *usage);
    let arguments = vec![Argument::Value(&[]); signature.parameters.len()];
    let spec = Spec::new(*usage, &range, local_size(*usage, &range), &arguments, Safety::Guard, false);
    let context = Context::new();
    let lowered = Lowered::new(&context, kernel, &spec, &Choice::default(), cpu)?;
    let text = describe(&signature.name, &lowered.vectorized);
    Ok(if asm { text + &lowered.assembly()? } else { text })
}

/// A large launch with long rows, since the kernel's real ones are not known.
fn typical_range(signature: &KernelSignature, usage: Usage) -> NdRange {
    let local = signature.required_group_size.or((usage != Usage::IgnoresGroups).then_some([64, 1, 1]));
    NdRange { dimensions: 3, offset: [0; 3], global: local.unwrap_or([64, 1, 1]).map(|size| 64 * size), local }
}

fn describe(name: &str, lowered: &Vectorized) -> String {
    let lanes = lowered.layout.lanes;
    let mut text = format!("{name}: {lanes} lane{}, as {}\n", if lanes == 1 { "" } else { "s" }, lowered.reason);
    if let dimension @ 1.. = lowered.layout.geometry.dimensions()[0] {
        writeln!(text, "  lanes lie along dimension {dimension}, where memory is closer together")
            .expect("a string grows");
    }
    for accumulator in &lowered.layout.reductions {
        let name = &lowered.layout.objects[accumulator.object].name;
        writeln!(text, "  each thread may keep a subtotal of {name}, without atomic instructions")
            .expect("a string grows");
    }
    let lanes_of = |rival: &Candidate| if let Candidate::Lanes(lanes) = rival { Some(lanes.to_string()) } else { None };
    let rivals: Vec<String> = lowered.candidates.iter().filter_map(lanes_of).collect();
    if !rivals.is_empty() {
        writeln!(text, "  if it runs for long, other numbers of lanes are tried: {}", rivals.join(", "))
            .expect("a string grows");
    }
    let remarks = lowered.layout.sites.iter().map(|site| {
        let (action, per_lane) = match site.kind {
            AccessKind::Load | AccessKind::VolatileLoad => ("read", "a gather"),
            AccessKind::Store => ("write", "a scatter"),
            AccessKind::Atomic(_) => ("atomic", "one lane at a time"),
        };
        let pattern = match site.pattern {
            Pattern::OnePlace => "one address for all lanes",
            Pattern::Contiguous => "contiguous",
            Pattern::Strided => "strided",
            Pattern::Tested => "evenly spaced if a test at run time says so",
            Pattern::PerLane => per_lane,
            Pattern::Untraced => "slow, since its object is found for each lane",
        };
        let check = match site.check {
            Check::Proved => "proved in bounds",
            Check::BeforeLoop => "bounds checked before its loop",
            Check::EachTime => "bounds checked",
        };
        (site.line, format!("{action}, {pattern}, {check}"))
    });
    for (line, remark) in remarks.collect::<BTreeSet<_>>() {
        writeln!(text, "  line {line}: {remark}").expect("a string grows");
    }
    text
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
    fn lanes_follow_the_dimension_that_is_contiguous() {
        let body = |row, column| format!("out[(int)get_global_id({row}) * n + (int)get_global_id({column})] = 1;");
        let (usual, turned) = (explained(&body(1, 0)), explained(&body(0, 1)));
        assert!(usual.contains("write, contiguous") && !usual.contains("dimension"), "{usual}");
        assert!(turned.contains("write, contiguous") && turned.contains("along dimension 1"), "{turned}");
    }
}
