// A leaf has no children, which a negative `left` shows.
typedef struct { int minX, minY, maxX, maxY, left, right; } BoxNode;

bool overlaps(__global const BoxNode *node, int4 box)
{
    return node->minX <= box.z && node->maxX >= box.x && node->minY <= box.w && node->maxY >= box.y;
}

// Counts the leaves of a bounding volume hierarchy that each box touches.
__kernel void box_tree(__global const BoxNode *nodes, __global const int4 *boxes, __global int *hits, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;

    int4 box = boxes[i];
    int stack[64];
    int top = 0, count = 0;
    stack[top++] = 0;
    while (top > 0) {
        __global const BoxNode *node = &nodes[stack[--top]];
        if (!overlaps(node, box)) continue;
        if (node->left < 0) {
            count++;
        } else {
            stack[top++] = node->right;
            stack[top++] = node->left;
        }
    }
    hits[i] = count;
}
