// Kernels that start with early returns. On one lane, a filter tests those for 64 work-items at once.

kernel void sparse(global const uchar* is_due, global int* out, int n) {
    int i = get_global_id(0);
    if (i >= n || !is_due[i]) return;
    out[i] += 1;
}
//! fn due(i) { i % 7 == 0 || i % 64 == 63 || i >= 192 && i < 256 }
//! launch sparse global=1000
//! arg is_due uchar[1100] = if due(i) { 1 } else { 0 }
//! arg out int[1100]
//! arg n int = 1100
//! expect out = if i < 1000 && due(i) { 1 } else { 0 }
//! launch sparse global=900 offset=37
//! expect out = if i >= 37 && i < 937 && due(i) { 1 } else { 0 }
//! launch sparse global=1000
//! arg is_due uchar[701] = if due(i) { 1 } else { 0 }
//! arg n int = 701
//! expect out = if i < 701 && due(i) { 1 } else { 0 }
//! launch sparse global=1000 strict
//! expect out = if i < 701 && due(i) { 1 } else { 0 }
//! launch sparse global=1000 unchecked
//! expect out = if i < 701 && due(i) { 1 } else { 0 }
// A work-item that would only return still has its fault reported.
//! launch sparse global=1000
//! arg n int = 702
//! expect out = if i < 701 && due(i) { 1 } else { 0 }
//! report read of is_due[701], which has 701 elements, by work-item (701, 0, 0)

kernel void null_is_not_read(global const int* limit, global const int* in, global int* out, int has_input) {
    int i = get_global_id(0);
    if (!has_input || in[i] < *limit) return;
    out[i] = 1;
}
//! launch null_is_not_read global=600
//! arg limit int[1] = 3
//! arg in int[600] = i % 5
//! arg out int[600]
//! arg has_input int = 1
//! expect out = if i % 5 < 3 { 0 } else { 1 }
//! launch null_is_not_read global=600 unchecked
//! arg limit null
//! arg has_input int = 0
//! expect out = 0

kernel void rows_of_fields(global const float2* points, global int* out, int width) {
    int at = get_global_id(1) * width + get_global_id(0);
    if (points[at].y > 2) out[at] += 1;
}
//! launch rows_of_fields global=70,9
//! arg points float[1800] = i % 5
//! arg out int[900]
//! arg width int = 100
//! expect out = if i % 100 < 70 && (2 * i + 1) % 5 > 2 { 1 } else { 0 }

kernel void backwards_across_the_wrap(global const int* in, global int* out, uint first) {
    uint i = get_global_id(0);
    if (in[first - i] & 3) out[i] = 1;
}
//! launch backwards_across_the_wrap global=600
//! arg in int[600] = i
//! arg out int[600]
//! arg first uint = 598
//! expect out = if i < 599 && (598 - i) % 4 != 0 { 1 } else { 0 }
//! report read of in[4294967295]
