#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// Each pixel keeps its nearest point, and all of them are counted.
kernel void depth_test(global const int* pixels, global const long* depths, global atomic_long* nearest,
                       global atomic_int* drawn, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    atomic_fetch_min_explicit(nearest + pixels[i], depths[i], memory_order_relaxed, memory_scope_device);
    atomic_fetch_add_explicit(drawn, 1, memory_order_relaxed, memory_scope_device);
}
