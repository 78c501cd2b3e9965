//! The language that Clang is told to read, and what the rest of the compiler must know of that.

#![forbid(unsafe_code)]

use super::CompileOptions;
use crate::compiler::llvm::{Module, Value};
use crate::compiler::{EXTENSIONS, FEATURES, LATER_EXTENSIONS, OPENCL_3_OPTIONS};
use itertools::Itertools;

pub const HALF_EXTENSION: &str = "cl_khr_fp16";

// Attributes of functions.
const GENERIC_POINTERS: &str = "joclrs-generic-pointers";
const PARTIAL_GROUPS: &str = "joclrs-partial-groups";

#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub options: &'a CompileOptions,
    /// OpenCL C 1.x has `half` only if the source names its extension or fails without it, since programs define their
    /// own `half4`.
    pub wants_half: bool,
    /// A source for 1.x is read as 3.0, for the sake of generic pointers and program-scope variables.
    pub borrows_address_spaces: bool,
}

impl Dialect<'_> {
    fn is_read_as_later(self) -> bool {
        self.options.is_opencl_2_or_later() || self.borrows_address_spaces
    }

    pub fn clang_arguments(self) -> Vec<String> {
        let is_later = self.options.is_opencl_2_or_later();
        let language = if self.borrows_address_spaces { "CL3.0" } else { self.options.language().0 };
        let extensions = EXTENSIONS.iter().filter(|&&it| it != HALF_EXTENSION || is_later || self.wants_half);
        let later = LATER_EXTENSIONS.iter().filter(|_| is_later);
        let features = FEATURES.iter().filter(|_| self.is_read_as_later());
        let mut arguments = vec![
            format!("-cl-std={language}"),
            format!("-cl-ext=-all,+{}", extensions.chain(later).chain(features).join(",+")),
            "-D__OPENCL_VERSION__=120".into(),
        ];
        arguments.extend(OPENCL_3_OPTIONS.split(' ').filter(|_| is_later).map(Into::into));
        arguments
    }

    /// The text to put before Clang's own header.
    pub fn prelude(self) -> String {
        let version = self.options.language().1;
        let own_version = || format!("#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ {version}\n");
        self.borrows_address_spaces.then(own_version).unwrap_or_default()
    }

    /// Leaves in a unit what [`has_generic_pointers`] and [`allows_partial_groups`] read.
    pub fn annotate(self, unit: &Module) {
        let traits =
            [(GENERIC_POINTERS, self.is_read_as_later()), (PARTIAL_GROUPS, self.options.allows_partial_groups())];
        for (attribute, _) in traits.into_iter().filter(|&(_, holds)| holds) {
            let definitions = unit.functions().into_iter().filter(|function| !function.is_declaration());
            definitions.for_each(|function| function.add_text_attribute(attribute, ""));
        }
    }
}

/// Clang gives a generic pointer the type of a private one.
pub fn has_generic_pointers(function: Value) -> bool {
    function.has_text_attribute(GENERIC_POINTERS)
}

pub fn allows_partial_groups(kernel: Value) -> bool {
    kernel.has_text_attribute(PARTIAL_GROUPS)
}
