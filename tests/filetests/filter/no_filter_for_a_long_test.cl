//! stage planned
//! lanes 1
// Each work-item that goes on would compute all that again.
kernel void k(global const int* is_due, global int* out) {
    int i = get_global_id(0);
    uint hash = is_due[i];
#pragma unroll
    for (int k = 0; k < 12; k++) hash = (hash ^ hash >> 7) * 31;
    if (hash < 99) out[i] = i;
}
// CHECK-NOT: filter:
// CHECK: general version
