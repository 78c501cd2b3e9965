//! The built-in device and its sub-devices. A sub-device is a cap on the threads that one command uses.

#![forbid(unsafe_code)]

use super::Identity;
use super::settings;
use crate::sys::sync::LazyLock;
use std::sync::Arc;

pub struct Device {
    pub identity: Identity,
    pub parent: Option<Arc<Device>>,
    pub compute_units: usize,
    /// The property list that made this sub-device, with its terminator.
    pub partition: Vec<isize>,
}

impl Device {
    pub const MAX_GROUP_SIZE: usize = crate::abi::MAX_GROUP_ITEMS;
    pub const LOCAL_MEMORY_BYTES: u64 = 256 << 10;

    pub fn root() -> &'static Arc<Device> {
        static ROOT: LazyLock<Arc<Device>> = LazyLock::new(|| {
            let compute_units = settings::fixed().threads;
            Arc::new(Device { identity: Identity::default(), parent: None, compute_units, partition: Vec::new() })
        });
        &ROOT
    }

    pub fn sub_device(self: &Arc<Self>, compute_units: usize, partition: Vec<isize>) -> Arc<Device> {
        Arc::new(Device { identity: Identity::default(), parent: Some(self.clone()), compute_units, partition })
    }

    /// This device, its parent, and so on.
    pub fn lineage(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Device>> {
        std::iter::successors(Some(self), |device| device.parent.as_ref())
    }

    pub fn position_in(self: &Arc<Self>, devices: &[Arc<Device>]) -> Option<usize> {
        devices.iter().position(|device| Arc::ptr_eq(device, self))
    }
}
