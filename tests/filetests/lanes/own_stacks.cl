//! stage planned
// Each work-item walks a tree with a stack. One lane gets its speculative version at once.
kernel void k(global const int2* children, global int* leaves) {
    int stack[32], top = 0, count = 0;
    stack[top++] = get_global_id(0);
    while (top > 0) {
        int2 node = children[stack[--top]];
        if (node.x < 0) {
            count++;
        } else {
            stack[top++] = node.x;
            stack[top++] = node.y;
        }
    }
    leaves[get_global_id(0)] = count;
}
// CHECK: lanes: 1, as each work-item searches with a stack of its own
// CHECK-NOT: candidate: speculation
// CHECK: candidate: lanes 8
// CHECK: speculative version
