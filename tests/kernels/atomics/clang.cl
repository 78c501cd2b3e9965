// Clang's own atomic built-ins, which do more than OpenCL's.

//! launch floats global=300
//! arg single float[4] = [0, 0, 1000, 0]
//! arg wide double[1]
//! expect single = [150, -300, 0, 299]
//! expect wide = 75
kernel void floats(global float* single, global double* wide) {
    float own = get_global_id(0);
    __atomic_fetch_add(single, 0.5f, __ATOMIC_RELAXED);
    __atomic_sub_fetch(single + 1, 1.0f, __ATOMIC_SEQ_CST);
    __atomic_fetch_min(single + 2, own, __ATOMIC_SEQ_CST);
    __atomic_fetch_max(single + 3, own, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(wide, 0.25, __ATOMIC_ACQ_REL);
}

//! launch floats global=1
//! arg wide null
//! expect single = [0.5, -1, 0, 0]
//! report of wide[0], which has 0 elements

//! launch negated global=301
//! arg words int[2] = [5, 0]
//! expect words = [-6, 9]
kernel void negated(global int* words) {
    __atomic_fetch_nand(words, -1, __ATOMIC_SEQ_CST);
    __atomic_store_n(words + 1, 9, __ATOMIC_SEQ_CST);
}

// The last work-item is out of bounds, which sends its neighbours down the slow path too.
//! launch narrow global=101
//! arg bytes uchar[100] = i
//! arg shorts short[1]
//! expect bytes = i + 3
//! expect shorts = -101
//! report atomic operation on bytes[100], which has 100 elements
kernel void narrow(global uchar* bytes, global short* shorts) {
    __atomic_fetch_add(bytes + get_global_id(0), 3, __ATOMIC_SEQ_CST);
    __sync_fetch_and_sub(shorts, 1);
}

//! launch in_private global=100
//! arg out int[100]
//! expect out = 2 * i + 5
kernel void in_private(global int* out) {
    int id = get_global_id(0), own[4] = {0};
    __atomic_store_n(own + id % 4, id, __ATOMIC_RELEASE);
    int old = __atomic_fetch_add(own + id % 4, 5, __ATOMIC_SEQ_CST);
    out[id] = old + __atomic_load_n(own + id % 4, __ATOMIC_ACQUIRE);
}
