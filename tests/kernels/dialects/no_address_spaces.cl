// OpenCL C 1.2 whose pointers and tables lack address spaces. It keeps its version, and the names that 2.0 took.

#if __OPENCL_C_VERSION__ != 120 || __OPENCL_VERSION__ != 120
#error the version has changed
#endif

const int FACTOR = 3;
const int STEPS[] = {0, 100};

void scale(int* generic, const int* pipe) { *generic = *generic * FACTOR + *pipe; }
void count(int* counter) { atomic_inc(counter); }

//! launch everywhere global=64 local=64
//! arg o int[65] = i
//! expect o = if i == 64 { 128 } else { 27 * i + 13 * 100 * (i % 2) + 7 }
kernel void everywhere(global int* o) {
    static const int extra[] = {7, 7};
    local int t[64];
    int l = get_local_id(0), own = ((int*)o)[l];
    scale(&own, STEPS + l % 2);
    t[l] = own;
    scale(t + l, STEPS + l % 2);
    o[l] = t[l];
    scale(o + l, STEPS + l % 2);
    o[l] += extra[l % 2];
    count(o + 64);
}
