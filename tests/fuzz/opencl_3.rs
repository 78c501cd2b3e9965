//! Random statements with what OpenCL C 2.0 and 3.0 have added: generic pointers, C11 atomics, collectives and `half`.

use crate::function::Generator;
use crate::statement::UPDATES;
use crate::types::{INT, LONG, Type, UINT};

/// The kind of atomic update whose cells are changed by compare-and-swap.
const SWAPPED: usize = 7;

impl Generator<'_> {
    /// For a kernel's own body. `is_converged` says that all work-items of a group get here, or none.
    pub fn opencl_3_statement(&mut self, is_converged: bool) -> String {
        // In any other kernel, some may have returned.
        let may_meet = is_converged && self.has_barriers && self.case.portable;
        match self.rng.u8(..if may_meet { 9 } else { 4 }) {
            0 | 1 => self.generic_access(),
            2 => self.c11_update(),
            3 => self.half_arithmetic(),
            _ => self.collective(),
        }
    }

    fn generic_pointer(&mut self, is_written: bool) -> String {
        let place = match self.rng.u8(..if is_written { 3 } else { 6 }) {
            0 => "int_1".to_owned(),
            1 => format!("a[{}]", self.index_below(self.array_length)),
            2 => "dense[id]".to_owned(),
            3 | 4 if self.has_barriers => format!("tile[{}]", self.index_below(self.group_size)),
            _ => format!("in32[{}]", self.index(0)),
        };
        format!("(int *)&{place}")
    }

    fn generic_access(&mut self) -> String {
        let is_written = self.one_in(2);
        let [first, second, third] = [(); 3].map(|()| self.generic_pointer(is_written));
        // An index out of bounds through a stored pointer may land in any other object.
        let choice = match self.case.portable && self.one_in(3) {
            true => {
                format!("int *some[] = {{{first}, {second}, {third}}}, *g = some[{} % 3];", self.expression(UINT, 0))
            }
            false => format!("int *g = {} ? {first} : {} ? {second} : {third};", self.condition(0), self.condition(0)),
        };
        let access = if is_written { format!("*g ^= {};", self.expression(INT, 1)) } else { "int_0 ^= *g;".to_owned() };
        format!("{{\n{choice}\n{access}\n}}")
    }

    fn c11_update(&mut self) -> String {
        let kind = self.pick(&[0, 1, 2, 3, 4, 5, SWAPPED]);
        let (ty, buffer) = if kind != SWAPPED && self.one_in(2) { (LONG, "wide") } else { (INT, "cells") };
        let (cell, value) =
            (format!("(volatile atomic_{ty} *)&{buffer}[{}]", self.cell_for(kind)), self.expression(ty, 1));
        let order = self.pick(&["memory_order_relaxed", "memory_order_acq_rel, memory_scope_device"]);
        match UPDATES.get(kind) {
            Some(operation) if self.one_in(3) => format!("atomic_fetch_{operation}({cell}, {value});"),
            Some(operation) => format!("atomic_fetch_{operation}_explicit({cell}, {value}, {order});"),
            None => format!(
                "{{\nvolatile atomic_int *cell = {cell};\nint old = atomic_load(cell);\n\
                 while (!atomic_compare_exchange_weak(cell, &old, old ^ {value})) {{}}\n}}"
            ),
        }
    }

    /// Each result is cast, since C++ may keep more precision.
    fn half_arithmetic(&mut self) -> String {
        let [first, second] = [1, 0].map(|depth| format!("(half){}", self.expression(Type::scalar("float"), depth)));
        let [inner, outer] = [(); 2].map(|()| self.pick(&["+", "-", "*", "/"]));
        match self.one_in(4) {
            true => format!("if (h < {first}) h = {second};"),
            false => format!("h = (half)((half)(h {inner} {first}) {outer} {second});"),
        }
    }

    /// On integers, whose results don't depend on the order.
    fn collective(&mut self) -> String {
        let (group, ty) = (self.pick(&["work_group", "sub_group"]), self.pick(&[UINT, Type::scalar("ulong")]));
        let (value, operation) = (self.expression(ty, 1), self.pick(&["add", "min", "max"]));
        let call = match self.rng.u8(..7) {
            0 => format!("{group}_reduce_{operation}({value})"),
            1 => format!("{group}_scan_inclusive_{operation}({value})"),
            2 => format!("{group}_scan_exclusive_{operation}({value})"),
            3 => format!("{group}_any({}) != 0", self.condition(0)),
            4 => format!("sub_group_broadcast({value}, (uint){} % get_sub_group_size())", self.uniform()),
            5 => format!("sub_group_shuffle({value}, {} % get_sub_group_size())", self.expression(UINT, 0)),
            _ => format!("sub_group_ballot({}).x", self.condition(0)),
        };
        format!("uint_0 += {call};")
    }
}
