//! stage planned
// Each lane picks its own buffer, so the load looks for each lane's among those that it can be.
kernel void k(global const int* left, global const int* right, global int* out) {
    int i = get_global_id(0);
    global const int* side = out[i] > 0 ? left : right;
    out[i] = side[i];
}
// CHECK: ; search left and right, checked
