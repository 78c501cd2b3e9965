//! One translation unit, from source to bitcode.

#![forbid(unsafe_code)]

use super::clang::Allowances;
use super::dialect::{Dialect, HALF_EXTENSION};
use super::files::{self, MAIN_FILE, Sources};
use super::leniency::Leniency;
use super::{CompileOptions, FrontError, check, clang, limits};
use crate::compiler::Header;
use crate::compiler::llvm::{Context, Module};
use std::ffi::CString;
use std::sync::OnceLock;

const PRELUDE_FILE: &str = "/<jocl-rs>/prelude.h";
const BASE_HEADER_FILE: &str = "/<jocl-rs>/opencl-c-base.h";
const BASE_HEADER: &[u8] = include_bytes!(env!("OPENCL_C_BASE_HEADER"));

const CLANG_ARGUMENTS: &[&str] = &[
    // x86's calling convention would turn vector and struct arguments into other types.
    "-triple=nvptx64--",
    "-U__NVPTX__",
    "-U__PTX__",
    "-xcl",
    "-D__IMAGE_SUPPORT__=1",
    "-fdeclare-opencl-builtins",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-O0",
    "-disable-O0-optnone",
    "-disable-lifetime-markers",
    "-relaxed-aliasing",
    "-ffp-contract=on",
    // As on NVIDIA's driver. Clang's own 128-bit arithmetic would need a library.
    "-mlong-double-64",
    "-cl-kernel-arg-info",
    "-debug-info-kind=line-tables-only",
    "-fdebug-compilation-dir=.",
    "-disable-pragma-debug-crash",
    "-fshow-overloads=best",
    "-fmacro-backtrace-limit=4",
    "-ferror-limit",
    "20",
    "-Wno-unknown-warning-option",
];

/// Warnings in the compilers that most kernels were written for, and errors by default in this one.
const FORMER_WARNINGS: &[&str] = &["incompatible-pointer-types", "int-conversion", "implicit-int", "return-mismatch"];

pub struct Unit {
    sources: Sources,
    /// Empty in a unit that came from a binary, until it is first linked.
    bitcode: OnceLock<Vec<u8>>,
}

impl Unit {
    /// The log comes with the unit, or in the error. Must run on a compiler thread.
    pub fn compile(
        source: &[u8],
        text: &[u8],
        options: &CompileOptions,
        headers: &[Header],
    ) -> Result<(Unit, String), FrontError> {
        let mut sources = Sources { options: text.to_vec(), main: source.to_vec(), ..Sources::default() };
        let (bitcode, log) = translate(&mut sources, options, &|path| files::find(path, headers))?;
        Ok((Unit { sources, bitcode: bitcode.into() }, log))
    }

    pub fn from_sources(sources: Sources) -> Unit {
        Unit { sources, bitcode: OnceLock::new() }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Must run on a compiler thread.
    pub(super) fn module<'c>(&self, context: &'c Context) -> Result<Module<'c>, FrontError> {
        if let Some(bitcode) = self.bitcode.get() {
            return Ok(context.parse(bitcode)?);
        }
        // The source compiled once, and a later Clang's new warnings must not fail it.
        let options = CompileOptions { warnings_are_hidden: true, ..CompileOptions::parse(&self.sources.options)? };
        let (bitcode, _) = translate(&mut self.sources.clone(), &options, &|_| None)?;
        Ok(context.parse(self.bitcode.get_or_init(|| bitcode))?)
    }
}

/// Returns the bitcode and the log. Adds to `sources` each file that it lacks and that `find` supplies.
fn translate(
    sources: &mut Sources,
    options: &CompileOptions,
    find: &dyn Fn(&[u8]) -> Option<Vec<u8>>,
) -> Result<(Vec<u8>, String), FrontError> {
    let context = &Context::new();
    let mut leniency = Leniency::default();
    // Built-ins are brought back on a guess, which must not add errors of its own to the log.
    let mut failure = String::new();
    let (attempt, dialect) = loop {
        let names_half_extension = mentions(sources, HALF_EXTENSION);
        let wants_half = names_half_extension || leniency.enables_half();
        let dialect = Dialect { options, wants_half, borrows_address_spaces: leniency.borrows_address_spaces() };
        let mut read = |path: &[u8]| match str::from_utf8(path) {
            Ok(MAIN_FILE) => Some(files::clean(&sources.main)),
            Ok(BASE_HEADER_FILE) => Some(BASE_HEADER.to_vec()),
            Ok(PRELUDE_FILE) => Some(prelude(dialect, &leniency).into_bytes()),
            _ => {
                if !sources.included.contains_key(path) {
                    sources.included.insert(path.to_vec(), find(path)?);
                }
                Some(files::clean(&sources.included[path]))
            }
        };
        let allowances = Allowances {
            keeps_builtins: leniency.keeps_builtins(),
            is_opencl_2_or_later: options.is_opencl_2_or_later(),
            repairs: &leniency.repairs(),
        };
        let mut attempt = clang::run(context, &clang_arguments(dialect, &leniency), allowances, &mut read);
        // The attempt has found it in an included file.
        if !attempt.has_run_out_of_memory && mentions(sources, HALF_EXTENSION) != names_half_extension {
            continue;
        }
        if !leniency.keeps_builtins() {
            failure.clone_from(&attempt.log);
        }
        let obstacles = std::mem::take(&mut attempt.obstacles);
        if obstacles.is_empty() || !leniency.widen(obstacles, options, mentions(sources, "double")) {
            break (attempt, dialect);
        }
    };

    let mut log = attempt.log;
    let Some(module) = attempt.module else { return Err(FrontError::Clang { log: failure }) };
    if let Err(error) = check::check_unit(&module) {
        return Err(error.after(log));
    }
    dialect.annotate(&module);
    if !options.warnings_are_hidden {
        log += &leniency.notes(&module);
        log.extend(options.ignored.iter().map(|name| format!("note: not portable: the option '{name}' was ignored\n")));
    }
    Ok((module.to_bitcode(), log))
}

fn prelude(dialect: Dialect, leniency: &Leniency) -> String {
    let (before, after) = (dialect.prelude(), leniency.prelude());
    format!("#pragma clang system_header\n{before}#include \"{BASE_HEADER_FILE}\"\n{after}")
}

fn mentions(sources: &Sources, word: &str) -> bool {
    let mut texts = [&sources.options, &sources.main].into_iter().chain(sources.included.values());
    texts.any(|text| text.windows(word.len()).any(|window| window == word.as_bytes()))
}

fn clang_arguments(dialect: Dialect, leniency: &Leniency) -> Vec<CString> {
    let options = dialect.options;
    let mut ours: Vec<String> =
        CLANG_ARGUMENTS.iter().copied().chain(leniency.clang_argument()).map(Into::into).collect();
    ours.extend(dialect.clang_arguments());
    // The screen refuses first, and names the limit. This one must only not be lower.
    ours.extend(["-fbracket-depth".into(), (limits::BRACKET_DEPTH + 1).to_string()]);
    // The application's headers lie in ".", where `#include <name>` must find them too.
    ours.extend(["-include", PRELUDE_FILE, "-I", ".", MAIN_FILE].map(Into::into));
    if options.warnings_are_errors && !options.warnings_are_hidden {
        ours.push("-Werror".into());
    } else {
        ours.extend(FORMER_WARNINGS.iter().map(|name| format!("-Wno-error={name}")));
        ours.extend(options.warnings_are_hidden.then(|| "-w".into()));
    }
    let ours = ours.into_iter().map(|argument| CString::new(argument).expect("our arguments hold no NUL"));
    ours.chain(options.arguments.iter().cloned()).collect()
}
