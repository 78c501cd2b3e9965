//! Clang accepts far more than OpenCL C. Whatever of that builds must also compile, for any CPU, and run.

use crate::jit::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Program};

/// Statements that leave 7 in `*out`, where `in` holds 1, 2, 3 and so on.
const STATEMENTS: &[&str] = &[
    "_BitInt(7) x = in[i] + 128; *out = x * 7 / in[i];",
    "unsigned _BitInt(33) x = in[i]; x <<= 32; *out = x / in[0] % 3 * 0 + 7;",
    "unsigned _BitInt(48) t[3] = {in[0], in[1], in[6]}; *out = t[in[1] + i / 64];",
    "_BitInt(2) x = in[i] & 1; *out = (float)x * 0 + 7;",
    "__int128 x = in[i]; x = x * x << 80; *out = (x >> 80) - in[i] * in[i] + 7;",
    "__int128 x; *out = __builtin_mul_overflow((__int128)in[i], (__int128)in[1], &x) + 7;",
    "long x; *out = __builtin_mul_overflow((long)in[i], (ulong)in[1], &x) + 7;",
    "switch ((__int128)in[i] << 64) { case 0: *out = 0; break; case 5: *out = 1; break; default: *out = 7; }",
    "*out = __builtin_popcountg((unsigned __int128)in[i] << 70 & 0) + __builtin_ctzg((unsigned __int128)in[0] << 7);",
    "_Float16 x = in[i]; *out = x * x / x - x + 7;",
    "_Float16 x = in[i]; *out = __builtin_fmaf16(x, 0, 7) + __builtin_floorf16(x) - __builtin_sqrtf16(x * x);",
    "_Float16 x = in[i]; *out = __builtin_fmaxf16(-x, 7) + (long)x - (_Float16)(ulong)in[i];",
    "__bf16 x = in[i]; *out = (float)(x + x) - 2 * in[i] + 7;",
    "__bf16 x = (double)in[i]; *out = x > 0 ? 7 : 0;",
    "long double x = in[i]; *out = x / x + 6;",
    "_Complex float z = in[i]; z += z; *out = __real__ z - 2 * in[i] + 7;",
    "_Complex int z = in[i]; z = z * z / z; *out = __real__ z - in[i] + 7;",
    "typedef int __attribute__((vector_size(20))) V; V v = *(global V*)(in + 4); *out = v[in[1]];",
    "typedef char __attribute__((ext_vector_type(64))) V; V v = (char)in[6]; *out = v[i];",
    "typedef int __attribute__((ext_vector_type(1))) V; V v = *(global V*)(in + 6); *out = v[0];",
    "int4 v = __builtin_shufflevector(vload4(1, in), vload4(0, in), -1, 2, -1, 0); *out = v.y;",
    "int4 v = __builtin_shufflevector(vload4(1, in), vload4(0, in)); *out = v.y;",
    "*out = __builtin_nontemporal_load(in + 6);",
    "struct {} none[4], other; none[i % 4] = other; *out = sizeof none + 7;",
    "int none[0]; *out = (long)none * 0 + 7;",
    "int far __attribute__((aligned(1 << 28))), t[2] __attribute__((aligned(4096))) = {7, 7}; *out = t[i & 1];",
    "struct __attribute__((packed)) { char c; long l; } s[2] = {{1, 7}, {1, 7}}; *out = s[i & 1].l;",
    "*out = *(int __attribute__((address_space(7)))*)(long)(in + 6) * 0 + 7;",
    "*out = *(int __attribute__((address_space(6)))*)(long)(in + i) > 99 ? 0 : 7;",
    "*out = *(int __attribute__((address_space(270)))*)(long)(in + i) > 99 ? 0 : 7;",
    "int __attribute__((address_space(256)))* p = (int __attribute__((address_space(256)))*)(long)in; *out = p[6];",
    "constant int t[2] __attribute__((section(\".text\"))) = {7, 7}; *out = t[i & 1];",
    "constant int t[2] __attribute__((section(\".init_array\"))) = {7, 7}; *out = t[i & 1];",
    "constant int t[2] __attribute__((section(\".tbss\"), retain)) = {7, 7}; *out = t[i & 1];",
    "constant int t[2] __attribute__((aligned(1 << 28))) = {7, 7}; *out = t[i & 1];",
    "constant int a[1] = {7}; constant long t[2] = {(long)a, (long)a}; *out = *(constant int*)t[i & 1];",
    "int t[4]; __builtin_memcpy(t, in + 6, in[3]); __builtin_memset(t + 1, 0, in[i % 4]); *out = t[0];",
    "*out = __builtin_isfpclass((float)in[i], 0x100) + __builtin_signbit((double)in[i]) + 6;",
    "*out = __builtin_rotateleft8(in[6], 8 * i) + __builtin_bitreverse16(in[i] & 0);",
    "*out = __builtin_roundevenf(in[6] + 0.25f) + __builtin_nearbyint(in[0] * 0.25);",
    "if (in[i] < 0) printf(\"%d %d\", (__int128)i, (_BitInt(7))i); *out = 7;",
    "struct { int a[40]; } s = {i}; if (in[i] < 0) printf(\"%d\", s); *out = 7;",
    "_Complex float z = i; if (in[i] < 0) printf(\"%f %f\", z, (_Float16)i); *out = 7;",
    "__atomic_store_n(out, 7, in[i % 6] - 1);",
    "global int* p = in; __atomic_fetch_add(&p, 24, 5); *out = *__atomic_exchange_n(&p, in, 5);",
    "global int* p = 0; *out = __sync_bool_compare_and_swap(&p, 0, in) + p[5];",
    "bool flag = 0; *out = __atomic_test_and_set(&flag, 5) + flag + 6; __atomic_clear(&flag, 5);",
    "_Float16 x = i; __atomic_fetch_add(&x, 7, 5); *out = x - i;",
    "__bf16 x = i; __atomic_fetch_add(&x, 7, 5); *out = x - i;",
    "*out = __scoped_atomic_fetch_add(in + 6, 0, 5, 2); __scoped_atomic_thread_fence(5, 2);",
    "__atomic_signal_fence(5); __sync_synchronize(); __atomic_thread_fence(i % 6); *out = 7;",
    "*out = __sync_nand_and_fetch(out, 0) + 8;",
    "{ _Pragma(\"STDC FENV_ACCESS ON\") *out = in[6] / 1.0f; }",
    "_Pragma(\"clang loop vectorize(enable) distribute(enable) unroll_count(1000000)\") while (*out < 7) ++*out;",
    "event_t e[2] = {}; e[i % 2] = (event_t)0; wait_group_events(2, e); *out = 7;",
    "const sampler_t t = 7; sampler_t u = t; *out = 7;",
    "float x = 0, y = as_float(7), z; __atomic_exchange(&x, &y, &z, 5); __atomic_load(&x, &z, 2); *out = as_int(z);",
    "int x = 0, old = 0, y = 7; __atomic_compare_exchange(&x, &old, &y, 1, in[i % 6] - 1, 0); *out = x;",
    "struct { short a, b; } x, y = {7, 0}; __atomic_store(&x, &y, 5); *out = x.a;",
    "_BitInt(100) x = in[i]; x = x << 70 >> 35 >> 35; *out = x - in[i] + 7;",
    "typedef __bf16 __attribute__((ext_vector_type(4))) V; V v = (__bf16)in[6]; *out = (v * v / v)[i % 4];",
    "*out = __builtin_elementwise_max((__bf16)in[6], (__bf16)in[0]) + __builtin_elementwise_floor((__bf16)0.5f);",
    "*out = get_global_size(in[i] + 3) + get_global_id(in[i] + 3) + 6;",
];

const ITEMS: usize = 19;

#[test]
fn whatever_builds_also_runs() {
    let failures: Vec<String> =
        STATEMENTS.iter().filter_map(|text| run(text).err().map(|error| format!("{text}\n    {error}"))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn run(statements: &str) -> Result<(), String> {
    let source = format!(
        "kernel void k(global int* in, global int* all) {{ int i = get_global_id(0); global int* out = all + i; {statements} }}"
    );
    let program = Program::build(source.as_bytes(), b"").map_err(|error| format!("{error:?}"))?.program;
    let oldest = Some(if cfg!(target_arch = "aarch64") { "generic" } else { "x86-64" });
    for (cpu, lanes) in [(None, None), (oldest, None), (oldest, Some(1))] {
        let mut buffers = [(1..=64).collect::<Vec<i32>>(), vec![0; ITEMS]];
        let arguments = buffers.each_mut().map(|buffer| {
            Argument::Buffer(MemoryView {
                address: buffer.as_mut_ptr() as usize,
                size: 4 * buffer.len(),
                read_only: false,
            })
        });
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [ITEMS, 1, 1], local: None };
        let options = LaunchOptions { cpu, lanes, ..LaunchOptions::default() };
        // SAFETY: `buffers` outlives the launch, and is read only once that has run.
        let launch = unsafe { Launch::new(&Kernel::new(&program.kernels()[0]), &range, &arguments, &options) };
        let launch = launch.map_err(|error| format!("{cpu:?}, {lanes:?}: {error:?}"))?;
        launch.run(0..launch.units());
        if buffers[1] != [7; ITEMS] {
            return Err(format!("{cpu:?}, {lanes:?}: {:?}, {:?}", buffers[1], launch.finish()));
        }
    }
    Ok(())
}
