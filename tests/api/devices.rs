//! Devices and contexts.

use crate::support::*;

fn partition(device: cl_device_id, properties: &[isize]) -> Result<Vec<cl_device_id>, cl_int> {
    let (mut devices, mut count) = ([null_mut(); THREADS as usize], 0);
    let code = cl!(clCreateSubDevices(device, properties.as_ptr(), THREADS, devices.as_mut_ptr(), &mut count));
    if code == CL_SUCCESS { Ok(devices[..count as usize].to_vec()) } else { Err(code) }
}

fn compute_units(device: &cl_device_id) -> u32 {
    info!(u32, clGetDeviceInfo(*device, CL_DEVICE_MAX_COMPUTE_UNITS))
}

#[test]
fn the_device_is_found_by_type() {
    root_device();
    let count = |wanted| {
        let mut count = 9;
        (cl!(clGetDeviceIDs(null_mut(), wanted, 0, null_mut(), &mut count)), count)
    };
    for wanted in [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL, u64::MAX] {
        assert_eq!(count(wanted), (CL_SUCCESS, 1));
    }
    assert_eq!(count(CL_DEVICE_TYPE_GPU), (CL_DEVICE_NOT_FOUND, 0));
    assert_eq!(count(1 << 20).0, CL_INVALID_DEVICE_TYPE);
    assert_eq!(
        create!(clCreateContextFromType(null(), CL_DEVICE_TYPE_GPU, None, null_mut())),
        Err(CL_DEVICE_NOT_FOUND)
    );
}

#[test]
fn a_context_checks_and_keeps_its_properties() {
    let device = root_device();
    let platform = info!(isize, clGetDeviceInfo(device, CL_DEVICE_PLATFORM));
    let create =
        |properties: &[isize]| create!(clCreateContext(properties.as_ptr(), 2, [device; 2].as_ptr(), None, null_mut()));
    let context = create(&[CL_CONTEXT_PLATFORM, platform, 0]).unwrap();
    assert_eq!(list!(isize, clGetContextInfo(context, CL_CONTEXT_PROPERTIES)), [CL_CONTEXT_PLATFORM, platform, 0]);
    assert_eq!(list!(cl_device_id, clGetContextInfo(context, CL_CONTEXT_DEVICES)), [device]);
    assert_eq!(create(&[CL_CONTEXT_PLATFORM, device as isize, 0]), Err(CL_INVALID_PLATFORM));
    assert_eq!(create(&[CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0]), Err(CL_INVALID_PROPERTY));
    assert_eq!(create(&[CL_GL_CONTEXT_KHR, 1, 0]), Err(CL_INVALID_PROPERTY));
    assert_eq!(cl!(clGetHostTimer(device, &mut 0)), CL_INVALID_OPERATION);
}

#[test]
fn devices_partition_equally_or_by_counts() {
    let root = root_device();
    let by_counts = [CL_DEVICE_PARTITION_BY_COUNTS, 3, 1, 0, 0];
    let parts = partition(root, &by_counts).unwrap();
    assert!(parts.iter().map(compute_units).eq([3, 1]));
    assert_eq!(list!(isize, clGetDeviceInfo(parts[0], CL_DEVICE_PARTITION_TYPE)), by_counts);
    let grandchildren = partition(parts[0], &[CL_DEVICE_PARTITION_EQUALLY, 2, 0]).unwrap();
    assert!(grandchildren.iter().map(compute_units).eq([2]));
    assert_eq!(info!(cl_device_id, clGetDeviceInfo(grandchildren[0], CL_DEVICE_PARENT_DEVICE)), parts[0]);

    for (device, units) in [(root, 4), (parts[0], 3)] {
        for whole in [&[CL_DEVICE_PARTITION_EQUALLY, units, 0][..], &[CL_DEVICE_PARTITION_BY_COUNTS, units, 0, 0]] {
            let [part] = partition(device, whole).unwrap()[..] else { panic!("one sub-device") };
            assert_eq!(compute_units(&part), units as u32);
            assert_eq!(info!(cl_device_id, clGetDeviceInfo(part, CL_DEVICE_PARENT_DEVICE)), device);
        }
    }

    assert_eq!(partition(root, &[CL_DEVICE_PARTITION_EQUALLY, 5, 0]), Err(CL_INVALID_DEVICE_PARTITION_COUNT));
    assert_eq!(partition(root, &[CL_DEVICE_PARTITION_BY_COUNTS, 5, -1, 0, 0]), Err(CL_INVALID_DEVICE_PARTITION_COUNT));
    assert_eq!(partition(parts[1], &[CL_DEVICE_PARTITION_EQUALLY, 1, 0]), Err(CL_INVALID_VALUE));
    let releases = [root, root, parts[1], parts[1]].map(|device| cl!(clReleaseDevice(device)));
    assert_eq!(releases, [CL_SUCCESS, CL_SUCCESS, CL_SUCCESS, CL_INVALID_DEVICE]);
}

#[test]
fn a_sub_device_runs_its_own_build_or_else_its_parents() {
    let root = root_device();
    let mut devices = partition(root, &[CL_DEVICE_PARTITION_EQUALLY, 2, 0]).unwrap();
    devices.push(root);
    let context = create!(clCreateContext(null(), 3, devices.as_ptr(), None, null_mut())).unwrap();
    let setups = [0, 1].map(|index| Setup { device: devices[index], context, ..Setup::new() }.with_queue(0));
    let program = setups[0].program("kernel void k(global int* out) { out[get_global_id(0)] += STEP; }");
    for (device, options, other_status) in
        [(devices[0], c"-DSTEP=1", CL_BUILD_NONE), (root, c"-DSTEP=20", CL_BUILD_SUCCESS)]
    {
        ok!(clBuildProgram(program, 1, &device, options.as_ptr(), None, null_mut()));
        assert_eq!(info!(i32, clGetProgramBuildInfo(program, devices[1], CL_PROGRAM_BUILD_STATUS)), other_status);
    }
    let buffer = setups[0].buffer(&[0; 1000]);
    let kernel = kernel_of(program, "k", &[buffer]);
    setups.iter().for_each(|setup| ok!(clWaitForEvents(1, &setup.launch(kernel, 1000))));
    assert_eq!(setups[0].read::<i32>(buffer), [21; 1000]);
    assert_eq!(create!(clCreateCommandQueue(Setup::new().context, devices[0], 0)), Err(CL_INVALID_DEVICE));
}
