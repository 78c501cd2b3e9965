//! Every decision about a kernel's code, as plain data.
//!
//! The [`planner`] reads the IR and the analyses, and writes a [`Plan`]. Code generation follows the plan and asks no
//! analysis and no threshold. `explain` and the file tests read the plan too.

#![forbid(unsafe_code)]

mod accesses;
mod kernel;
mod lanes;
mod loops;
mod packs;
mod planner;
mod print;

pub use accesses::*;
pub use kernel::*;
pub use lanes::*;
pub use loops::*;
pub use packs::*;
pub use planner::{LockStep, Request, Strategy, make_plan};
pub use print::PlanText;
