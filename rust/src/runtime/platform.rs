//! The platform, which holds nothing but the name by which the application knows it.

#![forbid(unsafe_code)]

use super::Identity;

pub struct Platform {
    pub identity: Identity,
}
