//! Turns C's pointers into references, after the checks that can be made.
//!
//! The caller of each function here promises that the pointer is null or valid, as the header asks.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::mem::MaybeUninit;
use core::slice;

use crate::status::{Result, Status};

pub(crate) fn check<T>(pointer: *const T) -> Result {
    match pointer {
        _ if pointer.is_null() => Err(Status::NullPointer),
        _ if !pointer.is_aligned() => Err(Status::Misaligned),
        _ => Ok(()),
    }
}

/// A place for a result.
pub(crate) unsafe fn out<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: it is not null and it is aligned, so it is valid.
    check(pointer).map(|()| unsafe { &mut *pointer.cast() })
}

pub(crate) unsafe fn input<'a>(bytes: *const u8, len: usize) -> Result<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    // SAFETY: it is not null, so it is valid for `len` bytes.
    check_buffer(bytes, len).map(|()| unsafe { slice::from_raw_parts(bytes, len) })
}

pub(crate) unsafe fn room<'a>(bytes: *mut u8, len: usize) -> Result<&'a mut [MaybeUninit<u8>]> {
    if len == 0 {
        return Ok(&mut []);
    }
    // SAFETY: it is not null, so it is valid for `len` bytes.
    check_buffer(bytes, len).map(|()| unsafe { slice::from_raw_parts_mut(bytes.cast(), len) })
}

/// A negative length, such as that of a failed `read`, arrives as a huge one.
fn check_buffer(bytes: *const u8, len: usize) -> Result {
    check(bytes).and(isize::try_from(len).map(drop).map_err(|_| Status::InvalidArgument))
}

/// A buffer that is filled as far as it reaches, and the place for the length of all that was meant for it.
pub(crate) struct Output<'a> {
    room: &'a mut [MaybeUninit<u8>],
    len: usize,
    stored_len: &'a mut MaybeUninit<usize>,
}

impl Output<'_> {
    pub(crate) unsafe fn new(buffer: *mut u8, capacity: usize, len: *mut usize) -> Result<Self> {
        // SAFETY: the caller's promise covers both pointers.
        unsafe { Ok(Self { room: room(buffer, capacity)?, len: 0, stored_len: out(len)? }) }
    }

    pub(crate) unsafe fn for_text(
        buffer: *mut c_char,
        capacity: usize,
        len: *mut usize,
    ) -> Result<Self> {
        // SAFETY: the same promise is passed on.
        unsafe { Self::new(buffer.cast(), capacity, len) }
    }

    pub(crate) fn free(&self) -> usize {
        self.room.len().saturating_sub(self.len)
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let room = self.room.get_mut(self.len..).unwrap_or_default();
        room.iter_mut().zip(bytes).for_each(|(place, &byte)| _ = place.write(byte));
        self.len = self.len.saturating_add(bytes.len());
    }

    pub(crate) fn finish(self) -> Result {
        self.stored_len.write(self.len);
        if self.len <= self.room.len() { Ok(()) } else { Err(Status::BufferTooSmall) }
    }

    /// Text that does not fit leaves an empty string, and never a part that could pass for all.
    pub(crate) fn finish_with_text(mut self, text: &dyn fmt::Display) -> Result {
        let _never_fails = write!(self, "{text}");
        self.stored_len.write(self.len);
        let fits = self.free() > 0;
        if let Some(end) = self.room.get_mut(if fits { self.len } else { 0 }) {
            end.write(0);
        }
        if fits { Ok(()) } else { Err(Status::BufferTooSmall) }
    }
}

impl Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}
