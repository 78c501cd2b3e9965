//! stage planned
//! speculation always
// `i < n` is the same in all lanes unless `n` lies among them. Under that guard the branch needs no mask. An id can't
// wrap, so that is not tested. Vectors that keep bailing out stop trying for a while.
kernel void k(global int* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = 1;
}
// CHECK: speculative version, with back-off, in stretches:
// CHECK-DAG: $(i=$V): i32 = global_id 0
// CHECK-DAG: $(n=$V): i32 = argument
// CHECK: ; uniform; guard: $i misses $n
// CHECK-NOT: $(=wrap|divergent|own mask)
// CHECK: general version:
// CHECK: ; divergent
