//! stage assembly
//! cpu neoverse-n1
//! lanes 1
// What a flag guards must be read after the flag.
kernel void k(volatile global char* flag, global short* data, global int* out) {
    char seen = *flag;
    *out = seen + *data;
}
// CHECK: $(=ldrs?b)
// CHECK: dmb$(=\s+)ishld
// CHECK: $(=ldrs?h)
