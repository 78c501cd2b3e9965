//! stage planned
// The values are uniform, but the lanes that skip the loop must still find zeros.
kernel void k(global int* data, int n) {
    int i = get_global_id(0), table[64];
    if (i & 1)
        for (int k = 0; k < n; k++) table[k] = k * k;
    data[i] = table[n] * table[data[i]];
}
// CHECK: interleaved: table
