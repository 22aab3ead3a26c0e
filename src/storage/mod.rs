//! Memory that the caller supplies. The core allocates nothing by itself.

pub(crate) mod ids;
pub(crate) mod pool;

/// A slice of memory that may be able to grow.
///
/// Arrays, slices and heapless vectors implement it, and so does `CappedVec` with the `alloc`
/// feature. The first contents do not matter. After that the contents must stay as the core left
/// them, and the length must never fall; breaking that gives wrong results but nothing unsafe.
pub trait Storage<T = u8> {
    /// All the memory there is now.
    fn slice(&self) -> &[T];

    /// All the memory there is now, for writing.
    fn slice_mut(&mut self) -> &mut [T];

    /// Grows to at least `len` items, or as near to that as it can. The default does not grow.
    fn try_grow(&mut self, len: usize) {
        let _ = len;
    }
}

impl<T> Storage<T> for [T] {
    fn slice(&self) -> &[T] {
        self
    }

    fn slice_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> Storage<T> for [T; N] {
    fn slice(&self) -> &[T] {
        self
    }

    fn slice_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, S: Storage<T> + ?Sized> Storage<T> for &mut S {
    fn slice(&self) -> &[T] {
        (**self).slice()
    }

    fn slice_mut(&mut self) -> &mut [T] {
        (**self).slice_mut()
    }

    fn try_grow(&mut self, len: usize) {
        (**self).try_grow(len);
    }
}

impl<T: Default, L: heapless::LenType, const N: usize> Storage<T> for heapless::Vec<T, N, L> {
    fn slice(&self) -> &[T] {
        self
    }

    fn slice_mut(&mut self) -> &mut [T] {
        self
    }

    fn try_grow(&mut self, len: usize) {
        while self.len() < len && self.push(T::default()).is_ok() {}
    }
}

/// Storage whose length is part of its type, so that a constructor can check it in a constant.
#[diagnostic::on_unimplemented(
    message = "the length of `{Self}` is not known at compile time",
    note = "use `Screen::try_new` for a slice, or `Screen::on_heap`"
)]
pub trait FixedStorage<T>: Storage<T> {
    /// How many items it can hold.
    const CAPACITY: usize;
}

impl<T, const N: usize> FixedStorage<T> for [T; N] {
    const CAPACITY: usize = N;
}

impl<T, S: FixedStorage<T>> FixedStorage<T> for &mut S {
    const CAPACITY: usize = S::CAPACITY;
}

impl<T: Default, L: heapless::LenType, const N: usize> FixedStorage<T> for heapless::Vec<T, N, L> {
    const CAPACITY: usize = N;
}

/// Storage on the heap that starts empty and grows on demand, up to a limit.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct CappedVec<T = u8> {
    items: alloc::vec::Vec<T>,
    cap: usize,
}

#[cfg(feature = "alloc")]
impl<T> CappedVec<T> {
    /// Storage that never holds more than `cap` items. Nothing is allocated yet.
    pub const fn new(cap: usize) -> Self {
        Self { items: alloc::vec::Vec::new(), cap }
    }
}

#[cfg(feature = "alloc")]
impl<T: Default> Storage<T> for CappedVec<T> {
    fn slice(&self) -> &[T] {
        &self.items
    }

    fn slice_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    fn try_grow(&mut self, len: usize) {
        let len = len.min(self.cap);
        // Capacity doubles but length does not, so pages that nobody needs stay untouched.
        if len > self.items.capacity() {
            let capacity = self.items.capacity().saturating_mul(2).clamp(len, self.cap);
            if self.items.try_reserve_exact(capacity - self.items.len()).is_err() {
                return;
            }
        }
        if len > self.items.len() {
            self.items.resize_with(len, T::default);
        }
    }
}

/// The storage's memory, grown to `len` if it is shorter and can be.
#[inline]
pub(crate) fn grown<T>(storage: &mut (impl Storage<T> + ?Sized), len: usize) -> &mut [T] {
    if storage.slice().len() < len {
        storage.try_grow(len);
    }
    storage.slice_mut()
}

/// `copy_within`, but on bare metal a plain loop: `memmove` takes 1.3 KB of a Cortex-M0's flash.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn move_within<T: Copy>(items: &mut [T], from: core::ops::Range<usize>, to: usize) {
    if !crate::BARE_METAL {
        return items.copy_within(from, to);
    }
    for step in 0..from.len() {
        let offset = if to < from.start { step } else { from.len() - 1 - step };
        // Left to itself, the compiler moves a large item with `memmove` after all.
        items[to + offset] = core::hint::black_box(items[from.start + offset]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heapless_vector_grows_to_its_capacity_and_keeps_its_contents() {
        let mut storage = heapless::Vec::<u8, 8>::new();
        grown(&mut storage, 2).copy_from_slice(b"ab");
        assert_eq!(grown(&mut storage, 100), b"ab\0\0\0\0\0\0");
        assert_eq!(grown(&mut storage, 1).len(), 8);
    }

    #[cfg(feature = "alloc")]
    #[test]
    fn a_capped_vector_never_passes_its_cap() {
        let mut storage = CappedVec::<u8>::new(100);
        grown(&mut storage, 70).fill(1);
        assert_eq!(grown(&mut storage, 71).len(), 71);
        assert_eq!(grown(&mut storage, 1000).len(), 100);
        assert_eq!(storage.items.capacity(), 100);
        assert_eq!(storage.slice()[..70], [1; 70]);
    }
}
