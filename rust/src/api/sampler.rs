//! Samplers.

#![forbid(unsafe_code)]

use super::error::{Result, ensure};
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use super::pointer::In;
use super::properties::{self, Properties};
use crate::runtime::{Context, Identity, Sampler};
use opencl_sys::*;
use std::sync::Arc;

pub fn create(
    context: Arc<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Arc<Sampler>> {
    describe(context, normalized, addressing, filter).map(Arc::new)
}

pub fn create_with_properties(context: Arc<Context>, list: In<u64>) -> Result<Arc<Sampler>> {
    let names = [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
    let list = Properties::read(list, &names, CL_INVALID_VALUE)?;
    let [normalized, addressing, filter] = names.map(|name| list.get(name).map(|it| it.min(u32::MAX.into()) as u32));
    let (addressing, filter) = (addressing.unwrap_or(CL_ADDRESS_CLAMP), filter.unwrap_or(CL_FILTER_NEAREST));
    let sampler = describe(context, normalized.unwrap_or(CL_TRUE), addressing, filter)?;
    Ok(Arc::new(Sampler { property_list: list.0, ..sampler }))
}

fn describe(
    context: Arc<Context>,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<Sampler> {
    let is_known = normalized <= CL_TRUE
        && matches!(addressing, CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT)
        && matches!(filter, CL_FILTER_NEAREST | CL_FILTER_LINEAR);
    ensure(is_known, CL_INVALID_VALUE, "unknown coordinate, addressing or filter mode")?;
    Ok(Sampler {
        identity: Identity::default(),
        context,
        normalized: normalized == CL_TRUE,
        addressing,
        filter,
        property_list: Vec::new(),
    })
}

pub fn info(sampler: Handle<Sampler>, name: cl_sampler_info) -> Result<Info> {
    sampler.inspect(|sampler, references| match name {
        CL_SAMPLER_REFERENCE_COUNT => Ok(references.into()),
        CL_SAMPLER_CONTEXT => Info::handle(&sampler.context),
        CL_SAMPLER_NORMALIZED_COORDS => Ok(sampler.normalized.into()),
        CL_SAMPLER_ADDRESSING_MODE => Ok(sampler.addressing.into()),
        CL_SAMPLER_FILTER_MODE => Ok(sampler.filter.into()),
        CL_SAMPLER_PROPERTIES => Ok(properties::info(Some(&sampler.property_list))),
        _ => Err(UNKNOWN_QUERY),
    })
}
