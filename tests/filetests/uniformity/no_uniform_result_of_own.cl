//! stage planned
// Even with uniform operands, each lane gets its own result from private memory, an atomic and the runtime.
kernel void k(global int* out, global int* counter, int j) {
    int own[8];
    own[j & 7] = get_global_id(0);
    int sum = own[3];
    sum += atomic_inc(counter);
    out[get_global_id(0)] = sum + printf("here\n");
}
// CHECK: load private own[12]
// CHECK-NEXT: ; varying
// CHECK: atomic.add global counter[0]
// CHECK-NEXT: ; varying
// CHECK: call Print
// CHECK-SAME: ; varying
