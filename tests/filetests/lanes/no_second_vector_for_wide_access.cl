//! stage planned
// Spreading eight words of each work-item over lanes takes all the registers already.
kernel void k(global float8* data) {
    float8 v = data[get_global_id(0)];
    data[get_global_id(0)].s0 = v.s0 * v.s1 + v.s2 / v.s3 - v.s4 * v.s5 * v.s6 * v.s7;
}
// CHECK: lanes: 8, as they fill one machine vector
