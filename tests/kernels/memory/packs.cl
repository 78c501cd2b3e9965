// A kernel's own vectors stay side by side as packs. Each way into a pack and out of it must keep the components apart.

//! launch scale global=101
//! arg data float[404] = i
//! arg n int = 99
//! expect data = if i < 396 { 2 * i + i % 4 } else { i }
//! launch scale global=101
//! arg data float[398] = i
//! arg n int = 101
//! expect data = 2 * i + i % 4
//! report read of data[99]
kernel void scale(global float4* data, int n) {
    int i = get_global_id(0);
    if (i < n) data[i] = 2 * data[i] + (float4)(0, 1, 2, 3);
}

// Gathered, swizzled, multiplied by a value of each lane's own, and scattered by some lanes.
//! launch shuffle global=50
//! arg in int[200] = i
//! arg out int[200] = -1
//! fn from(item) { 4 * (item * 7 % 50) }
//! expect out = { let item = 49 - i / 4; if item % 3 == 0 { -1 } else { (from(item) + [3, 0, 0, 1][i % 4]) * item } }
kernel void shuffle(global const int4* in, global int4* out) {
    int i = get_global_id(0);
    if (i % 3) out[49 - i] = in[i * 7 % 50].wxxy * i;
}

// Lanes leave the loop at different times, so its sums are blended.
//! launch uneven_sums global=37
//! arg rows int[1480] = i
//! arg out int[296]
//! arg totals int[37]
//! fn sum(item, part) { let total = 0; for k in 0..item % 5 + 1 { total += 8 * (37 * k + item) + part } total }
//! expect out = sum(i / 8, i % 8)
//! expect totals = sum(i, 0) - sum(i, 7)
kernel void uneven_sums(global const int8* rows, global int8* out, global int* totals) {
    int i = get_global_id(0);
    int8 sum = 0;
    for (int k = 0; k <= i % 5; k++) sum += rows[37 * k + i];
    out[i] = sum;
    totals[i] = sum.s0 - sum.s7;
}

// A pack that all lanes share, comparisons of packs, and a member that is needed before its pack is complete.
//! launch limit global=33
//! arg data int[132] = i % 11
//! arg limits int[4] = 2 * i + 1
//! arg firsts int[33]
//! fn limited(i) { if i % 11 > 2 * (i % 4) + 1 { -1 } else { i % 11 + 5 } }
//! expect data = limited(i)
//! expect firsts = 4 * i % 11 + 5
kernel void limit(global int4* data, global const int4* limits, global int* firsts) {
    int i = get_global_id(0);
    int4 v = data[i], raised;
    firsts[i] = raised.x = v.x + 5;
    raised.y = v.y + 5, raised.z = v.z + 5, raised.w = v.w + 5;
    data[i] = select(raised, (int4)(-1), v > *limits);
}

// A pack lives across a barrier, and goes through local memory.
//! launch reverse global=48 local=24
//! arg data double[96] = i
//! expect data = 3 * i + 2 * (i / 48 * 24 + 23 - i / 2 % 24) + i % 2
kernel void reverse(global double2* data) {
    local double2 shared[24];
    int lid = get_local_id(0);
    double2 own = data[get_global_id(0)];
    shared[lid] = own;
    own *= 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = own + shared[23 - lid];
}

// Speculation takes each comparison to be the same in all lanes, though an operand is not.
//! launch compared_with_id global=256
//! arg wanted int[4] = [3, 70, 71, 200]
//! arg found int[256]
//! expect found = if i == 3 || i == 70 || i == 71 || i == 200 { 7 } else { 0 }
kernel void compared_with_id(global const int* wanted, global int* found) {
    int x = get_global_id(0);
    if (any(vload4(0, wanted) == (int4)(x))) found[x] = 7;
}
