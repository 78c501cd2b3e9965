//! Every overload that Clang's own header declares for our extensions must resolve.

use crate::compiler::{BuildError, EXTENSIONS, FEATURES, LATER_EXTENSIONS, Program};
use std::process::Command;

const QUALIFIERS: &[&str] =
    &["const", "unsigned", "read_only", "write_only", "__read_only", "__write_only", "read_write"];

/// The declarations of `opencl-c.h`, which lists one by one what our builds declare from a table.
fn prototypes(language: &str, extensions: &[&str]) -> Vec<String> {
    let extensions = format!("-cl-ext=-all,+{}", extensions.join(",+"));
    let output = Command::new(env!("CLANG_FOR_TESTS"))
        .args("--target=nvptx64-- -xcl -cl-no-stdinc -include opencl-c.h -E -P /dev/null".split(' '))
        .args([language, "-Xclang", &extensions])
        .output()
        .unwrap();
    let header = String::from_utf8(output.stdout).unwrap();
    // From OpenCL C 2.0 on, the header has depth images whether or not the device does.
    let is_builtin = |statement: &&str| statement.contains("overloadable") && !statement.contains("_depth_t");
    header.split(';').filter(is_builtin).map(Into::into).collect()
}

fn without_name(parameter: &str) -> String {
    if let Some(star) = parameter.find('*') {
        return parameter[..=star].into();
    }
    let words: Vec<_> = parameter.split_whitespace().collect();
    words[..=words.iter().position(|word| !QUALIFIERS.contains(word)).unwrap()].join(" ")
}

fn caller(number: usize, prototype: &str) -> String {
    let (head, parameters) = prototype.trim_end().trim_end_matches(')').rsplit_once('(').unwrap();
    let name = head.split_whitespace().last().unwrap();
    let types = parameters.split(',').filter(|parameter| !["", "void"].contains(&parameter.trim())).map(without_name);
    let (declared, passed): (Vec<_>, Vec<_>) =
        types.enumerate().map(|(i, ty)| (format!("{ty} a{i}"), format!("a{i}"))).unzip();
    format!("void f{number}({}) {{ (void){name}({}); }}\n", declared.join(", "), passed.join(", "))
}

#[test]
fn every_overload_resolves() {
    assert_all_resolve("-cl-std=CL1.2", EXTENSIONS);
}

#[test]
fn every_overload_of_opencl_3_resolves() {
    assert_all_resolve("-cl-std=CL3.0", &[EXTENSIONS, LATER_EXTENSIONS, FEATURES].concat());
}

fn assert_all_resolve(language: &str, extensions: &[&str]) {
    let prototypes = prototypes(language, extensions);
    assert!(prototypes.len() > 9000, "only {} prototypes were found", prototypes.len());
    let source: String = prototypes.iter().enumerate().map(|(number, prototype)| caller(number, prototype)).collect();
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned() + &source;
    if let Err(BuildError::Failed { log } | BuildError::InvalidOptions { log }) =
        Program::build(source.as_bytes(), language.as_bytes())
    {
        let line = log.split(':').nth(1).and_then(|line| source.lines().nth(line.parse::<usize>().ok()? - 1));
        panic!("{log}{}", line.unwrap_or_default());
    }
}
