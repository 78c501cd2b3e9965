//! Programs, kernel objects and launches.

use crate::support::*;

const SCALE: &str = "kernel void scale(global int* data, int factor) { data[get_global_id(0)] *= factor; }";

/// Runs `scale` of a built program on `[1, 2]` with the factor 3.
fn run_scale(setup: &Setup, program: cl_program) -> Vec<i32> {
    let buffer = setup.buffer(&[1, 2]);
    let kernel = kernel_of(program, "scale", &[buffer]);
    assert_eq!(set_argument(kernel, 1, &3), CL_SUCCESS);
    setup.launch(kernel, 2);
    ok!(clReleaseKernel(kernel));
    setup.read(buffer)
}

fn binary_of(program: cl_program) -> Vec<u8> {
    let mut binary = vec![0u8; info!(usize, clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES))];
    let mut rooms = [binary.as_mut_ptr()];
    ok!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, size_of_val(&rooms), rooms.as_mut_ptr().cast(), null_mut()));
    binary
}

fn from_binary(setup: &Setup, binary: &[u8]) -> Result<cl_program, cl_int> {
    let mut status = 1;
    let program = create!(clCreateProgramWithBinary(
        setup.context,
        1,
        &setup.device,
        &binary.len(),
        &mut binary.as_ptr(),
        &mut status
    ));
    assert_eq!(status, program.err().unwrap_or(CL_SUCCESS));
    program
}

#[test]
fn a_failed_build_calls_back_once_and_logs_the_position() {
    let (setup, calls) = (Setup::new(), Calls::new());
    let program = setup.program("kernel void k(global int* out) {\n  *out = VALUE;\n}");
    let code = cl!(clBuildProgram(program, 0, null(), null(), Some(Calls::record), calls.label("built")));
    assert_eq!((code, calls.so_far()), (CL_BUILD_PROGRAM_FAILURE, vec!["built"]));
    assert!(setup.build_log(program).contains(":2:10: error"), "{}", setup.build_log(program));
    assert_eq!(create!(clCreateKernel(program, c"k".as_ptr())), Err(CL_INVALID_PROGRAM_EXECUTABLE));
    assert_eq!(build(program, c"-no-such-option"), CL_INVALID_BUILD_OPTIONS);
    assert_eq!(build(program, c"-DVALUE=1"), CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"other".as_ptr())), Err(CL_INVALID_KERNEL_NAME));
    let kernel = kernel_of(program, "k", &[]);
    assert_eq!(build(program, c"-DVALUE=2"), CL_INVALID_OPERATION);
    ok!(clReleaseKernel(kernel));
    assert_eq!(build(program, c"-DVALUE=2"), CL_SUCCESS);
}

#[test]
fn source_strings_join_without_their_terminators() {
    let setup = Setup::new();
    let mut strings = [c"one ".as_ptr(), c"two ".as_ptr(), c"three and more".as_ptr()];
    let program =
        create!(clCreateProgramWithSource(setup.context, 3, strings.as_mut_ptr(), [5, 0, 5].as_ptr())).unwrap();
    assert_eq!(info!(str, clGetProgramInfo(program, CL_PROGRAM_SOURCE)), "one two three");
}

#[test]
fn a_binary_runs_once_built_and_a_damaged_one_is_refused() {
    let setup = Setup::new();
    let original = setup.program(SCALE);
    assert_eq!(build(original, c""), CL_SUCCESS);
    let mut binary = binary_of(original);
    let program = from_binary(&setup, &binary).unwrap();
    assert_eq!(create!(clCreateKernel(program, c"scale".as_ptr())), Err(CL_INVALID_PROGRAM_EXECUTABLE));
    assert_eq!(build(program, c""), CL_SUCCESS);
    assert_eq!(run_scale(&setup, program), [3, 6]);
    assert_eq!(from_binary(&setup, &binary[..binary.len() / 2]), Err(CL_INVALID_BINARY));
    *binary.last_mut().unwrap() ^= 1;
    assert_eq!(from_binary(&setup, &binary), Err(CL_INVALID_BINARY));
}

#[test]
fn objects_and_libraries_link() {
    let setup = Setup::new();
    let header = setup.program("int times(int a, int b);");
    let compile = |source: &str| {
        let program = setup.program(&format!("#include \"math/times.h\"\n{source}"));
        ok!(clCompileProgram(program, 0, null(), null(), 1, &header, &mut c"math/times.h".as_ptr(), None, null_mut()));
        program
    };
    let link = |inputs: &[cl_program], options: &std::ffi::CStr| {
        let (count, mut code) = (inputs.len() as u32, 1);
        let program = cl!(clLinkProgram(
            setup.context,
            0,
            null(),
            options.as_ptr(),
            count,
            inputs.as_ptr(),
            None,
            null_mut(),
            &mut code
        ));
        (program, code)
    };
    let caller =
        compile("kernel void scale(global int* d, int f) { size_t i = get_global_id(0); d[i] = times(d[i], f); }");
    let (library, _) = link(&[compile("int times(int a, int b) { return a * b; }")], c"-create-library");
    let kind = info!(u32, clGetProgramBuildInfo(library, setup.device, CL_PROGRAM_BINARY_TYPE));
    assert_eq!(kind, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    let (executable, _) = link(&[caller, from_binary(&setup, &binary_of(library)).unwrap()], c"");
    assert_eq!(run_scale(&setup, executable), [3, 6]);

    let (unresolved, code) = link(&[caller], c"");
    assert_eq!(code, CL_LINK_PROGRAM_FAILURE);
    assert!(setup.build_log(unresolved).contains("times"));
    assert_eq!(link(&[caller, header], c""), (null_mut(), CL_INVALID_OPERATION));
}

#[test]
fn a_links_callback_may_retain_the_program() {
    extern "C" fn retain(program: cl_program, _: *mut std::ffi::c_void) {
        ok!(clRetainProgram(program));
    }
    let setup = Setup::new();
    let object = setup.program(SCALE);
    ok!(clCompileProgram(object, 0, null(), null(), 0, null(), null_mut(), None, null_mut()));
    let linked =
        create!(clLinkProgram(setup.context, 0, null(), null(), 1, &object, Some(retain), null_mut())).unwrap();
    assert_eq!(info!(u32, clGetProgramInfo(linked, CL_PROGRAM_REFERENCE_COUNT)), 2);
}

#[test]
fn arguments_are_described_and_checked() {
    let setup = Setup::new();
    let source = "kernel void k(global const float4* restrict in, local int* scratch, long count) {}";
    let undescribed = setup.kernel(source, "k", &[]);
    let code = cl!(clGetKernelArgInfo(undescribed, 0, CL_KERNEL_ARG_NAME, 0, null_mut(), null_mut()));
    assert_eq!(code, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    let (object, option) = (setup.program(source), c"-w -cl-kernel-arg-info".as_ptr());
    ok!(clCompileProgram(object, 0, null(), option, 0, null(), null_mut(), None, null_mut()));
    let linked = create!(clLinkProgram(setup.context, 0, null(), null(), 1, &object, None, null_mut())).unwrap();
    let kernel = kernel_of(linked, "k", &[]);
    assert_eq!(info!(str, clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME)), "float4*");
    assert_eq!(info!(str, clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME)), "count");
    assert_eq!(info!(u32, clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER)), CL_KERNEL_ARG_ADDRESS_LOCAL);
    let qualifiers = info!(u64, clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER));
    assert_eq!(qualifiers, u64::from(CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT));

    assert_eq!(set_argument(kernel, 0, &12345u64), CL_INVALID_MEM_OBJECT);
    assert_eq!(set_argument(kernel, 0, &Setup::new().buffer(&[0])), CL_INVALID_MEM_OBJECT);
    assert_eq!(set_argument(kernel, 1, &0), CL_INVALID_ARG_VALUE);
    assert_eq!(set_argument(kernel, 2, &0i32), CL_INVALID_ARG_SIZE);
    assert_eq!(set_argument(kernel, 3, &0), CL_INVALID_ARG_INDEX);
    let run = || cl!(clEnqueueTask(setup.queue, kernel, 0, null(), null_mut()));
    assert_eq!([set_argument(kernel, 0, &0usize), set_argument(kernel, 2, &0i64)], [CL_SUCCESS; 2]);
    assert_eq!(run(), CL_INVALID_KERNEL_ARGS);
    let limit = info!(usize, clGetDeviceInfo(setup.device, CL_DEVICE_LOCAL_MEM_SIZE));
    for (size, code) in [(limit + 1, CL_OUT_OF_RESOURCES), (limit, CL_SUCCESS)] {
        ok!(clSetKernelArg(kernel, 1, size, null()));
        assert_eq!(info!(usize, clGetKernelWorkGroupInfo(kernel, null_mut(), CL_KERNEL_LOCAL_MEM_SIZE)), size);
        assert_eq!(run(), code);
    }
    ok!(clFinish(setup.queue));
}

#[test]
fn ranges_are_checked() {
    let setup = Setup::new();
    let free = setup.kernel("kernel void k() {}", "k", &[]);
    let fixed = setup.kernel("kernel __attribute__((reqd_work_group_size(2, 2, 1))) void k() {}", "k", &[]);
    for (kernel, offset, global, local, code) in [
        (free, [0, 0], [8, 0], [1, 1], CL_SUCCESS),
        (free, [0, 0], [1 << 40, 1 << 40], [1, 1], CL_INVALID_GLOBAL_WORK_SIZE),
        (free, [0, usize::MAX], [8, 8], [1, 1], CL_INVALID_GLOBAL_OFFSET),
        (free, [0, 0], [8, 8], [3, 1], CL_INVALID_WORK_GROUP_SIZE),
        (free, [0, 0], [8, 8], [0, 1], CL_INVALID_WORK_GROUP_SIZE),
        (free, [0, 0], [64, 64], [64, 64], CL_INVALID_WORK_GROUP_SIZE),
        (free, [0, 0], [2048, 1], [2048, 1], CL_INVALID_WORK_ITEM_SIZE),
        (fixed, [0, 0], [8, 8], [4, 1], CL_INVALID_WORK_GROUP_SIZE),
        (fixed, [0, 0], [8, 8], [2, 2], CL_SUCCESS),
    ] {
        let (offset, sizes, group) = (offset.as_ptr(), global.as_ptr(), local.as_ptr());
        let got = cl!(clEnqueueNDRangeKernel(setup.queue, kernel, 2, offset, sizes, group, 0, null(), null_mut()));
        assert_eq!(got, code, "{global:?} in groups of {local:?}");
    }
    ok!(clFinish(setup.queue));
}

#[test]
fn a_launch_keeps_the_arguments_of_its_enqueue() {
    let setup = Setup::new();
    let (buffer, gate) = (setup.buffer(&vec![1; 100_003]), setup.user_event());
    let kernel = setup.kernel(SCALE, "scale", &[buffer]);
    ok!(clEnqueueWaitForEvents(setup.queue, 1, &gate));
    for (factor, items) in [(2, 100_003), (3, 17), (5, 17), (7, 100_003)] {
        assert_eq!(set_argument(kernel, 1, &factor), CL_SUCCESS);
        setup.launch(kernel, items);
    }
    ok!(clReleaseKernel(kernel));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert!(setup.read::<i32>(buffer) == [vec![210; 17], vec![14; 100_003 - 17]].concat());
}

#[test]
fn printf_reaches_the_sink_before_the_command_completes() {
    static PRINTED: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::new(Vec::new());
    let setup = Setup::new();
    jocl_rs::api::set_printf_sink(|text| PRINTED.lock().unwrap().extend(text));
    setup.launch(setup.kernel(r#"kernel void k() { printf("%d apples\n", 3); }"#, "k", &[]), 2);
    ok!(clFinish(setup.queue));
    assert_eq!(*PRINTED.lock().unwrap(), b"3 apples\n3 apples\n");
}
