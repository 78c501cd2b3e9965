//! stage assembly
//! cpu skylake-avx512
//! global 4096
//! local 16
// With AVX-512, vectors have 512 bits and are stored under a mask register. Few machines can run this code, but each
// can check that it is generated.
kernel void k(global float* data, int n) {
    int i = get_global_id(0);
    while (i < n && data[i] < 100) data[i] *= 2;
}
// CHECK: $(=\t%zmm\d+, .*\) \{%k\d\})
