//! The calls of OpenCL 2.0 to 3.0 other than those for shared virtual memory, and the setting `opencl`.

use crate::images::description;
use crate::support::*;

const VERSIONS: &str = "kernel void k(global int *o) { o[0] = __OPENCL_VERSION__; o[1] = __OPENCL_C_VERSION__; }";

fn versions_in_kernel(cl: &Setup, options: &std::ffi::CStr) -> Vec<i32> {
    let out = cl.buffer(&[0; 2]);
    cl.launch(kernel_of(cl.built(VERSIONS, options), "k", &[out]), 1);
    cl.read(out)
}

#[test]
fn the_device_reports_1_2_and_builds_later_languages() {
    let cl = Setup::new();
    assert!(info!(str, clGetDeviceInfo(cl.device, CL_DEVICE_VERSION)).starts_with("OpenCL 1.2 "));
    assert!(!info!(str, clGetDeviceInfo(cl.device, CL_DEVICE_EXTENSIONS)).contains("cl_khr_subgroups"));
    assert_eq!(versions_in_kernel(&cl, c""), [120, 120]);
    assert_eq!(versions_in_kernel(&cl, c"-cl-std=CL2.0"), [300, 200]);
}

#[test]
fn a_setting_makes_it_report_3_0() {
    if !is_in_own_process(&[("JOCL_RS_OPENCL", "3.0")]) {
        return;
    }
    let cl = Setup::new();
    assert!(info!(str, clGetPlatformInfo(null_mut(), CL_PLATFORM_VERSION)).starts_with("OpenCL 3.0 "));
    assert_eq!(info!(u32, clGetDeviceInfo(cl.device, CL_DEVICE_NUMERIC_VERSION)), 3 << 22);
    assert!(info!(str, clGetDeviceInfo(cl.device, CL_DEVICE_EXTENSIONS)).contains("cl_khr_subgroups"));
    assert_eq!(versions_in_kernel(&cl, c""), [300, 120]);
    for feature in list!(u8, clGetDeviceInfo(cl.device, CL_DEVICE_OPENCL_C_FEATURES)).chunks(68) {
        let name = std::ffi::CStr::from_bytes_until_nul(&feature[4..]).unwrap().to_str().unwrap();
        cl.built(&format!("#if !{name}\n#error no {name}\n#endif"), c"-cl-std=CL3.0");
    }
    jocl_rs::api::stay_behind((2, 1));
    assert!(info!(str, clGetPlatformInfo(null_mut(), CL_PLATFORM_VERSION)).starts_with("OpenCL 2.1 "));
}

#[test]
fn two_refusals_are_those_of_3_0() {
    if !is_in_own_process(&[("JOCL_RS_OPENCL", "3.0")]) {
        return;
    }
    let cl = Setup::new();
    let partition = |size| {
        let equally = [CL_DEVICE_PARTITION_EQUALLY, size, 0];
        cl!(clCreateSubDevices(cl.device, equally.as_ptr(), 0, null_mut(), &mut 0))
    };
    assert_eq!([THREADS as isize - 1, THREADS as isize].map(partition), [CL_SUCCESS, CL_DEVICE_PARTITION_FAILED]);

    let format = cl_image_format { image_channel_order: CL_R, image_channel_data_type: CL_FLOAT };
    let over_buffer = cl_image_desc { buffer: cl.buffer(&[0]), ..description(CL_MEM_OBJECT_IMAGE2D, [1; 3]) };
    assert_eq!(create!(clCreateImage(cl.context, 0, &format, &over_buffer, null_mut())), Err(CL_INVALID_OPERATION));
}

#[test]
fn objects_remember_their_lists_of_properties() {
    let Setup { context, device, .. } = Setup::new();
    let profiled = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_PROFILING_ENABLE, 0];
    let queue = create!(clCreateCommandQueueWithProperties(context, device, profiled.as_ptr())).unwrap();
    assert_eq!(info!(u64, clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES)), CL_QUEUE_PROFILING_ENABLE);
    assert_eq!(list!(u64, clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY)), profiled);
    for (list, code) in [
        ([CL_QUEUE_PROPERTIES.into(), CL_QUEUE_ON_DEVICE, 0, 0, 0], CL_INVALID_QUEUE_PROPERTIES),
        ([CL_QUEUE_PROPERTIES.into(), 0, CL_QUEUE_PROPERTIES.into(), 0, 0], CL_INVALID_VALUE),
        ([7, 0, 0, 0, 0], CL_INVALID_VALUE),
    ] {
        assert_eq!(create!(clCreateCommandQueueWithProperties(context, device, list.as_ptr())), Err(code));
    }

    let linear = [CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0].map(u64::from);
    let sampler = create!(clCreateSamplerWithProperties(context, linear.as_ptr())).unwrap();
    let modes = [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
    assert_eq!(
        modes.map(|it| info!(u32, clGetSamplerInfo(sampler, it))),
        [CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR]
    );

    let buffer = |list: &[u64]| create!(clCreateBufferWithProperties(context, list.as_ptr(), 0, 8, null_mut()));
    assert_eq!(list!(u64, clGetMemObjectInfo(buffer(&[0]).unwrap(), CL_MEM_PROPERTIES)), [0]);
    assert_eq!(buffer(&[1, 1, 0]), Err(CL_INVALID_PROPERTY));
}

#[test]
fn a_clone_starts_with_the_arguments_and_then_has_its_own() {
    let cl = Setup::new();
    let out = cl.buffer(&[0]);
    let kernel = cl.kernel("kernel void k(global int *o, int x) { *o += x; }", "k", &[out]);
    assert_eq!(set_argument(kernel, 1, &1), CL_SUCCESS);
    let clone = create!(clCloneKernel(kernel)).unwrap();
    assert_eq!(set_argument(kernel, 1, &10), CL_SUCCESS);
    cl.launch(kernel, 1);
    ok!(clReleaseKernel(kernel));
    cl.launch(clone, 1);
    assert_eq!(cl.read::<i32>(out), [11]);
}

#[test]
fn a_launch_of_size_zero_only_completes() {
    let cl = Setup::new();
    let out = cl.buffer(&[0]);
    let event = cl.launch(cl.kernel("kernel void k(global int *o) { *o = 1; }", "k", &[out]), 0);
    assert_eq!((cl.read::<i32>(out), status(event)), (vec![0], CL_COMPLETE));
    assert_eq!(info!(u32, clGetEventInfo(event, CL_EVENT_COMMAND_TYPE)), CL_COMMAND_NDRANGE_KERNEL);
}

#[test]
fn only_later_languages_have_partial_groups() {
    let cl = Setup::new();
    let source = "kernel void k(global int *o) { o[get_global_id(0)] = 10 * get_group_id(0) + get_local_size(0); }";
    let out = cl.buffer(&[0; 5]);
    let launch = |options| {
        let kernel = kernel_of(cl.built(source, options), "k", &[out]);
        cl!(clEnqueueNDRangeKernel(cl.queue, kernel, 1, null(), &5, &3, 0, null(), null_mut()))
    };
    assert_eq!([c"", c"-cl-std=CL2.0 -cl-uniform-work-group-size"].map(launch), [CL_INVALID_WORK_GROUP_SIZE; 2]);
    assert_eq!((launch(c"-cl-std=CL3.0"), cl.read::<i32>(out)), (CL_SUCCESS, vec![3, 3, 3, 12, 12]));
}

#[test]
fn kernels_share_their_programs_variables_until_it_is_built_again() {
    let cl = Setup::new();
    let source = "int total = 5; global int *place;
        kernel void add() { place = &total; total += 2; }
        kernel void get(global int *o) { *o = place ? *place : -total; }";
    let (program, out) = (cl.program(source), cl.buffer(&[0]));
    for (additions, expected) in [(2, 9), (0, -5)] {
        assert_eq!(build(program, c"-cl-std=CL2.0"), CL_SUCCESS);
        let (add, get) = (kernel_of(program, "add", &[]), kernel_of(program, "get", &[out]));
        assert_eq!(info!(u32, clGetKernelInfo(add, CL_KERNEL_NUM_ARGS)), 0);
        (0..additions).for_each(|_| _ = cl.launch(add, 1));
        cl.launch(get, 1);
        assert_eq!(cl.read::<i32>(out), [expected]);
        [add, get].into_iter().for_each(|kernel| ok!(clReleaseKernel(kernel)));
    }
    assert_eq!(
        info!(usize, clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)),
        12
    );
}

#[test]
fn sub_groups_have_32_work_items() {
    let cl = Setup::new();
    let kernel = cl.kernel("kernel void k() {}", "k", &[]);
    let ask = |name, input: &[usize]| {
        info!(usize, clGetKernelSubGroupInfo(kernel, cl.device, name, size_of_val(input), input.as_ptr().cast()))
    };
    assert_eq!(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &[100]), 32);
    assert_eq!(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &[10, 10]), 4);
    assert_eq!([3, 33].map(|count| ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count])), [96, 0]);
}

#[test]
fn pipes_and_spir_v_are_refused_with_a_message() {
    let cl = Setup::new();
    assert_eq!(create!(clCreatePipe(cl.context, 0, 4, 4, null())), Err(CL_INVALID_OPERATION));
    assert_eq!(create!(clCreateProgramWithIL(cl.context, bytes_of(&0x0723_0203), 4)), Err(CL_INVALID_OPERATION));
    let reports = cl.reports.lock().unwrap();
    assert!(reports[0].contains("pipes are not supported") && reports[1].contains("SPIR-V is not supported"));
}
