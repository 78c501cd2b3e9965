//! Shared virtual memory, and how far the guard lets a pointer into it go.

use crate::support::*;
use std::ffi::c_void;

fn allocate(cl: &Setup, words: &[u64]) -> *mut c_void {
    let size = size_of_val(words);
    let pointer = cl!(clSVMAlloc(cl.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0));
    ok!(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, pointer, words.as_ptr().cast(), size, 0, null(), null_mut()));
    pointer
}

fn read<const N: usize>(cl: &Setup, pointer: *mut c_void) -> [u64; N] {
    let mut words = [0; N];
    ok!(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, words.as_mut_ptr().cast(), pointer, 8 * N, 0, null(), null_mut()));
    words
}

fn run(cl: &Setup, source: &str, pointer: *mut c_void) {
    let kernel = cl.kernel(source, "k", &[]);
    ok!(clSetKernelArgSVMPointer(kernel, 0, pointer));
    cl.launch(kernel, 1);
    ok!(clFinish(cl.queue));
}

const INCREMENT_LIST: &str = "struct node { ulong value; global struct node *next; };
    kernel void k(global struct node *at) { for (; at; at = at->next) at->value++; }";

#[test]
fn a_kernel_follows_pointers_into_any_allocation_of_its_context() {
    let cl = Setup::new();
    let last = allocate(&cl, &[7, 30, 0]);
    let first = allocate(&cl, &[0; 4]);
    let nodes = [10, first as u64 + 16, 20, last as u64 + 8];
    ok!(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, first, nodes.as_ptr().cast(), 32, 0, null(), null_mut()));
    run(&cl, INCREMENT_LIST, first);
    assert_eq!((read(&cl, first), read(&cl, last)), ([11, nodes[1], 21, nodes[3]], [7, 31, 0]));
    assert!(cl.reports.lock().unwrap().is_empty());
}

#[test]
fn a_pointer_reaches_nothing_else() {
    let (cl, other) = (Setup::new(), Setup::new());
    let (on_host, foreign, freed) = (Box::new([5u64, 0]), allocate(&other, &[5, 0]), allocate(&cl, &[5, 0]));
    let heads = [on_host.as_ptr() as u64, foreign as u64, freed as u64].map(|target| allocate(&cl, &[0, target]));
    cl!(clSVMFree(cl.context, freed));
    heads.into_iter().for_each(|head| run(&cl, INCREMENT_LIST, head));
    assert_eq!((*std::hint::black_box(on_host), read(&other, foreign)), ([5, 0], [5, 0]));
    let reports = cl.reports.lock().unwrap();
    assert!(
        reports.len() == 3 && reports.iter().all(|it| it.contains("in none of the kernel's objects")),
        "{reports:?}"
    );
}

#[test]
fn an_inner_pointer_reaches_its_whole_allocation_and_no_further() {
    let cl = Setup::new();
    let words = allocate(&cl, &[0; 4]);
    run(
        &cl,
        "kernel void k(global long *p) { for (int i = -3; i < 3; i++) p[i] = 10 + i; }",
        words.wrapping_byte_add(16),
    );
    assert_eq!(read(&cl, words), [8, 9, 10, 11]);
    assert!(cl.reports.lock().unwrap()[0].contains("write to p[-3]"));
}

#[test]
fn so_does_a_buffer_over_a_part_of_an_allocation() {
    let cl = Setup::new();
    let words = allocate(&cl, &[0; 4]);
    let buffer = create!(clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, 16, words)).unwrap();
    let source = "kernel void k(global long *p) { for (int i = 0; i < 5; i++) p[i] = 10 + i; }";
    cl.launch(cl.kernel(source, "k", &[buffer]), 1);
    assert_eq!(read(&cl, words), [10, 11, 12, 13]);
    assert!(cl.reports.lock().unwrap()[0].contains("write to p[4]"));
}

#[test]
fn bad_requests_are_refused() {
    let cl = Setup::new();
    for (flags, size, alignment) in [(0, 0, 0), (0, 8, 3), (CL_MEM_SVM_ATOMICS, 8, 0), (CL_MEM_USE_HOST_PTR, 8, 0)] {
        assert!(cl!(clSVMAlloc(cl.context, flags, size, alignment)).is_null());
    }
    assert_eq!(cl!(clSVMAlloc(cl.context, 0, 8, 4096)) as usize % 4096, 0);
    let (words, kernel) = (allocate(&cl, &[0; 2]), cl.kernel("kernel void k(global int *p) {}", "k", &[]));
    let fill = |size| cl!(clEnqueueSVMMemFill(cl.queue, words, bytes_of(&1u64), 8, size, 0, null(), null_mut()));
    assert_eq!(([16, 24].map(fill), read(&cl, words)), ([CL_SUCCESS, CL_INVALID_VALUE], [1, 1]));
    assert_eq!(cl!(clSetKernelArgSVMPointer(kernel, 0, bytes_of(&0))), CL_INVALID_ARG_VALUE);
    ok!(clSetKernelArgSVMPointer(kernel, 0, words));
    cl!(clSVMFree(cl.context, words));
    assert_eq!(cl!(clEnqueueTask(cl.queue, kernel, 0, null(), null_mut())), CL_INVALID_MEM_OBJECT);
}

#[test]
fn a_free_in_the_queue_waits_for_its_turn_and_a_buffer_keeps_the_bytes() {
    let cl = Setup::new();
    let (mut words, gate) = (allocate(&cl, &[3]), cl.user_event());
    let buffer = create!(clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, 8, words)).unwrap();
    let is_shared = || info!(u32, clGetMemObjectInfo(buffer, CL_MEM_USES_SVM_POINTER));
    ok!(clEnqueueSVMFree(cl.queue, 1, &raw mut words, None, null_mut(), 1, &gate, null_mut()));
    assert_eq!(is_shared(), CL_TRUE);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!((cl.read::<u64>(buffer), is_shared()), (vec![3], CL_FALSE));
}
