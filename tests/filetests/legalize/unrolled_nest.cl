//! stage imported
// A bubble sort's indices come from counters alone. Once the outer loop is unrolled, the inner ones have constant trip
// counts too, and the array turns into registers.
kernel void k(global float* data) {
    float window[9];
    data += 9 * get_global_id(0);
    for (int i = 0; i < 9; i++) window[i] = data[i];
    for (int pass = 0; pass < 8; pass++)
        for (int i = 0; i < 8 - pass; i++)
            if (window[i] > window[i + 1]) {
                float larger = window[i];
                window[i] = window[i + 1], window[i + 1] = larger;
            }
    *data = window[4];
}
// CHECK-NOT: $(=window|loop to)
// CHECK: store global data
