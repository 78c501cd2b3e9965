//! stage planned
// Spreading eight words of each work-item over lanes takes all the registers already.
kernel void k(global float8* data) {
    data[get_global_id(0)] *= 3;
}
// CHECK: lanes: 8, as they fill one machine vector
