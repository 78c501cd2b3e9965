//! What the code has to do with `exec`: the launch's data, the stop flag, and calls.

use super::branches::Branches;
use super::launch_data::LaunchData;
use super::spill_area::SpillArea;
use crate::abi::{Site, Worker, symbol};
use crate::compiler::llvm::{Block, Builder, Module, Value};
use crate::compiler::target::Target;
use std::cell::RefCell;
use std::mem::offset_of;

pub struct Runtime<'a> {
    pub builder: &'a Builder<'a>,
    pub module: &'a Module<'a>,
    pub target: &'a Target,
    pub launch: LaunchData<'a>,
    pub spill: SpillArea<'a>,
    /// Where the code goes once the stop flag is set; `None` if it doesn't poll.
    pub on_stop: Option<Block>,
    /// The accesses that have a slow path so far.
    pub sites: RefCell<Vec<Site>>,
}

impl Runtime<'_> {
    pub fn poll_stop_flag(&self) {
        let Some(on_stop) = self.on_stop else { return };
        let builder = self.builder;
        let flag =
            builder.load_volatile(builder.context().int(8), self.launch.pointer_member(offset_of!(Worker, stop)));
        builder.likely(builder.eq(flag, flag.ty().zero()), on_stop);
    }

    /// Returns the number by which the slow path knows the access.
    pub fn add_site(&self, site: Site) -> Value {
        let mut sites = self.sites.borrow_mut();
        sites.push(site);
        self.builder.i32(sites.len() as i64 - 1)
    }

    /// Calls one of the [`symbol`]s. `column` is the running vector's place along axis 0. It changes too often to be
    /// kept current in the worker, and only `exec` reads it there.
    pub fn call(&self, name: &str, column: Value, operands: &[Value]) {
        self.launch.set_member(offset_of!(Worker, position), column);
        // Each operand fills its register. Where one is the low half of a live value, LLVM 22 takes the whole register
        // to be saved by a thunk that does not save it.
        let fill = |&it: &Value| if it.ty().is_pointer() { it } else { self.builder.resize(it, 64, false) };
        let operands: Vec<Value> = [self.launch.worker].iter().chain(operands).map(fill).collect();
        self.target.preserve_registers(self.builder.call(self.register_saving_thunk(name, &operands), &operands));
    }

    /// Says which lanes of a vector, as bits, have not come to a barrier.
    pub fn check_barrier(&self, column: Value, barrier: u32, line: u32, absent: Value) {
        self.call(symbol::ARRIVE, column, &[self.builder.i32(barrier.into()), self.builder.i32(line.into()), absent]);
    }

    /// An ordinary call, however rare, would push the hot path's values out of their registers.
    fn register_saving_thunk(&self, name: &str, operands: &[Value]) -> Value {
        let (module, context, thunk_name) = (self.module, self.module.context(), format!("{name}.thunk"));
        module.function(&thunk_name).unwrap_or_else(|| {
            let signature = context.void().function(&operands.iter().map(|it| it.ty()).collect::<Vec<_>>());
            let (callee, thunk) = (module.add_function(name, signature), module.add_function(&thunk_name, signature));
            thunk.make_internal();
            self.target.preserve_registers(thunk);
            thunk.add_attribute("cold");
            thunk.add_attribute("nounwind");
            let builder = Builder::new(context);
            self.target.leave_vector_code(builder.at_end(thunk.append_block("entry")));
            builder.call(callee, &thunk.parameters());
            builder.ret(None);
            thunk
        })
    }
}
