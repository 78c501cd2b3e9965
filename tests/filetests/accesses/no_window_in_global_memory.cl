//! stage planned
//! local 16
//! lanes 8
// A buffer has no slack behind it for the window's end.
kernel void k(global float* out, global const float* in, local float* row, uint step) {
    uint lid = get_local_id(0);
    row[lid] = in[lid ^ step];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = row[lid ^ step];
}
// CHECK: load global in$(=.*); if even contiguous
// CHECK: load local row$(=.*); if close an aligned, permuted window
