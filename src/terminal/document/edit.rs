//! Carries out Operations on the Blocks' text, and makes room for that.

use super::Document;
use crate::protocol::{
    Adapter, AdapterError, Change, ContentSupport, Cost, Diagnostic, Edit, Lifecycle,
};
use crate::storage::Storage;
use crate::storage::pool::Slot;
use crate::terminal::blocks::landmarks::BlockAtWidth;
use crate::terminal::blocks::list::{INDEX_SLOTS, RECORD_SLOTS, plain_text};
use crate::terminal::blocks::source::Source;

/// A record keeps offsets in 32 bits.
const MAX_BLOCK_BYTES: usize = 1 << 31;

/// The endpoint's adapter while it handles one Message. It changes the Blocks' text, and notes what
/// the screen must then redraw.
pub(crate) struct Editor<'a, S, T> {
    document: &'a mut Document<S, T>,
    diagnostic: &'a mut Option<Diagnostic>,
    /// The slots of the pool that the change needs, from `prepare` until `accept`.
    needed: usize,
    /// The change to the text that the screen has yet to show.
    pub(crate) edited: Option<Edited>,
    /// Whether a Block was evicted while it had rows on the screen. Those became ordinary lines,
    /// which changes the numbers of the lines after them.
    pub(crate) has_renumbered: bool,
}

/// What an Operation has done to a Block's text.
#[derive(Clone, Copy)]
pub(crate) enum Edited {
    /// A new Block. It joins the list when it is drawn.
    Appended(Slot),
    /// The text of a Block has changed. Rows that start before the byte `settled` still start where
    /// they did. If any text was removed, `cut` is the byte from which it went.
    Revised { slot: Slot, settled: usize, cut: Option<usize> },
}

impl<S: Storage, T: Storage> Adapter for Editor<'_, S, T> {
    fn content_support(&self) -> ContentSupport {
        self.document.content_support
    }

    /// Refuses the change unless it fits once the Blocks that are older than its own have been
    /// evicted.
    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        self.needed = self.slots_needed(change)?;
        let (needed, blocks) = (self.needed, &mut self.document.blocks);
        let mut free = blocks.available(needed);
        let mut older =
            blocks.from(blocks.first).take_while(|&block| blocks.serial(block) < change.serial());
        while free < needed {
            free += blocks.slots_of(older.next().ok_or(AdapterError::ResourceExhausted)?);
        }
        Ok(())
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        while self.document.blocks.available(self.needed) < self.needed {
            self.evict(self.document.blocks.first.get().ok_or(AdapterError::Failed)?);
        }
        let (blocks, edit) = (&mut self.document.blocks, &change.operation().edit);
        if let Edit::Append { lifecycle, .. } = edit {
            let block =
                blocks.create(change.serial(), change.context(), *lifecycle == Lifecycle::Mutable);
            blocks.splice(block, 0, Some(edit));
            self.edited = Some(Edited::Appended(block));
        } else if let Some(block) = blocks.find_mutable(change.serial()) {
            if let Edit::Seal = edit { blocks.seal(block) } else { self.revise(block, change) }
        }
        Ok(())
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        *self.diagnostic = Some(diagnostic);
    }
}

impl<'a, S: Storage, T: Storage> Editor<'a, S, T> {
    pub(crate) fn new(
        document: &'a mut Document<S, T>,
        diagnostic: &'a mut Option<Diagnostic>,
    ) -> Self {
        Self { document, diagnostic, needed: 0, edited: None, has_renumbered: false }
    }

    /// The free slots that a change needs. It is refused if its Block has been evicted, or would
    /// get too long.
    fn slots_needed(&mut self, change: &Change<'_>) -> Result<usize, AdapterError> {
        let (edit, blocks) = (&change.operation().edit, &mut self.document.blocks);
        let source = match edit {
            Edit::Seal => return Ok(0),
            Edit::Append { .. } => Source::EMPTY,
            _ => {
                let block = blocks.find_mutable(change.serial());
                blocks.source(block.ok_or(AdapterError::ResourceExhausted)?)
            }
        };
        let Cost { text_bytes, slots, .. } = match blocks.styled {
            Some(styled) => (styled.cost)(blocks.slots(), &source, change)?,
            None => Cost::default(),
        };
        let len = plain_text(edit).len() + text_bytes;
        Ok(match *edit {
            Edit::Append { lifecycle, .. } => {
                let index = usize::from(lifecycle == Lifecycle::Mutable) * INDEX_SLOTS;
                RECORD_SLOTS + index + slots + Source::EMPTY.slots_to_add(len)
            }
            Edit::Update { .. } => (slots + Source::EMPTY.slots_to_add(len))
                .saturating_sub(blocks.content_slots(&source)),
            // Each character that goes frees a byte at least.
            _ => match len.saturating_sub(change.removed_chars()) {
                more if source.len + more <= MAX_BLOCK_BYTES => slots + source.slots_to_add(more),
                _ => return Err(AdapterError::ResourceExhausted),
            },
        })
    }

    /// Removes a Block to make room. If it has scrolled off the screen, the history's lines before
    /// it go too, so that the text has no gap.
    fn evict(&mut self, block: Slot) {
        let Document { blocks, history, .. } = self.document;
        if blocks.has_left(block) {
            history.drop_before(blocks.rank(block));
        }
        self.has_renumbered |= blocks.place(block).rows > 0;
        self.document.dissolve(block);
    }

    fn revise(&mut self, block: Slot, change: &Change<'_>) {
        let Document { blocks, anchor, landmarks, index, columns, .. } = self.document;
        let (edit, source) = (&change.operation().edit, blocks.source(block));
        let is_update = matches!(edit, Edit::Update { .. });
        let kept =
            if is_update { 0 } else { source.len_without(blocks.slots(), change.removed_chars()) };
        let cut = (is_update || change.removed_chars() > 0).then_some(kept);
        let settled = match blocks.styled {
            _ if cut.is_none() => source.len,
            Some(styled) => (styled.settled_before)(blocks.reader(block, kept), *columns),
            None => kept,
        };
        blocks.splice(block, kept, Some(edit));
        landmarks.forget_from(BlockAtWidth { serial: change.serial(), columns: *columns }, settled);
        index.forget_block_from(change.serial(), settled);
        if let Some(anchor) =
            anchor.as_mut().filter(|anchor| anchor.position.serial == change.serial())
        {
            let end = if is_update { blocks.source(block).len } else { kept };
            anchor.position.offset = anchor.position.offset.min(end);
        }
        self.edited = Some(Edited::Revised { slot: block, settled, cut });
    }
}
