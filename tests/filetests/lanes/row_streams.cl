//! stage planned
// Each work-item goes along a row far from the others'. That is a gather across work-items, but a whole vector across
// iterations.
kernel void k(global int* matrix, int width) {
    global int* row = matrix + get_global_id(0) * width;
    for (int j = 0; j < width; j++) row[j] *= 3;
}
// CHECK: lanes: 1, as each work-item walks along memory
// CHECK: candidate: lanes
