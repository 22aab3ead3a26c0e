//! What the store does for the optional content types. Its offsets are scalars.

use super::MARKUP;
use crate::protocol::content::Markup;
use crate::protocol::endpoint::adapter::{AdapterError, Change};
use crate::protocol::wire::message::Edit;
use crate::simd::char_count;
use crate::storage::pool::{Chain, Pool, Slot, SlotBytes};

/// The code for styled Blocks, as a table of functions, so that only a store which takes them links
/// it.
#[derive(Debug)]
pub(super) struct Styled {
    /// The slots that a change to a Block needs at most, and those that it surely frees first.
    pub(super) prepare: Prepare,
    /// Updates the markup for a change and adds its styled text. The text has been cut already.
    pub(super) apply: fn(&mut Pool<'_>, Slot, &mut Chain, &Change<'_>),
}

type Prepare = fn(&[SlotBytes], Slot, &Change<'_>) -> Result<(usize, usize), AdapterError>;

impl Styled {
    pub(super) const CODE: Self = Self { prepare, apply };
}

fn prepare(
    slots: &[SlotBytes],
    block: Slot,
    change: &Change<'_>,
) -> Result<(usize, usize), AdapterError> {
    let (markup, edit) = (Markup(block.link(slots, MARKUP)), change.operation().edit);
    let cost = edit.content().map(Markup::cost).unwrap_or_default();
    let kept = markup.text_len(slots).saturating_sub(change.removed_chars());
    let is_update = matches!(edit, Edit::Update { .. });
    if !is_update && cost.adds_to_line && markup.ends_in_fill(slots, kept) {
        return Err(AdapterError::InvalidContent);
    }
    let freed = if is_update { markup.slots(slots) } else { 0 };
    Ok((cost.slots + Chain::most_slots_for(cost.text_bytes), freed))
}

fn apply(pool: &mut Pool<'_>, block: Slot, text: &mut Chain, change: &Change<'_>) {
    let markup = Markup(pool.link(block, MARKUP));
    let kept = markup.text_len(pool.slots).saturating_sub(change.removed_chars());
    let markup = markup.apply(pool, &change.operation().edit, kept, &mut |pool, piece| {
        text.push(pool, piece);
        char_count(piece, piece.len())
    });
    pool.set_link(block, MARKUP, markup.0);
}
