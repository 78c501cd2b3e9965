//! The lists of properties that queues, samplers and memory objects are created with from OpenCL 2.0 on.

use super::error::{Result, ensure};
use super::info::Info;
use super::pointer::In;
use opencl_sys::cl_int;

/// Names and values in turn, and then 0. Empty if the application gave null.
pub struct Properties(pub Vec<u64>);

impl Properties {
    /// Fails with `code` for a name that is repeated, or not among those `known`.
    pub fn read(list: In<u64>, known: &[u32], code: cl_int) -> Result<Properties> {
        let mut words: Vec<u64> = Vec::new();
        // SAFETY: the list goes on up to a name of 0, and each other name has a value.
        let at = |index| unsafe { list.at(index) };
        while let Some(name) = at(words.len()) {
            if name == 0 {
                words.push(0);
                break;
            }
            ensure(known.iter().any(|&it| u64::from(it) == name), code, "a property is unknown")?;
            ensure(words.iter().step_by(2).all(|&it| it != name), code, "a property is given twice")?;
            words.extend([name, at(words.len() + 1).unwrap_or_default()]);
        }
        Ok(Properties(words))
    }

    pub fn get(&self, name: u32) -> Option<u64> {
        self.0.chunks_exact(2).find(|pair| pair[0] == name.into()).map(|pair| pair[1])
    }
}

/// The answer to a query for the list that an object was created with.
pub fn info(list: Option<&Vec<u64>>) -> Info {
    Info::words(list.into_iter().flatten().map(|&word| word as usize))
}
