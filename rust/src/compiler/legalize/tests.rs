//! Looks at the item function: what each step has done to it, and what it still knows of the source after LLVM's
//! passes.

use super::*;
use crate::abi::{
    AccessKind, Argument, AtomicKind, FIRST_ARGUMENT_OBJECT, NULL_OBJECT, NdRange, Safety, Space, UNTRACED_OBJECT,
};
use crate::compiler::llvm::{Context, Opcode, Ordering, TargetMachine, x86};
use crate::compiler::{Header, Program, on_compiler_thread};

const HEADER: Header = Header { name: b"get.h", source: b"int get(global int* from) {\n\n\n\n\n\n return *from; }" };

/// The objects of the kernel's two pointer parameters.
const DATA: usize = FIRST_ARGUMENT_OBJECT;
const SHARED: usize = DATA + 1;

/// What [`legalize`] is given besides the kernel.
#[derive(Default)]
struct Inputs {
    safety: Safety,
    constants: Vec<SpecializationConstant>,
    fuses: bool,
    tuning: LegalizeTuning,
}

/// Legalizes a kernel whose `body` starts on line 3.
fn legalized<T: Send>(body: &str, inputs: &Inputs, look: impl FnOnce(&ItemFunction) -> T + Send) -> T {
    let Inputs { safety, constants, fuses, tuning } = inputs;
    let source = format!(
        "#include \"get.h\"
        kernel void k(global int* data, local int* shared, int n) {{ int i = get_global_id(0);\n{body}\n}}"
    );
    let object = Program::compile(source.as_bytes(), b"", &[HEADER]).unwrap().program;
    let program = Program::link(&[&object], b"").unwrap().program;
    let kernel = &program.kernels()[0];
    let range = NdRange { dimensions: 1, offset: [0; 3], global: [64, 1, 1], local: Some([16, 1, 1]) };
    let spec = Spec::new(kernel, &range, [16, 1, 1], &[Argument::Value(&[]); 3], *safety, false);
    let run = || {
        let (context, machine) = (Context::new(), TargetMachine::new(x86::TRIPLE, "x86-64", "", true).unwrap());
        let module = context.parse(&kernel.bitcode.bytes).unwrap();
        let item = legalize(&module, &machine, &kernel.signature, &spec, constants, *fuses, tuning).unwrap();
        module.verify().unwrap();
        look(&item)
    };
    on_compiler_thread(run).unwrap()
}

/// What `describe` says of each instruction, in the order in which they run.
fn operations<T: Send>(body: &str, describe: impl Fn(Value, &ItemFunction) -> Option<T> + Send + Sync) -> Vec<T> {
    legalized(body, &Inputs::default(), |item| {
        Cfg::new(item.function).instructions().into_iter().filter_map(|it| describe(it, item)).collect()
    })
}

fn accesses<T: Send>(body: &str, describe: fn(Access) -> T) -> Vec<T> {
    operations(body, |instruction, _| Access::of(instruction).map(describe))
}

/// How many instructions are `wanted`.
fn count(body: &str, inputs: &Inputs, wanted: impl Fn(Value) -> bool + Sync) -> usize {
    legalized(body, inputs, |item| item.function.instructions().into_iter().filter(|&it| wanted(it)).count())
}

/// What each store writes first, if that is a constant.
fn stored_constants(body: &str) -> Vec<Option<i64>> {
    operations(body, |it, _| Some(Access::of(it)?.values.first()?.as_int()))
}

#[test]
fn an_access_keeps_its_ordering_and_volatility() {
    use {AccessKind::*, AtomicKind::*, Ordering::*};
    let ordered = |body| accesses(body, |it| (it.kind, it.ordering, it.is_volatile));
    for (body, expected) in [
        ("data[i] = 1;", (Store, NotAtomic, false)),
        ("((volatile global int*)data)[i] = 1;", (Store, NotAtomic, true)),
        ("((volatile global int*)data)[i];", (VolatileLoad, NotAtomic, true)),
        ("__atomic_load_n(data, __ATOMIC_ACQUIRE);", (VolatileLoad, Acquire, false)),
        ("__atomic_store_n(data, 1, __ATOMIC_RELEASE);", (Store, Release, false)),
        ("__atomic_store_n((volatile global int*)data, 1, __ATOMIC_SEQ_CST);", (Store, SequentiallyConsistent, true)),
        ("__atomic_fetch_add(data, 1, __ATOMIC_RELAXED);", (Atomic(Add), Relaxed, false)),
        ("atomic_cmpxchg(data, 0, 1);", (Atomic(CompareSwap), SequentiallyConsistent, false)),
    ] {
        assert_eq!(ordered(body), [expected], "{body}");
    }
    // OpenCL has no such atomic, so it becomes a compare-and-swap loop.
    let expected = [(VolatileLoad, Relaxed, false), (Atomic(CompareSwap), AcquireRelease, false)];
    assert_eq!(ordered("__atomic_fetch_nand(data, n, __ATOMIC_ACQ_REL);"), expected);
}

#[test]
fn an_access_has_the_scope_of_all_who_share_its_memory() {
    let scopes = accesses("atomic_inc(data); atomic_inc(shared); volatile int own[4]; own[n] = 1;", |it| it.scope);
    assert_eq!(scopes[..2], [Scope::Device, Scope::WorkGroup]);
    assert_eq!(scopes.last(), Some(&Scope::WorkItem));
}

#[test]
fn an_operation_has_the_file_and_line_where_the_program_wrote_it() {
    let body = "int first = get(data + n);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(data + i, first);
        printf(\"done\");";
    let places = operations(body, |instruction, item| {
        let Location { file, line } = Op::of(instruction)?.has_location().then(|| Location::of(instruction))?;
        Some(format!("{}:{line}", item.files[file as usize].trim_start_matches("./")))
    });
    // A function of the program's keeps its own lines, and a built-in takes its caller's.
    assert_eq!(places, ["get.h:7", "<source>:4", "<source>:5", "<source>:6"]);
}

#[test]
fn equal_stores_in_two_branches_keep_a_line_each() {
    let mut lines = accesses("if (i < n)\n data[i] = 1;\n else\n data[i] = 1;", |it| it.location.line);
    lines.sort();
    assert_eq!(lines, [4, 6]);
}

#[test]
fn a_copied_struct_gives_its_line_to_each_piece() {
    let body =
        "typedef struct { int a; float b; } pair; global pair* pairs = (global pair*)data;\npairs[i] = pairs[n];";
    let lines = accesses(body, |it| it.location.line);
    assert!(lines.len() >= 2 && lines.iter().all(|&line| line == 4), "{lines:?}");
}

#[test]
fn a_barrier_keeps_its_flags() {
    let body = "barrier(CLK_LOCAL_MEM_FENCE); barrier(CLK_GLOBAL_MEM_FENCE); barrier(0); barrier(n);";
    let flags = operations(body, |it, _| (Op::of(it)? == Op::Barrier).then(|| it.operand(1).as_int()));
    assert_eq!(flags, [Some(1), Some(2), Some(0), None]);
}

#[test]
fn only_a_short_loop_that_counts_up_through_a_small_array_is_unrolled_beyond_llvms_limit() {
    let has_loop = |length: u32, steps: &str, tuning: &LegalizeTuning| {
        let body = format!(
            "int table[{length}], x = i; table[n] = n;
            for (int k = 0; {steps}) {{ {} x += table[k]; }}
            data[i] = x;",
            "x = (x ^ x >> 3) * n;".repeat(8)
        );
        let inputs = Inputs { tuning: tuning.clone(), ..Inputs::default() };
        legalized(&body, &inputs, |item| item.function.blocks().iter().any(|it| it.successors().contains(it)))
    };
    let usual = LegalizeTuning::default();
    assert!(!has_loop(64, "k < 16; k++", &usual));
    assert!(has_loop(64, "k < 16; k++", &LegalizeTuning { unroll_budget_instructions: 0, ..usual.clone() }));
    assert!(has_loop(65, "k < 16; k++", &usual));
    for steps in ["k < 17; k++", "k < n; k++", "k < 32; k += 2"] {
        assert!(has_loop(64, steps, &usual), "{steps}");
    }
}

#[test]
fn undefined_arithmetic_has_its_documented_result() {
    for (statements, expected) in [
        ("int zero = 0; data[i] = 7 / zero;", 7),
        ("int zero = 0; data[i] = 7 % zero;", 0),
        ("int lowest = INT_MIN, by = -1; data[i] = lowest / by;", i32::MIN),
        ("int highest = INT_MAX; data[i] = highest + 1 > highest;", 0),
        ("int by = 33; data[i] = 1 << by;", 2),
        ("float huge = 1e20f; data[i] = huge;", i32::MAX),
        ("float none = NAN; data[i] = none;", 0),
        ("int unset; data[i] = unset;", 0),
        ("int unset[2]; data[i] = unset[1];", 0),
        ("int4 four = (int4)(1, 2, 3, 4); int at = 5; data[i] = four[at];", 2),
    ] {
        assert_eq!(stored_constants(statements), [Some(expected.into())], "{statements}");
    }
}

#[test]
fn only_strict_mode_reports_a_division_by_zero() {
    for (safety, expected) in [(Safety::Guard, 0), (Safety::Strict, 1)] {
        let inputs = Inputs { safety, ..Inputs::default() };
        assert_eq!(count("data[i] = i / n;", &inputs, |it| Op::of(it) == Some(Op::RuntimeCall)), expected);
    }
}

#[test]
fn an_access_that_is_provably_out_of_bounds_is_kept() {
    let places = accesses("int own[2]; own[5] = 1; *(global int*)0 = 2;", |it| (it.space, it.offset.as_int()));
    assert_eq!(places, [(Space::Private, Some(20)), (Space::Global, Some(0))]);
}

#[test]
fn only_a_small_variable_with_constant_indices_is_promoted() {
    for (length, index, stays) in [(4, "1", false), (4, "n", true), (1024, "1", false), (1025, "1", true)] {
        let spaces = accesses(&format!("int own[{length}]; own[{index}] = i; data[i] = own[1];"), |it| it.space);
        assert_eq!(spaces.contains(&Space::Private), stays, "own[{index}] of {length}");
    }
}

#[test]
fn a_pointer_keeps_its_object_unless_its_provenance_is_lost() {
    for (pointer, expected) in [
        ("data + n", &[DATA][..]),
        ("(global int*)((ulong)(data + n) & ~15ul)", &[DATA]),
        ("n > 0 ? data : 0", &[NULL_OBJECT, DATA]),
        ("*(global int* global*)data", &[UNTRACED_OBJECT]),
        ("(global int*)((ulong)data + (ulong)shared)", &[UNTRACED_OBJECT]),
    ] {
        let mut objects = accesses(&format!("({pointer})[i] = 1;"), |it| it.possible_objects()).pop().unwrap();
        objects.sort();
        assert_eq!(objects, expected, "{pointer}");
    }
}

#[test]
fn no_vector_or_pointer_is_left_but_an_access_keeps_its_components_together() {
    let body = "global float4* fours = (global float4*)data; fours[i] = fours[n].wzyx * 2;";
    assert_eq!(count(body, &Inputs::default(), |it| it.ty().is_vector() || it.ty().is_pointer()), 0);
    assert_eq!(
        accesses(body, |it| (it.kind, it.components * u64::from(it.component.bits() / 8))),
        [(AccessKind::Load, 16), (AccessKind::Store, 16)]
    );
}

#[test]
fn only_a_short_copy_is_expanded_without_a_loop() {
    for (length, expected) in [(3, 6), (1000, 2)] {
        let body = format!("typedef struct {{ int a[{length}]; }} row; ((global row*)data)[i] = *(local row*)shared;");
        assert_eq!(accesses(&body, drop).len(), expected, "{length}");
    }
}

#[test]
fn a_repeated_load_is_made_once_unless_a_store_may_come_between() {
    for (between, expected) in [("data[i] = 1;", 1), ("shared[i] = 1;", 2)] {
        let body = format!("int first = shared[n];\n{between}\ndata[n] = first + shared[n];");
        let loads = accesses(&body, |it| (it.kind, it.object.as_int().map(|index| index as usize)));
        assert_eq!(loads.iter().filter(|&&it| it == (AccessKind::Load, Some(SHARED))).count(), expected, "{between}");
    }
}

#[test]
fn fences_stand_for_the_ordering_of_loads_and_stores() {
    use Ordering::*;
    for (body, expected) in [
        ("data[i] = 1;", &[][..]),
        ("__atomic_load_n(data, __ATOMIC_RELAXED);", &[]),
        ("__atomic_load_n(data, __ATOMIC_ACQUIRE);", &[Acquire]),
        ("*(volatile global int*)data = 0;", &[Release]),
        ("__atomic_store_n(data, 1, __ATOMIC_SEQ_CST);", &[Release, SequentiallyConsistent]),
    ] {
        assert_eq!(operations(body, |it, _| it.is_a(Opcode::LLVMFence).then(|| it.ordering())), expected, "{body}");
    }
}

#[test]
fn a_multiply_add_is_fused_or_split_as_asked() {
    let body = "global float* x = (global float*)data; x[i] = x[0] * x[1] + x[2];";
    for fuses in [false, true] {
        let intrinsics = legalized(body, &Inputs { fuses, ..Inputs::default() }, |item| {
            item.function.instructions().into_iter().filter_map(Value::intrinsic).collect::<Vec<_>>()
        });
        assert_eq!(intrinsics, Vec::from_iter(fuses.then_some("llvm.fma")));
    }
}

#[test]
fn equal_calls_of_a_long_math_function_are_inlined_once() {
    let size = |sum: &str| count(&format!("float x = n, y = i; data[i] = {sum};"), &Inputs::default(), |_| true);
    let (once, equal, different) = (size("tan(x)"), size("tan(x) + tan(x)"), size("tan(x) + tan(y)"));
    assert!(equal < once + 5 && different > once + once / 2, "{once}, {equal}, {different}");
}

#[test]
fn a_specialization_constant_replaces_only_its_own_argument() {
    let n = SpecializationConstant { offset: crate::abi::argument_block::ARGUMENTS, bytes: 4, value: 8 };
    for (constant, divisions) in [(n, 0), (SpecializationConstant { offset: n.offset + 8, ..n }, 1)] {
        let inputs = Inputs { constants: vec![constant], ..Inputs::default() };
        assert_eq!(count("data[i] = (uint)i / n;", &inputs, |it| it.is_a(Opcode::LLVMUDiv)), divisions);
    }
}

#[test]
fn a_loop_that_carries_too_many_values_is_not_rotated() {
    let body = "int a = i, b = 1; for (int k = 0; k < n; k++) { a = a * 3 + b; b ^= a; } data[i] = a + b;";
    // A rotated loop has its test twice: before it, and at its end.
    let tests = |max_rotated_phis| {
        let tuning = LegalizeTuning { max_rotated_phis, ..LegalizeTuning::default() };
        count(body, &Inputs { tuning, ..Inputs::default() }, |it| it.is_a(Opcode::LLVMICmp))
    };
    assert_eq!([tests(3), tests(2)], [2, 1]);
}
