//! Copies of a launch's memory objects, on which it can run without an effect.
//!
//! Arguments that overlap have copies that overlap alike.

use super::kernel::Kernel;
use super::options::LaunchOptions;
use crate::abi::{Argument, Safety};
use crate::sys::memory::{ALIGNMENT, Block, Purpose};
use itertools::Itertools;
use std::ops::Range;

pub struct Snapshot<'a> {
    /// Valid for as long as the snapshot lives.
    pub arguments: Vec<Argument<'a>>,
    _copies: Vec<Block>,
}

/// Whether the launch can reach only its arguments.
pub fn is_possible(kernel: &Kernel, options: &LaunchOptions) -> bool {
    options.safety != Safety::Off && options.shared_memory.is_none() && !kernel.signature().follows_pointers
}

/// The addresses to copy: those of each argument that `may_change`, with all that overlap it.
pub fn spans(arguments: &[Argument], may_change: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let views = arguments.iter().enumerate().filter_map(|(index, it)| Some((index, it.view()?)));
    let spans = views.map(|(index, view)| (view.address..view.address + view.size, may_change(index)));
    let sorted = spans.filter(|(span, _)| !span.is_empty()).sorted_by_key(|(span, _)| span.start);
    let joined = sorted.coalesce(|one, next| match next.0.start < one.0.end {
        true => Ok((one.0.start..one.0.end.max(next.0.end), one.1 || next.1)),
        false => Err((one, next)),
    });
    joined.filter_map(|(span, changes)| changes.then_some(span)).collect()
}

impl<'a> Snapshot<'a> {
    /// `None` if the device has no memory to spare.
    ///
    /// # Safety
    /// The arguments' memory must be readable, and `spans` must be [theirs](spans).
    pub unsafe fn new(originals: &[Argument<'a>], spans: &[Range<usize>]) -> Option<Snapshot<'a>> {
        let (mut arguments, mut copies) = (originals.to_vec(), Vec::new());
        for span in spans {
            let misalignment = span.start % ALIGNMENT;
            let copy = Block::new(misalignment + span.len(), Purpose::OptionalScratch)?;
            let start = copy.address() + misalignment;
            // SAFETY: the span is readable by the contract, and the new block has room for it.
            unsafe { std::ptr::copy_nonoverlapping(span.start as *const u8, start as *mut u8, span.len()) };
            for argument in &mut arguments {
                if let Argument::Buffer(view) | Argument::Image(view, _) = argument
                    && span.contains(&view.address)
                {
                    view.address = start + (view.address - span.start);
                }
            }
            copies.push(copy);
        }
        Some(Snapshot { arguments, _copies: copies })
    }
}
