//! Carries out Operations on the Blocks' text, and makes room for that.

use super::blocks::{INDEX_SLOTS, RECORD_SLOTS};
use super::document::Document;
use super::source::Source;
use crate::pool::Slot;
use crate::protocol::{Adapter, AdapterError, Change, Diagnostic, Edit, Lifecycle};
use crate::storage::Storage;

/// A record keeps offsets in 32 bits.
const MAX_BLOCK_BYTES: usize = 1 << 31;

/// The adapter for one Message.
pub(super) struct Editor<'a, S> {
    document: &'a mut Document<S>,
    diagnostic: &'a mut Option<Diagnostic>,
    /// What the screen has yet to show.
    pub(super) edited: Option<Edited>,
    /// An evicted Block's rows have turned ordinary, which renumbers the lines from there on.
    pub(super) has_renumbered: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Edited {
    /// It is not in the list yet.
    Appended(Slot),
    /// `cut` is the first byte that has changed.
    Revised { slot: Slot, cut: usize, only_grows: bool },
}

impl<S: Storage> Adapter for Editor<'_, S> {
    /// Only what is older than the Block may go to make room for it.
    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        let needed = self.slots_needed(change).ok_or(AdapterError::ResourceExhausted)?;
        let blocks = &mut self.document.blocks;
        let mut free = blocks.available(needed);
        let mut older =
            blocks.from(blocks.first).take_while(|&block| blocks.serial(block) < change.serial());
        while free < needed {
            free += blocks.slots_of(older.next().ok_or(AdapterError::ResourceExhausted)?);
        }
        Ok(())
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        let needed = self.slots_needed(change).ok_or(AdapterError::Failed)?;
        while self.document.blocks.available(needed) < needed {
            self.evict(self.document.blocks.first.get().ok_or(AdapterError::Failed)?);
        }
        let (blocks, edit) = (&mut self.document.blocks, &change.operation().edit);
        if let Edit::Append { lifecycle, .. } = edit {
            let block =
                blocks.create(change.serial(), change.context(), *lifecycle == Lifecycle::Mutable);
            blocks.splice(block, 0, text_of(change));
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

fn text_of<'a>(change: &Change<'a>) -> &'a str {
    change.operation().edit.content().and_then(|content| content.as_plain()).unwrap_or_default()
}

impl<'a, S: Storage> Editor<'a, S> {
    pub(super) fn new(
        document: &'a mut Document<S>,
        diagnostic: &'a mut Option<Diagnostic>,
    ) -> Self {
        Self { document, diagnostic, edited: None, has_renumbered: false }
    }

    /// `None` if the Block has been evicted, or would be too long.
    fn slots_needed(&mut self, change: &Change<'_>) -> Option<usize> {
        let (len, blocks) = (text_of(change).len(), &mut self.document.blocks);
        let mut source = || blocks.find_mutable(change.serial()).map(|block| blocks.source(block));
        Some(match change.operation().edit {
            Edit::Seal => 0,
            Edit::Append { lifecycle, .. } => {
                let index = usize::from(lifecycle == Lifecycle::Mutable) * INDEX_SLOTS;
                RECORD_SLOTS + index + Source::EMPTY.slots_to_add(len)
            }
            Edit::Update { .. } => Source::EMPTY.slots_to_add(len).saturating_sub(source()?.chunks),
            // Each character that goes frees a byte at least.
            _ => {
                let (source, more) = (source()?, len.saturating_sub(change.removed_chars()));
                (source.len + more <= MAX_BLOCK_BYTES).then(|| source.slots_to_add(more))?
            }
        })
    }

    /// With a Block that has left the screen go all the lines before it.
    fn evict(&mut self, block: Slot) {
        let Document { blocks, history, .. } = self.document;
        if blocks.has_left(block) {
            history.drop_before(blocks.rank(block));
        }
        self.has_renumbered |= blocks.place(block).rows > 0;
        self.document.dissolve(block);
    }

    fn revise(&mut self, block: Slot, change: &Change<'_>) {
        let Document { blocks, anchor, landmarks, .. } = self.document;
        let (text, is_update) =
            (text_of(change), matches!(change.operation().edit, Edit::Update { .. }));
        let mut cut = 0;
        if !is_update {
            let mut end = blocks.reader(block, usize::MAX);
            (0..change.removed_chars()).for_each(|_| end.back());
            cut = end.offset;
        }
        blocks.splice(block, cut, text);
        landmarks.forget_from(change.serial(), cut);
        if let Some(anchor) =
            anchor.as_mut().filter(|anchor| anchor.position.serial == change.serial())
        {
            anchor.position.offset =
                anchor.position.offset.min(if is_update { text.len() } else { cut });
        }
        let only_grows = change.removed_chars() == 0 && !is_update;
        self.edited = Some(Edited::Revised { slot: block, cut, only_grows });
    }
}
