//! OpenCL C's built-in functions, as IR to link into a program.
//!
//! Our own, in `library/`, win over libclc's. Most are written for scalars only: their vector overloads are made on
//! demand, by applying the scalar to each component.

#![cfg_attr(not(test), forbid(unsafe_code))]

mod componentwise;
mod mangling;
#[cfg(test)]
mod tests;

pub(super) use mangling::split_mangled;

use super::llvm::{self, Module, Value, address_space};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The library that is built into this one is damaged.
    #[error("a built-in function can't be read: {0}")]
    Unreadable(llvm::Error),
    /// The program defines a symbol of the library's in another way.
    #[error(transparent)]
    Link(#[from] llvm::Error),
}

/// The functions that have no definition in OpenCL C, with their types as LLVM prints them, but for the pointers.
const LEFT_TO_LOWERING: &[(&str, &str)] = &[
    ("_Z12get_work_dimv", "i32 ()"),
    ("_Z15get_global_sizej", "i64 (i32)"),
    ("_Z13get_global_idj", "i64 (i32)"),
    ("_Z14get_local_sizej", "i64 (i32)"),
    ("_Z12get_local_idj", "i64 (i32)"),
    ("_Z14get_num_groupsj", "i64 (i32)"),
    ("_Z12get_group_idj", "i64 (i32)"),
    ("_Z17get_global_offsetj", "i64 (i32)"),
    ("_Z23get_enqueued_local_sizej", "i64 (i32)"),
    ("_Z19get_local_linear_idv", "i64 ()"),
    ("_Z7barrierj", "void (i32)"),
    ("__to_global", "global* (ptr)"),
    ("__to_local", "local* (ptr)"),
    ("__to_private", "ptr (ptr)"),
    ("printf", "i32 (constant*, ...)"),
    ("__translate_sampler_initializer", "constant* (i32)"),
];

/// Starts the names that only the library may use. The compiler supplies the functions among them that it lacks.
pub(super) const RESERVED_PREFIX: &str = "__joclrs";

pub(super) fn is_left_to_lowering(function: Value) -> bool {
    let name = function.name();
    let spaces =
        [("constant*", address_space::CONSTANT), ("global*", address_space::GLOBAL), ("local*", address_space::LOCAL)];
    let spell = |ty: &str| {
        spaces.iter().fold(ty.to_owned(), |ty, (word, space)| ty.replace(word, &format!("ptr addrspace({space})")))
    };
    name.starts_with(RESERVED_PREFIX)
        || LEFT_TO_LOWERING
            .iter()
            .any(|&(known, ty)| known == name && spell(ty) == format!("{:?}", function.value_type()))
}

/// Whether a definition of `symbol` could be taken for a built-in.
pub(super) fn may_be_builtin(symbol: &str) -> bool {
    split_mangled(symbol).is_some() || LEFT_TO_LOWERING.iter().any(|&(known, _)| known == symbol)
}

/// Defines every built-in that `module` declares, and those that they call, apart from what is left to lowering.
///
/// `module` is still for `nvptx64`. A declaration that names no built-in stays as it is. All values become stale.
pub(crate) fn link_builtins(module: &Module) -> Result<(), Error> {
    // Each linking walks the whole of its destination, so the families are gathered apart from a large program.
    let gathered = module.empty_sibling();
    for function in module.functions() {
        if function.is_declaration() && split_mangled(&function.name()).is_some() {
            gathered.add_function(&function.name(), function.value_type());
        }
    }
    define_declared(&gathered)?;
    Ok(module.link(gathered)?)
}

fn define_declared(module: &Module) -> Result<(), Error> {
    let mut handled = HashSet::new();
    loop {
        let declared = module.functions().into_iter().filter(|function| function.is_declaration());
        let wanted: Vec<_> = declared.filter(|function| handled.insert(function.name())).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let mut families = BTreeSet::new();
        for function in wanted {
            let symbol = function.name();
            if let Some(family) = OWN.family_of(&symbol) {
                families.insert(family);
            } else if let Some(scalar) = mangling::scalar_form(&symbol).filter(|scalar| OWN.family_of(scalar).is_some())
            {
                componentwise::define(module, function, &scalar);
            } else {
                families.extend(LIBCLC.family_of(&symbol));
            }
        }
        for family in families {
            let bitcode = zstd::decode_all(family).expect("the build script wrote the frame");
            module.link(module.context().parse_lazily(&bitcode).map_err(Error::Unreadable)?)?;
        }
    }
}

/// What the build script made of a library: a compressed module for each name's scalar overloads and one for its
/// others, which load much faster than the whole.
struct Library {
    modules: &'static [u8],
    /// Maps a symbol to where its module lies.
    index: LazyLock<HashMap<&'static str, &'static str>>,
}

macro_rules! packed_library {
    ($name:literal) => {
        Library {
            modules: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".pack")),
            index: LazyLock::new(|| {
                let lines = include_str!(concat!(env!("OUT_DIR"), "/", $name, ".pack.index")).lines();
                lines.filter_map(|line| line.split_once(' ')).collect()
            }),
        }
    };
}

static OWN: Library = packed_library!("own");
static LIBCLC: Library = packed_library!("libclc");

impl Library {
    fn family_of(&self, symbol: &str) -> Option<&'static [u8]> {
        let (start, end) = self.index.get(symbol)?.split_once(' ')?;
        Some(&self.modules[start.parse().ok()?..end.parse().ok()?])
    }
}
