//! options -cl-std=CL2.0
//! fn sum(first, last) { (first + last) * (last - first + 1) / 2 }

//! launch sums global=150 local=75
//! arg whole long[150]
//! arg before float[150]
//! expect whole = sum(i / 75 * 75, i / 75 * 75 + 74) * 1000 + i / 75 * 75 + 3
//! expect before = sum(i / 75 * 75, i - 1)
//! launch sums global=5,30 local=5,15 sanitize
//! expect before = sum(i / 75 * 75, i - 1)
kernel void sums(global long* whole, global float* before) {
    long i = get_global_linear_id();
    whole[i] = work_group_reduce_add(i) * 1000 + work_group_broadcast(i, 3);
    before[i] = work_group_scan_exclusive_add((float)i);
}

//! launch in_a_loop global=64 local=64
//! arg out int[64]
//! expect out = 5 * (i - i % 2) + 1
kernel void in_a_loop(global int* out) {
    int i = get_global_id(0), rounds = 0, x = i % 2 ? 0 : i;
    do out[i] += work_group_scan_inclusive_max(x);
    while (work_group_any(i == 7 && ++rounds < 5));
    out[i] += work_group_all(i < 64) - work_group_all(i < 63);
}
