// Division of 64-bit lanes by a constant is a multiplication. The same divisor, read from memory, is the reference.

#define AGREES(T, divisor, place) ((T)x / (T)(divisor) == (T)x / (T)by[place] && (T)x % (T)(divisor) == (T)x % (T)by[place])
#define BOTH(divisor, place) (AGREES(long, divisor, place) && AGREES(ulong, divisor, place)) << place

kernel void by_constants(global const long* in, global const long* by, global int* agree, global long* tenths) {
    int i = get_global_id(0);
    long x = in[i];
    agree[i] = BOTH(3, 0) | BOTH(-7, 1) | BOTH(2147483647, 2) | BOTH(LONG_MAX, 3) | BOTH(LONG_MIN + 1, 4) | BOTH(-1, 5);
    tenths[i] = x / -10 + x % 10;
}
//! fn number(i) { let near = [0, 1 << 63, 2147483647 << 20, -21][i % 4]; if i < 32 { near ^ (i / 4) } else if i < 64 { near ^ -(i / 4 - 7) } else { (i * 7919) << (i % 45) } }
//! launch by_constants global=200
//! arg in long[200] = number(i)
//! arg by long[6] = [3, -7, 2147483647, (1 << 63) ^ -1, (1 << 63) + 1, -1]
//! arg agree int[200]
//! arg tenths long[200]
//! expect agree = 63
//! expect tenths = number(i) / -10 + number(i) % 10
