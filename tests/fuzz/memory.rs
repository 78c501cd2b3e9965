//! The kernel's buffers: their random contents, and the canaries around them.

use crate::case::{Case, pick};
use fastrand::Rng;

/// The cells for each kind of atomic operation.
pub const CELLS: usize = 8;
/// Bytes on each side of a buffer, which no kernel may change. A long loop that runs off its array ends within them.
const MARGIN: usize = 4096;
const CANARY: u8 = 0xa5;
const ALARM: &str = "global int *alarm";

enum Element {
    /// Of so many bytes.
    Integer(usize),
    Float,
    Double,
    /// Of so many bytes.
    Zero(usize),
}

/// A parameter's declaration, its elements and their number.
type Parameter = (&'static str, Element, fn(&Case) -> usize);

const PARAMETERS: [Parameter; 17] = [
    ("global const uchar *in8", Element::Integer(1), Case::input_length),
    ("global const short *in16", Element::Integer(2), Case::input_length),
    ("global const int *in32", Element::Integer(4), Case::input_length),
    ("global const int *other32", Element::Integer(4), Case::input_length),
    ("global const ulong *in64", Element::Integer(8), Case::input_length),
    ("global const float *inf", Element::Float, Case::input_length),
    ("constant double *ind", Element::Double, Case::input_length),
    ("global int *dense", Element::Integer(4), Case::items),
    ("global uchar *triples", Element::Integer(1), |case| 3 * case.items()),
    ("global uint *quads", Element::Integer(4), |case| 4 * case.items()),
    ("global long *scattered", Element::Integer(8), Case::items),
    ("global uint *rows", Element::Integer(4), |case| case.row_length() * case.items()),
    ("global int *flags", Element::Integer(4), |_| CELLS),
    ("volatile global int *cells", Element::Integer(4), |_| 8 * CELLS),
    ("volatile global long *wide", Element::Integer(8), |_| 8 * CELLS),
    ("global ulong *results", Element::Zero(8), |case| case.result_words() * case.items()),
    (ALARM, Element::Zero(4), |_| 1),
];

/// A kernel parameter and its memory, margins included.
#[derive(Clone)]
pub struct Buffer {
    declaration: &'static str,
    words: Vec<u128>,
    pub size: usize,
}

pub fn declarations() -> impl Iterator<Item = &'static str> {
    PARAMETERS.iter().map(|parameter| parameter.0)
}

pub fn parameter_types() -> impl Iterator<Item = &'static str> {
    declarations().map(|declaration| declaration.trim_end_matches(char::is_alphanumeric))
}

pub fn initial(case: &Case) -> Vec<Buffer> {
    let mut rng = Rng::with_seed(!case.seed);
    PARAMETERS.iter().map(|(name, element, length)| Buffer::new(name, element, length(case), &mut rng)).collect()
}

/// Takes the outputs back to `initial`. The inputs stay, so that damage to them is still seen later.
pub fn reset(buffers: &mut [Buffer], initial: &[Buffer]) {
    let outputs = buffers.iter_mut().zip(initial).filter(|(buffer, _)| !buffer.is_input());
    outputs.for_each(|(buffer, initial)| buffer.words.copy_from_slice(&initial.words));
}

/// Fails if a kernel has changed a margin, or has found one of its own canary arrays changed.
pub fn check_canaries(buffers: &[Buffer]) -> Result<(), String> {
    for buffer in buffers {
        let (before, rest) = buffer.bytes().split_at(MARGIN);
        let (content, after) = rest.split_at(buffer.size);
        if before != [CANARY; MARGIN] || after[..MARGIN] != [CANARY; MARGIN] {
            return Err(format!("a write beside `{}`", buffer.declaration));
        }
        if buffer.declaration == ALARM && content != [0; 4] {
            return Err("a write to a private or local canary array".to_owned());
        }
    }
    Ok(())
}

pub fn compare(expected: &[Buffer], actual: &[Buffer]) -> Result<(), String> {
    for (expected, actual) in expected.iter().zip(actual).filter(|(expected, actual)| expected.words != actual.words) {
        let mut pairs = expected.bytes().iter().zip(actual.bytes()).skip(MARGIN).enumerate();
        if let Some((offset, (expected, found))) = pairs.find(|(_, (expected, found))| expected != found) {
            return Err(format!("byte {offset} of `{}` is {found:#04x}, not {expected:#04x}", actual.declaration));
        }
    }
    Ok(())
}

impl Buffer {
    fn new(declaration: &'static str, element: &Element, length: usize, rng: &mut Rng) -> Buffer {
        let mut bytes = vec![CANARY; MARGIN];
        for _ in 0..length {
            match *element {
                Element::Integer(size) => bytes.extend_from_slice(&integer(rng, size).to_le_bytes()[..size]),
                Element::Float => bytes.extend_from_slice(&(real(rng) as f32).to_ne_bytes()),
                Element::Double => bytes.extend_from_slice(&real(rng).to_ne_bytes()),
                Element::Zero(size) => bytes.extend_from_slice(&[0; 8][..size]),
            }
        }
        let size = bytes.len() - MARGIN;
        bytes.resize((bytes.len() + MARGIN).next_multiple_of(size_of::<u128>()), CANARY);
        let words = bytes.as_chunks().0.iter().map(|word| u128::from_ne_bytes(*word)).collect();
        Buffer { declaration, words, size }
    }

    /// The first element, which is 16-byte aligned.
    pub fn start(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast::<u8>().wrapping_add(MARGIN)
    }

    fn is_input(&self) -> bool {
        self.declaration.contains("const")
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: these are the bytes of `words`, which have no padding.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().cast(), size_of_val(&self.words[..])) }
    }
}

/// Mostly small, so that comparisons go both ways, with the extremes among the rest.
fn integer(rng: &mut Rng, bytes: usize) -> u64 {
    let sign_bit = 1u64 << (8 * bytes - 1);
    match rng.u8(..10) {
        0..5 => rng.i64(-4..20) as u64,
        5 => pick(rng, &[0, u64::MAX, sign_bit, sign_bit - 1]),
        _ => rng.u64(..),
    }
}

fn real(rng: &mut Rng) -> f64 {
    match rng.u8(..40) {
        0 => pick(rng, &[0.0, -0.0, f64::INFINITY, f64::NAN, 1e20, -3e9]),
        1..12 => f64::from(rng.i8(-8..8)) / 2.0,
        _ => rng.f64() * 200.0 - 100.0,
    }
}
