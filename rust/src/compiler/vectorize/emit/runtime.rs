//! Reads of the launch's data, and calls to the helpers in `exec`.

use super::Emitter;
use crate::abi::{Descriptor, Worker, spill, symbol};
use crate::compiler::llvm::{Builder, Type, Value};
use crate::compiler::vectorize::shape::Shape;
use std::mem::offset_of;

impl Emitter<'_, '_> {
    pub(super) fn worker_field(&self, ty: Type, offset: usize) -> Value {
        self.preamble.load(ty, self.preamble.offset_by(self.worker, offset as u64))
    }

    pub(super) fn field(&self, ty: Type, offset: u64) -> Value {
        let fields = self.worker_field(self.context.pointer(), offset_of!(Worker, arguments));
        self.preamble.load(ty, self.preamble.offset_by(fields, offset))
    }

    pub(super) fn stop_flag(&self) -> Value {
        let flag = self.worker_field(self.context.pointer(), offset_of!(Worker, stop));
        self.builder.load_volatile(self.context.int(8), flag)
    }

    /// A member of the descriptor of `object`, which is an emitted scalar.
    pub(super) fn describe(&self, object: Value, ty: Type, member: usize) -> Value {
        let builder: &Builder = if object.is_constant() { self.preamble } else { self.builder };
        let table = self.worker_field(self.context.pointer(), offset_of!(Worker, descriptors));
        let descriptor = builder.index(self.context.int(8).array(size_of::<Descriptor>() as u64), table, object);
        builder.load(ty, builder.offset_by(descriptor, member as u64))
    }

    pub(super) fn object_address(&self, object: Value) -> Value {
        let word = self.context.int(64);
        let address = |object| self.describe(object, word, offset_of!(Descriptor, address));
        if self.shape(object) == Shape::Uniform {
            return address(self.scalar(object));
        }
        let objects = self.blend(self.mask, self.vector(object), object.ty().vector(self.lanes).zero());
        self.builder
            .assemble(word.vector(self.lanes), (0..self.lanes).map(|lane| address(self.builder.member(objects, lane))))
    }

    /// The place of a row of `element`s, one for each lane, among the exchanged values.
    pub(super) fn exchange_row(&mut self, row: u64, element: Type) -> Value {
        self.exchange_rows = self.exchange_rows.max(row + 1);
        self.builder.offset_by(self.exchange, spill::VALUES + row * self.lanes * self.module.size_of(element))
    }

    pub(super) fn call_helper(&self, name: &str, operands: &[Value]) {
        self.builder.store(self.position, self.builder.offset_by(self.worker, offset_of!(Worker, position) as u64));
        let operands = [&[self.worker], operands].concat();
        self.builder.call(self.register_saving_thunk(name, &operands), &operands).preserve_registers();
    }

    /// An ordinary call, however rare, would push the hot path's values out of their registers.
    fn register_saving_thunk(&self, name: &str, operands: &[Value]) -> Value {
        let thunk_name = format!("{name}.thunk");
        self.module.function(&thunk_name).unwrap_or_else(|| {
            let signature = self.context.void().function(&operands.iter().map(|it| it.ty()).collect::<Vec<_>>());
            let (helper, thunk) =
                (self.module.add_function(name, signature), self.module.add_function(&thunk_name, signature));
            thunk.make_internal();
            thunk.preserve_registers();
            thunk.add_attribute("cold");
            thunk.add_attribute("nounwind");
            let builder = Builder::new(self.context);
            self.leave_avx_state(builder.at_end(thunk.append_block("entry")));
            builder.call(helper, &thunk.parameters());
            builder.ret(None);
            thunk
        })
    }

    /// Spares the Rust code that runs next the penalty for mixing AVX and SSE instructions.
    pub(super) fn leave_avx_state(&self, builder: &Builder) {
        if self.plan.cpu.has("avx") {
            builder.intrinsic("llvm.x86.avx.vzeroupper", self.context.void(), &[]);
        }
    }

    /// Takes the operands of an `Op::RuntimeCall`, and gives each lane's answer.
    pub(super) fn notify(&mut self, line: u32, operands: &[Value]) -> Value {
        let builder = self.builder;
        let (lanes, done) = (builder.and(self.mask, self.vector(operands[2])), builder.new_block(""));
        self.require(self.any(lanes), done);
        self.spill(&self.vectors(&operands[3..]));
        self.call_helper(symbol::NOTIFY, &[operands[1], builder.i32(line.into()), self.bits(lanes)]);
        self.fall_to(done);
        builder.load(self.context.int(32).vector(self.lanes), builder.offset_by(self.exchange, spill::OBJECTS))
    }

    /// Tells the runtime which lanes of the vector have not come to a barrier.
    pub(super) fn arrive(&self, barrier: u64, line: u64) {
        let builder = self.builder;
        let absent = self.bits(builder.and(self.whole_vector, builder.not(self.mask)));
        self.call_helper(symbol::ARRIVE, &[builder.i32(barrier as i64), builder.i32(line as i64), absent]);
    }
}
