//! Holds the crate's modules to their layers, and fails if they import each other in a circle.

mod modules;

use modules::{Crate, Dependency, ModulePath};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The folders that each one may name, besides `abi` and `sys`.
const LAYERS: &[(&str, &[&str])] = &[
    ("jni", &["api"]),
    ("api", &["runtime"]),
    ("runtime", &["jit"]),
    ("jit", &["exec", "compiler"]),
    ("exec", &["compiler"]),
    ("compiler", &[]),
    ("abi", &[]),
    ("sys", &[]),
];

/// In each list, which starts at the bottom, no folder of the compiler may use a later one.
const COMPILER_LAYERS: &[&[&str]] = &[
    &["llvm", "target", "ir", "analysis", "transform", "plan", "codegen"],
    &["llvm", "builtins", "legalize", "analysis"],
    &["llvm", "builtins", "front", "analysis"],
];

/// The folders whose own files may import each other in a circle.
const TANGLED: &[&str] = &["compiler::llvm"];

fn layer_breaks(dependencies: &[Dependency]) -> BTreeSet<String> {
    let is_allowed = |Dependency { user, named, definer }: &Dependency| match (&user[..], &named[..], &definer[..]) {
        ([], ..) => true,
        (_, [], _) => false,
        ([from, ..], [to, ..], _) if from != to => {
            let (_, below) = LAYERS.iter().find(|(layer, _)| layer == from).expect("a folder that LAYERS lists");
            below.contains(&to.as_str()) || to == "sys" || (to == "abi" && from != "sys")
        }
        ([top, from, ..], _, [other, to, ..]) if top == "compiler" && other == top => {
            let is_upwards = |layers: &&[&str]| layers.iter().skip_while(|it| *it != from).skip(1).any(|it| it == to);
            !COMPILER_LAYERS.iter().any(is_upwards)
        }
        _ => true,
    };
    let breaks = dependencies.iter().filter(|dependency| !is_allowed(dependency));
    breaks.map(|it| format!("{} uses {}", it.user.join("::"), it.definer.join("::"))).collect()
}

/// By folder, the uses between its files and subfolders that lie on a circle. Its `mod.rs` goes by `self`.
fn circles(dependencies: &[Dependency]) -> BTreeMap<String, BTreeSet<String>> {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for Dependency { user, definer, .. } in dependencies {
        let shared = user.iter().zip(definer).take_while(|(a, b)| a == b).count();
        let member = |path: &ModulePath| path.get(shared).cloned().unwrap_or("self".into());
        folders.entry(user[..shared].join("::")).or_default().insert((member(user), member(definer)));
    }
    let on_circles = |uses: &BTreeSet<(String, String)>| -> BTreeSet<_> {
        uses.iter().filter(|(from, to)| reaches(uses, to, from)).map(|(from, to)| format!("{from} -> {to}")).collect()
    };
    folders.into_iter().map(|(folder, uses)| (folder, on_circles(&uses))).filter(|(_, uses)| !uses.is_empty()).collect()
}

fn reaches(uses: &BTreeSet<(String, String)>, start: &String, goal: &String) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(at) = pending.pop() {
        if seen.insert(at) {
            pending.extend(uses.iter().filter(|(from, _)| from == at).map(|(_, to)| to));
        }
    }
    seen.contains(goal)
}

fn of_the_crate() -> Vec<Dependency> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("rust/src");
    Crate::parse(&|file| std::fs::read_to_string(root.join(file)).ok()).dependencies()
}

fn of_files(files: &[(&str, &str)]) -> Vec<Dependency> {
    Crate::parse(&|file| files.iter().find(|(name, _)| file == *name).map(|&(_, text)| text.into())).dependencies()
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let breaks = layer_breaks(&of_the_crate());
    assert!(breaks.is_empty(), "{breaks:#?}");
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut circles = circles(&of_the_crate());
    for folder in TANGLED {
        assert!(circles.remove(*folder).is_some(), "{folder} has no circle, so take it off the list");
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let found = |b| {
        let lib = "mod a; mod b; pub use a::*; pub use b::B as Exported;";
        circles(&of_files(&[("lib.rs", lib), ("a.rs", "pub struct A(crate::Exported);"), ("b.rs", b)])).len()
    };
    for b in [
        "use super::a::A; pub struct B(A);",
        "use crate::{a, b}; pub struct B(a::A);",
        "use super::*; pub struct B(A);",
        "pub struct B; fn f() { println!(\"{}\", crate::A::NAME); }",
        "pub struct B; mod inner { use super::super::A; }",
    ] {
        assert_eq!(found(b), 1, "{b}");
    }
    for b in ["pub struct B(std::a::A);", "pub struct B; #[cfg(test)] mod tests { use crate::A; }"] {
        assert_eq!(found(b), 0, "{b}");
    }
}

#[test]
fn a_use_of_a_higher_layer_or_past_the_next_is_found() {
    let breaks = layer_breaks(&of_files(&[
        ("lib.rs", "mod api; mod jit; mod runtime; mod compiler;"),
        ("api.rs", "use crate::runtime::Launch; use crate::jit::Kernel;"),
        ("runtime.rs", "pub use crate::jit::Launch;"),
        ("jit.rs", "pub struct Launch; pub struct Kernel;"),
        ("compiler/mod.rs", "mod ir; mod plan; use crate::jit::Kernel;"),
        ("compiler/ir.rs", "pub struct Value(super::plan::Plan);"),
        ("compiler/plan.rs", "pub struct Plan(super::ir::Value);"),
    ]));
    assert_eq!(Vec::from_iter(breaks), ["api uses jit", "compiler uses jit", "compiler::ir uses compiler::plan"]);
}
