//! stage planned
//! lanes 1
// The processor can't run ahead past a branch on an element, so a later index is read to fetch that element early.
kernel void k(global const int* edges, global const int* visited, global int* found, int n) {
    for (int k = 0; k < n; k++)
        if (!visited[edges[k]]) found[get_global_id(0)] = k;
}
// CHECK: $(index=$V): [1 x i32] = load global edges
// CHECK: load global visited
// CHECK-SAME: prefetch through $index
