//! A value in the caller's memory, with its buffers behind it, or else on the heap.

#[cfg(not(target_os = "none"))]
use alloc::boxed::Box;
use core::cell::{Ref, RefCell, RefMut};
use core::ffi::c_void;
use core::{mem, slice};

use crate::pointers::{check, out, room};
use crate::status::{Result, Status};

const ALIGNMENT: usize = 8;

/// The memory of every handle must be aligned to this, which is 8. That of `malloc` is, and so is an
/// array of `uint64_t` on the usual targets.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_alignment() -> usize {
    ALIGNMENT
}

/// What C's pointer to a `T` really points to. The cell keeps a callback from changing what is being read.
#[repr(C, align(8))]
struct Handle<T> {
    /// Its address, mixed with the type's salt.
    tag: usize,
    #[cfg(not(target_os = "none"))]
    is_on_heap: bool,
    value: RefCell<T>,
}

/// The callers of these methods promise that each pointer is null or valid, as the header asks.
pub(crate) trait Opaque: Sized + 'static {
    const SALT: usize;
    const BYTES: usize = {
        assert!(align_of::<Handle<Self>>() == ALIGNMENT);
        size_of::<Handle<Self>>()
    };

    /// `build` gets `buffer_bytes` of zeros, which start at an aligned address.
    unsafe fn create(
        (memory, len): (*mut c_void, usize),
        buffer_bytes: usize,
        result: *mut *mut Self,
        build: impl FnOnce(Buffers) -> Result<Self>,
    ) -> Result {
        let handle: *mut Handle<Self> = memory.cast();
        check(handle)?;
        // SAFETY: the caller's promise covers both pointers.
        let (result, len) = unsafe { (out(result)?, room(memory.cast(), len)?.len()) };
        if len.checked_sub(Self::BYTES).is_none_or(|rest| rest < buffer_bytes) {
            return Err(Status::MemoryTooSmall);
        }
        // SAFETY: the memory is aligned and long enough for both parts, which do not overlap. It stays
        // in place for as long as the handle is used, which is what `'static` stands for.
        unsafe {
            let buffers: *mut u8 = handle.add(1).cast();
            buffers.write_bytes(0, buffer_bytes);
            let value = build(Buffers(slice::from_raw_parts_mut(buffers, buffer_bytes)))?;
            handle.write(Handle {
                tag: handle.addr() ^ Self::SALT,
                #[cfg(not(target_os = "none"))]
                is_on_heap: false,
                value: RefCell::new(value),
            });
        }
        result.write(handle.cast());
        Ok(())
    }

    #[cfg(not(target_os = "none"))]
    fn into_heap(self) -> *mut Self {
        let mut handle = Box::new(Handle { tag: 0, is_on_heap: true, value: RefCell::new(self) });
        handle.tag = (&raw const *handle).addr() ^ Self::SALT;
        Box::into_raw(handle).cast()
    }

    #[cfg(not(target_os = "none"))]
    unsafe fn free(pointer: *mut Self) -> Result {
        let handle: *mut Handle<Self> = pointer.cast();
        // SAFETY: the borrow shows that this is a handle, and that no call is using it. Only `into_heap`
        // sets the flag, so it is a box.
        unsafe {
            Self::borrow_mut(pointer)?;
            if !(*handle).is_on_heap {
                return Err(Status::InvalidHandle);
            }
            drop(Box::from_raw(handle));
        }
        Ok(())
    }

    unsafe fn borrow<'a>(pointer: *const Self) -> Result<Ref<'a, Self>> {
        // SAFETY: the same promise is passed on.
        unsafe { cell(pointer) }?.try_borrow().map_err(|_| Status::Busy)
    }

    unsafe fn borrow_mut<'a>(pointer: *mut Self) -> Result<RefMut<'a, Self>> {
        // SAFETY: the same promise is passed on.
        unsafe { cell(pointer) }?.try_borrow_mut().map_err(|_| Status::Busy)
    }
}

unsafe fn cell<'a, T: Opaque>(pointer: *const T) -> Result<&'a RefCell<T>> {
    let handle: *const Handle<T> = pointer.cast();
    check(handle)?;
    // SAFETY: every type of handle starts with a tag, and only `create` and `into_heap` write this one, with a `T` behind it.
    unsafe {
        if handle.cast::<usize>().read() == handle.addr() ^ T::SALT {
            Ok(&(*handle).value)
        } else {
            Err(Status::InvalidHandle)
        }
    }
}

/// The memory behind a handle that has not been given out yet.
pub(crate) struct Buffers(&'static mut [u8]);

impl Buffers {
    pub(crate) fn take(&mut self, len: usize) -> &'static mut [u8] {
        let (taken, rest) = mem::take(&mut self.0).split_at_mut_checked(len).unwrap_or_default();
        self.0 = rest;
        taken
    }
}
