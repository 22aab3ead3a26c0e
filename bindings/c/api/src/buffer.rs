//! One type for a terminal's buffers, wherever they are.

use glasstty::storage::Storage;

#[derive(Debug)]
pub(crate) enum Buffer<T: 'static = u8> {
    /// A part of the caller's memory.
    Lent(&'static mut [T]),
    #[cfg(not(target_os = "none"))]
    OnHeap(glasstty::storage::CappedVec<T>),
}

impl<T: Default> Storage<T> for Buffer<T> {
    fn slice(&self) -> &[T] {
        match self {
            Self::Lent(items) => items,
            #[cfg(not(target_os = "none"))]
            Self::OnHeap(items) => items.slice(),
        }
    }

    fn slice_mut(&mut self) -> &mut [T] {
        match self {
            Self::Lent(items) => items,
            #[cfg(not(target_os = "none"))]
            Self::OnHeap(items) => items.slice_mut(),
        }
    }

    #[cfg(not(target_os = "none"))]
    fn try_grow(&mut self, len: usize) {
        if let Self::OnHeap(items) = self {
            items.try_grow(len);
        }
    }
}
