//! How a native method fails.

#![forbid(unsafe_code)]

use crate::api::settings::SettingError;
use opencl_sys::{CL_SUCCESS, cl_int};

pub enum Error {
    /// An OpenCL error code, which Java returns.
    Status(cl_int),
    /// Thrown as an `IllegalArgumentException`.
    NotDirect,
    /// Thrown as a `CLException`.
    Message(Box<str>),
    /// Java has thrown.
    Pending,
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<cl_int> for Error {
    fn from(status: cl_int) -> Error {
        Error::Status(status)
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::Message(message.into())
    }
}

impl From<SettingError> for Error {
    fn from(error: SettingError) -> Error {
        error.to_string().into()
    }
}

impl From<jni::errors::Error> for Error {
    #[cold]
    fn from(error: jni::errors::Error) -> Error {
        match error {
            jni::errors::Error::JavaException => Error::Pending,
            // The crate's text for this one leaves out the cause, such as a lack of memory.
            jni::errors::Error::JniCall(cause) => format!("a JNI call failed: {cause}").into(),
            other => other.to_string().into(),
        }
    }
}

pub fn check(status: cl_int) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status.into()) }
}

pub fn require(condition: bool, status: cl_int) -> Result<()> {
    if condition { Ok(()) } else { Err(status.into()) }
}
