//! stage planned
//! global 1
// One work-item needs one lane, and so no branch of its diverges.
kernel void k(global int* data) {
    if (data[get_global_id(0)]) data[1] = 0;
}
// CHECK: lanes: 1, as the launch has one work-item
// CHECK-NOT: $(=candidate: lanes|divergent)
