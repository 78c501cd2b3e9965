// So many blocks that the compiler takes its cheaper route.
#define STEP if ((x + n) % 3) x += in[(x + i) % 64]; else out[i] = x++;
#define TIMES_4(what) what what what what
#define TIMES_400(what) TIMES_4(TIMES_4(what what what what what TIMES_4(what what what what what)))

//! fn steps(i) { let x = i; for k in 0..400 { if (x + 1) % 3 != 0 { x += (x + i) % 64 % 7; } else { x += 1; } } x }
//! launch long_kernel global=20
//! arg in int[64] = i % 7
//! arg out int[20]
//! arg n int = 1
//! expect out = steps(i)
kernel void long_kernel(global const int* in, global int* out, int n) {
    int i = get_global_id(0), x = i;
    TIMES_400(STEP)
    out[i] = x;
}
