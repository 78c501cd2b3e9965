// Vector overloads that are made from scalar ones, with scalar arguments and second results.

//! launch second_results global=1
//! arg out float[12] = [0.5, 1.0, 2.0, 9, 3.0, 0.375, 1e-40, -8.0, 0, 0, 0, 0]
//! arg exponents int[4]
//! expect out within 1e-6 = [cos(0.5), cos(1.0), cos(2.0), 9, 0.75, 0.75, (), -0.5, 24, 3, (), -64]
//! expect exponents = [2, -1, -132, 4]
kernel void second_results(global float* out, global int* exponents) {
    float3 cosines;
    sincos(vload3(0, out), &cosines);
    vstore3(cosines, 0, out);
    vstore4(ldexp(vload4(1, out), 3), 2, out);
    vstore4(frexp(vload4(1, out), (global int4*)exponents), 1, out);
}

//! launch native global=50
//! arg out float[200] = 0.1 + 0.2 * (i / 4)
//! expect out within 1e-5 = let x = 0.1 + 0.2 * (i / 4); [exp(-x), ln(x), sin(x) + cos(x), x ** 1.5][i % 4]
kernel void native(global float4* out) {
    float4 x = out[get_global_id(0)];
    out[get_global_id(0)] =
        (float4)(native_exp(-x).x, native_log(x).y, (native_sin(x) + native_cos(x)).z, native_powr(x, (float4)1.5f).w);
}

//! launch staged global=24 local=12
//! arg data int[100] = i
//! expect data = if i % 2 == 0 { i / 50 * 50 + i % 50 / 2 } else { i }
kernel void staged(global int* data) {
    local int stage[25];
    global int* share = data + 50 * get_group_id(0);
    event_t event = async_work_group_copy(stage, share, 25, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(share, stage, 25, 2, 0);
    wait_group_events(1, &event);
}

//! launch prints global=2
//! prints 0: 0.00,0.50 | 0xff,0 | text
//! prints 1: 1.00,0.50 | 0xff,0x1 | text
kernel void prints() {
    int i = get_global_id(0);
    printf("%d: %.2v2hlf | %#v2hhx | %s\n", i, (float2)(i, 0.5f), (uchar2)(255, i), "text");
}
