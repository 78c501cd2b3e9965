//! stage assembly
//! global 4096
//! local 16
// Any store on x86 is a release, so these two orderings cost nothing.
kernel void k(global int* data, int n) {
    __atomic_store_n(data, 12345, __ATOMIC_RELEASE);
    __atomic_store_n(data + n, 1, __ATOMIC_RELAXED);
}
// CHECK-NOT: $(=mfence|lock|xchg)
// CHECK: $$12345
// CHECK-NOT: $(=mfence|lock|xchg)
