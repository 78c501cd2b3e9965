//! Writes the function that runs a box of units, a vector of work-items at a time.
//!
//! Invariants of the code:
//! - No value is poison, in any lane, active or not.
//! - A uniform or affine value is a scalar: the first lane's. Any other is a vector.
//! - A vector of truth values has the mask's type, which is `i1` only where the CPU has mask registers.
//! - Memory is touched only behind a check of the very offsets that are used, or of the ends of their range.

mod address;
mod arithmetic;
mod atomics;
mod barriers;
mod control;
mod division;
mod driver;
mod hoist;
mod iterations;
mod lanes;
mod memory;
mod objects;
mod prefetch;
mod private;
mod runtime;
mod shortcut;
mod transfer;
mod transpose;
mod untraced;

use super::shortcut::Shortcut;
use super::{Flow, Order, Shapes};
use crate::abi::{OBJECT_ALIGNMENT, Reduction, Site, Worker, frame_offsets, spill, symbol};
use crate::compiler::cpu::Cpu;
use crate::compiler::error::CompileError;
use crate::compiler::legalize::ItemFunction;
use crate::compiler::llvm::{Block, Builder, Context, Module, TargetMachine, Type, Value};
use crate::compiler::spec::Spec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::offset_of;

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub order: &'a Order,
    pub flow: &'a Flow,
    pub shapes: &'a Shapes,
    pub shortcut: Option<&'a Shortcut>,
    /// Whether vectors go down a band of rows before they move along.
    pub in_bands: bool,
    pub item: &'a ItemFunction,
    pub accumulators: &'a [Reduction],
    pub cpu: &'a Cpu,
    pub spec: &'a Spec,
    pub lanes: u64,
}

/// The parts of a `Layout` that only writing the code shows.
pub struct Needs {
    pub sites: Vec<Site>,
    pub frame_bytes: u64,
    pub has_barriers: bool,
    pub spill_bytes: u64,
}

struct Emitter<'a, 'c> {
    plan: Plan<'a>,
    module: &'a Module<'c>,
    context: &'c Context,
    builder: &'a Builder<'c>,
    /// Builds in the entry block, for what stays the same during a call.
    preamble: &'a Builder<'c>,
    lanes: u64,
    mask_type: Type,
    /// The lanes that run the code being written.
    mask: Value,
    /// The lanes that hold a work-item.
    whole_vector: Value,
    worker: Value,
    exchange: Value,
    /// The current vector's frame.
    frame: Value,
    frame_offsets: Vec<u64>,
    /// The first lane's place along axis 0.
    position: Value,
    /// Whether no lane outside `mask` will touch private memory again.
    idle_lanes_are_done: bool,
    is_in_loop: bool,
    /// The objects that this copy of the kernel already fetches ahead in.
    streams: FxHashSet<Value>,
    /// The first lane's ids, by `Id::code`.
    ids: FxHashMap<i64, Value>,
    /// What stands for each value of the item function.
    values: FxHashMap<Value, Value>,
    /// What stands for the components that each access reads.
    components: FxHashMap<Value, Vec<Value>>,
    /// The accesses whose checks are hoisted, while a loop is written that has any.
    hoisted: FxHashMap<Value, hoist::Hoisted>,
    /// The number of the iteration, while that loop's unchecked copy is written.
    iteration: Option<Value>,
    /// For each step of its accesses, how far they have moved since the first iteration.
    moved: Vec<(Value, Value)>,
    /// The checked copy, for as long as that iteration has had no effect, and so can start again there.
    restart: Option<Block>,
    /// Starts the vector again, while the shortcut is written.
    general_copy: Option<Block>,
    /// The instructions that may still be written twice.
    copy_budget: usize,
    sites: Vec<Site>,
    exchange_rows: u64,
    suspensions: Vec<barriers::Suspension>,
    /// How often the running work-item has passed a yield point since it last stopped.
    spins: Value,
    /// Returns from the function.
    exit: Block,
}

pub fn emit(module: &Module, machine: &TargetMachine, plan: Plan) -> Result<Needs, CompileError> {
    let context = module.context();
    let function = module.add_function(symbol::ENTRY, context.void().function(&[context.pointer()]));
    function.add_attribute("nounwind");
    function.add_text_attribute("probe-stack", "inline-asm");
    let vector_bits = (32 * plan.cpu.native_lanes()).to_string();
    function.add_text_attribute("prefer-vector-width", &vector_bits);
    function.add_text_attribute("min-legal-vector-width", &vector_bits);

    let (builder, preamble) = (Builder::new(context), Builder::new(context));
    let [entry, start, exit] = ["entry", "start", "exit"].map(|name| function.append_block(name));
    builder.at_end(entry).jump(start);

    builder.at_end(start);
    preamble.before(entry.terminator());

    let worker = function.parameters()[0];
    let pointer_in_worker = |offset: usize| preamble.load(context.pointer(), preamble.offset_by(worker, offset as u64));
    let mask_type = lanes::mask_type(context, plan);
    let mut emitter = Emitter {
        plan,
        module,
        context,
        builder: &builder,
        preamble: &preamble,
        lanes: plan.lanes,
        mask_type,
        mask: mask_type.int(-1),
        whole_vector: mask_type.int(-1),
        worker,
        exchange: pointer_in_worker(offset_of!(Worker, spill)),
        frame: pointer_in_worker(offset_of!(Worker, frames)),
        frame_offsets: frame_offsets(&plan.item.objects, plan.lanes),
        position: builder.i64(0),
        idle_lanes_are_done: false,
        is_in_loop: false,
        streams: FxHashSet::default(),
        ids: FxHashMap::default(),
        values: FxHashMap::default(),
        components: FxHashMap::default(),
        hoisted: FxHashMap::default(),
        iteration: None,
        moved: Vec::new(),
        restart: None,
        general_copy: None,
        copy_budget: hoist::MOST_COPIED_INSTRUCTIONS,
        sites: Vec::new(),
        exchange_rows: 16,
        suspensions: Vec::new(),
        spins: builder.variable(context.int(32)),
        exit,
    };
    let schedule = emitter.run_units()?;
    emitter.fall_to(exit);
    emitter.leave_avx_state(&builder);
    builder.ret(None);

    plan.item.function.make_internal();
    let constants: Vec<Value> =
        plan.item.constants.iter().map(|&it| builder.cast_pointer(it, context.pointer())).collect();
    module.add_constant(symbol::CONSTANTS, context.pointer().constant_array(&constants));
    let split = schedule.as_ref().map(|schedule| emitter.track_split(schedule));
    function.promote_variables();
    module.run_passes("globaldce,function(dce)", machine)?;

    let private_end = emitter.frame_offsets[plan.item.objects.len()];
    let frame_bytes = split.map_or(private_end, |split| split(&mut emitter, private_end));
    module.function(symbol::ENTRY).expect("the entry").promote_variables();

    Ok(Needs {
        frame_bytes: frame_bytes.next_multiple_of(OBJECT_ALIGNMENT),
        has_barriers: schedule.is_some(),
        spill_bytes: spill::VALUES + 8 * plan.lanes * emitter.exchange_rows,
        sites: emitter.sites,
    })
}

impl Emitter<'_, '_> {
    /// Goes on if `condition` holds, which it nearly always does, and else to `otherwise`.
    fn expect(&self, condition: Value, otherwise: Block) {
        if condition == self.builder.bool(true) {
            return;
        }
        let next = self.builder.new_block("");
        self.builder.branch(condition, next, otherwise).set_branch_weights(2000, 1);
        self.builder.at_end(next);
    }

    /// Goes on if `condition` holds, which it hardly ever does, and else to `otherwise`.
    fn doubt(&self, condition: Value, otherwise: Block) {
        let next = self.builder.new_block("");
        self.builder.branch(condition, next, otherwise).set_branch_weights(1, 2000);
        self.builder.at_end(next);
    }

    /// Goes on if `condition` holds, and else to `otherwise`.
    fn require(&self, condition: Value, otherwise: Block) {
        let next = self.builder.new_block("");
        self.builder.branch(condition, next, otherwise);
        self.builder.at_end(next);
    }

    /// Ends the current block with a jump, and goes on at its target.
    fn fall_to(&self, block: Block) {
        self.builder.jump(block);
        self.builder.at_end(block);
    }
}
