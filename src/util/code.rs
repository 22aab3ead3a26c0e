//! A function pointer that keeps optional code out of programs that do not name it.

use core::fmt;

/// A pointer to optional code. It follows from the values beside it, so comparisons leave it out.
#[derive(Clone, Copy)]
pub(crate) struct Code<T>(pub(crate) Option<T>);

impl<T> PartialEq for Code<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Code<T> {}

impl<T> fmt::Debug for Code<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

#[cfg(feature = "defmt")]
impl<T> defmt::Format for Code<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "..");
    }
}
