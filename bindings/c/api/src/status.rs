//! How a call went.

use core::ffi::c_char;

/// How a call went. After an error nothing has changed.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It worked.
    Ok = 0,
    /// A pointer is null.
    NullPointer,
    /// A pointer is not aligned for its type, or memory not to `glasstty_alignment()`.
    Misaligned,
    /// The memory is too short for the handle, or for the new size.
    MemoryTooSmall,
    /// The buffer is too short. The length that is needed has been stored.
    BufferTooSmall,
    /// The handle is of another type, was never set up, or has been moved.
    InvalidHandle,
    /// A number is out of its range, or text is not UTF-8.
    InvalidArgument,
    /// A callback has tried to use the handle in a way that the running call does not allow.
    Busy,
    /// Read the terminal's replies until there are none, and try again.
    RepliesWaiting,
    /// The input has been finished.
    Finished,
}

pub(crate) type Result<T = ()> = core::result::Result<T, Status>;

/// Lets the body of a function use `?`.
pub(crate) fn status(body: impl FnOnce() -> Result) -> Status {
    body().err().unwrap_or(Status::Ok)
}

impl From<glasstty::Error> for Status {
    fn from(error: glasstty::Error) -> Self {
        match error {
            glasstty::Error::StorageTooSmall => Self::MemoryTooSmall,
            glasstty::Error::RepliesFull => Self::RepliesWaiting,
            glasstty::Error::Finished => Self::Finished,
            _ => Self::InvalidArgument,
        }
    }
}

/// A `glasstty_status` in English, as a static string.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_status_text(status: u32) -> *const c_char {
    let texts = [
        c"no error",
        c"a pointer is null",
        c"a pointer is misaligned",
        c"the memory is too small",
        c"the buffer is too small",
        c"the handle is not valid",
        c"an argument is not valid",
        c"the handle is in use",
        c"the terminal's replies must be read first",
        c"the input has been finished",
    ];
    texts.get(status as usize).unwrap_or(&c"an unknown status").as_ptr()
}
