//! stage planned
//! local 64
// Local memory keeps the lanes within a group, but with no barrier each vector runs from start to end. Nothing can
// stop this launch, so it polls no flag.
kernel void k(global int* data, local int* tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    data[get_global_id(0)] = tile[get_local_id(0)] + 1;
}
// CHECK: geometry: along dimension 0 of a group
// CHECK-NOT: $(=coroutines|polls)
