//! Looks at the item function: which loops it keeps, and what it still knows of the source after LLVM's passes.

use super::*;
use crate::abi::{AccessKind, Argument, AtomicKind, NdRange, Safety};
use crate::compiler::llvm::{Context, Ordering, x86};
use crate::compiler::{Header, Program, on_compiler_thread};

const HEADER: Header = Header { name: b"get.h", source: b"int get(global int* from) {\n\n\n\n\n\n return *from; }" };

/// Legalizes a kernel whose `body` starts on line 3.
fn legalized<T: Send>(body: &str, thresholds: &Thresholds, look: impl FnOnce(&ItemFunction) -> T + Send) -> T {
    let source = format!(
        "#include \"get.h\"
        kernel void k(global int* data, local int* shared, int n) {{ int i = get_global_id(0);\n{body}\n}}"
    );
    let object = Program::compile(source.as_bytes(), b"", &[HEADER]).unwrap().program;
    let program = Program::link(&[&object], b"").unwrap().program;
    let kernel = &program.kernels()[0];
    let range = NdRange { dimensions: 1, offset: [0; 3], global: [64, 1, 1], local: Some([16, 1, 1]) };
    let spec = Spec::new(kernel.usage, &range, [16, 1, 1], &[Argument::Value(&[]); 3], Safety::Guard, false);
    let run = || {
        let (context, machine) = (Context::new(), x86::target_machine("x86-64", "", true).unwrap());
        let module = context.parse(&kernel.bitcode).unwrap();
        let item = legalize(&module, &machine, &kernel.signature, &spec, &[], false, thresholds).unwrap();
        module.verify().unwrap();
        look(&item)
    };
    on_compiler_thread(run).unwrap()
}

/// What `describe` says of each instruction, in the order in which they run.
fn operations<T: Send>(body: &str, describe: impl Fn(Value, &ItemFunction) -> Option<T> + Send + Sync) -> Vec<T> {
    legalized(body, &Thresholds::default(), |item| {
        Cfg::new(item.function).instructions().into_iter().filter_map(|it| describe(it, item)).collect()
    })
}

fn accesses<T: Send>(body: &str, describe: fn(Access) -> T) -> Vec<T> {
    operations(body, |instruction, _| Access::of(instruction).map(describe))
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
    let has_loop = |length: u32, steps: &str, thresholds: &Thresholds| {
        let body = format!(
            "int table[{length}], x = i; table[n] = n;
            for (int k = 0; {steps}) {{ {} x += table[k]; }}
            data[i] = x;",
            "x = (x ^ x >> 3) * n;".repeat(8)
        );
        legalized(&body, thresholds, |item| item.function.blocks().iter().any(|it| it.successors().contains(it)))
    };
    let usual = Thresholds::default();
    assert!(!has_loop(64, "k < 16; k++", &usual));
    assert!(has_loop(64, "k < 16; k++", &Thresholds { unroll_budget_instructions: 0, ..usual.clone() }));
    assert!(has_loop(65, "k < 16; k++", &usual));
    for steps in ["k < 17; k++", "k < n; k++", "k < 32; k += 2"] {
        assert!(has_loop(64, steps, &usual), "{steps}");
    }
}
