//! What the source says about an operation, apart from its operands: where it stands, and how it is ordered.
//!
//! It travels as one constant, the operation's first operand. Unlike metadata or a debug location, no pass can drop an
//! operand, nor join two operations that differ in it.

use crate::compiler::llvm::{Builder, Ordering, Value};
use rustc_hash::FxHashMap;

/// A place in the source. The default stands for an unknown one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// An index into `ItemFunction::files`.
    pub file: u32,
    /// Counts from 1.
    pub line: u32,
}

impl Location {
    /// Of an operation that has one.
    pub fn of(call: Value) -> Location {
        Annotation::of(call).location
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    pub location: Location,
    pub ordering: Ordering,
    pub is_volatile: bool,
    pub purpose: Purpose,
}

/// What an access is a part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Plain,
    /// It is a store that assigns a struct or an array.
    Copy,
    AsyncCopy,
}

// The line has the low 32 bits. A kernel names fewer files than it has instructions, which the front end limits.
const FILE_SHIFT: u32 = 32;
const FILE_BITS: u32 = 24;
const ORDERING_SHIFT: u32 = FILE_SHIFT + FILE_BITS;
const VOLATILE_SHIFT: u32 = ORDERING_SHIFT + 3;
const PURPOSE_SHIFT: u32 = VOLATILE_SHIFT + 1;

impl Annotation {
    /// Of one of LLVM's loads, stores and atomics. Its location comes later, once inlining has settled it.
    pub fn of_llvm_access(access: Value) -> Annotation {
        Annotation { ordering: access.ordering(), is_volatile: access.has_volatile_flag(), ..Annotation::default() }
    }

    pub fn of(call: Value) -> Annotation {
        Annotation::from_operand(call.operand(0))
    }

    pub fn from_operand(operand: Value) -> Annotation {
        let bits = operand.as_int().unwrap_or(0) as u64;
        let file = (bits >> FILE_SHIFT) as u32 % (1 << FILE_BITS);
        Annotation {
            location: Location { file, line: bits as u32 },
            ordering: Ordering::ALL[(bits >> ORDERING_SHIFT) as usize % 8],
            is_volatile: bits >> VOLATILE_SHIFT & 1 != 0,
            purpose: [Purpose::Plain, Purpose::Copy, Purpose::AsyncCopy][(bits >> PURPOSE_SHIFT) as usize % 3],
        }
    }

    pub fn to_operand(self, builder: &Builder) -> Value {
        let Location { file, line } = self.location;
        assert!(file < 1 << FILE_BITS, "a kernel comes from too many files");
        let order = (self.ordering as i64) << ORDERING_SHIFT | i64::from(self.is_volatile) << VOLATILE_SHIFT;
        builder.i64(i64::from(line) | i64::from(file) << FILE_SHIFT | order | (self.purpose as i64) << PURPOSE_SHIFT)
    }
}

/// Numbers the files that a kernel's operations come from. The main source is the first.
pub struct Files {
    names: Vec<String>,
    indices: FxHashMap<String, u32>,
}

impl Files {
    pub fn new(main: &str) -> Files {
        Files { names: vec![main.to_owned()], indices: FxHashMap::from_iter([(main.to_owned(), 0)]) }
    }

    /// Where an instruction's debug information places it.
    pub fn locate(&mut self, instruction: Value) -> Location {
        let Some((name, line)) = instruction.source_position() else { return Location::default() };
        let file = *self.indices.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        });
        Location { file, line }
    }

    pub fn into_names(self) -> Vec<String> {
        self.names
    }
}
