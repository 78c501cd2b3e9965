//! stage planned
//! lanes 8
// Across lanes, a private array has a vector for each component already.
kernel void k(global float* out, int n) {
    float4 own[8];
    for (int k = 0; k < n; k++) own[k] += (float4)(out[get_global_id(0)]);
    out[get_global_id(0)] = own[n].y;
}
// CHECK: load private own
// CHECK-NOT: pack
