//! stage generated
//! local 64
//! safety strict
// Under `strict`, each vector tells the runtime which barrier it has come to, with its line, or that it has ended.
kernel void k(global int* data) {
    if (data[get_global_id(0)]) barrier(CLK_GLOBAL_MEM_FENCE);
}
// CHECK-DAG: @joclrs_arrive.thunk(ptr $(=%\w+), i64 1, i64 6, i64 %
// CHECK-DAG: @joclrs_arrive.thunk(ptr $(=%\w+), i64 0, i64 0, i64 0)
