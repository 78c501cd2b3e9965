//! The platform, which holds nothing but the name by which the application knows it.

use super::Identity;

pub struct Platform {
    pub identity: Identity,
}
