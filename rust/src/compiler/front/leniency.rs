//! Accepts what other vendors' compilers accept and Clang doesn't, where the meaning is plain.
//!
//! A program is first compiled by the standard's rules. Each allowance is made only after Clang has met its obstacle,
//! so portable code pays nothing and can't change its meaning.

#![forbid(unsafe_code)]

use super::clang::{Obstacle, ObstacleKind};
use crate::compiler::builtins::split_mangled;
use crate::compiler::llvm::Module;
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

#[derive(Default)]
pub struct Leniency {
    /// The definition that stands in for a built-in, and where it was first needed.
    stand_ins: BTreeMap<String, (String, String)>,
    wide_atomics: bool,
    /// The built-ins whose other overloads stay visible beside a function of the program, and where that is declared.
    kept_builtins: BTreeMap<String, String>,
    /// Where a double constant first met a float vector.
    single_precision_constants: Option<String>,
}

impl Leniency {
    /// Makes the allowances that may remove `obstacles`. False if there is none left to make.
    pub fn widen(&mut self, obstacles: Vec<Obstacle>, program_uses_double: bool) -> bool {
        let mut widened = false;
        // An error that another allowance removes is no reason to bring back a built-in.
        let (hidden, others): (Vec<_>, Vec<_>) =
            obstacles.into_iter().partition(|it| it.kind == ObstacleKind::HiddenBuiltin);
        for Obstacle { kind, function, place } in others {
            // `atomic_add(long *, 1)` matches the overload for `int *`, with no more than a warning.
            if kind == ObstacleKind::IncompatiblePointer || function.starts_with("atomic_") {
                widened |= !std::mem::replace(&mut self.wide_atomics, true);
            } else if kind == ObstacleKind::ScalarOutranksVector {
                if !program_uses_double && self.single_precision_constants.is_none() {
                    self.single_precision_constants = Some(place);
                    widened = true;
                }
            } else if let Some(definition) = stand_in(&function).filter(|_| !self.stand_ins.contains_key(&function)) {
                self.stand_ins.insert(function, (definition, place));
                widened = true;
            }
        }
        if !widened && !self.keeps_builtins() {
            self.kept_builtins = hidden.into_iter().map(|obstacle| (obstacle.function, obstacle.place)).collect();
            return self.keeps_builtins();
        }
        widened
    }

    pub fn keeps_builtins(&self) -> bool {
        !self.kept_builtins.is_empty()
    }

    /// The text to put before the program.
    pub fn prelude(&self) -> String {
        let mut text = String::new();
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
        for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
            if let Some((name, _)) = split_mangled(&function.name())
                && let Some(operation) = name.strip_prefix("atomic_")
                && let Some(call) = function.users().pop().filter(|call| call.ty().bits() == 64)
                && let Some((file, line)) = call.source_position()
            {
                note(&format!("{file}:{line}"), &format!("'{name}' on 64 bits was taken as 'atom_{operation}'"));
            }
        }
        notes
    }
}

fn stand_in(function: &str) -> Option<String> {
    let (shape, parameters, rule, _) = STAND_INS.iter().find(|row| row.3.split(' ').any(|name| name == function))?;
    Some(format!("#define {function}({parameters}) __joclrs_{shape}({function}, __joclrs_{rule}, {parameters})\n"))
}
