//! What sanitized code may assume of a launch: that each work-item has elements of its own in an object.
//!
//! The compiler knows offsets such as `4 * (y * width + x)` only as formulas. Each launch puts in its numbers.

use serde::{Deserialize, Serialize};

/// The most that an index of 32 bits covers before it wraps.
const MAX_ELEMENTS: i128 = 1 << 32;

/// An integer in the [argument block](super::argument_block), of which the bits of `mask` count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Input {
    pub offset: u64,
    pub bytes: usize,
    pub mask: i64,
}

/// A sum of products, each of a constant and some inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formula(pub Vec<(i64, Vec<Input>)>);

/// An id of a work-item, as a digit of its offsets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Digit {
    pub stride: Formula,
    /// How many values it has in the launch.
    pub count: Formula,
    /// And among the work-items that get to the accesses.
    pub limits: Vec<Formula>,
}

/// What one access adds to the digits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub start: Formula,
    /// The stride of each other variable, and how many values that has from 0 on, if it is known.
    pub steps: Vec<(Formula, Option<Formula>)>,
    pub bytes: u64,
}

/// Together the `digits` tell apart all work-items that share the object.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ownership {
    /// By which a launch that refutes it asks for other code.
    pub number: usize,
    pub digits: Vec<Digit>,
    pub reaches: Vec<Reach>,
    pub component_bytes: u64,
}

impl Input {
    pub fn read(self, argument_block: &[u8]) -> i64 {
        let bytes = argument_block[self.offset as usize..][..self.bytes].iter().rev();
        bytes.fold(0, |higher, &byte| higher << 8 | i64::from(byte))
    }
}

impl Formula {
    /// `None` where it matters whether code reads an input with a sign.
    fn value(&self, read: &dyn Fn(Input) -> i64) -> Option<i128> {
        let times = |product: i64, &input: &Input| {
            let value = i32::try_from(read(input)).ok().filter(|&it| it >= 0)?;
            product.checked_mul(i64::from(value) & input.mask)
        };
        self.0.iter().map(|(constant, inputs)| inputs.iter().try_fold(*constant, times).map(i128::from)).sum()
    }
}

impl Ownership {
    /// Whether no two work-items reach the same byte.
    pub fn holds(&self, read: &dyn Fn(Input) -> i64) -> bool {
        self.is_injective(&|formula| formula.value(read).filter(|it| it.abs() <= i64::MAX.into())).unwrap_or(false)
    }

    fn is_injective(&self, value: &dyn Fn(&Formula) -> Option<i128>) -> Option<bool> {
        let mut digits = Vec::new();
        for Digit { stride, count, limits } in &self.digits {
            // A comparison without a sign takes a negative limit for a huge one.
            let limits = limits.iter().filter_map(value).filter(|&limit| limit > 0);
            let count = limits.fold(value(count)?, i128::min);
            digits.extend((count > 1).then_some((value(stride)?.abs(), count)));
        }
        digits.sort();
        let (Some(&(spacing, _)), Some(&(top, top_count))) = (digits.first(), digits.last()) else { return Some(true) };
        let extent = top * top_count;
        // As in a number, each digit must step over all that the lower ones cover.
        let are_apart = digits.array_windows().all(|&[(stride, count), (next, _)]| stride * count <= next);

        // What goes past all digits leads to another plane, in which they must fit again. The rest stays below them.
        let (mut plane, mut least, mut end) = (0, i128::MAX, i128::MIN);
        let first = value(&self.reaches.first()?.start)?;
        for Reach { start, steps, bytes } in &self.reaches {
            let mut low = value(start)? - first;
            if low.abs() >= extent {
                plane = greatest_common_divisor(plane, std::mem::take(&mut low).abs());
            }
            let mut high = low;
            for (stride, count) in steps {
                match value(stride)? {
                    stride if stride.abs() >= extent || stride == 0 => {
                        plane = greatest_common_divisor(plane, stride.abs())
                    }
                    stride => {
                        let distance = stride * (value(count.as_ref()?).filter(|&count| count > 0)? - 1);
                        (low, high) = (low.checked_add(distance.min(0))?, high.checked_add(distance.max(0))?);
                    }
                }
            }
            (least, end) = (least.min(low), end.max(high.checked_add((*bytes).into())?));
        }
        let may_wrap = extent > MAX_ELEMENTS * i128::from(self.component_bytes);
        Some(are_apart && end.checked_sub(least)? <= spacing && (plane == 0 || plane >= extent) && !may_wrap)
    }
}

fn greatest_common_divisor(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
