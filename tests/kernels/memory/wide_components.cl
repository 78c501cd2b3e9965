// An access of 66 components in elements of 128. One wide load for all lanes would run 496 bytes past the last lane's,
// which is more than the slack behind local memory.

typedef unsigned _BitInt(128) wide;
typedef wide wide33 __attribute__((ext_vector_type(33)));

//! launch ends global=8 local=8
//! arg out ulong[8]
//! expect out = 3 * (7 - i)
kernel void ends(global ulong* out) {
    local wide33 shared[8];
    int id = get_local_id(0);
    shared[7 - id] = (wide33)(wide)id;
    barrier(CLK_LOCAL_MEM_FENCE);
    wide33 own = shared[id];
    out[id] = own[0] + 2 * own[32];
}
