int from_neighbour(local int* shared, int value, int count) {
    int lid = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[lid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[(lid + 1) % count];
}

// The trip count is the same for a whole group, but the compiler can't know.
//! launch rotations global=120 local=40
//! arg turns int[120] = i / 40 * 2
//! arg out int[120]
//! arg shared local 160
//! expect out = i / 40 * 40 + (i + i / 40 * 2) % 40 + 1000 * (i % 4 + i)
kernel void rotations(global const int* turns, global int* out, local int* shared) {
    int i = get_global_id(0), value = i, kept[4];
    for (int k = 0; k < 4; k++) kept[k] = k + i;
    for (int turn = 0; turn < turns[i]; turn++) value = from_neighbour(shared, value, 40);
    out[i] = value + 1000 * kept[i % 4];
}

//! launch some_return global=120 local=40
//! expect out = if i % 40 < 27 { i / 40 * 40 + (i % 40 + 1) % 27 } else { 0 }
//! launch some_return global=120 local=40 strict
//! report some_return, line 3: a barrier that others of the group reach is skipped, by work-item (27, 0, 0)
//! fails
kernel void some_return(global int* out, local int* shared) {
    if (get_local_id(0) >= 27) return;
    out[get_global_id(0)] = from_neighbour(shared, get_global_id(0), 27);
}

//! launch different_counts global=120 local=40
//! expect out = i % 40 / 3
kernel void different_counts(global int* out) {
    for (int k = 0; k < get_local_id(0) / 3; k++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)]++;
    }
}

//! launch largest_group global=1024 local=1024
//! arg out int[1024]
//! arg shared local 4096
//! expect out = (i + 1) % 1024
kernel void largest_group(global int* out, local int* shared) {
    out[get_global_id(0)] = from_neighbour(shared, get_global_id(0), 1024);
}
