//! Sets of lanes, as the bits of a word.

#![forbid(unsafe_code)]

/// The set bits of a mask, lowest first.
#[inline]
pub fn each_lane(lanes: u64) -> impl Iterator<Item = u64> {
    let some = |rest: u64| (rest != 0).then_some(rest);
    std::iter::successors(some(lanes), move |rest| some(rest & (rest - 1))).map(|rest| rest.trailing_zeros().into())
}
