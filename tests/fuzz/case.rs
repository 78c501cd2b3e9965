//! All that a seed decides besides the kernel's text: the index space, the options and the memory.

use fastrand::Rng;
use jocl_rs::jit::{NdRange, Safety};

/// The length of every input. It exceeds each index that a portable kernel forms.
pub const INPUT_LENGTH: usize = 4096;
/// The cells for each kind of atomic operation.
pub const CELLS: usize = 8;
/// The most words that a work-item reports at its end.
pub const RESULT_WORDS: usize = 24;
/// Bytes on each side of a buffer, which no kernel may change.
pub const MARGIN: usize = 256;
const MARGIN_BYTE: u8 = 0xa5;
const MOST_ITEMS: usize = 700;

#[derive(Debug)]
pub struct Case {
    pub seed: u64,
    /// OpenCL defines all that the kernel does. Otherwise it relies on what only we define: stray indices, division
    /// by zero, overflow, and barriers that some work-items have left.
    pub portable: bool,
    pub range: NdRange,
    pub safety: Safety,
    pub cpu: Option<&'static str>,
    /// The kernel's one scalar argument, `n`.
    pub n: i32,
}

/// A kernel parameter and its memory, margins included.
#[derive(Clone, PartialEq)]
pub struct Buffer {
    pub declaration: &'static str,
    words: Vec<u128>,
    pub size: usize,
}

impl Case {
    pub fn new(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let portable = rng.u8(..3) != 0;
        let range = loop {
            let range = random_range(&mut rng, portable);
            if range.global.iter().product::<usize>() <= MOST_ITEMS {
                break range;
            }
        };
        let modes: &[Safety] = if portable { &[Safety::Guard, Safety::Strict, Safety::Off] } else { &[Safety::Guard] };
        Case {
            seed,
            portable,
            range,
            safety: pick(&mut rng, modes),
            cpu: pick(&mut rng, &[None, None, Some("haswell"), Some("x86-64-v2")]),
            n: rng.i32(1..60),
        }
    }

    pub fn items(&self) -> usize {
        self.range.global.iter().product()
    }

    pub fn buffers(&self) -> Vec<Buffer> {
        let mut rng = Rng::with_seed(!self.seed);
        let items = self.items();
        let integers = |bytes: usize| move |rng: &mut Rng| integer(rng, bytes);
        vec![
            Buffer::new("global const uchar *in8", INPUT_LENGTH, &mut rng, integers(1)),
            Buffer::new("global const short *in16", INPUT_LENGTH, &mut rng, integers(2)),
            Buffer::new("global const int *in32", INPUT_LENGTH, &mut rng, integers(4)),
            Buffer::new("global const int *other32", INPUT_LENGTH, &mut rng, integers(4)),
            Buffer::new("global const ulong *in64", INPUT_LENGTH, &mut rng, integers(8)),
            Buffer::new("global const float *inf", INPUT_LENGTH, &mut rng, |r| (real(r) as f32).to_ne_bytes().into()),
            Buffer::new("constant double *ind", INPUT_LENGTH, &mut rng, |rng| real(rng).to_ne_bytes().into()),
            Buffer::new("global int *dense", items, &mut rng, integers(4)),
            Buffer::new("global uchar *triples", 3 * items, &mut rng, integers(1)),
            Buffer::new("global uint *quads", 4 * items, &mut rng, integers(4)),
            Buffer::new("global long *scattered", items, &mut rng, integers(8)),
            Buffer::new("global int *flags", CELLS, &mut rng, integers(4)),
            Buffer::new("volatile global int *cells", 8 * CELLS, &mut rng, integers(4)),
            Buffer::new("volatile global long *wide", 8 * CELLS, &mut rng, integers(8)),
            Buffer::new("global ulong *results", RESULT_WORDS * items, &mut rng, |_| vec![0; 8]),
        ]
    }
}

impl Buffer {
    fn new(declaration: &'static str, length: usize, rng: &mut Rng, element: impl Fn(&mut Rng) -> Vec<u8>) -> Buffer {
        let mut bytes = vec![MARGIN_BYTE; MARGIN];
        (0..length).for_each(|_| bytes.extend(element(rng)));
        let size = bytes.len() - MARGIN;
        bytes.resize(bytes.len() + MARGIN, MARGIN_BYTE);
        let words = bytes.as_chunks().0.iter().map(|word| u128::from_ne_bytes(*word)).collect();
        Buffer { declaration, words, size }
    }

    /// The first element, which is 16-byte aligned.
    pub fn start(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast::<u8>().wrapping_add(MARGIN)
    }

    pub fn has_intact_margins(&self) -> bool {
        self.bytes().take(MARGIN).chain(self.bytes().skip(MARGIN + self.size)).all(|byte| byte == MARGIN_BYTE)
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words.iter().flat_map(|word| word.to_ne_bytes())
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn random_range(rng: &mut Rng, portable: bool) -> NdRange {
    let dimensions = pick(rng, &[1, 1, 2, 2, 3]);
    let (mut offset, mut global, mut local) = ([0; 3], [1; 3], [1; 3]);
    for axis in 0..dimensions {
        let sizes: &[usize] =
            if axis == 0 { &[1, 2, 3, 7, 8, 8, 16, 16, 17, 32, 48, 64, 100] } else { &[1, 2, 3, 4, 8] };
        local[axis] = pick(rng, sizes);
        global[axis] = local[axis] * pick(rng, &[1, 2, 3, 5, 11]);
        offset[axis] = pick(rng, &[0, 0, 0, 1, 16, 37]);
    }
    if dimensions > 1 && rng.u8(..4) == 0 {
        // Long enough for lanes to lie along it.
        global[1] = local[1] * 70usize.div_ceil(local[1]);
    }
    if !portable && rng.u8(..8) == 0 {
        // An `int` or `uint` id wraps inside the range.
        offset[0] = pick(rng, &[1 << 31, 1 << 32]) - 5;
    }
    NdRange { dimensions: dimensions as u32, offset, global, local: (rng.u8(..4) != 0).then_some(local) }
}

/// Mostly small, so that comparisons go both ways, with the extremes among the rest.
fn integer(rng: &mut Rng, bytes: usize) -> Vec<u8> {
    let sign_bit = 1u64 << (8 * bytes - 1);
    let value = match rng.u8(..10) {
        0..5 => rng.i64(-4..20) as u64,
        5 => pick(rng, &[0, u64::MAX, sign_bit, sign_bit - 1]),
        _ => rng.u64(..),
    };
    value.to_le_bytes()[..bytes].to_vec()
}

fn real(rng: &mut Rng) -> f64 {
    match rng.u8(..40) {
        0 => pick(rng, &[0.0, -0.0, f64::INFINITY, f64::NAN, 1e20, -3e9]),
        1..12 => f64::from(rng.i8(-8..8)) / 2.0,
        _ => rng.f64() * 200.0 - 100.0,
    }
}
