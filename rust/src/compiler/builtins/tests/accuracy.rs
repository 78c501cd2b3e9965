//! The math functions that we write or correct, against `libm` in double precision and OpenCL's bounds.

use super::{run, view};
use crate::abi::Argument;
use std::f64::consts::{FRAC_PI_2, PI};

/// A call in OpenCL C, its bound in ulp, and its reference.
type Function = (&'static str, f64, fn(f64, f64) -> f64);

const FUNCTIONS: &[Function] = &[
    ("exp(x)", 3.0, |x, _| libm::exp(x)),
    ("exp2(x)", 3.0, |x, _| libm::exp2(x)),
    ("exp10(x)", 3.0, |x, _| libm::pow(10.0, x)),
    ("expm1(x)", 3.0, |x, _| libm::expm1(x)),
    ("sinh(x)", 4.0, |x, _| libm::sinh(x)),
    ("cosh(x)", 4.0, |x, _| libm::cosh(x)),
    ("tanh(x)", 5.0, |x, _| libm::tanh(x)),
    ("log(x)", 3.0, |x, _| libm::log(x)),
    ("log2(x)", 3.0, |x, _| libm::log2(x)),
    ("log10(x)", 3.0, |x, _| libm::log10(x)),
    ("log1p(x)", 2.0, |x, _| libm::log1p(x)),
    ("sin(x)", 4.0, |x, _| libm::sin(x)),
    ("cos(x)", 4.0, |x, _| libm::cos(x)),
    ("(sincos(x, &y), y)", 4.0, |x, _| libm::cos(x)),
    ("tan(x)", 5.0, |x, _| libm::tan(x)),
    ("sinpi(x)", 4.0, |x, _| sinpi(x)),
    ("asin(x)", 4.0, |x, _| libm::asin(x)),
    ("atan(x)", 5.0, |x, _| libm::atan(x)),
    ("atan2(x, y)", 6.0, libm::atan2),
    ("pow(x, y)", 16.0, libm::pow),
    // The largest exponents that stay finite, on the bases whose logarithm is hardest.
    ("pow(fabs(x) < 2 ? fabs(x) : 1.414f, 2040)", 16.0, |x, _| {
        libm::pow(if x.abs() < 2.0 { x.abs() } else { 1.414f32.into() }, 2040.0)
    }),
    ("pown(x, -3)", 16.0, |x, _| libm::pow(x, -3.0)),
    ("rootn(x, -1)", 16.0, |x, _| 1.0 / x),
    ("erf(x)", 16.0, |x, _| libm::erf(x)),
    ("erfc(x)", 16.0, |x, _| libm::erfc(x)),
    ("tgamma(x)", 16.0, |x, _| libm::tgamma(x)),
    ("fmod(x, y)", 0.0, libm::fmod),
    ("remainder(x, y)", 0.0, libm::remainder),
    ("ldexp(x, -130)", 0.5, |x, _| libm::scalbn(x, -130)),
    ("ldexp(x, 1100)", 0.5, |x, _| libm::scalbn(x, 1100)),
];

fn sinpi(x: f64) -> f64 {
    let whole = x.round();
    let sign = if whole % 2.0 == 0.0 { 1.0 } else { -1.0 };
    if x - whole == 0.0 { 0f64.copysign(x) } else { sign * libm::sin(PI * (x - whole)) }
}

/// Every pair of special values, and then seeded pairs from the ranges where functions change their method.
fn inputs() -> Vec<[f64; 2]> {
    // The last two lie closest of all floats and all doubles to a multiple of pi / 2.
    let special = [0.0, 0.5, 1.0, 2.0, 3.0, 1e-45, 1e-320, 3e38, 1.7e308, f64::INFINITY, f64::NAN];
    let special = special.into_iter().chain([libm::scalbn(16367173.0, 72), libm::scalbn(6381956970095103.0, 797)]);
    let special: Vec<f64> = special.flat_map(|x| [x, -x]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut sample = || match (random.u8(..7), 2.0 * random.f64() - 1.0) {
        (0, _) => f64::from_bits(random.u64(..)),
        (1, _) => f32::from_bits(random.u32(..)).into(),
        (2, _) => f64::from(random.u16(..)) * FRAC_PI_2,
        (3, unit) => 1.0 + libm::scalbn(unit, random.i32(-12..0)),
        (4, unit) => libm::scalbn(unit, random.i32(-2..40)),
        (5, unit) => 110.0 * unit,
        (_, unit) => 750.0 * unit,
    };
    let pairs = special.iter().flat_map(|&x| special.iter().map(move |&y| [x, y]));
    pairs.chain((0..20_000).map(|_| [sample(), sample()])).collect()
}

struct Precision {
    name: &'static str,
    digits: i32,
    lowest_exponent: i32,
    round: fn(f64) -> f64,
}

const SINGLE: Precision = Precision { name: "float", digits: 24, lowest_exponent: -126, round: |x| (x as f32).into() };
const DOUBLE: Precision = Precision { name: "double", digits: 53, lowest_exponent: -1022, round: |x| x };

impl Precision {
    /// A zero of the wrong sign, and a NaN for a number, are infinitely wrong.
    fn error_in_ulp(&self, result: f64, exact: f64) -> f64 {
        if result.to_bits() == (self.round)(exact).to_bits() || (result.is_nan() && exact.is_nan()) {
            return 0.0;
        }
        if result == exact || !result.is_finite() || !exact.is_finite() {
            return f64::INFINITY;
        }
        libm::scalbn((result - exact).abs(), self.digits - 1 - libm::ilogb(exact).max(self.lowest_exponent))
    }

    fn check(&self, cpu: Option<&str>) {
        let mut inputs: Vec<_> = inputs().into_iter().map(|pair| pair.map(self.round)).collect();
        let mut results = vec![0f64; inputs.len()];
        for (call, bound, reference) in FUNCTIONS {
            let source = format!(
                "kernel void k(global double *in, global double *out) {{
                    size_t i = get_global_id(0);
                    {} x = in[2 * i], y = in[2 * i + 1];
                    out[i] = {call};
                }}",
                self.name
            );
            let arguments = [view(&mut inputs), view(&mut results)].map(Argument::Buffer);
            assert_eq!(run(&source, inputs.len(), &arguments, cpu), None);
            for (&[x, y], &result) in inputs.iter().zip(&results) {
                let exact = reference(x, y);
                assert!(
                    self.error_in_ulp(result, exact) <= *bound,
                    "{call} at {x:e}, {y:e}: {result:e}, not {exact:e}"
                );
            }
        }
    }
}

#[test]
fn single_precision_is_within_bounds() {
    SINGLE.check(None);
}

/// Every Arm CPU has it.
#[cfg(target_arch = "x86_64")]
#[test]
fn single_precision_is_within_bounds_without_fma() {
    SINGLE.check(Some("x86-64-v2"));
}

/// PyOpenCL's tests allow 2e-7 from another library's result, which leaves about one ulp to each.
#[test]
fn the_arc_tangent_is_closer_than_opencl_requires() {
    let mut data: Vec<f32> = (0..100_000).map(|index| index as f32 * 1e-4).collect();
    let inputs = data.clone();
    let source = "kernel void k(global float *x) { x[get_global_id(0)] = atan(x[get_global_id(0)]); }";
    assert_eq!(run(source, inputs.len(), &[Argument::Buffer(view(&mut data))], None), None);
    for (x, result) in inputs.into_iter().zip(data) {
        assert!((f64::from(result) - libm::atan(x.into())).abs() < 1.2e-7, "atan({x}) is not {result}");
    }
}

#[test]
fn double_precision_is_within_bounds() {
    DOUBLE.check(None);
}
