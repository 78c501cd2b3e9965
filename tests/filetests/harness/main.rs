//! Compiles each `.cl` file under `tests/filetests` up to a stage, and matches its `CHECK` lines against the printed
//! code. `README.md` there has the format.

mod checks;
#[path = "../../kernels/harness/files.rs"]
mod files;
mod manual;
mod settings;

use jocl_rs::compiler::{Program, inspect, on_compiler_thread};
use libtest_mimic::{Arguments, Failed, Trial};
use settings::Settings;
use std::path::Path;

fn main() {
    let mut trials = files::trials("tests/filetests", run_file);
    trials.push(Trial::test("docs/compiler.md", || manual::check_worked_example(print)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn run_file(path: &Path) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    checks::check(&source, &print(&source)?)
}

/// The code of a file's kernel, at the stage that the file names.
fn print(source: &str) -> Result<String, Failed> {
    let settings = Settings::parse(source)?;
    let program = Program::build(source.as_bytes(), settings.options.as_bytes())?.program;
    let [kernel] = program.kernels() else { return Err("a file test has one kernel".into()) };
    let (spec, choice, target) = settings.request_for(kernel)?;
    let text = on_compiler_thread(|| inspect(kernel, &spec, &choice, &target, settings.stage))??;
    if std::env::var_os("FILETESTS_PRINT").is_some() {
        println!("{text}");
    }
    Ok(text)
}
