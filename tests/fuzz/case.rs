//! All that a seed decides besides the kernel's text and data: its theme, the index space and the options.

use crate::device::{Range, Safety};
use fastrand::Rng;
use jocl_rs::compiler::TYPICAL_CPUS;
use std::ffi::CStr;

/// The seeds below this have full-sized kernels of every kind of statement, and run on every number of lanes.
pub const THOROUGH_SEEDS: u64 = 60;
const MAX_ITEMS: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    /// Every kind of statement.
    Mixed,
    /// Little but long loops, often on one work-item or one lane, where a loop vectorizer takes them.
    Loops,
    /// A short kernel on so many work-items, and so often, that the tuner tries other code.
    Repeated,
}

#[derive(Debug)]
pub struct Case {
    pub seed: u64,
    pub theme: Theme,
    /// OpenCL defines all that the kernel does. Otherwise it relies on what only we define: invalid indices, division
    /// by zero, overflow, and barriers that some work-items have left.
    pub portable: bool,
    /// The kernel has [statements](crate::opencl_3) of OpenCL C 3.0 among the others.
    pub is_opencl_3: bool,
    pub range: Range,
    pub safety: Safety,
    pub cpu: Option<&'static str>,
    /// The lane counts to run on, written as in `FUZZ_LANES`.
    pub lanes: &'static str,
    /// The kernel's one scalar argument, `n`.
    pub n: i32,
    /// What `n` changes to between repeated launches.
    pub other_n: i32,
}

impl Case {
    pub fn new(seed: u64) -> Case {
        let mut rng = Rng::with_seed(seed);
        let theme = match rng.u8(..32) {
            _ if seed < THOROUGH_SEEDS => Theme::Mixed,
            0 => Theme::Repeated,
            1..13 => Theme::Loops,
            _ => Theme::Mixed,
        };
        let portable = rng.u8(..if theme == Theme::Mixed { 3 } else { 6 }) != 0;
        let range = match theme {
            Theme::Repeated => large_range(&mut rng),
            Theme::Loops if portable && rng.bool() => {
                Range { dimensions: 1, offset: [0; 3], global: [1; 3], local: Some([1; 3]) }
            }
            _ => std::iter::repeat_with(|| random_range(&mut rng, portable))
                .find(|range| range.global.iter().product::<usize>() <= MAX_ITEMS)
                .expect("an endless search"),
        };
        let modes: &[Safety] = match theme {
            _ if !portable => &[Safety::Guard],
            _ => &[Safety::Guard, Safety::Guard, Safety::Strict, Safety::Off],
        };
        let lanes: &[&str] = match theme {
            _ if seed < THOROUGH_SEEDS => &["4,8,16,32,auto,1"],
            Theme::Repeated => &["auto"],
            _ if !portable => &["4", "8", "16", "32", "auto"],
            Theme::Loops if range.global == [1; 3] => &["auto"],
            Theme::Loops => &["1", "1", "8", "auto", "auto"],
            Theme::Mixed => &["1", "4", "8", "16", "32", "auto", "auto"],
        };
        let n = rng.i32(1..60);
        Case {
            seed,
            theme,
            portable,
            is_opencl_3: seed >= THOROUGH_SEEDS && seed.is_multiple_of(3),
            range,
            safety: pick(&mut rng, modes),
            cpu: pick(&mut rng, &[None, None, Some(TYPICAL_CPUS[0]), Some(TYPICAL_CPUS[1])]),
            lanes: pick(&mut rng, lanes),
            n,
            other_n: (n + rng.i32(0..58)) % 59 + 1,
        }
    }

    pub fn build_options(&self) -> &'static CStr {
        if self.is_opencl_3 { c"-w -cl-std=CL3.0" } else { c"-w" }
    }

    pub fn items(&self) -> usize {
        self.range.global.iter().product()
    }

    /// The length of every input. It exceeds each index that a portable kernel forms.
    pub fn input_length(&self) -> usize {
        4096 + if self.items() > MAX_ITEMS { 4 * self.items() } else { 0 }
    }

    /// The elements of `rows` that each work-item has to itself.
    pub fn row_length(&self) -> usize {
        match self.items() {
            ..=64 => 512,
            65..=MAX_ITEMS => 32,
            _ => 4,
        }
    }

    /// The words that a work-item reports at its end.
    pub fn result_words(&self) -> usize {
        if self.theme == Theme::Repeated { 1 } else { 24 }
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn random_range(rng: &mut Rng, portable: bool) -> Range {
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
    Range { dimensions: dimensions as u32, offset, global, local: (rng.u8(..4) != 0).then_some(local) }
}

/// Has the 32,768 work-items from which the second launch already gets specialised code.
fn large_range(rng: &mut Rng) -> Range {
    let (dimensions, global, local) = pick(
        rng,
        &[
            (1, [32768, 1, 1], [64, 1, 1]),
            (1, [33003, 1, 1], [57, 1, 1]),
            (2, [256, 128, 1], [16, 4, 1]),
            (2, [100, 333, 1], [20, 3, 1]),
            (3, [70, 30, 16], [7, 2, 2]),
        ],
    );
    Range { dimensions, offset: [pick(rng, &[0, 0, 37]), 0, 0], global, local: (rng.u8(..3) == 0).then_some(local) }
}
