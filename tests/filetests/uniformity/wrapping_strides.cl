//! stage planned
// A stride wraps at its value's width, and strides that cancel make a value uniform.
kernel void k(global int* words, global uchar* bytes, global int* starts) {
    int i = get_global_id(0), x = i * 257;
    words[i] = x;
    bytes[i] = x;
    starts[i] = i - (int)get_local_id(0);
}
// CHECK: i8 = trunc $V $(= *); stride 1
// CHECK: i32 = sub $V, $V $(= *); uniform
