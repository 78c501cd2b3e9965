//! Contexts.

use super::device;
use super::error::{Result, ensure, error};
use super::handle::{ApiObject, Handle};
use super::info::{Info, UNKNOWN_QUERY};
use super::platform;
use super::pointer::{In, UserData};
use crate::runtime::{Context, Destructors, Device, ErrorHandler, Platform};
use opencl_sys::*;
use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::Arc;

type Notify = Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;
pub type ObjectCallback = Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>;

pub fn create(
    properties: In<isize>,
    count: cl_uint,
    devices: In<cl_device_id>,
    notify: Notify,
    data: UserData,
) -> Result<Arc<Context>> {
    let (properties, handler) = (read_properties(properties)?, error_handler(notify, data)?);
    ensure(count > 0, CL_INVALID_VALUE, "a context needs a device")?;
    // SAFETY: `count` is the list's length.
    let devices = unsafe { devices.list(count) };
    Ok(Context::new(distinct(devices.objects()?), properties, handler))
}

pub fn create_from_type(
    properties: In<isize>,
    wanted: cl_device_type,
    notify: Notify,
    data: UserData,
) -> Result<Arc<Context>> {
    let (properties, handler) = (read_properties(properties)?, error_handler(notify, data)?);
    platform::get()?;
    Ok(Context::new(vec![device::find(wanted, false)?.clone()], properties, handler))
}

pub fn distinct(devices: Vec<Arc<Device>>) -> Vec<Arc<Device>> {
    let firsts = devices.iter().enumerate().filter(|&(index, device)| device.position_in(&devices) == Some(index));
    firsts.map(|(_, device)| device.clone()).collect()
}

/// The list with its terminator, or nothing for null.
fn read_properties(properties: In<isize>) -> Result<Vec<isize>> {
    let mut list = Vec::new();
    // SAFETY: the list goes on until its terminator, where the loop ends.
    while let Some(name) = unsafe { properties.at(list.len()) } {
        if name == 0 {
            list.push(0);
            break;
        }
        ensure(!list.iter().step_by(2).any(|&seen| seen == name), CL_INVALID_PROPERTY, "a property is given twice")?;
        // SAFETY: a value follows each name.
        let value = unsafe { properties.at(list.len() + 1) }.unwrap_or(0);
        match name {
            CL_CONTEXT_PLATFORM => drop(Handle::<Platform>::new(value as cl_platform_id).get()?),
            CL_CONTEXT_INTEROP_USER_SYNC => ensure(matches!(value, 0 | 1), CL_INVALID_PROPERTY, "not a cl_bool")?,
            _ => return Err(error(CL_INVALID_PROPERTY, "unknown context property; there is no OpenGL sharing")),
        }
        list.extend([name, value]);
    }
    Ok(list)
}

fn error_handler(notify: Notify, data: UserData) -> Result<Option<ErrorHandler>> {
    ensure_callback_for_data(notify.is_some(), data)?;
    Ok(notify.map(|notify| -> ErrorHandler {
        Box::new(move |message| {
            let message = CString::new(message.replace('\0', " ")).expect("no NUL is left");
            // SAFETY: the application's callback, with the arguments that OpenCL gives it.
            unsafe { notify(message.as_ptr(), ptr::null(), 0, data.get()) }
        })
    }))
}

pub fn ensure_callback_for_data(has_callback: bool, data: UserData) -> Result {
    ensure(has_callback || data.is_null(), CL_INVALID_VALUE, "there is user data but no callback")
}

pub fn info(context: Handle<Context>, name: cl_context_info) -> Result<Info> {
    context.inspect(|context, references| match name {
        CL_CONTEXT_REFERENCE_COUNT => Ok(references.into()),
        CL_CONTEXT_NUM_DEVICES => Ok((context.devices.len() as u32).into()),
        CL_CONTEXT_DEVICES => Info::handles(&context.devices),
        CL_CONTEXT_PROPERTIES => Ok(Info::properties(&context.properties)),
        _ => Err(UNKNOWN_QUERY),
    })
}

pub fn on_destruction(context: Handle<Context>, callback: ObjectCallback, data: UserData) -> Result {
    add_destructor(context, |context| &context.destructors, callback, data)
}

pub fn add_destructor<T: ApiObject>(
    handle: Handle<T>,
    destructors: impl FnOnce(&T) -> &Destructors,
    callback: ObjectCallback,
    data: UserData,
) -> Result {
    let address = handle.raw() as usize;
    handle.inspect(|object, _| {
        let callback = callback.ok_or(error(CL_INVALID_VALUE, "the callback is null"))?;
        // SAFETY: the application's callback, with the arguments that OpenCL gives it.
        destructors(object).add(move || unsafe { callback(address as *mut c_void, data.get()) });
        Ok(())
    })
}
