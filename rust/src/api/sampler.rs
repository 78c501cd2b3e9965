//! Samplers.

#![forbid(unsafe_code)]

use super::error::{Result, ensure};
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use crate::runtime::{Context, Identity, Sampler};
use opencl_sys::*;
use std::sync::Arc;

pub fn create(
    context: Arc<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Arc<Sampler>> {
    let is_known = normalized <= CL_TRUE
        && matches!(addressing, CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT)
        && matches!(filter, CL_FILTER_NEAREST | CL_FILTER_LINEAR);
    ensure(is_known, CL_INVALID_VALUE, "unknown coordinate, addressing or filter mode")?;
    Ok(Arc::new(Sampler {
        identity: Identity::default(),
        context,
        normalized: normalized == CL_TRUE,
        addressing,
        filter,
    }))
}

pub fn info(sampler: Handle<Sampler>, name: cl_sampler_info) -> Result<Info> {
    sampler.inspect(|sampler, references| match name {
        CL_SAMPLER_REFERENCE_COUNT => Ok(references.into()),
        CL_SAMPLER_CONTEXT => Info::handle(&sampler.context),
        CL_SAMPLER_NORMALIZED_COORDS => Ok(sampler.normalized.into()),
        CL_SAMPLER_ADDRESSING_MODE => Ok(sampler.addressing.into()),
        CL_SAMPLER_FILTER_MODE => Ok(sampler.filter.into()),
        _ => Err(UNKNOWN_QUERY),
    })
}
