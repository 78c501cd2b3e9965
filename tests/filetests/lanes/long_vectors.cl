//! stage planned
// Sixteen bytes are costly to spread over lanes, and these are no pack, since each is computed in its own way. That is
// only a guess, so the autotuner may try more lanes.
kernel void k(global uchar16* data) {
    uchar v = data[get_global_id(0)].s0;
    uchar4 low = (uchar4)(v + 1, v ^ 2, v * 3, v >> 4), high = (uchar4)(v & 5, v | 6, v / 7, 8 - v);
    data[get_global_id(0)] = (uchar16)(low, high, high.wzyx, low.wzyx);
}
// CHECK: lanes: 1, as its own vectors have many small components
// CHECK: candidate: lanes
