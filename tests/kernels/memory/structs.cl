typedef struct { float x, y, z; int id; } Particle;
typedef struct { char tag; short pad; int table[3]; } Settings;

Particle moved(Particle p, float by) { p.y += by; return p; }

//! launch particles global=50
//! arg all float[200] = if i % 4 == 3 { 0 } else { i }
//! arg next float[200]
//! expect next = let j = 49 - i / 4; [4 * j, 4 * j + 3, 4 * j + 2, 0][i % 4]
kernel void particles(global const Particle* all, global Particle* next) {
    int i = get_global_id(0);
    next[49 - i] = moved(all[i], 2);
}

//! launch by_value global=50
//! arg settings value int[4] = [3, 10, 20, 30]
//! arg out int[50]
//! expect out = 10 * (i % 3 + 1) + 3
//! launch changed_by_value global=50
//! expect out = if i % 3 == 0 { 10 + i } else { 10 }
kernel void by_value(Settings settings, global int* out) {
    out[get_global_id(0)] = settings.table[get_global_id(0) % 3] + settings.tag;
}

kernel void changed_by_value(Settings settings, global int* out) {
    int i = get_global_id(0);
    settings.table[i % 3] += i;
    out[i] = settings.table[0];
}

//! launch triples global=50
//! arg shift value float[4] = [1, 2, 3, 0]
//! expect next = let j = (i / 4 * 7) % 50; [4 * j + 3, 4 * j + 3, 4 * j + 3, ()][i % 4]
kernel void triples(global const float3* all, global float3* next, float3 shift) {
    int i = get_global_id(0);
    next[i] = all[i * 7 % 50].zyx + shift;
}

// Work-items that write different components of one vector must not undo each other.
//! launch components global=100
//! expect next = [1, 2, 0, 0][i % 4]
kernel void components(global float4* next) {
    int i = get_global_id(0);
    if (i % 2) next[i / 2].y = 2; else next[i / 2].x = 1;
}

//! launch pixels global=50
//! arg rgb uchar[150] = i
//! expect rgb = i - i % 3 + 2 - i % 3
//! expect out = 3 * i + ((3 * i + 1) << 8) + ((3 * i + 2) << 16)
kernel void pixels(global uchar* rgb, global int* out) {
    uchar3 pixel = vload3(get_global_id(0), rgb);
    vstore3(pixel.zyx, get_global_id(0), rgb);
    out[get_global_id(0)] = as_int((uchar4)(pixel, 0));
}
