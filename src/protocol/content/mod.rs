//! The optional content types, `text/styled` and `text/lines`.
//!
//! Their *logical text* is that of their spans, with one LF between two lines. Only a program that
//! names one of [`ContentSupport`]'s values links any of this.

mod markup;
mod rules;
mod write;

pub(crate) use markup::{Cost, Markup, PrefixReader, Stretch};
pub(super) use rules::SERIAL_MASK;
pub(super) use write::Writer;

use crate::protocol::wire::message::spans::{HasSchema, has_schema};
use crate::protocol::wire::message::{ContentTypes, Edit, ErrorCode};

/// Which optional content types an [`Adapter`](super::Adapter), a [`Store`](super::Store) or a
/// [`Terminal`](crate::terminal::Terminal) takes, and so which the endpoint lists.
#[derive(Clone, Copy, Debug)]
pub struct ContentSupport(pub(super) Option<&'static Listing>);

/// What an endpoint needs in order to list some types. It reaches their code only through this.
#[derive(Debug)]
pub(super) struct Listing {
    /// Whether it has `text/styled`, and `text/lines`.
    has: [bool; 2],
    types: ContentTypes<'static>,
    pub(super) has_schema: HasSchema,
    /// Checks an edit against its Block's content type, and counts the scalars that it adds. The
    /// `u64` is the Block's serial with its type in the top two bits, which this sets to the new
    /// type.
    pub(super) fit: fn(&Edit<'_>, &mut u64) -> Result<usize, ErrorCode>,
}

impl ContentSupport {
    /// Plain text only.
    pub const NONE: Self = Self(None);
    /// `text/styled`: spans of text with colours and attributes.
    pub const STYLED: Self = Self(Some(&Listing::of::<true, false>(r#"["text/styled"]"#)));
    /// `text/lines`: lines of such spans, with word wrap, hanging indents and rules.
    pub const LINES: Self = Self(Some(&Listing::of::<false, true>(r#"["text/lines"]"#)));
    /// Both.
    pub const ALL: Self = Self(Some(&Listing::of::<true, true>(r#"["text/styled","text/lines"]"#)));

    /// The types that both take.
    pub(super) fn shared_with(self, other: Self) -> Self {
        match (self.0, other.0) {
            (Some(own), Some(others)) if own.has == [true; 2] || own.has == others.has => other,
            (Some(_), Some(others)) if others.has == [true; 2] => self,
            _ => Self::NONE,
        }
    }

    pub(super) fn types(self) -> ContentTypes<'static> {
        self.0.map_or(ContentTypes::NONE, |listing| listing.types)
    }

    pub(super) fn schema(self) -> Option<HasSchema> {
        self.0.map(|listing| listing.has_schema)
    }
}

impl Listing {
    const fn of<const HAS_STYLED: bool, const HAS_LINES: bool>(json: &'static str) -> Self {
        Self {
            has: [HAS_STYLED, HAS_LINES],
            types: ContentTypes { json },
            has_schema,
            fit: rules::fit::<HAS_STYLED, HAS_LINES>,
        }
    }
}
