//! Bytes between the areas of scratch memory, which show in tests whether compiled code has written outside them.

#![cfg_attr(not(test), forbid(unsafe_code))]

use super::scratch::Scratch;
use std::ops::Range;

/// The room before and after an area. A multiple of every object's alignment.
pub const CANARY_BYTES: u64 = 512;
const PATTERN: u8 = 0xc5;

/// Empty unless the launch has canaries.
#[derive(Default)]
pub struct Canaries(Vec<Canary>);

struct Canary {
    /// Offsets into the scratch.
    place: Range<u64>,
    byte: u8,
    /// What it lies behind.
    after: String,
}

#[derive(Debug, thiserror::Error)]
#[error("internal error: the canary after {after} was overwritten")]
pub struct Overwritten<'a> {
    after: &'a str,
}

impl Canaries {
    pub fn add(&mut self, place: Range<u64>, after: &str) {
        self.0.push(Canary { place, byte: PATTERN, after: after.into() });
    }

    /// For padding that compiled code clears, and has no other use for.
    pub fn add_zeroed(&mut self, place: Range<u64>, after: &str) {
        self.0.push(Canary { place, byte: 0, after: after.into() });
    }

    pub fn paint(&self, scratch: &mut Scratch) {
        self.0.iter().for_each(|canary| canary.bytes(scratch).fill(canary.byte));
    }

    /// Fails if a canary has changed since it was painted.
    pub fn check(&self, scratch: &mut Scratch) -> Result<(), Overwritten<'_>> {
        let is_intact = |canary: &Canary, bytes: &[u8]| {
            // One `memcmp` with itself, which is fast in a debug build too.
            bytes.is_empty() || (bytes[0] == canary.byte && bytes[1..] == bytes[..bytes.len() - 1])
        };
        let changed = self.0.iter().find(|canary| !is_intact(canary, canary.bytes(scratch)));
        changed.map_or(Ok(()), |canary| Err(Overwritten { after: &canary.after }))
    }
}

impl Canary {
    fn bytes<'a>(&self, scratch: &'a mut Scratch) -> &'a mut [u8] {
        &mut scratch.bytes()[self.place.start as usize..self.place.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use crate::jit::{Argument, Kernel, Launch, LaunchOptions, NdRange, Outcome, Program, Safety};

    /// The outcome of an unchecked write to element `at` of `array`.
    fn write_to(array: &str, at: i32) -> Outcome {
        let source = format!(
            "kernel void k(local int* given, int at) {{
                local int shared[8];
                volatile int own[8];
                shared[at & 7] = own[at & 7];
                {array}[at] = 1;
                barrier(CLK_LOCAL_MEM_FENCE);
                given[0] = own[at & 3] + shared[at & 3];
            }}"
        );
        let program = Program::build(source.as_bytes(), b"").unwrap().program;
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [2, 1, 1], local: Some([2, 1, 1]) };
        let options = LaunchOptions { safety: Safety::Off, lanes: Some(1), canaries: true, ..LaunchOptions::default() };
        let at = at.to_ne_bytes();
        let arguments = [Argument::Local { size: 32 }, Argument::Value(&at)];
        // SAFETY: there is no buffer, and each write out of bounds lands in the scratch.
        let launch = unsafe { Launch::new(&Kernel::new(&program.kernels()[0]), &range, &arguments, &options) }.unwrap();
        launch.run(0..launch.units());
        launch.finish()
    }

    #[test]
    fn a_write_beside_an_area_fails_the_launch() {
        assert_eq!(write_to("given", 7), Outcome::default());
        for (array, at, after) in
            [("given", 8, "given"), ("given", -1, "the spill area"), ("shared", 8, "shared"), ("own", 8, "own")]
        {
            let Outcome { report, failed, .. } = write_to(array, at);
            assert_eq!(report.unwrap(), format!("k: internal error: the canary after {after} was overwritten"));
            assert!(failed);
        }
    }
}
