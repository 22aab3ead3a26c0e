//! One of two iterators, as one type.

/// One of two iterators with the same type of item. Its methods are always inlined, since they are
/// in a renderer's loop over each glyph.
#[derive(Clone)]
pub(crate) enum Either<L, R> {
    Left(L),
    Right(R),
}

impl<L: Iterator, R: Iterator<Item = L::Item>> Iterator for Either<L, R> {
    type Item = L::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<L::Item> {
        match self {
            Self::Left(items) => items.next(),
            Self::Right(items) => items.next(),
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, L::Item) -> B>(self, first: B, step: F) -> B {
        match self {
            Self::Left(items) => items.fold(first, step),
            Self::Right(items) => items.fold(first, step),
        }
    }
}
