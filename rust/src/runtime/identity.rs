//! The name by which the layer above knows an object.

#![forbid(unsafe_code)]

use std::sync::OnceLock;

/// Empty until the object is first shown to the application, which most events never are.
#[derive(Default)]
pub struct Identity(OnceLock<Name>);

struct Name {
    address: usize,
    retire: fn(usize),
}

impl Identity {
    pub fn address(&self) -> Option<usize> {
        self.0.get().map(|name| name.address)
    }

    /// `retire` gets `address` back when the object dies, or at once if the object has a name already.
    /// Returns the name that stands.
    pub fn assign(&self, address: usize, retire: fn(usize)) -> usize {
        let name = Name { address, retire };
        self.0.get_or_init(|| name).address
    }
}

impl Drop for Name {
    fn drop(&mut self) {
        (self.retire)(self.address);
    }
}
