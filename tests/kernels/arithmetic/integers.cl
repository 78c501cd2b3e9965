//! fn edge(i) { [0, 1, -1, 7, -7, 49, 2147483647, -2147483648, 2147483646, 1000003][i % 10] }
//! fn quotient(n, d) { if d == 0 { n } else { n / d } }
//! fn rest(n, d) { if d == 0 { 0 } else { n % d } }
//! launch divides global=100
//! arg left int[100] = edge(i)
//! arg right int[100] = edge(i / 10)
//! arg out long[600]
//! expect out = let n = edge(i); let d = edge(i / 10); let m = 0xffffffff; [quotient(n, d) << 32 >> 32, rest(n, d), quotient(n & m, d & m), rest(n & m, d & m), quotient(n, d), quotient(n << 56 >> 56, d << 56 >> 56) << 56 >> 56][i / 100]
//! launch divides_by_uniform global=10,10
//! expect out = let n = edge(i); let d = edge(i / 10); let m = 0xffffffff; [quotient(n, d) << 32 >> 32, rest(n, d), quotient(n & m, d & m), rest(n & m, d & m), quotient(n, d), quotient(n << 56 >> 56, d << 56 >> 56) << 56 >> 56][i / 100]
//! launch divides global=100 strict
//! report divides, line 15: integer division by zero, by work-item (0, 0, 0)
//! fails
void divide(int n, int d, global long* out) {
    out[0] = n / d;
    out[100] = n % d;
    out[200] = (uint)n / (uint)d;
    out[300] = (uint)n % (uint)d;
    out[400] = (long)n / d;
    out[500] = ((char2)((char)n) / (char2)((char)d)).y;
}

kernel void divides(global const int* left, global const int* right, global long* out) {
    int i = get_global_id(0);
    divide(left[i], right[i], out + i);
}

kernel void divides_by_uniform(global const int* left, global const int* right, global long* out) {
    int x = get_global_id(0), y = get_global_id(1);
    divide(left[x], right[10 * y], out + 10 * y + x);
}

//! launch converts global=8
//! arg in float[8] = [1e20, -1e20, 0.0 / 0.0, -1.5, 2.9, 3e9, 300.0, -0.0]
//! arg out long[24]
//! expect out = [2147483647, -2147483648, 0, -1, 2, 2147483647, 300, 0, 4294967295, 0, 0, 0, 2, 3000000000, 300, 0, 255, 0, 0, 255, 2, 255, 44, 0]
kernel void converts(global const float* in, global long* out) {
    int i = get_global_id(0);
    out[i] = (int)in[i];
    out[8 + i] = (uint)in[i];
    out[16 + i] = (uchar)in[i];
}

//! launch shifts_and_wraps global=24
//! expect out = ((1 << (3 * i % 32)) << 32 >> 32) + (if i > 7 { 1 } else { 0 })
kernel void shifts_and_wraps(global long* out) {
    int i = get_global_id(0);
    out[i] = (long)(1 << 3 * i) + (i + (INT_MAX - 7) < i);
}

// Around 2^48, where 64-bit division stops going through doubles.
kernel void wide_division(global long* quotients, global long* remainders, long top, long divisor) {
    long i = get_global_id(0);
    quotients[i] = (top - i) / divisor;
    remainders[i] = (ulong)(top - i) % (ulong)(divisor + i);
}
//! launch wide_division global=200
//! arg quotients long[200]
//! arg remainders long[200]
//! arg top long = (1 << 48) + 70
//! arg divisor long = 3
//! expect quotients = ((1 << 48) + 70 - i) / 3
//! expect remainders = ((1 << 48) + 70 - i) % (3 + i)
//! launch wide_division global=200
//! arg top long = 49 * 5744387279809
//! arg divisor long = 49
//! expect quotients = (49 * 5744387279809 - i) / 49
//! expect remainders = (49 * 5744387279809 - i) % (49 + i)
