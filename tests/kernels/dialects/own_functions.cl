// A program's own function wins over a built-in, but only in the program: `expm1` still calls the real `exp`.

float dot(float a, float b) { return a + b; }
float __attribute__((overloadable)) exp(float x) { return 42; }
size_t __attribute__((overloadable)) get_local_id(uint dimension) { return 7; }
inline float twice(float x) { return 2 * x; }
extern inline float thrice(float x) { return 3 * x; }

//! launch own global=1
//! arg out float[5] = 88.5
//! expect out within 1e-6 = [5, 42, 7, 10, exp(88.5)]
inline kernel void own(global float* out) {
    out[0] = dot(2, 3);
    out[1] = exp(1.0f);
    out[2] = get_local_id(0);
    out[3] = twice(2) + thrice(2);
    out[4] = expm1(out[4]);
}
