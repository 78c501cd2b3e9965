//! The built library, as the dynamic linker and the ICD loader see it.

use std::path::PathBuf;
use std::process::Command;

pub fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libjocl_rs.so")
}

/// What the command writes to its output and to its errors.
pub fn run(command: &mut Command) -> (String, String) {
    let output = command.env("LC_ALL", "C").output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{command:?}: {errors}");
    (printed, errors)
}

fn readelf(option: &str) -> String {
    run(Command::new("readelf").args(["--wide", option]).arg(library())).0
}

fn clinfo(variable: &str, value: &str) -> (String, String) {
    run(Command::new("clinfo").arg("--raw").env("OCL_ICD_VENDORS", library()).env(variable, value))
}

fn answer<'a>(printed: &'a str, query: &str) -> &'a str {
    printed
        .lines()
        .find_map(|line| line.split_once(&format!("{query} ")))
        .unwrap_or_else(|| panic!("{printed}"))
        .1
        .trim()
}

#[test]
fn it_needs_only_glibc_and_libgcc_and_is_never_unloaded() {
    let dynamic = readelf("--dynamic");
    let needed =
        dynamic.lines().filter(|line| line.contains("(NEEDED)")).filter_map(|line| line.split(['[', ']']).nth(1));
    let allowed = ["libc.so.6", "libm.so.6", "libgcc_s.so.1", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"];
    let (known, others): (Vec<_>, Vec<_>) = needed.partition(|name| allowed.contains(name));
    assert!(known.contains(&"libc.so.6") && others.is_empty(), "{dynamic}");
    // Our threads and the handles' dispatch pointers outlive a dlclose.
    assert!(dynamic.contains("NODELETE") && dynamic.contains("SYMBOLIC"), "{dynamic}");
}

/// They would run while other threads still compile.
#[test]
fn it_registers_no_destructors_for_exit() {
    let imports = run(Command::new("nm").args(["--dynamic", "--undefined-only"]).arg(library())).0;
    assert!(imports.contains(" malloc@") && !imports.contains(" __cxa_atexit"), "{imports}");
}

#[test]
fn it_loads_on_glibc_2_34() {
    let versions = readelf("--version-info");
    let minor = |after: &str| after.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse::<u32>().unwrap();
    let newest = versions.split("Name: GLIBC_2.").skip(1).map(minor).max().unwrap();
    assert!(newest <= 34, "needs glibc 2.{newest}");
}

#[test]
fn it_exports_only_jni_and_icd_symbols() {
    let symbols =
        run(Command::new("nm").args(["--dynamic", "--defined-only", "--format=just-symbols"]).arg(library())).0;
    let others: Vec<_> =
        symbols.lines().filter(|name| !name.starts_with("Java_") && !name.starts_with("JNI_")).collect();
    assert_eq!(others, ["clGetExtensionFunctionAddress", "clGetPlatformInfo", "clIcdGetPlatformIDsKHR"]);
}

#[test]
fn clinfo_gets_every_answer() {
    let (printed, _) = clinfo("JOCL_RS_THREADS", "3");
    assert!(!printed.contains(": error "), "{printed}");
    assert_eq!(answer(&printed, "CL_PLATFORM_VERSION"), concat!("OpenCL 1.2 jocl-rs ", env!("CARGO_PKG_VERSION")));
    assert_eq!(answer(&printed, "CL_DEVICE_TYPE"), "CL_DEVICE_TYPE_CPU");
    assert_eq!(answer(&printed, "CL_DEVICE_MAX_COMPUTE_UNITS"), "3");
    assert!(answer(&printed, "CL_DEVICE_EXTENSIONS").contains("cl_khr_int64_extended_atomics"));
}

#[test]
fn the_device_can_answer_as_a_gpu() {
    assert_eq!(answer(&clinfo("JOCL_RS_DEVICE_TYPE", "gpu").0, "CL_DEVICE_TYPE"), "CL_DEVICE_TYPE_GPU");
    // Its last section makes a context for each type of device.
    let mut clinfo = Command::new("clinfo");
    clinfo.env("OCL_ICD_VENDORS", library());
    for (device_type, missing, hints) in [("cpu", "GPU", 1), ("gpu", "CPU", 0)] {
        let (printed, errors) = run(clinfo.env("JOCL_RS_DEVICE_TYPE", device_type));
        assert!(answer(&printed, &format!("CL_DEVICE_TYPE_{missing})")).starts_with("No devices"), "{printed}");
        assert_eq!(errors.lines().filter(|line| line.contains("device_type=gpu")).count(), hints, "{errors}");
    }
}

#[test]
fn a_mistyped_variable_hides_the_platform_and_says_why() {
    let (printed, errors) = clinfo("JOCL_RS_SAFETY", "strickt");
    assert_eq!(answer(&printed, "#PLATFORMS"), "0");
    assert!(errors.contains("JOCL_RS_SAFETY") && errors.contains("guard, strict, sanitize, off"), "{errors}");
}
