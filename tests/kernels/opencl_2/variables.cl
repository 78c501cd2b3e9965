//! options -cl-std=CL3.0

struct link { int value; global const struct link* next; };
const struct link last = {30, 0};
struct link middle = {20, &last}, first = {10, &middle};
constant char* word = "hello" + 1;
global int table[4] = {1, 2};
int2 pair = (int2)(5, 6);
atomic_int tickets = ATOMIC_VAR_INIT(100);

//! launch initialised global=40
//! arg out int[40]
//! expect out = 60 + [101, 108][i % 2] + [1, 2, 0, 0][i % 4] + 6
kernel void initialised(global int* out) {
    int i = get_global_id(0), sum = 0;
    for (global const struct link* at = &first; at; at = at->next) sum += at->value;
    out[i] = sum + word[i % 2] + table[i % 4] + pair.y;
}

int take(void) {
    static atomic_int taken;
    return atomic_fetch_add(&taken, 1) + atomic_load(&tickets);
}

//! launch shared_by_all global=40 local=8
//! expect out sorted = 100 + i
kernel void shared_by_all(global int* out) { out[get_global_id(0)] = take(); }

//! launch guarded global=5
//! expect out = 0
//! report line 32: write to table[4], which has 4 elements, by work-item (4, 0, 0)
kernel void guarded(global int* out) { table[get_global_id(0)] = 1; }
