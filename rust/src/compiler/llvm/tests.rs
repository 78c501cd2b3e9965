//! Each misuse that the module's header lists must panic before LLVM sees it.

use super::scalar_evolution::InductionVariable;
use super::*;
use llvm_sys::core::{LLVMCreateMemoryBufferWithMemoryRangeCopy, LLVMDisposeMemoryBuffer};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use std::panic::{AssertUnwindSafe, catch_unwind};

const SAMPLE: &str = "
    @idle = global i32 0
    define i32 @f(i32 %x) {
    entry:
      %used = add i32 %x, 1
      %unused = mul i32 %used, %x
      br label %exit
    exit:
      ret i32 %used
    dead:
      %lost = sub i32 %x, 2
      ret i32 %lost
    }";

fn parse<'c>(context: &'c Context, text: &str) -> Module<'c> {
    let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
    let buffer = ffi!(LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), c"".as_ptr()));
    let failed = ffi!(LLVMParseIRInContext2(context.raw(), buffer, &mut module, &mut message)) != 0;
    ffi!(LLVMDisposeMemoryBuffer(buffer));
    assert!(!failed, "{}", take_message(message));
    Module::owning(module, context)
}

fn machine() -> TargetMachine {
    TargetMachine::new(x86::TRIPLE, "x86-64", "", false).unwrap()
}

fn function(module: &Module) -> Value {
    module.function("f").unwrap()
}

fn instruction(module: &Module, name: &str) -> Value {
    function(module).instructions().into_iter().find(|it| it.name() == name).unwrap()
}

#[track_caller]
fn assert_refused<T>(expected: &str, misuse: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(misuse)).err().unwrap_or_else(|| panic!("no panic with {expected:?}"));
    let message = crate::sys::thread::panic_message(&*panic);
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

#[test]
fn an_erased_instruction_cannot_be_read_used_or_erased_again() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let [used, unused] = ["used", "unused"].map(|name| instruction(&module, name));
    let builder = Builder::new(&context);
    builder.before(used);
    unused.erase();

    assert_refused("an erased Value", || unused.operand(0));
    assert_refused("an erased Value", || unused.erase());
    assert_refused("an erased Value", || used.set_operand(0, unused));
    assert_refused("an erased Value", || builder.add(unused, used));
    assert_refused("an erased Value", || builder.before(unused));
    assert_eq!(used.users().len(), 1, "only the return is left");
    module.verify().unwrap();
}

#[test]
fn an_erased_block_takes_its_instructions_with_it() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let lost = instruction(&module, "lost");
    let dead = lost.block();
    dead.erase();

    assert_refused("an erased Block", || dead.instructions());
    assert_refused("an erased Block", || Builder::new(&context).at_end(dead).block());
    assert_refused("an erased Value", || lost.ty());
    assert_eq!(function(&module).blocks().len(), 2);
    module.verify().unwrap();
}

#[test]
fn what_is_still_used_cannot_be_erased() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let (used, blocks) = (instruction(&module, "used"), function(&module).blocks());

    assert_refused("a Value that is still used", || used.erase());
    // Another block uses an instruction of the first, and branches to the second.
    assert_refused("a Block that is still used", || blocks[0].erase());
    assert_refused("a Block that is still used", || blocks[1].erase());
    module.verify().unwrap();
}

#[test]
fn a_builder_needs_a_position_that_still_exists() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let (builder, unused) = (Builder::new(&context), instruction(&module, "unused"));
    let build = || builder.not(function(&module).parameters()[0]);
    assert_refused("before it had a position", build);

    builder.before(unused);
    unused.split_block();
    assert_refused("has moved to another block", build);

    builder.before(unused);
    unused.erase();
    assert_refused("an erased Value", build);
}

#[test]
fn whatever_may_free_values_makes_them_stale_but_not_types() {
    let steps: [fn(&Module); 9] = [
        |module| module.run_passes("function(dce)", &machine()).unwrap(),
        |module| assert!(matches!(module.run_passes("no-such-pass", &machine()), Err(Error::Passes(_)))),
        |module| module.link(module.empty_sibling()).unwrap(),
        |module| module.strip_debug_info(),
        |module| function(module).promote_variables(),
        |module| module.globals()[0].expand_constant_users(),
        |module| module.globals()[0].erase_global(),
        |module| drop(machine().assembly(module).unwrap()),
        |module| drop(module.empty_sibling()),
    ];
    for step in steps {
        let context = Context::new();
        let module = parse(&context, SAMPLE);
        machine().adopt(&module);
        let (before, unused) = (function(&module), instruction(&module, "unused"));
        let (block, ty, builder) = (unused.block(), unused.ty(), Builder::new(&context));
        builder.at_end(block);
        step(&module);

        assert_refused("a stale Value was used", || unused.opcode());
        assert_refused("a stale Value was compared", || before == function(&module));
        assert_refused("a stale Block was used", || block.instructions());
        assert_refused("a stale Block was used", || builder.ret(None));
        assert_eq!(ty, context.int(32));
    }
}

#[test]
fn nothing_outlives_its_context() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let (ty, constant, tracked) = (context.int(32), context.int(32).int(7), function(&module).track());
    drop(module);
    drop(context);

    assert_refused("a stale Type", || ty.bits());
    assert_refused("a stale Value", || constant.as_int());
    assert!(tracked.try_get().is_none());
}

#[test]
fn two_contexts_cannot_be_mixed() {
    let older = Context::new();
    let module = parse(&older, SAMPLE);
    let (ty, tracked) = (older.int(32), function(&module).track());
    let newer = Context::new();

    assert_refused("a stale Type", || newer.void().function(&[ty]));
    assert_refused("while a newer one lives", || older.void());
    assert_refused("while a newer one lives", || module.functions());
    assert_refused("while a newer one lives", || tracked.get());
    drop(newer);
    assert_eq!(tracked.get().name(), "f");
}

#[test]
fn a_tracked_value_is_found_again_unless_it_is_gone() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let [used, unused, lost] = ["used", "unused", "lost"].map(|name| instruction(&module, name).track());
    let [entry, dead] = [&used, &lost].map(|it| it.get().block().track());

    dead.get().erase();
    assert!(dead.try_get().is_none() && lost.try_get().is_none());
    module.run_passes("function(dce)", &machine()).unwrap();
    assert_refused("a tracked value was erased", || unused.get());
    assert_eq!(used.get(), instruction(&module, "used"));
    assert_eq!(entry.get(), function(&module).entry_block());
}

#[test]
fn kinds_and_indices_are_checked() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let (add, int) = (instruction(&module, "used"), context.int(32));

    assert_eq!(add.operand(1).as_int(), Some(1));
    assert_refused("no operand 2", || add.operand(2));
    assert_refused("no operand 2", || add.set_operand(2, add));
    assert_refused("no operand 0", || int.int(1).operand(0));
    assert_refused("no parameter 1", || function(&module).add_parameter_attribute(1, "noalias"));
    assert_refused("no member 3", || Builder::new(&context).before(add).member(int.array(3).zero(), 3));
    assert_refused("wrong kind of Value", || add.incoming());
    assert_refused("wrong kind of Value", || add.int_predicate());
    assert_refused("wrong kind of Value", || add.blocks());
    assert_refused("wrong kind of Value", || function(&module).erase());
    assert_refused("wrong kind of Type", || int.address_space());
    assert_refused("wrong kind of Type", || module.size_of(context.void()));
    assert_refused("can't replace", || add.replace_uses_with(context.float().zero()));
}

#[test]
fn operands_of_the_wrong_types_are_refused() {
    let context = Context::new();
    let module = parse(&context, SAMPLE);
    let (builder, add) = (Builder::new(&context), instruction(&module, "used"));
    let (int, long, float) = (builder.i32(1), builder.i64(1), context.float().float(1.0));
    let (vector, pointer) = (int.ty().vector(4).zero(), context.pointer().zero());
    builder.before(add);

    let misuses: [&dyn Fn() -> Value; 19] = [
        &|| builder.add(int, long),
        &|| builder.add(float, float),
        &|| builder.binary(Opcode::LLVMLoad, int, int),
        &|| builder.not(float),
        &|| builder.fneg(int),
        &|| builder.eq(int, vector),
        &|| builder.compare_floats(FloatPredicate::LLVMRealOEQ, int, int),
        &|| builder.select(int, int, int),
        &|| builder.cast(Opcode::LLVMTrunc, int, long.ty()),
        &|| builder.bitcast(vector, long.ty()),
        &|| builder.resize(float, 64, false),
        &|| builder.extract(int, int),
        &|| builder.insert(vector, long, int),
        &|| builder.shuffle(vector, int, [0]),
        &|| builder.assemble(int.ty().array(1), [long]),
        &|| builder.index(int.ty(), pointer, float),
        &|| builder.store(int, int),
        &|| builder.apply("llvm.fma", &[int]),
        &|| Value::constant_vector(&[int, long]),
    ];
    misuses.into_iter().for_each(|misuse| assert_refused("the operands don't fit", misuse));
    assert_refused("the operands don't fit", || add.set_operand(1, long));
    assert_refused("no element 8", || builder.pick(vector, [8]));
    assert_refused("no integer of 0 bits", || context.int(0));
    assert_refused("length is out of range", || int.ty().vector(0));
    assert_refused("no alignment of 3", || builder.load(int.ty(), pointer).set_alignment(3));
    module.verify().unwrap();
}

#[test]
fn an_abandoned_context_cannot_be_used() {
    let context = Context::new();
    let ty = context.int(32);
    context.abandon();
    assert_refused("an abandoned LLVM context", || context.void());
    assert_refused("a stale Type", || ty.zero());
}

#[test]
fn what_llvm_refuses_is_an_error() {
    let context = Context::new();
    assert!(matches!(context.parse(b"no bitcode"), Err(Error::UnreadableBitcode(_))));

    let module = parse(&context, SAMPLE);
    assert!(matches!(module.link(parse(&context, SAMPLE)), Err(Error::Link(_))));
    function(&module).entry_block().terminator().erase();
    assert!(matches!(module.verify(), Err(Error::InvalidModule(_))));
}

#[test]
fn an_induction_variable_has_a_constant_start_step_and_trip_count() {
    let counted = |step, trip_count| Some(InductionVariable { step, trip_count, max_trip_count: trip_count });
    for (start, next, repeats, expected) in [
        ("0", "add i32 %i, 1", "slt i32 %next, 8", counted(1, 8)),
        ("0", "add i32 %i, 1", "slt i32 %i, 8", counted(1, 9)),
        ("-3", "add i32 %i, 1", "slt i32 %next, 8", counted(1, 11)),
        // As unsigned, a negative start lies past the end.
        ("-3", "add i32 %i, 1", "ult i32 %next, 8", counted(1, 1)),
        ("8", "add i32 %i, -2", "ne i32 %next, 0", counted(-2, 4)),
        ("%x", "add i32 %i, 1", "slt i32 %next, 8", None),
        ("0", "add i32 %i, %x", "slt i32 %next, 8", None),
        ("0", "add i32 %i, 1", "slt i32 %next, %x", None),
        ("1", "mul i32 %i, 3", "slt i32 %next, 8", None),
    ] {
        let text = format!(
            "define void @f(i32 %x) {{
            entry:
              br label %loop
            loop:
              %i = phi i32 [{start}, %entry], [%next, %loop]
              %next = {next}
              %repeats = icmp {repeats}
              br i1 %repeats, label %loop, label %exit
            exit:
              ret void
            }}"
        );
        let context = Context::new();
        let module = parse(&context, &text);
        assert_eq!(function(&module).induction_variables(&[instruction(&module, "i")]), [expected], "{text}");
    }
}

#[test]
fn a_target_machine_is_used_again_but_never_by_two_at_once() {
    // No other test asks for this CPU.
    let make = |optimises| TargetMachine::new(x86::TRIPLE, "nocona", "", optimises).unwrap();
    let (first, second) = (make(true), make(true));
    let address = first.raw;
    assert_ne!(second.raw, address);
    drop(first);
    // A machine that was freed would leave its address to this one.
    let other_kind = make(false);
    assert_ne!(other_kind.raw, address);
    assert_eq!(make(true).raw, address);
}
