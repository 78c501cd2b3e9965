//! stage planned
// Where each lane picks its own object, an atomic operation or an access to private memory has no fast path.
kernel void k(global int* left, global int* right, global int* data, int n) {
    int i = get_global_id(0), choice = data[i], near[100], far[200];
    atomic_inc(choice > 0 ? left : right);
    near[n] = 1;
    far[n] = 2;
    data[i] = (choice > 0 ? near : far)[choice];
}
// CHECK: atomic.add
// CHECK-SAME: ; slow path
// CHECK: load private
// CHECK-SAME: ; slow path
