//! stage transformed
// A work-item yields just before its poll, when it has undone its last attempt. If it yielded while it held the
// semaphore's count down, it could keep all the others out.
kernel void k(volatile global int* semaphore, global int* out) {
    while (atomic_dec(semaphore) <= 0) atomic_inc(semaphore);
    out[get_global_id(0)] = 1;
    atomic_inc(semaphore);
}
// CHECK: loop to
// CHECK: yield
// CHECK-NEXT: atomic.sub
// CHECK-NOT: yield
