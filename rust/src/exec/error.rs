//! Why a launch can't have what it needs.

#![forbid(unsafe_code)]

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResourceError {
    #[error("{kernel} needs too many work-items")]
    TooManyWorkItems { kernel: String },
    #[error("{kernel} needs too much local and private memory for one work-group")]
    TooMuchScratch { kernel: String },
    #[error(
        "its local and private memory takes {bytes} bytes on one thread, and only {free} bytes of the device's memory \
         are free"
    )]
    DeviceFull { bytes: usize, free: usize },
    #[error("its local and private memory takes {bytes} bytes on one thread, and the system refuses them")]
    Refused { bytes: usize },
    #[error("the sanitizer's shadow memory of {bytes} bytes does not fit the device's memory")]
    NoRoomForShadow { bytes: usize },
    #[error("it has too many work-items for the sanitizer")]
    TooLargeToSanitize,
}
