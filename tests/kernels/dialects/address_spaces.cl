// What older compilers let pass about address spaces.

//! launch local_in_a_block global=64 local=64
//! arg o int[64] = i
//! expect o = 63 - i + 10 * (i % 2)
kernel void local_in_a_block(global int* o) {
    int l = get_local_id(0);
    for (int once = 0; once < 1; once++) {
        local int t[64], unused[2];
        constant int tens[] = {0, 10};
        t[l] = o[l];
        barrier(CLK_LOCAL_MEM_FENCE);
        o[l] = t[63 - l] + tens[l % 2];
    }
}

int last(int x) {
    local int t[64];
    barrier(CLK_LOCAL_MEM_FENCE);
    t[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return t[63];
}

//! launch local_in_a_function global=64 local=64
//! expect o = 63 + 126
kernel void local_in_a_function(global int* o) { o[get_local_id(0)] = last(o[get_local_id(0)]) + last(2 * get_local_id(0)); }

#define HELPER private int
HELPER next(int x) { return x + 1; }
HELPER twice(global int* p, global int factor) { return *p * factor; }
struct pair { private int first; global int* second; };

//! launch needless global=64
//! arg factor int = 2
//! expect o = 3 * i + 1
kernel void needless(global int* o, constant int factor) {
    struct pair it = {next(get_global_id(0)), o + get_global_id(0)};
    *it.second = it.first + twice(it.second, factor);
}

int negated(read_only image2d_t mask, bool masked, int x) { return masked ? read_imagei(mask, (int2)0).x : -x; }

//! launch zero_for_an_image global=64
//! expect o = -2 * i
kernel void zero_for_an_image(global int* o) {
    int i = get_global_id(0);
    o[i] = negated(0, false, o[i]) + negated(NULL, o[i] < 0, o[i]);
}

//! launch reads_no_image global=1
//! expect o = if i == 0 { 0 } else { i }
//! report line 42: read of pixel (0, 0, 0), which lies outside the image that is given as 0
kernel void reads_no_image(global int* o) { o[0] = negated(0, true, 5); }
