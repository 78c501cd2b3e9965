//! stage planned
// An id is too small to wrap within a vector, so it keeps its exact stride in 64 bits.
kernel void k(global char* out) {
    out[get_global_id(0)] = 1;
}
// CHECK: i64 = $(=[sz]ext) $V $(= *); stride 1
