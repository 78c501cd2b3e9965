//! Runs a vector in the [shortcut](crate::compiler::vectorize::shortcut), and tests its bets.

use super::{Emitter, Plan};
use crate::compiler::error::CompileError;
use crate::compiler::legalize::Op;
use crate::compiler::llvm::{Block, IntPredicate, Opcode, Value};
use crate::compiler::vectorize::bets::{Bet, Claim};
use crate::compiler::vectorize::shape::Shape;
use crate::compiler::vectorize::shortcut::Shortcut;

/// A restart adds this to a debt, of which each vector pays off 1. So where bets keep failing, few are placed.
const DEBT_PER_RESTART: i64 = 7;
const MOST_DEBT: i64 = 32;

impl<'a> Emitter<'a, '_> {
    /// Goes to `done` if the shortcut has run the vector, and else goes on.
    pub(super) fn try_shortcut(
        &mut self,
        shortcut: &'a Shortcut,
        is_full: Value,
        done: Block,
    ) -> Result<(), CompileError> {
        let (builder, plan, budget) = (self.builder, self.plan, self.copy_budget);
        let (restart, general) = (builder.new_block("restart"), builder.new_block("general"));
        self.expect(is_full, general);
        // One lane places no bets.
        let debt = (self.lanes > 1).then(|| builder.variable(self.context.int(32)));
        if let Some(debt) = debt {
            self.preamble.store(builder.i32(0), debt);
            let (owing, solvent) = (builder.new_block("owing"), builder.new_block(""));
            self.expect(builder.eq(builder.read(debt), builder.i32(0)), owing);
            builder.jump(solvent);
            let rest = builder.sub(builder.at_end(owing).read(debt), builder.i32(1));
            builder.store(rest, debt);
            builder.branch(builder.ult(rest, builder.i32(MOST_DEBT)), solvent, general);
            builder.at_end(solvent);
        }

        self.plan = Plan { shapes: &shortcut.shapes, flow: &shortcut.flow, ..plan };
        self.general_copy = Some(restart);
        self.run_fresh_vector()?;
        builder.jump(done);
        (self.plan, self.general_copy, self.copy_budget) = (plan, None, budget);

        builder.at_end(restart);
        if let Some(debt) = debt {
            builder.store(builder.add(builder.read(debt), builder.i32(DEBT_PER_RESTART)), debt);
        }
        self.fall_to(general);
        Ok(())
    }

    /// Where the vector may go, if it fails a test at this instruction.
    pub(super) fn way_back(&self, instruction: Value) -> Option<Block> {
        self.general_copy.filter(|_| self.plan.shortcut.is_some_and(|it| it.restartable.contains(&instruction)))
    }

    /// Goes on if the bet holds.
    pub(super) fn test_bet(&self, bet: Bet) {
        let (builder, lost) = (self.builder, self.general_copy.expect("a bet in the shortcut"));
        let ty = bet.spaced.ty();
        let reach = self.reach(bet.stride);
        let is_signed = bet.is_signed == Some(true);
        let at_most = |left, right| {
            builder.compare(if is_signed { IntPredicate::LLVMIntSLE } else { IntPredicate::LLVMIntULE }, left, right)
        };
        let ends = |spaced: Value| {
            let lowest = builder.add(self.scalar(spaced), ty.int(reach.min(0)));
            if bet.is_signed.is_some() && !self.is_id(spaced) {
                let highest_of_type = if is_signed { i64::MAX >> (64 - ty.bits()) } else { -1 };
                self.expect(at_most(lowest, ty.int(highest_of_type - reach.abs())), lost);
            }
            (lowest, builder.add(lowest, ty.int(reach.abs())))
        };

        let (lowest, highest) = ends(bet.spaced);
        let holds = match bet.claim {
            Claim::Misses(other) => builder.ult(ty.int(reach.abs()), builder.sub(self.scalar(other), lowest)),
            Claim::KeepsPace(other) => {
                ends(other);
                return;
            }
            Claim::AtMost(limit) => at_most(highest, self.scalar(limit)),
            Claim::AtLeast(limit) => at_most(self.scalar(limit), lowest),
            Claim::SameQuotient(divisor) => {
                let (opcode, divisor) =
                    (if is_signed { Opcode::LLVMSRem } else { Opcode::LLVMURem }, self.scalar(divisor));
                self.expect(at_most(ty.zero(), lowest), lost);
                builder.not(at_most(divisor, builder.add(builder.binary(opcode, lowest, divisor), ty.int(reach))))
            }
            Claim::SameHighBits(low_bits) => builder.ult(builder.xor(lowest, highest), ty.int(1 << low_bits)),
            Claim::Is(condition, wanted) => builder.eq(self.scalar(condition), builder.bool(wanted)),
        };
        self.expect(holds, lost);
    }

    /// Goes on if no active lane takes the branch's rare side. Returns the condition that all then have.
    pub(super) fn test_bet_against(&self, branch: Value) -> Value {
        let (builder, condition) = (self.builder, branch.condition().expect("a condition"));
        let usual = builder.bool(branch.rare_edge() == Some(1));
        let holds = match self.shape(condition) {
            Shape::Uniform => builder.eq(self.scalar(condition), usual),
            _ => builder.not(self.any(builder.and(self.mask, builder.xor(self.vector(condition), self.vector(usual))))),
        };
        self.expect(holds, self.general_copy.expect("a bet in the shortcut"));
        usual
    }

    /// The ids of a narrow launch never wrap.
    fn is_id(&self, value: Value) -> bool {
        self.plan.spec.narrow && Op::of(value) == Some(Op::Id)
    }
}
