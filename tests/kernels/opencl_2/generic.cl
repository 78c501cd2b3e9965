//! options -cl-std=CL2.0

int space(const void* p) { return 100 * (to_global(p) != 0) + 10 * (to_local(p) != 0) + (to_private(p) != 0); }

//! launch chosen global=128 local=64
//! arg data int[128] = i
//! arg spaces int[128]
//! expect data = [2 * i + 1, 3 * i + 1, 4 * i + 1][i % 3] + 8 * i
//! expect spaces = [100, 10, 1][i % 3]
kernel void chosen(global int* data, global int* spaces) {
    local int shared[64];
    int i = get_global_id(0), own = 4 * i;
    data[i] *= 2;
    shared[get_local_id(0)] = 3 * i;
    int* p = i % 3 == 0 ? (int*)(data + i) : i % 3 == 1 ? (int*)(shared + get_local_id(0)) : &own;
    ++*p;
    spaces[i] = space(p);
    data[i] = *p + 8 * i;
}

// The pointers go through memory, so only their addresses tell.
//! launch untraced global=128 local=64
//! expect data = [i + 1, 3 * i + 1, 4 * i + 1][i % 3]
//! expect spaces = [100, 10, 1][i % 3]
kernel void untraced(global int* data, global int* spaces) {
    local int shared[64];
    int i = get_global_id(0), own = 4 * i;
    shared[get_local_id(0)] = 3 * i;
    int* all[] = {data + i, shared + get_local_id(0), &own};
    int* p = all[i % 3];
    ++*p;
    spaces[i] = space(p);
    data[i] = *p;
}

void set(int2* pair, int which, int value) { if (which) pair->y = value; else pair->x = value; }

//! launch components global=128 sanitize
//! expect data = -i
kernel void components(global int2* data) { int i = get_global_id(0); set(data + i / 2, i % 2, -i); }

//! launch guarded global=64 local=64
//! expect data = i
//! report line 48: write to shared[64], which has 64 elements, by work-item (63, 0, 0)
kernel void guarded(global int* data) {
    local int shared[64];
    int i = get_global_id(0), *p = i % 2 ? (int*)shared + 1 : (int*)data;
    p[i] = i;
}
