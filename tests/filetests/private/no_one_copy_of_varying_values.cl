//! stage planned
// Each lane stores values of its own.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), table[64];
    for (int k = 0; k < n; k++) table[k] = k * i;
    data[i] = table[n] * table[data[i]];
}
// CHECK: interleaved: table
