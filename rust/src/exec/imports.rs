//! Every function that compiled code can call: our own entry points, and what the code generator uses for the
//! instructions that a CPU lacks.

#![forbid(unsafe_code)]

use super::{access, runtime_calls};
use crate::abi::symbol;
use half::{bf16, f16};

macro_rules! c_function {
    (|$($parameter:ident: $ty:ty),*| -> $result:ty $body:block) => {{
        extern "C" fn function($($parameter: $ty),*) -> $result $body
        function as *const () as usize
    }};
}

macro_rules! from_libm {
    ($parameters:tt $($float:ident $double:ident),*) => {
        [$(from_libm!(@ $parameters $float f32), from_libm!(@ $parameters $double f64)),*]
    };
    (@ ($($parameter:ident),*) $name:ident $ty:ty) => {
        (stringify!($name), c_function!(|$($parameter: $ty),*| -> $ty { libm::$name($($parameter),*) }))
    };
}

/// A 16-bit float is passed in the low bits of the register that a `float` would fill.
fn in_register(bits: u16) -> f32 {
    f32::from_bits(bits.into())
}

fn half_from_double(value: f64) -> f16 {
    f16::from_f32(round_to_odd(value))
}

/// Keeps a second rounding, to a narrower type, right.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(toward_zero | u32::from(f64::from(nearest) != value))
}

pub fn imports() -> Vec<(&'static str, usize)> {
    let own = [
        (symbol::ACCESS, access::access as *const () as usize),
        (symbol::NOTIFY, runtime_calls::runtime_call as *const () as usize),
        (symbol::ARRIVE, runtime_calls::check_barrier as *const () as usize),
        ("memset", libc::memset as *const () as usize),
        ("memcpy", libc::memcpy as *const () as usize),
        ("nearbyintf", c_function!(|x: f32| -> f32 { libm::rintf(x) })),
        ("nearbyint", c_function!(|x: f64| -> f64 { libm::rint(x) })),
        ("__extendhfsf2", c_function!(|half: f32| -> f32 { f16::from_bits(half.to_bits() as u16).to_f32() })),
        ("__truncsfhf2", c_function!(|value: f32| -> f32 { in_register(f16::from_f32(value).to_bits()) })),
        ("__truncdfhf2", c_function!(|value: f64| -> f32 { in_register(half_from_double(value).to_bits()) })),
        ("__truncsfbf2", c_function!(|value: f32| -> f32 { in_register(bf16::from_f32(value).to_bits()) })),
        ("__truncdfbf2", c_function!(|x: f64| -> f32 { in_register(bf16::from_f32(round_to_odd(x)).to_bits()) })),
        ("__divti3", c_function!(|n: i128, d: i128| -> i128 { n.checked_div(d).unwrap_or(n) })),
        ("__modti3", c_function!(|n: i128, d: i128| -> i128 { n.checked_rem(d).unwrap_or(0) })),
        ("__udivti3", c_function!(|n: u128, d: u128| -> u128 { n.checked_div(d).unwrap_or(n) })),
        ("__umodti3", c_function!(|n: u128, d: u128| -> u128 { n.checked_rem(d).unwrap_or(0) })),
    ];
    let rounding =
        from_libm!((x) floorf floor, ceilf ceil, truncf trunc, rintf rint, roundf round, roundevenf roundeven);
    [&own[..], &rounding, &from_libm!((x, y) fmodf fmod), &from_libm!((x, y, z) fmaf fma)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_just_past_a_tie_between_halves_rounds_away() {
        let tie = 1.0 + 2f64.powi(-11);
        assert_eq!(half_from_double(tie).to_bits(), 0x3c00);
        assert_eq!(half_from_double(tie + 2f64.powi(-40)).to_bits(), 0x3c01);
        assert_eq!(half_from_double(-1e300), f16::NEG_INFINITY);
    }
}
