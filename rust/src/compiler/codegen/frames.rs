//! Splits a coroutine at the places where it suspends, and keeps what lives across them in its frame.
//!
//! Until the split, a suspension is a plain jump, so that LLVM can put the function into SSA form. A `usize` here is a
//! block's number in the [`Cfg`] of that.

use crate::compiler::legalize::Cfg;
use crate::compiler::llvm::{Block, Builder, Module, Opcode, Tracked, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A slot is aligned to its size, up to this.
const MAX_SLOT_ALIGNMENT: u64 = 64;

pub struct Split {
    /// The load of the frame's state. Its operand is the frame, whatever has become of that's variable.
    pub state: Tracked<Value>,
    /// The switch on the state.
    pub dispatch: Tracked<Value>,
    /// Where the kernel's own code begins.
    pub body: Tracked<Block>,
    /// Notes that the vector waits, and goes on to `next_vector`.
    pub suspend: Tracked<Block>,
    pub next_vector: Tracked<Block>,
    pub suspensions: Vec<Suspension>,
}

/// The edge that is to be cut, and the state in which the frame is left there.
pub struct Suspension {
    pub state: i64,
    pub before: Tracked<Block>,
    pub after: Tracked<Block>,
}

/// Uses the frame from `first_free` on, and returns its size. It leaves new variables to be promoted.
pub fn split_coroutine(module: &Module, split: &Split, first_free: u64) -> u64 {
    let (builder, cfg) = (&Builder::new(module.context()), &Cfg::new(split.body.get().function()));
    let number = |block: &Tracked<Block>| cfg.number[&block.get()];
    let mut splitter = Splitter {
        builder,
        cfg,
        frame: split.state.get().operand(0),
        body: number(&split.body),
        next_vector: number(&split.next_vector),
        suspended_in: split.suspensions.iter().map(|it| (number(&it.after), number(&it.before))).collect(),
        is_in_inner_loop: FxHashMap::default(),
    };
    let body = (0..cfg.blocks.len()).filter(|&block| cfg.dominates(splitter.body, block));
    let values: Vec<Value> =
        body.flat_map(|it| cfg.blocks[it].instructions()).filter(|it| !it.ty().is_void()).collect();

    let mut frame_bytes = first_free;
    // Backwards, so that an operand comes after the copies that use it.
    for value in values.into_iter().rev() {
        let uses = distant_uses(value);
        let live = splitter.live_in(value, &uses);
        if !live.iter().any(|block| splitter.suspended_in.contains_key(block)) {
            continue;
        }
        if splitter.is_cheap(value) {
            let compute_again = || builder.like(value, value.ty(), &value.operands()).expect("arithmetic");
            uses.iter().for_each(|it| it.replace(builder, compute_again));
        } else {
            let bytes = module.size_of(value.ty());
            let slot = frame_bytes.next_multiple_of(bytes.clamp(1, MAX_SLOT_ALIGNMENT));
            splitter.keep_in_slot(value, &uses, &live, slot);
            frame_bytes = slot + bytes;
        }
    }

    for Suspension { state, before, after } in &split.suspensions {
        before.get().terminator().erase();
        builder.at_end(before.get()).store(builder.i32(*state), splitter.frame);
        builder.jump(split.suspend.get());
        split.dispatch.get().add_case(builder.i32(*state), after.get());
    }
    frame_bytes
}

struct Splitter<'a> {
    builder: &'a Builder<'a>,
    cfg: &'a Cfg,
    frame: Value,
    body: usize,
    next_vector: usize,
    /// For each block at which a vector resumes, the one in which it has stopped.
    suspended_in: FxHashMap<usize, usize>,
    /// The answers of [`Splitter::repeats_without_suspending`] so far.
    is_in_inner_loop: FxHashMap<usize, bool>,
}

impl Splitter<'_> {
    /// Whether computing a value again (rematerializing it) costs no more than loading it.
    fn is_cheap(&self, value: Value) -> bool {
        use Opcode::*;
        let is_in_body =
            |it: &Value| it.opcode().is_some() && self.cfg.dominates(self.body, self.cfg.number[&it.block()]);
        !value.ty().is_vector()
            && matches!(value.opcode(), Some(LLVMAdd | LLVMICmp | LLVMMul | LLVMShl | LLVMSExt | LLVMZExt | LLVMTrunc))
            && value.operands().into_iter().filter(is_in_body).count() <= 1
    }

    fn keep_in_slot(&mut self, value: Value, uses: &[Use], live: &FxHashSet<usize>, slot: u64) {
        let (builder, cfg, frame) = (self.builder, self.cfg, self.frame);
        let variable = builder.after(value).variable(value.ty());
        builder.store(value, variable);
        uses.iter().for_each(|it| it.replace(builder, || builder.read(variable)));

        let home = cfg.number[&value.block()];
        let unsaved = if self.repeats_without_suspending(home) {
            self.reached_without_suspending(home, |block| live.contains(&block))
        } else {
            // Saved where it is made, it need not be loaded and saved again at each barrier of a loop.
            builder.store(value, builder.after(value).offset_by(frame, slot));
            FxHashSet::default()
        };
        let mut crossed: Vec<(usize, usize)> =
            live.iter().filter_map(|&it| Some((*self.suspended_in.get(&it)?, it))).collect();
        crossed.sort_unstable();
        for (before, after) in crossed {
            if unsaved.contains(&before) {
                builder.before(cfg.blocks[before].terminator());
                builder.store(builder.read(variable), builder.offset_by(frame, slot));
            }
            builder.before(cfg.blocks[after].first_statement().expect("a terminator"));
            builder.store(builder.load(value.ty(), builder.offset_by(frame, slot)), variable);
        }
    }

    /// The blocks at whose start a value is still needed.
    fn live_in(&self, value: Value, uses: &[Use]) -> FxHashSet<usize> {
        let mut pending: Vec<usize> = uses.iter().filter_map(|it| self.cfg.number.get(&it.block).copied()).collect();
        let mut live = FxHashSet::default();
        while let Some(block) = pending.pop() {
            if self.cfg.blocks[block] != value.block() && live.insert(block) {
                pending.extend(&self.cfg.predecessors[block]);
            }
        }
        live
    }

    /// Whether a block lies in a loop that one vector can go round without stopping.
    fn repeats_without_suspending(&mut self, block: usize) -> bool {
        if let Some(&known) = self.is_in_inner_loop.get(&block) {
            return known;
        }
        let repeats = self.reached_without_suspending(block, |it| it != self.next_vector).contains(&block);
        *self.is_in_inner_loop.entry(block).or_insert(repeats)
    }

    /// The blocks that a vector gets to from the end of `start`, through those that `may_enter`.
    fn reached_without_suspending(&self, start: usize, may_enter: impl Fn(usize) -> bool) -> FxHashSet<usize> {
        let (mut pending, mut reached) = (vec![start], FxHashSet::default());
        while let Some(block) = pending.pop() {
            let next =
                self.cfg.successors[block].iter().filter(|&&it| may_enter(it) && !self.suspended_in.contains_key(&it));
            pending.extend(next.filter(|&&it| reached.insert(it)));
        }
        reached
    }
}

/// A use outside the block of its value.
struct Use {
    user: Value,
    operand: usize,
    /// The block that needs the value. For a phi, that is a predecessor.
    block: Block,
}

impl Use {
    fn replace(&self, builder: &Builder, build: impl FnOnce() -> Value) {
        builder.before(if self.user.is_a(Opcode::LLVMPHI) { self.block.terminator() } else { self.user });
        self.user.set_operand(self.operand, build());
    }
}

fn distant_uses(value: Value) -> Vec<Use> {
    let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
    for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
        let incoming = user.is_a(Opcode::LLVMPHI).then(|| user.incoming());
        let block = |operand: usize| incoming.as_ref().map_or(user.block(), |edges| edges[operand].1);
        let places = user.operands().into_iter().enumerate().filter(|&(_, it)| it == value);
        uses.extend(places.map(|(operand, _)| Use { user, operand, block: block(operand) }));
    }
    uses.retain(|it| it.block != value.block());
    uses
}
