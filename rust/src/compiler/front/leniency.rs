//! Accepts what other vendors' compilers accept and Clang doesn't, where the meaning is plain.
//!
//! A program is first compiled by the standard's rules. Each allowance is made only after Clang has met its obstacle,
//! so portable code pays nothing and can't change its meaning.

#![forbid(unsafe_code)]

use super::CompileOptions;
use super::clang::{Obstacle, ObstacleKind, Repair};
use crate::compiler::builtins::split_mangled;
use crate::compiler::llvm::Module;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::fmt::Write;

/// A macro of `mixed_arguments.h`, its parameters and rule, and the built-ins that it can stand in for.
const STAND_INS: &[(&str, &str, &str, &str)] = &[
    ("mixed2", "a, b", "ORDERED", "min max abs_diff"),
    ("mixed3", "a, b, c", "ORDERED", "clamp"),
    ("mixed2", "a, b", "INTEGER", "add_sat sub_sat hadd rhadd mul24 mul_hi"),
    ("mixed3", "a, b, c", "INTEGER", "mad24 mad_hi mad_sat bitselect"),
    ("counted", "a, b", "INTEGER", "rotate"),
    (
        "mixed1",
        "a",
        "FLOATING",
        "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp exp2 \
         exp10 expm1 fabs floor lgamma log log2 log10 log1p logb radians rint round rsqrt sign sin sinh sinpi sqrt tan \
         tanh tanpi tgamma trunc",
    ),
    (
        "mixed2",
        "a, b",
        "FLOATING",
        "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag pow powr remainder step",
    ),
    ("mixed3", "a, b, c", "FLOATING", "fma mad mix smoothstep"),
];

/// What follows `atom_` or `atomic_` in the names of OpenCL 1.x's atomic functions.
const ATOMICS: [&str; 11] = ["add", "sub", "xchg", "min", "max", "and", "or", "xor", "inc", "dec", "cmpxchg"];

#[derive(Default)]
pub struct Leniency {
    /// The definition that stands in for a built-in, and where it was first needed.
    stand_ins: BTreeMap<String, (String, String)>,
    wide_atomics: bool,
    /// The built-ins whose other overloads stay visible beside a function of the program, and where that is declared.
    kept_builtins: BTreeMap<String, String>,
    /// Where a double constant first met a float vector.
    single_precision_constants: Option<String>,
    /// Where OpenCL C 1.x first missed an address space.
    missing_address_space: Option<String>,
    /// Where `half` first missed its pragma.
    missing_half: Option<String>,
    /// Each with its place and its note.
    repairs: BTreeMap<Repair, (String, &'static str)>,
    /// The name of each, by its place.
    nested_variables: BTreeMap<String, String>,
}

impl Leniency {
    /// Makes the allowances that may remove `obstacles`. False if there is none left to make.
    pub fn widen(&mut self, obstacles: Vec<Obstacle>, options: &CompileOptions, program_uses_double: bool) -> bool {
        let mut widened = false;
        // An error that another allowance removes is no reason to bring back a built-in.
        let (hidden, others): (Vec<_>, Vec<_>) =
            obstacles.into_iter().partition(|it| it.kind == ObstacleKind::HiddenBuiltin);
        for obstacle in others {
            widened |= self.allow(obstacle, options, program_uses_double);
        }
        if !widened && !self.keeps_builtins() {
            self.kept_builtins = hidden.into_iter().map(|obstacle| (obstacle.function, obstacle.place)).collect();
            return self.keeps_builtins();
        }
        widened
    }

    /// Returns whether the next attempt will differ for it.
    fn allow(&mut self, obstacle: Obstacle, options: &CompileOptions, program_uses_double: bool) -> bool {
        use ObstacleKind::*;
        let Obstacle { kind, function, place, repair } = obstacle;
        let is_first = |first: &mut Option<String>| first.is_none().then(|| *first = Some(place.clone())).is_some();
        let mut repair = |note| self.repairs.insert(repair, (place.clone(), note)).is_none();
        let is_atomic = ["atom_", "atomic_"].into_iter().any(|prefix| is_atomic(&function, prefix));
        match kind {
            // `atomic_add(long *, 1)` matches the overload for `int *`, with no more than a warning.
            _ if is_atomic && kind == UnmatchedCall || kind == IncompatiblePointer => {
                !std::mem::replace(&mut self.wide_atomics, true)
            }
            ScalarOutranksVector => !program_uses_double && is_first(&mut self.single_precision_constants),
            MissingAddressSpace => !options.is_opencl_2_or_later() && is_first(&mut self.missing_address_space),
            MissingHalf => is_first(&mut self.missing_half),
            NeedlessAddressSpace => repair("the address space before a function, parameter or field was ignored"),
            ZeroForImage => repair("0 was taken as an image without pixels"),
            NestedVariable => {
                self.nested_variables.insert(place, function);
                false
            }
            _ => stand_in(&function).is_some_and(|definition| {
                let is_new = !self.stand_ins.contains_key(&function);
                self.stand_ins.entry(function).or_insert((definition, place));
                is_new
            }),
        }
    }

    pub fn borrows_address_spaces(&self) -> bool {
        self.missing_address_space.is_some()
    }

    pub fn enables_half(&self) -> bool {
        self.missing_half.is_some()
    }

    pub fn repairs(&self) -> Vec<Repair> {
        self.repairs.keys().copied().collect()
    }

    pub fn keeps_builtins(&self) -> bool {
        !self.kept_builtins.is_empty()
    }

    /// The text to put before the program.
    pub fn prelude(&self) -> String {
        let mut text = String::new();
        if self.enables_half() {
            text += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
        }
        if self.wide_atomics {
            text += include_str!("wide_atomics.h");
        }
        if !self.stand_ins.is_empty() {
            text += include_str!("mixed_arguments.h");
        }
        text.extend(self.stand_ins.values().map(|(definition, _)| definition.as_str()));
        text
    }

    pub fn clang_argument(&self) -> Option<&'static str> {
        self.single_precision_constants.as_ref().map(|_| "-cl-single-precision-constant")
    }

    /// Tells the author of `module` what is not portable.
    pub fn notes(&self, module: &Module) -> String {
        let mut notes = String::new();
        let mut note = |place: &str, text: &str| {
            let _ = writeln!(notes, "{place}: note: not portable: {text}");
        };
        for (function, (_, place)) in &self.stand_ins {
            note(place, &format!("no overload of '{function}' has these types, so the arguments were converted"));
        }
        for (function, place) in &self.kept_builtins {
            note(place, &format!("'{function}' is named like a built-in, whose other overloads were kept"));
        }
        if let Some(place) = &self.single_precision_constants {
            note(place, "a double constant meets a float vector, so all constants were taken as float");
        }
        if let Some(place) = &self.missing_address_space {
            note(place, "an address space is missing, so pointers and variables were read as in OpenCL C 2.0");
        }
        if let Some(place) = &self.missing_half {
            note(place, "'half' lacks the pragma that enables cl_khr_fp16");
        }
        self.repairs.values().sorted().for_each(|(place, text)| note(place, text));
        for (place, name) in &self.nested_variables {
            note(place, &format!("'{name}' was taken as declared at the top of the kernel"));
        }
        for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
            if let Some((name, _)) = split_mangled(&function.name())
                && let Some(operation) = name.strip_prefix("atomic_").filter(|_| is_atomic(name, "atomic_"))
                && let Some(call) = function.users().pop().filter(|call| call.ty().bits() == 64)
                && let Some((file, line)) = call.source_position()
            {
                note(&format!("{file}:{line}"), &format!("'{name}' on 64 bits was taken as 'atom_{operation}'"));
            }
        }
        notes
    }
}

fn is_atomic(function: &str, prefix: &str) -> bool {
    function.strip_prefix(prefix).is_some_and(|operation| ATOMICS.contains(&operation))
}

fn stand_in(function: &str) -> Option<String> {
    let (shape, parameters, rule, _) = STAND_INS.iter().find(|row| row.3.split(' ').any(|name| name == function))?;
    Some(format!("#define {function}({parameters}) __joclrs_{shape}({function}, __joclrs_{rule}, {parameters})\n"))
}
