//! A styled Block's *markup*: all that it has besides its text, as a list of *stretches* in a pool.
//! A stretch is text of one style within one line.
//!
//! The owner of the markup, a store or a terminal, keeps the text itself, so what reads text works
//! the same for every content type. Offsets are in the owner's unit, bytes or scalars. Each stretch
//! also describes its line, so that a layout can start anywhere.

use core::iter;

use crate::protocol::wire::json::Str;
use crate::protocol::wire::message::spans::{LineFlow, Part, holds_lines, read};
use crate::protocol::wire::message::{Content, Edit};
use crate::screen::Style;
use crate::storage::pool::{Pool, Slot, SlotBytes};

/// The words of the list's head.
const FIRST: usize = 0;
const LAST: usize = 1;
const SLOTS: usize = 2;
const TEXT_LEN: usize = 3;
const HAS_LINES: usize = 4;

/// The words of a stretch. A piece of a continuation has the first three, and then its characters.
const NEXT: usize = 0;
const STYLE: usize = 1;
const PREVIOUS: usize = 3;
const START: usize = 4;
const FLOW: usize = 5;
const STARTS_LINE: usize = 6;
const CONTINUATION: usize = 7;
/// A continuation's characters are stored as their code plus one, so that zero marks the end.
const CHARACTERS: usize = 3;
const PIECE_LEN: usize = 5;

/// The head of the list. A plain Block has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Markup(pub(crate) Slot);

/// Text of one style within one line, up to the start of the next. Only a line's first can be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch(Slot);

/// What content needs at most.
#[derive(Default)]
pub(crate) struct Cost {
    pub(crate) text_bytes: usize,
    pub(crate) slots: usize,
    /// Whether its first line has spans.
    pub(crate) adds_to_line: bool,
}

/// Adds whole characters to the owner's text, and says by how much that has grown.
pub(crate) type AddText<'a> = &'a mut dyn FnMut(&mut Pool<'_>, &[u8]) -> usize;

impl Markup {
    pub(crate) const NONE: Self = Self(Slot::NONE);

    pub(crate) fn cost(content: Content<'_>) -> Cost {
        let slots = if content.is_fragment() || content.as_plain().is_some() { 0 } else { 2 };
        let mut cost = Cost { slots, ..Cost::default() };
        let mut lines = 0;
        let mut is_line_empty = false;
        read(content, &mut |part| match part {
            Part::Line { .. } => {
                cost.slots += 1;
                cost.text_bytes += 1;
                lines += 1;
                is_line_empty = true;
            }
            // A slot holds five characters, but a Cortex-M0 can divide only by a power of two.
            Part::Continuation(text, _) => cost.slots += text.raw.len().div_ceil(4),
            Part::Span(text, _) => {
                cost.slots += usize::from(!core::mem::take(&mut is_line_empty));
                cost.text_bytes += text.pieces().map(|piece| piece.len()).sum::<usize>();
                cost.adds_to_line |= lines == 1;
            }
            Part::Fault => {}
        });
        cost
    }

    pub(crate) fn exists(self) -> bool {
        self.0 != Slot::NONE
    }

    pub(crate) fn has_lines(self, slots: &[SlotBytes]) -> bool {
        self.0.word(slots, HAS_LINES) != 0
    }

    pub(crate) fn slots(self, slots: &[SlotBytes]) -> usize {
        self.0.word(slots, SLOTS) as usize
    }

    pub(crate) fn text_len(self, slots: &[SlotBytes]) -> usize {
        self.0.word(slots, TEXT_LEN) as usize
    }

    /// The first stretch, or the last. Content of type `text/lines` has none if it has no line.
    pub(crate) fn end(self, slots: &[SlotBytes], is_last: bool) -> Option<Stretch> {
        self.0.link(slots, if is_last { LAST } else { FIRST }).get().map(Stretch)
    }

    /// Whether a cut here leaves a fill as the last line, to which no span may be added.
    pub(crate) fn ends_in_fill(self, slots: &[SlotBytes], len: usize) -> bool {
        let last = self.end(slots, true).map(|last| last.seek(slots, len));
        last.is_some_and(|last| last.flow(slots) == LineFlow::Fill && last.start(slots) < len)
    }

    /// Updates the markup for an edit that keeps `kept` of the text, which the owner has cut
    /// already. Styled text goes to `add_text`; plain text is left for the owner to add.
    #[must_use]
    pub(crate) fn apply(
        mut self,
        pool: &mut Pool<'_>,
        edit: &Edit<'_>,
        kept: usize,
        add_text: AddText<'_>,
    ) -> Self {
        let Some(content) = edit.content() else { return self };
        if edit.base_operation_id().is_some() {
            self.truncate(pool, kept);
        } else {
            self.free(pool);
            self = if content.as_plain().is_some() { Self::NONE } else { Self::new(pool, content) };
        }
        self.push(pool, content, add_text);
        self
    }

    fn new(pool: &mut Pool<'_>, content: Content<'_>) -> Self {
        let markup = Self(pool.allocate());
        pool.set_word(markup.0, SLOTS, 1);
        pool.set_word(markup.0, HAS_LINES, holds_lines(content).into());
        if !markup.has_lines(pool.slots) {
            markup.start_line(pool, 0, LineFlow::Plain);
        }
        markup
    }

    fn push(self, pool: &mut Pool<'_>, content: Content<'_>, add_text: AddText<'_>) {
        let (mut len, mut last_piece) = (self.text_len(pool.slots), Slot::NONE);
        let (has_line, mut is_first) = (self.end(pool.slots, true).is_some(), true);
        read(content, &mut |part| match part {
            Part::Line { flow, .. } => {
                last_piece = Slot::NONE;
                if !core::mem::take(&mut is_first) {
                    len += add_text(pool, b"\n");
                } else if has_line {
                    return;
                }
                self.start_line(pool, len, flow);
            }
            Part::Continuation(text, style) => {
                last_piece = self.add_continuation(pool, last_piece, text, style)
            }
            Part::Span(text, style) => {
                self.start_style(pool, len, style);
                text.pieces().for_each(|piece| len += add_text(pool, &piece));
            }
            Part::Fault => {}
        });
        pool.set_word(self.0, TEXT_LEN, len as u32);
    }

    /// Keeps this much of the text. The line that then ends it stays, even if it is empty.
    pub(crate) fn truncate(self, pool: &mut Pool<'_>, len: usize) {
        while let Some(last) = self.end(pool.slots, true) {
            let (start, starts_line) = (last.start(pool.slots), last.starts_line(pool.slots));
            if start == len && starts_line && last.flow(pool.slots) == LineFlow::Fill {
                pool.set_word(last.0, FLOW, LineFlow::Word as u32);
            }
            if start < len || (start == len && starts_line) {
                break;
            }
            self.pop(pool, last);
        }
        pool.set_word(self.0, TEXT_LEN, len as u32);
    }

    pub(crate) fn free(self, pool: &mut Pool<'_>) {
        while let Some(last) = self.end(pool.slots, true) {
            self.pop(pool, last);
        }
        self.0.get().into_iter().for_each(|head| pool.free(head));
    }

    fn start_line(self, pool: &mut Pool<'_>, start: usize, flow: LineFlow) {
        let stretch = self.add_stretch(pool, start, flow);
        pool.set_word(stretch, STARTS_LINE, 1);
    }

    fn start_style(self, pool: &mut Pool<'_>, start: usize, style: Style) {
        let Some(last) = self.end(pool.slots, true) else { return };
        let mut stretch = last.0;
        if last.style(pool.slots) == style {
            return;
        } else if last.start(pool.slots) < start {
            stretch = self.add_stretch(pool, start, last.flow(pool.slots));
            pool.set_link(stretch, CONTINUATION, pool.link(last.0, CONTINUATION));
        }
        set_style(pool, stretch, style);
    }

    fn add_stretch(self, pool: &mut Pool<'_>, start: usize, flow: LineFlow) -> Slot {
        let (stretch, last) = (self.allocate(pool), pool.link(self.0, LAST));
        pool.set_word(stretch, START, start as u32);
        pool.set_word(stretch, FLOW, flow as u32);
        pool.set_link(stretch, PREVIOUS, last);
        match last.get() {
            Some(last) => pool.set_link(last, NEXT, stretch),
            None => pool.set_link(self.0, FIRST, stretch),
        }
        pool.set_link(self.0, LAST, stretch);
        stretch
    }

    /// Adds pieces after `last`, and gives the new last one.
    fn add_continuation(
        self,
        pool: &mut Pool<'_>,
        mut last: Slot,
        text: Str<'_>,
        style: Style,
    ) -> Slot {
        let mut places = (0..PIECE_LEN).cycle();
        for piece in text.pieces() {
            for (character, place) in
                str::from_utf8(&piece).unwrap_or_default().chars().zip(&mut places)
            {
                if place == 0 {
                    let fresh = self.allocate(pool);
                    set_style(pool, fresh, style);
                    match core::mem::replace(&mut last, fresh).get() {
                        Some(last) => pool.set_link(last, NEXT, fresh),
                        None => pool.set_link(pool.link(self.0, LAST), CONTINUATION, fresh),
                    }
                }
                pool.set_word(last, CHARACTERS + place, u32::from(character) + 1);
            }
        }
        last
    }

    fn pop(self, pool: &mut Pool<'_>, last: Stretch) {
        let previous = pool.link(last.0, PREVIOUS);
        pool.set_link(previous, NEXT, Slot::NONE);
        pool.set_link(self.0, LAST, previous);
        // The stretches of a line share its continuation, which goes with the first of them.
        let owned = last.starts_line(pool.slots).then(|| pool.link(last.0, CONTINUATION));
        pool.set_link(last.0, NEXT, owned.unwrap_or(Slot::NONE));
        let mut next = last.0;
        while let Some(slot) = next.get() {
            next = pool.link(slot, NEXT);
            pool.free(slot);
            pool.set_word(self.0, SLOTS, pool.word(self.0, SLOTS) - 1);
        }
    }

    fn allocate(self, pool: &mut Pool<'_>) -> Slot {
        pool.set_word(self.0, SLOTS, pool.word(self.0, SLOTS) + 1);
        pool.allocate()
    }
}

impl Stretch {
    pub(crate) const NONE: Self = Self(Slot::NONE);

    /// The stretch that holds an offset, found from this one.
    #[inline]
    pub(crate) fn seek(mut self, slots: &[SlotBytes], offset: usize) -> Self {
        while self.start(slots) > offset {
            self = Self(self.0.link(slots, PREVIOUS));
        }
        while let Some(next) = self.next(slots).filter(|next| next.start(slots) <= offset) {
            self = next;
        }
        self
    }

    #[inline]
    pub(crate) fn next(self, slots: &[SlotBytes]) -> Option<Self> {
        self.0.link(slots, NEXT).get().map(Self)
    }

    #[inline]
    pub(crate) fn start(self, slots: &[SlotBytes]) -> usize {
        self.0.word(slots, START) as usize
    }

    #[inline]
    pub(crate) fn style(self, slots: &[SlotBytes]) -> Style {
        style_of(slots, self.0)
    }

    #[inline]
    pub(crate) fn flow(self, slots: &[SlotBytes]) -> LineFlow {
        [LineFlow::Plain, LineFlow::Word, LineFlow::Char, LineFlow::Fill]
            [self.0.word(slots, FLOW) as usize & 3]
    }

    pub(crate) fn starts_line(self, slots: &[SlotBytes]) -> bool {
        self.0.word(slots, STARTS_LINE) != 0
    }

    /// What starts each soft-wrapped row of its line.
    pub(crate) fn continuation(self, slots: &[SlotBytes]) -> PrefixReader {
        PrefixReader { piece: self.0.link(slots, CONTINUATION), place: 0 }
    }
}

/// A place in a line's continuation.
#[derive(Clone, Copy)]
pub(crate) struct PrefixReader {
    piece: Slot,
    place: u8,
}

impl PrefixReader {
    pub(crate) const END: Self = Self { piece: Slot::NONE, place: 0 };

    #[inline]
    pub(crate) fn is_at_end(&self) -> bool {
        self.piece == Slot::NONE
    }

    pub(crate) fn next(&mut self, slots: &[SlotBytes]) -> Option<(char, Style)> {
        let Self { piece, place } = *self;
        // A word past the slot's end reads as zero.
        let code = |place: u8| piece.word(slots, CHARACTERS + usize::from(place));
        *self = match code(place + 1) {
            0 => Self { piece: piece.link(slots, NEXT), place: 0 },
            _ => Self { piece, place: place + 1 },
        };
        Some((char::from_u32(code(place).checked_sub(1)?)?, style_of(slots, piece)))
    }

    pub(crate) fn rest(mut self, slots: &[SlotBytes]) -> impl Iterator<Item = (char, Style)> {
        iter::from_fn(move || self.next(slots))
    }
}

#[inline]
fn style_of(slots: &[SlotBytes], slot: Slot) -> Style {
    Style::from_words([slot.word(slots, STYLE), slot.word(slots, STYLE + 1)])
}

fn set_style(pool: &mut Pool<'_>, slot: Slot, style: Style) {
    (STYLE..).zip(style.to_words()).for_each(|(field, word)| pool.set_word(slot, field, word));
}
