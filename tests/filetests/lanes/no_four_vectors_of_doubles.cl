//! stage planned
// A `double` takes two registers for each machine vector of lanes, so a loop that carries one gets only two vectors.
kernel void k(global double* data, int n) {
    double x = data[get_global_id(0)];
    for (int j = 0; j < n; j++) x = x * x + 1;
    data[get_global_id(0)] = x;
}
// CHECK: lanes: 16, as several machine vectors
