kernel void past_the_end(global const int* in, global int* out, int shift) {
    int i = get_global_id(0);
    out[i] = in[i + shift] + 1;
}
//! launch past_the_end global=96
//! arg in int[100] = i
//! arg out int[90]
//! arg shift int = 0
//! expect out = i + 1
//! report past_the_end, line 3: write to out[90], which has 90 elements, by work-item (90, 0, 0)
//! launch past_the_end global=96 strict
//! report write to out[90]
//! fails
//! launch past_the_end global=90
//! arg shift int = -3
//! expect out = if i < 3 { 1 } else { i - 2 }
//! report line 3: read of in[-3], which has 100 elements, by work-item (0, 0, 0)
//! launch past_the_end global=90
//! arg shift int = 2147483644
//! expect out = 1
//! report read of in[2147483644]

//! launch scattered global=90
//! expect out = if i % 2 == 0 { i } else { 0 }
//! report which has
kernel void scattered(global const int* in, global int* out) {
    int i = get_global_id(0);
    long wild = i % 2 ? (long)i << (i % 50 + 8) : i;
    out[wild] = in[wild] + in[(uint)(i * 0x9e3779b9u) | 1024] + in[1000000];
}

//! launch dropped_write_is_not_read_back global=90
//! expect out = 0
//! report write to out[90]
kernel void dropped_write_is_not_read_back(global int* out) {
    int i = get_global_id(0);
    out[i + 90] = 5;
    out[i] = out[i + 90];
}

//! launch straddles global=23
//! expect out = 7
//! report write to out[90], which has 90 elements, by work-item (22, 0, 0)
kernel void straddles(global int* out) { vstore4((int4)(7), get_global_id(0), out); }

//! launch atomics_out_of_bounds global=90
//! arg shift int = 0
//! expect out = if i < 45 { 1 } else { 0 }
//! report atomic operation on out[90], which has 90 elements, by work-item (45, 0, 0)
//! launch atomics_out_of_bounds global=45
//! arg shift int = 2
//! expect out = 0
//! report atomic operation on out[0], which is not aligned to 4 bytes
kernel void atomics_out_of_bounds(volatile global int* out, int shift) {
    int i = get_global_id(0);
    atomic_inc((volatile global int*)((volatile global char*)(out + (i < 45 ? i : 2 * i)) + shift));
}

//! launch made_up_pointer global=90
//! expect out = 1
//! report write to address 0x1000, which lies in none of the kernel's objects
kernel void made_up_pointer(global int* out, int shift) {
    global int* made_up = (global int*)(2048L * shift);
    made_up[get_global_id(0)] = 4;
    out[get_global_id(0)] = *made_up + 1;
}

//! launch past_the_end global=90
//! arg in null
//! expect out = 1
//! report read of in[2], which has 0 elements
//! launch past_the_end global=90
//! arg in int[100] = i
//! arg out int[90] read-only
//! expect out = i + 3
//! launch past_the_end global=90 strict
//! expect out = 0
//! report write to out[0], which is read-only
//! fails
