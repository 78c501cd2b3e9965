//! The counter by which vectors [back off](BackOff) from the speculative version.

use super::branches::Branches;
use super::runtime::Runtime;
use crate::compiler::llvm::{Block, Builder, Value};
use crate::compiler::plan::BackOff;

#[derive(Clone, Copy)]
pub struct Penalty<'a> {
    builder: &'a Builder<'a>,
    variable: Value,
    per_bailout: u32,
}

impl<'a> Penalty<'a> {
    /// Takes 1 off the penalty, and goes to `general` if it is still too high.
    pub fn serve(runtime: &Runtime<'a>, back_off: BackOff, general: Block) -> Penalty<'a> {
        let builder = runtime.builder;
        let (variable, [serving, speculating]) =
            (builder.variable(builder.context().int(64)), ["penalty", ""].map(|it| builder.new_block(it)));
        runtime.launch.preamble.store(builder.i64(0), variable);
        builder.likely(builder.eq(builder.read(variable), builder.i64(0)), serving);
        builder.jump(speculating);
        let rest = builder.sub(builder.at_end(serving).read(variable), builder.i64(1));
        builder.store(rest, variable);
        builder.branch(builder.ult(rest, builder.i64(back_off.max_penalty.into())), speculating, general);
        builder.at_end(speculating);
        Penalty { builder, variable, per_bailout: back_off.penalty_per_bailout }
    }

    /// For a bailout.
    pub fn add(self) {
        let builder = self.builder;
        builder.store(builder.add(builder.read(self.variable), builder.i64(self.per_bailout.into())), self.variable);
    }

    /// For so many vectors that have passed at once.
    pub fn remit(self, vectors: Value) {
        let builder = self.builder;
        builder.store(builder.apply("llvm.usub.sat", &[builder.read(self.variable), vectors]), self.variable);
    }
}
