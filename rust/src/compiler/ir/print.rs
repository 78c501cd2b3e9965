//! The text form of a function, with room for what an analysis or the plan has to say about each line.

use super::function::Function;
use super::handles::{Block, Value};
use super::op::{Access, Conversion, FloatFormat, FloatRelation, Id, Intrinsic, Location, Op, Ordering};
use super::op::{Relation, Scope, Sign, Type};
use crate::abi::{AccessKind, FIRST_ARGUMENT_OBJECT, NULL_OBJECT, Storage, UNTRACED_OBJECT};
use itertools::Itertools;
use std::fmt::{self, Debug, Display, Formatter, Write};

/// The column at which a note starts, if its instruction leaves room.
const NOTE_COLUMN: usize = 52;

/// Remarks to print beside the code. `()` has none.
pub trait Notes {
    fn on_block(&self, _block: Block) -> Vec<String> {
        Vec::new()
    }

    fn on_instruction(&self, _instruction: Value) -> Vec<String> {
        Vec::new()
    }
}

impl Notes for () {}

/// Writes the blocks.
pub fn print(function: &Function, notes: &dyn Notes, out: &mut dyn Write) -> fmt::Result {
    let mut line = |code: String, notes: Vec<String>| match notes.is_empty() {
        true => writeln!(out, "{code}"),
        false => writeln!(out, "{code:<NOTE_COLUMN$} ; {}", notes.join("; ")),
    };
    for block in function.blocks() {
        let ends_loop = function[block].loop_end.map(|end| format!(" loop to {end}")).unwrap_or_default();
        let cold = if function.is_cold(block) { " cold" } else { "" };
        line(format!("{block}:{ends_loop}{cold}"), notes.on_block(block))?;
        for &instruction in &function[block].instructions {
            line(format!("  {}", Instruction(function, instruction)), notes.on_instruction(instruction))?;
        }
    }
    Ok(())
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "kernel {}", self.name)?;
        let accessed = self.accesses().flat_map(|(_, access)| access.possible_objects.iter().copied());
        for index in accessed.filter(|&index| index >= FIRST_ARGUMENT_OBJECT).sorted().dedup() {
            let object = &self.objects[index];
            write!(out, "object {index}: {}, ", object.name)?;
            match object.storage {
                Storage::None | Storage::Argument | Storage::LocalLike(_) => {
                    writeln!(out, "{} argument", lowercase(object.space))?
                }
                Storage::Constant { bytes } => writeln!(out, "{bytes} constant bytes")?,
                Storage::Local { bytes } => writeln!(out, "{bytes} local bytes")?,
                Storage::Private { bytes, .. } => writeln!(out, "{bytes} private bytes")?,
            }
        }
        print(self, &(), out)
    }
}

/// Shows a value as an operand: a constant as its number, and an instruction by its name.
pub struct Name<'a>(pub &'a Function, pub Value);

impl Display for Name<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Name(function, value) = *self;
        let Op::Constant(words) = function.op(value) else { return write!(out, "{value}") };
        match (function.ty(value), function.as_int(value)) {
            (Type::BOOL, _) => write!(out, "{}", words[0] != 0),
            (_, Some(number)) => write!(out, "{number}"),
            (Type::Float(FloatFormat::Single), _) => write!(out, "{:?}", f32::from_bits(words[0] as u32)),
            (Type::Float(FloatFormat::Double), _) => write!(out, "{:?}", f64::from_bits(words[0])),
            _ => write!(out, "0x{:016x}", words.iter().rev().format("")),
        }
    }
}

pub(super) struct Instruction<'a>(pub &'a Function, pub Value);

impl Display for Instruction<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Instruction(function, value) = *self;
        let (op, name) = (function.op(value), |value| Name(function, value));
        let operands = op.operands().map(name).format(", ");
        if function.ty(value) != Type::Void {
            write!(out, "{value}: {} = ", function.ty(value))?;
        }
        match op {
            Op::Constant(_) => write!(out, "{}", name(value)),
            Op::Id(Id::Global(dimension)) => write!(out, "global_id {dimension}"),
            Op::Id(Id::Group(dimension)) => write!(out, "group_id {dimension}"),
            Op::Id(Id::Position(dimension)) => write!(out, "position {dimension}"),
            Op::Id(Id::JammedRow(row)) => write!(out, "jammed_row {row}"),
            Op::Id(Id::Lane) => write!(out, "lane"),
            Op::SpaceOf(_) => write!(out, "space of {operands}"),
            Op::Argument(offset) => write!(out, "argument at {offset}"),
            Op::Address(object) => write!(out, "address of {}", object_name(function, *object)),
            Op::Unset(variable) => write!(out, "unset {}", function.variables[*variable]),
            Op::Binary(op, ..) => write!(out, "{} {operands}", lowercase(op)),
            Op::Negate(_) => write!(out, "fneg {operands}"),
            Op::Compare(relation, ..) => write!(out, "icmp {relation} {operands}"),
            Op::CompareFloats(relation, ..) => write!(out, "fcmp {relation} {operands}"),
            Op::Convert(conversion, _) => write!(out, "{conversion} {operands}"),
            Op::Select(..) => write!(out, "select {operands}"),
            Op::Intrinsic(intrinsic, _) => write!(out, "{intrinsic} {operands}"),
            Op::Phi(incoming) => {
                write!(out, "phi {}", incoming.iter().map(|&(from, it)| format!("{from}: {}", name(it))).format(", "))
            }
            Op::Access(access) => write_access(function, access, out),
            Op::Component(access, index) => write!(out, "{access}.{index}"),
            Op::Fence(ordering) => write!(out, "fence {}", ordering_name(*ordering)),
            Op::Barrier { location, .. } => write!(out, "barrier {operands} @{}", place(function, *location)),
            Op::SubGroupBarrier(_) => write!(out, "sub-group barrier {operands}"),
            Op::LocalFence => write!(out, "local fence"),
            Op::CrossLane(op, ..) => write!(out, "{} {operands}", lowercase(op)),
            Op::Step => write!(out, "step"),
            Op::Yield => write!(out, "yield"),
            Op::RuntimeCall { index, condition, arguments, location } => {
                let (call, arguments) =
                    (&function.runtime_calls[*index as usize], arguments.iter().map(|&it| name(it)));
                let (condition, location) = (name(*condition), place(function, *location));
                write!(out, "if {condition} call {call:?}({}) @{location}", arguments.format(", "))
            }
            Op::Jump(target) => write!(out, "jump {target}"),
            Op::Branch { targets, rare, .. } => {
                let target =
                    |edge: usize| format!("{}{}", targets[edge], if *rare == Some(edge) { " rare" } else { "" });
                write!(out, "branch {operands}, {}, {}", target(0), target(1))
            }
            Op::Repeat(header) => write!(out, "repeat {header}"),
            Op::Return => write!(out, "return"),
        }
    }
}

fn write_access(function: &Function, access: &Access, out: &mut Formatter) -> fmt::Result {
    match access.kind {
        AccessKind::Load | AccessKind::VolatileLoad => write!(out, "load")?,
        AccessKind::Store => write!(out, "store")?,
        AccessKind::Atomic(kind) => write!(out, "atomic.{}", lowercase(kind))?,
    }
    let (object, offset) = (object_name(function, access.object), Name(function, access.offset));
    write!(out, " {} {object}[{offset}]", lowercase(access.space))?;
    access.values.iter().try_for_each(|&value| write!(out, ", {}", Name(function, value)))?;
    if access.is_volatile {
        write!(out, " volatile")?;
    }
    if access.ordering != Ordering::NotAtomic {
        let scope = match access.scope {
            Scope::WorkItem => "work_item",
            Scope::WorkGroup => "work_group",
            Scope::Device => "device",
        };
        write!(out, " {} {scope}", ordering_name(access.ordering))?;
    }
    write!(out, " @{}", place(function, access.location))
}

fn object_name(function: &Function, object: Value) -> String {
    match function.as_int(object).map(|index| index as usize) {
        Some(NULL_OBJECT) => "null".to_owned(),
        Some(UNTRACED_OBJECT) => "unknown".to_owned(),
        Some(index) => function.objects[index].name.clone(),
        None => object.to_string(),
    }
}

/// The line, behind the name of its file unless that is the main source.
fn place(function: &Function, Location { file, line }: Location) -> String {
    if file == 0 { line.to_string() } else { format!("{}:{line}", function.files[file as usize]) }
}

fn lowercase(name: impl Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn ordering_name(ordering: Ordering) -> &'static str {
    match ordering {
        Ordering::NotAtomic => "not_atomic",
        Ordering::Relaxed => "relaxed",
        Ordering::Acquire => "acquire",
        Ordering::Release => "release",
        Ordering::AcquireRelease => "acq_rel",
        Ordering::SequentiallyConsistent => "seq_cst",
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Type::Void => write!(out, "void"),
            Type::Int(bits) => write!(out, "i{bits}"),
            Type::Float(FloatFormat::BFloat) => write!(out, "bf16"),
            Type::Float(_) => write!(out, "f{}", self.bits()),
            Type::Components { bits, count } => write!(out, "[{count} x i{bits}]"),
        }
    }
}

/// The letter that LLVM puts into an operation's name.
impl Display for Sign {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_char(if *self == Sign::Signed { 's' } else { 'u' })
    }
}

impl Display for Relation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Relation::Equal => write!(out, "eq"),
            Relation::NotEqual => write!(out, "ne"),
            Relation::Less(sign) => write!(out, "{sign}lt"),
            Relation::AtMost(sign) => write!(out, "{sign}le"),
            Relation::Greater(sign) => write!(out, "{sign}gt"),
            Relation::AtLeast(sign) => write!(out, "{sign}ge"),
        }
    }
}

impl Display for FloatRelation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let outcomes = [(self.less, "lt"), (self.equal, "eq"), (self.greater, "gt"), (self.unordered, "nan")];
        write!(out, "{}", outcomes.into_iter().filter_map(|(holds, name)| holds.then_some(name)).format("|"))
    }
}

impl Display for Conversion {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Conversion::Truncate => write!(out, "trunc"),
            Conversion::Extend(Sign::Signed) => write!(out, "sext"),
            Conversion::Extend(Sign::Unsigned) => write!(out, "zext"),
            Conversion::IntToFloat(sign) => write!(out, "{sign}itofp"),
            Conversion::FloatToInt(sign) => write!(out, "fpto{sign}i"),
            Conversion::FloatTruncate => write!(out, "fptrunc"),
            Conversion::FloatExtend => write!(out, "fpext"),
            Conversion::Bitcast => write!(out, "bitcast"),
        }
    }
}

impl Display for Intrinsic {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Intrinsic::Abs => write!(out, "abs"),
            Intrinsic::LeadingZeros => write!(out, "ctlz"),
            Intrinsic::TrailingZeros => write!(out, "cttz"),
            Intrinsic::UnsignedSaturatingSub => write!(out, "usub.sat"),
            Intrinsic::SquareRoot => write!(out, "sqrt"),
            Intrinsic::IsFloatClass(classes) => write!(out, "is.fpclass.{classes}"),
            Intrinsic::Other(name) => write!(out, "{name}"),
        }
    }
}
