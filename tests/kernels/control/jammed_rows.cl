// Products in which a vector runs several rows at once. Each adds in place, so a row that ran twice would show.
// The first one's loop ends at a sum with `a[0]`, which is 0, so that it is not unrolled once `depth` is compiled in.

kernel void product(global const int* a, global const int* b, global int* c, int rows, int columns, int depth) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= columns || y >= rows) return;
    c[y * columns + x] *= 2;
    for (int k = 0; k < depth + a[0]; k++) c[y * columns + x] += a[y * depth + k] * b[k * columns + x];
}
//! fn dot(y, x, columns) { let sum = 0; for k in 0..5 { sum += (y * 5 + k) * ((k * columns + x) % 7); } sum }
//! launch product global=64,64
//! arg a int[320] = i
//! arg b int[320] = i % 7
//! arg c int[4096] = 1
//! arg rows int = 64
//! arg columns int = 64
//! arg depth int = 5
//! expect c = 2 + dot(i / 64, i % 64, 64)

// The rows disagree on `y >= rows` within one unit.
//! launch product global=72,72
//! arg a int[330] = i
//! arg b int[335] = i % 7
//! arg c int[4422] = 1
//! arg rows int = 66
//! arg columns int = 67
//! expect c = 2 + dot(i / 67, i % 67, 67)

// The range starts and ends where no unit would, and the rows beyond it must stay as they are.
//! launch product global=67,65 offset=0,1
//! arg a int[400] = i
//! arg c int[5360] = 1
//! arg rows int = 80
//! expect c = if i / 67 in 1..66 { 2 + dot(i / 67, i % 67, 67) } else { 1 }

// A fault names the row that has made it.
//! launch product global=64,64
//! arg a int[314] = i
//! arg b int[320] = i % 7
//! arg c int[4032] = 1
//! arg rows int = 63
//! arg columns int = 64
//! expect c = if i < 3968 { 2 + dot(i / 64, i % 64, 64) } else { () }
//! report read of a[314], which has 314 elements, by work-item (0, 62, 0)
//! launch product global=64,64
//! arg a int[320] = i
//! arg c int[4095] = 1
//! arg rows int = 64
//! expect c = 2 + dot(i / 64, i % 64, 64)
//! report c[4095], which has 4095 elements, by work-item (63, 63, 0)

// Each lane walks along a row of its own, and one row differs from the others.
kernel void pairs_of_rows(global const float* a, global float* c, int depth) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float sum = 0;
    for (int k = 0; k < depth; k++) sum += a[y * depth + k] * a[x * depth + k];
    c[(z * 65 + y) * 66 + x] += y == 2 ? -sum : sum + z;
}
//! fn pair(y, x) { let sum = 0; for k in 0..70 { sum += ((y * 70 + k) % 11) * ((x * 70 + k) % 11); } sum }
//! launch pairs_of_rows global=66,65,2
//! arg a float[4620] = i % 11
//! arg c float[8580]
//! arg depth int = 70
//! expect c = { let y = i / 66 % 65; if y == 2 { -pair(y, i % 66) } else { pair(y, i % 66) + i / 4290 } }
