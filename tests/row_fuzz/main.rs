//! Differential fuzzing of stretches and jammed rows, which the general fuzzer's kernels hardly ever get. A random
//! kernel must leave the same bytes in the code that has them as on one lane, and have a fault in both or in neither.
//!
//! Its indices are sums of ids and arguments, which often leave the buffers or wrap around. No two work-items write one
//! element. It reads `FUZZ_SEED` and `FUZZ_COUNT`.

use fastrand::Rng;
use jocl_rs::compiler::TYPICAL_CPUS;
use jocl_rs::jit::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Program, check_cpu};

const QUICK_BATCH: u64 = 40;
/// Elements before and behind each buffer, which must stay as they are.
const FENCE: usize = 256;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// An integer that moves evenly along a row, nearly everywhere.
fn index(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(rng, &["x", "i", "-x", "2 * x", "i + a", "b - i", "x + 3 * b", "y"]).to_owned();
    }
    let form = pick(
        rng,
        &[
            "# + a",
            "b - (#)",
            "min((T)(#), (T)a)",
            "max((T)(#), (T)b)",
            "(#) % (T)(y + 40)",
            "(#) / (T)(a | 1)",
            "(#) & 127",
            "(#) >> 6",
            "(uint)(#)",
            "(int)(#)",
            "x == a ? b : #",
            "# + y * w",
        ],
    );
    let depth = rng.u32(..depth);
    form.replace('#', &format!("({})", index(rng, depth)))
}

fn condition(rng: &mut Rng) -> String {
    let (left, relation) = (index(rng, 1), pick(rng, &["<", "<=", ">", ">=", "==", "!="]));
    format!("(T)({left}) {relation} (T)({})", pick(rng, &["a", "b", "0", "y", "x + b", "w - 1", "in[x] % 300"]))
}

fn straight_statement(rng: &mut Rng) -> String {
    let effect = match rng.u8(..4) {
        0 => format!("sum += {};", index(rng, 2)),
        1 => "out[own] += sum;".to_owned(),
        _ => format!("sum = 3 * sum + in[{}];", index(rng, 2)),
    };
    if rng.bool() { format!("if ({}) {effect}\n", condition(rng)) } else { effect + "\n" }
}

fn product(rng: &mut Rng) -> String {
    let guard =
        pick(rng, &["", "if (y >= a) return;", "if (x < b || y == 5) return;", "if (a - y > 9) out[own] *= 2;"]);
    let of_row = pick(rng, &["in[y * 7 + k]", "in[y + b]", "(y < b ? k : y)"]);
    let shared = pick(rng, &["in[k * w + x]", "in[x * 9 + k]", "in[x - k + b]"]);
    format!(
        "{guard}\nfor (int k = 0; k < 70 + (a & 3); k++) {} += {of_row} * {shared};\n",
        pick(rng, &["sum", "out[own]"])
    )
}

fn source(rng: &mut Rng, is_product: bool) -> String {
    let body = if is_product { product(rng) } else { (0..rng.u8(1..5)).map(|_| straight_statement(rng)).collect() };
    format!(
        "typedef {} T;
        kernel void k(global const uint* in, global uint* out, int w, int a, int b) {{
            T x = get_global_id(0), y = get_global_id(1), i = y * w + x, own = {};
            {} sum = 1;
            {body}out[own] += sum;
        }}",
        pick(rng, &["int", "int", "uint", "long"]),
        pick(rng, &["i", "i", "i + b", "a - i", "2 * i"]),
        if is_product { "float" } else { "uint" },
    )
}

/// Returns the output with its fences, and whether there was a fault.
fn run(
    kernel: &Kernel,
    range: &NdRange,
    lengths: [usize; 2],
    values: [i32; 3],
    options: &LaunchOptions,
) -> (Vec<u32>, bool) {
    let mut buffers = lengths.map(|length| Vec::from_iter((0..length + 2 * FENCE).map(|it| it as u32 % 13 + 1)));
    let views = buffers.iter_mut().zip(lengths).map(|(buffer, length)| {
        Argument::Buffer(MemoryView {
            address: buffer[FENCE..].as_mut_ptr() as usize,
            size: 4 * length,
            read_only: false,
        })
    });
    let values = values.map(i32::to_ne_bytes);
    let arguments: Vec<Argument> = views.chain(values.iter().map(|it| Argument::Value(it))).collect();
    // SAFETY: `buffers` owns the memory, and is not touched until the launch has run.
    let launch = unsafe { Launch::new(kernel, range, &arguments, options) }.unwrap();
    launch.run(launch.units() / 3..launch.units());
    launch.run(0..launch.units() / 3);
    let [_, out] = buffers;
    (out, launch.finish().report.is_some())
}

fn try_seed(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let is_product = seed.is_multiple_of(4);
    let source = source(rng, is_product);
    let kernel = Kernel::new(&Program::build(source.as_bytes(), b"-w").unwrap().program.kernels()[0]);
    for _ in 0..3 {
        let global = if is_product {
            [rng.usize(64..80), rng.usize(64..72), 1]
        } else {
            [rng.usize(64..400), rng.usize(1..9), 1]
        };
        let range =
            NdRange { dimensions: 2, offset: [pick(rng, &[0, 0, 5]), pick(rng, &[0, 0, 1]), 0], global, local: None };
        let items = range.items() as i32;
        let lengths = [0; 2].map(|_| pick(rng, &[items - 1, items, items + 1, items / 2, 3 * items]) as usize);
        let mut argument = || {
            let near = pick(rng, &[0, 0, 0, 64, 64, items, i32::MAX, -items]);
            near.wrapping_add(if rng.bool() { rng.i32(-1..2) } else { rng.i32(-100..100) })
        };
        let values = [global[0] as i32, argument(), argument()];
        let cpu = pick(rng, &[None, Some(TYPICAL_CPUS[0]), Some(TYPICAL_CPUS[1])]).filter(|it| check_cpu(it).is_ok());
        let hot = LaunchOptions { hot: true, cpu, lanes: pick(rng, &[None, Some(4), Some(16)]), ..Default::default() };
        let one_lane = LaunchOptions { lanes: Some(1), cpu, ..Default::default() };
        let [actual, expected] = [&hot, &one_lane].map(|options| run(&kernel, &range, lengths, values, options));
        assert!(actual == expected, "seed {seed}: {range:?}, {lengths:?}, {values:?}\n{source}");
    }
}

#[test]
fn stretches_and_jammed_rows_compute_what_one_lane_does() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect("a number"));
    let first = number("FUZZ_SEED", 0);
    (first..first + number("FUZZ_COUNT", QUICK_BATCH)).for_each(try_seed);
}
