//! The terminal's code for the optional content types, in one table that only their users link.
//!
//! A styled Block keeps its logical text as a plain one does, and its markup beside that. Lines also
//! end in an LF that is no part of their text, so that an empty last line has a row.

use super::layout::{Reader, StyledLayout};
use super::source::Source;
use super::wrap;
use crate::protocol::{AdapterError, Change, Cost, Edit, Markup, Stretch};
use crate::storage::pool::{Pool, SlotBytes};

#[derive(Debug)]
pub(crate) struct Styled {
    /// What a change to a Block takes beyond any plain text that it has.
    pub(crate) cost: fn(&[SlotBytes], &Source, &Change<'_>) -> Result<Cost, AdapterError>,
    /// Cuts the markup to match the text, which has been cut already, and adds the edit's content
    /// unless that is plain.
    pub(crate) splice: fn(&mut Pool<'_>, &mut Source, Option<&Edit<'_>>),
    /// The first or the last stretch of the markup, whichever is nearer to this offset.
    pub(crate) nearer_end: fn(&[SlotBytes], &Source, usize) -> Stretch,
    pub(crate) layout: StyledLayout,
    pub(crate) settled_before: fn(Reader<'_>, usize) -> usize,
}

impl Styled {
    pub(crate) const CODE: Self = Self {
        cost,
        splice,
        nearer_end,
        layout: StyledLayout {
            start: wrap::layout,
            next_glyph: wrap::next_glyph,
            next_row: wrap::next_row,
        },
        settled_before: wrap::settled_before,
    };
}

fn cost(slots: &[SlotBytes], source: &Source, change: &Change<'_>) -> Result<Cost, AdapterError> {
    let edit = &change.operation().edit;
    let cost = edit.content().map(Markup::cost).unwrap_or_default();
    let joins_fill = cost.adds_to_line
        && edit.base_operation_id().is_some()
        && source.markup.ends_in_fill(slots, source.len_without(slots, change.removed_chars()));
    if joins_fill { Err(AdapterError::InvalidContent) } else { Ok(cost) }
}

fn splice(pool: &mut Pool<'_>, source: &mut Source, edit: Option<&Edit<'_>>) {
    let (markup, kept) = (source.markup, source.len);
    match edit {
        Some(edit) => {
            source.markup = markup.apply(pool, edit, kept, &mut |pool, piece| {
                source.push(pool, piece);
                piece.len()
            });
            if source.markup.has_lines(pool.slots) && source.markup.end(pool.slots, true).is_some()
            {
                source.push(pool, b"\n");
            }
        }
        None if kept > 0 => markup.truncate(pool, kept),
        None => core::mem::replace(&mut source.markup, Markup::NONE).free(pool),
    }
}

fn nearer_end(slots: &[SlotBytes], source: &Source, offset: usize) -> Stretch {
    source.markup.end(slots, offset > source.len / 2).unwrap_or(Stretch::NONE)
}
