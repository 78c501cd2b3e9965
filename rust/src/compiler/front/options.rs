//! The option strings of `clBuildProgram`, `clCompileProgram` and `clLinkProgram`.
//!
//! No word reaches Clang unless it is recognised here, and a value only as the value of its own option.

#![forbid(unsafe_code)]

use super::error::OptionError;
use std::ffi::CString;

/// Standard options that permit what this compiler doesn't need permission for, or doesn't do.
const PERMISSIONS: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeroes",
    "-cl-no-signed-zeros",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    UNIFORM_GROUPS,
];
const UNIFORM_GROUPS: &str = "-cl-uniform-work-group-size";
/// Each with its `__OPENCL_C_VERSION__`.
const LANGUAGES: [(&str, u32); 5] = [("CL1.0", 100), ("CL1.1", 110), ("CL1.2", 120), ("CL2.0", 200), ("CL3.0", 300)];
const RELAXED_MATH: &[&str] = &["-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations"];
const VENDOR_OPTIONS: &[&str] =
    &["-g", "-O", "-O0", "-O1", "-O2", "-O3", "-O4", "-O5", "-Os", "-cl-no-subgroup-ifp", "-fno-alias", "-legacy"];
const VENDOR_PREFIXES: &[&str] = &[
    "-auto-vectorize-",
    "-cl-amd-",
    "-cl-arm-",
    "-cl-intel-",
    "-cl-nv-",
    "-fbin-",
    "-fno-bin-",
    "-qcom-",
    "-save-temps",
];
const VENDOR_OPTIONS_WITH_VALUE: &[&str] = &["-cl-nv-arch", "-cl-nv-maxrregcount", "-cl-nv-opt-level", "-s"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    /// For `clang -cc1`.
    pub(super) arguments: Vec<CString>,
    /// `None` is OpenCL C 1.2.
    pub(super) language: Option<(&'static str, u32)>,
    pub(super) has_uniform_groups: bool,
    pub(super) warnings_are_errors: bool,
    pub(super) warnings_are_hidden: bool,
    /// Other vendors' options, which have no effect here.
    pub(super) ignored: Vec<String>,
}

impl CompileOptions {
    pub fn parse(text: &[u8]) -> Result<CompileOptions, OptionError> {
        let mut options = CompileOptions::default();
        let mut words = split(text)?.into_iter();
        while let Some(word) = words.next() {
            let name = String::from_utf8_lossy(&word);
            let mut value = || words.next().ok_or_else(|| OptionError::MissingValue(name.to_string()));
            match &*name {
                "-D" | "-U" | "-I" => options.pass(&[&word, &value()?]),
                _ if starts_with_any(&name, &["-D", "-U", "-I"]) => options.pass(&[&word[..2], &word[2..]]),
                "-w" => options.warnings_are_hidden = true,
                "-Werror" => options.warnings_are_errors = true,
                "-Wall" | "-Wextra" | "-Wuninitialized" | "-cl-single-precision-constant" => options.pass(&[&word]),
                _ if name.starts_with("-Wno-") => options.pass(&[&word]),
                _ if let Some(asked) = name.strip_prefix("-cl-std=") => {
                    let language = LANGUAGES.into_iter().find(|&(known, _)| known == asked);
                    options.language = Some(language.ok_or_else(|| OptionError::UnknownLanguage(name.to_string()))?);
                }
                UNIFORM_GROUPS => options.has_uniform_groups = true,
                // Clang's own form of these would make a NaN or an infinity undefined behaviour.
                "-cl-fast-relaxed-math" => options.pass(&[b"-freciprocal-math", b"-D__FAST_RELAXED_MATH__=1"]),
                "-cl-unsafe-math-optimizations" => options.pass(&[b"-freciprocal-math"]),
                name if PERMISSIONS.contains(&name) => {}
                name if VENDOR_OPTIONS_WITH_VALUE.contains(&name) => {
                    value()?;
                    options.ignored.push(name.into());
                }
                name if is_vendor_option(name) => options.ignored.push(name.into()),
                _ => return Err(OptionError::UnknownBuildOption(name.into())),
            }
        }
        Ok(options)
    }

    /// Its name for `-cl-std`, and its number.
    pub(super) fn language(&self) -> (&'static str, u32) {
        self.language.unwrap_or(("CL1.2", 120))
    }

    pub(super) fn is_opencl_2_or_later(&self) -> bool {
        self.language().1 >= 200
    }

    pub(super) fn allows_partial_groups(&self) -> bool {
        self.is_opencl_2_or_later() && !self.has_uniform_groups
    }

    fn pass(&mut self, words: &[&[u8]]) {
        self.arguments.extend(words.iter().map(|&word| CString::new(word).expect("`split` yields no NUL")));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkOptions {
    pub create_library: bool,
}

impl LinkOptions {
    pub fn parse(text: &[u8]) -> Result<LinkOptions, OptionError> {
        let (mut create_library, mut enable_link_options) = (false, false);
        for word in split(text)? {
            match &*String::from_utf8_lossy(&word) {
                "-create-library" => create_library = true,
                "-enable-link-options" => enable_link_options = true,
                name if PERMISSIONS.contains(&name) || RELAXED_MATH.contains(&name) || is_vendor_option(name) => {}
                name => return Err(OptionError::UnknownLinkOption(name.into())),
            }
        }
        if enable_link_options && !create_library {
            return Err(OptionError::LinkOptionsWithoutLibrary);
        }
        Ok(LinkOptions { create_library })
    }
}

fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

fn is_vendor_option(name: &str) -> bool {
    VENDOR_OPTIONS.contains(&name) || starts_with_any(name, VENDOR_PREFIXES)
}

/// Splits at white space outside quotes. A backslash escapes a double quote or a space.
///
/// Single quotes group only around a whole word or a path. Elsewhere, as in `-DSEPARATOR=' '`, they are C's and stay.
fn split(text: &[u8]) -> Result<Vec<Vec<u8>>, OptionError> {
    let mut rest = text.split(|&byte| byte == 0).next().unwrap_or_default();
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut in_double_quotes = false;
    while let [byte, tail @ ..] = rest {
        rest = tail;
        if byte.is_ascii_whitespace() && !in_double_quotes {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (byte, tail) {
            (b'\\', [escaped @ (b'"' | b' '), tail @ ..]) => {
                word.push(*escaped);
                rest = tail;
            }
            (b'"', _) => in_double_quotes = !in_double_quotes,
            (b'\'', _) if !in_double_quotes => {
                let (kept, taken) = single_quoted(word, tail);
                word.extend(kept);
                rest = &tail[taken..];
            }
            _ => word.push(*byte),
        }
    }
    if in_double_quotes {
        return Err(OptionError::UnclosedQuote);
    }
    words.extend(word);
    words.retain(|word| !word.is_empty());
    Ok(words)
}

/// What a single quote between `word` and `tail` adds to the word, and how many bytes of `tail` it takes.
fn single_quoted(word: &[u8], tail: &[u8]) -> (Vec<u8>, usize) {
    let closing = tail.iter().position(|&byte| byte == b'\'');
    match (word, closing) {
        (b"" | b"-I", Some(end)) => (tail[..end].to_vec(), end + 1),
        (_, Some(1)) => (vec![b'\'', tail[0], b'\''], 2),
        _ => (vec![b'\''], 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::front::FrontError;
    use proptest::prelude::*;

    fn passed(text: &str) -> Vec<String> {
        let options = CompileOptions::parse(text.as_bytes()).unwrap();
        options.arguments.into_iter().map(|argument| argument.into_string().unwrap()).collect()
    }

    #[test]
    fn values_may_be_joined_separate_or_quoted() {
        assert_eq!(passed("-DA=1\t-D B\r\n-I/x -I y\0junk"), ["-D", "A=1", "-D", "B", "-I", "/x", "-I", "y"]);
        for text in [r#"-I "a b""#, r#"-I"a b""#, r#""-Ia b""#, "-I 'a b'", "-I'a b'", r"-I a\ b"] {
            assert_eq!(passed(text), ["-I", "a b"], "{text}");
        }
        assert_eq!(passed(r#"-DS=\"hi\" -DC=' ' -DN='\n'"#), ["-D", r#"S="hi""#, "-D", "C=' '", "-D", r"N='\n'"]);
        assert_eq!(passed("-I /home/o'neil -I /o'hara"), ["-I", "/home/o'neil", "-I", "/o'hara"]);
    }

    #[test]
    fn mistakes_are_named() {
        let log = |error| FrontError::Options(error).to_string();
        let error = |text: &str| log(CompileOptions::parse(text.as_bytes()).unwrap_err());
        assert_eq!(error("-DA -cl-fast-math"), "error: unknown build option '-cl-fast-math'\n");
        assert_eq!(error("-I"), "error: the build option '-I' needs a value\n");
        assert!(error("-cl-std=CLC++").contains("CL1.2, CL2.0 and CL3.0"));
        assert!(error("-I \"a").contains("never closed"));
        assert_eq!(log(LinkOptions::parse(b"-DA").unwrap_err()), "error: unknown link option '-DA'\n");
        assert!(log(LinkOptions::parse(b"-enable-link-options").unwrap_err()).contains("needs '-create-library'"));
    }

    proptest! {
        #[test]
        fn a_quoted_path_arrives_unchanged(path in r"[^\\\x00]+") {
            let text = format!("-w -I \"{}\" -Werror", path.replace('"', "\\\""));
            prop_assert_eq!(passed(&text), ["-I", &path]);
        }

        #[test]
        fn only_known_options_reach_clang(text in r#"(-[DIUw]|-load|-o|-Wall|-Xclang|-s|[ "'\\=a\x00é]){0,12}"#) {
            let _ = LinkOptions::parse(text.as_bytes());
            let mut arguments = CompileOptions::parse(text.as_bytes()).unwrap_or_default().arguments.into_iter();
            while let Some(argument) = arguments.next() {
                match argument.to_bytes() {
                    b"-D" | b"-I" | b"-U" => prop_assert!(arguments.next().is_some()),
                    other => prop_assert_eq!(other, b"-Wall"),
                }
            }
        }
    }
}
