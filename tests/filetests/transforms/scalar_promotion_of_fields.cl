//! stage transformed
// The fields lie beside each other, so each has a register. Their loads and stores are then coalesced.
typedef struct { float x, y; } Sum;
kernel void k(global Sum* sums, global const float* in, int n) {
    int i = get_global_id(0);
    for (int j = 0; j < n; j++) sums[i].x += in[j], sums[i].y -= in[j];
}
// CHECK: [2 x i32] = load global sums
// CHECK: loop to
// CHECK-NOT: global sums
// CHECK: repeat
// CHECK: store global sums[$V], $V, $V @
