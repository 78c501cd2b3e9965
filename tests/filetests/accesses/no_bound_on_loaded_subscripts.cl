//! stage planned
// In 32 bits, a sum that is out of bounds could wrap into them.
kernel void k(global float (*rows)[32], global const int2* places, global float* out) {
    int2 place = places[get_global_id(0)];
    out[get_global_id(0)] = rows[place.y][place.x];
}
// CHECK: load global rows
// CHECK-SAME: gather by 64-bit index
