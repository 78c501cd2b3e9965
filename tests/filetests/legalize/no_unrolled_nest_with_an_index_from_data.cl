//! stage imported
// A selection sort's `least` depends on the data, so the array would stay in memory, and the code only grow.
kernel void k(global float* data) {
    float window[9];
    data += 9 * get_global_id(0);
    for (int i = 0; i < 9; i++) window[i] = data[i];
    for (int first = 0; first < 8; first++) {
        int least = first;
        for (int i = first + 1; i < 9; i++)
            if (window[i] < window[least]) least = i;
        data[first] = window[least];
        window[least] = window[first];
    }
}
// CHECK: loop to
// CHECK: loop to
// CHECK: store global data
// CHECK-NOT: store global data
