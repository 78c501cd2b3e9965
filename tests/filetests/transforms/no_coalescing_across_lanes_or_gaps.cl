//! stage transformed
// Each load from `line` is one vector as it is, since `line[i + 1]` is the next lane's element. The loads from
// `triples` don't touch.
kernel void k(global const int* line, global const int* triples, global int* out) {
    int i = get_global_id(0);
    out[i] = line[i] * line[i + 1] + triples[3 * i] * triples[3 * i + 2];
}
// CHECK: [1 x i32] = load global line
// CHECK: [1 x i32] = load global line
// CHECK: [1 x i32] = load global triples
// CHECK: [1 x i32] = load global triples
