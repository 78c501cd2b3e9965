//! stage assembly
//! local 256
//! lanes 8
// The partners of a vector's lanes are a run in another order.
kernel void k(global int* out, local int* keys, uint step) {
    uint lid = get_local_id(0);
    out[get_global_id(0)] = keys[lid ^ step];
}
// CHECK: $(=vperm(d|ps))
