//! Read-only views of a store.

use core::{fmt, iter};

use super::{FIRST_BLOCK, ID, MARKUP, NEXT, NUMBER, SEALED, STATE, TEXT};
use crate::protocol::content::{Markup, Writer};
use crate::protocol::endpoint::adapter::{ContextId, ContextState};
use crate::protocol::wire::message::Lifecycle;
use crate::protocol::wire::message::spans::{LINES, PLAIN, STYLED};
use crate::screen::Style;
use crate::storage::pool::{Chain, Slot, SlotBytes};

/// A Context in a [`Store`](super::Store).
#[derive(Clone, Copy)]
pub struct ContextSnapshot<'a> {
    slots: &'a [SlotBytes],
    context: Slot,
}

impl<'a> ContextSnapshot<'a> {
    /// The Context's id.
    pub fn id(&self) -> ContextId {
        ContextId::from_words([NUMBER, NUMBER + 1].map(|word| self.context.word(self.slots, word)))
    }

    /// Whether it is open, closed or invalidated.
    pub fn state(&self) -> ContextState {
        let stored = self.context.word(self.slots, STATE);
        let mut ended = [ContextState::Closed, ContextState::Invalidated].into_iter();
        ended.find(|&state| state as u32 == stored).unwrap_or(ContextState::Open)
    }

    /// Its Blocks, in the order of their Appends.
    pub fn blocks(&self) -> impl Iterator<Item = BlockSnapshot<'a>> + use<'a> {
        let (slots, closed) = (self.slots, self.state() == ContextState::Closed);
        list(slots, self.context.link(slots, FIRST_BLOCK)).map(move |block| {
            let chain = |field| StoredText { slots, chain: Chain(block.link(slots, field)) };
            let sealed = closed || block.word(slots, SEALED) != 0;
            BlockSnapshot {
                id: chain(ID),
                lifecycle: if sealed { Lifecycle::Sealed } else { Lifecycle::Mutable },
                text: chain(TEXT),
                markup: Markup(block.link(slots, MARKUP)),
            }
        })
    }
}

impl fmt::Debug for ContextSnapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}) ", self.id(), self.state())?;
        f.debug_list().entries(self.blocks()).finish()
    }
}

/// A Block in a [`Store`](super::Store).
#[derive(Clone, Copy, Debug)]
pub struct BlockSnapshot<'a> {
    id: StoredText<'a>,
    lifecycle: Lifecycle,
    text: StoredText<'a>,
    markup: Markup,
}

impl<'a> BlockSnapshot<'a> {
    /// The id that the application gave it.
    pub fn id(&self) -> StoredText<'a> {
        self.id
    }

    /// Whether it is sealed, by an Operation or by the closing of its Context.
    pub fn lifecycle(&self) -> Lifecycle {
        self.lifecycle
    }

    /// Its content, if the type is `text/plain`.
    pub fn text(&self) -> Option<StoredText<'a>> {
        (!self.markup.exists()).then_some(self.text)
    }

    /// The name of its content's type.
    pub fn content_type(&self) -> &'static str {
        match self.markup.exists() {
            true if self.markup.has_lines(self.text.slots) => LINES,
            true => STYLED,
            false => PLAIN,
        }
    }

    /// Its content of any type, as the JSON of an Update's `data`. Equal neighbouring spans are one, and
    /// members with their default value are left out.
    pub fn json(&self) -> impl fmt::Display + use<'a> {
        Json(*self)
    }
}

struct Json<'a>(BlockSnapshot<'a>);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(block @ BlockSnapshot { text, markup, .. }) = self;
        let (slots, mut writer) = (text.slots, Writer::start(f, block.content_type())?);
        let (mut next, mut style) = (markup.end(slots, false), Style::PLAIN);
        let characters = text.pieces().flat_map(str::chars).map(Some);
        // The last line may be empty, and so start at the end.
        for (offset, character) in characters.chain([None]).enumerate() {
            if let Some(stretch) = next.filter(|next| next.start(slots) == offset) {
                next = stretch.next(slots);
                style = stretch.style(slots);
                if markup.has_lines(slots) && stretch.starts_line(slots) {
                    writer.line(
                        f,
                        stretch.flow(slots),
                        &mut stretch.continuation(slots).rest(slots),
                    )?;
                }
            }
            if let Some(character) =
                character.filter(|&next| next != '\n' || !markup.has_lines(slots))
            {
                writer.character(f, character, style)?;
            }
        }
        writer.finish(f)
    }
}

/// Text that is stored in pieces. It displays as the whole.
#[derive(Clone, Copy)]
pub struct StoredText<'a> {
    slots: &'a [SlotBytes],
    chain: Chain,
}

impl<'a> StoredText<'a> {
    /// The pieces, in order.
    pub fn pieces(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.chain.pieces(self.slots).map(|piece| str::from_utf8(piece).unwrap_or_default())
    }
}

impl fmt::Display for StoredText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|piece| f.write_str(piece))
    }
}

impl fmt::Debug for StoredText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.pieces()).finish()
    }
}

pub(super) fn contexts(
    slots: &[SlotBytes],
    first: Slot,
) -> impl Iterator<Item = ContextSnapshot<'_>> {
    list(slots, first).map(|context| ContextSnapshot { slots, context })
}

fn list(slots: &[SlotBytes], first: Slot) -> impl Iterator<Item = Slot> {
    iter::successors(first.get(), |slot| slot.link(slots, NEXT).get())
}
