//! stage imported
// A private array whose indices are all constant and in bounds turns into registers.
kernel void k(global int* out, int a, int b) {
    int pair[2] = {a, b};
    pair[1] *= pair[0];
    out[get_global_id(0)] = pair[1];
}
// CHECK-NOT: private
// CHECK: $(product=$V): i32 = mul $V, $V
// CHECK-NOT: private
// CHECK: store global out[$V], $product @
