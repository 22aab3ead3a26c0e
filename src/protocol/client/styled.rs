//! Sends lines, as the best content type that the terminal lists.

use core::fmt::{self, Write};

use super::blocks::{Kind, REPLACE_OVERHEAD, Tracked};
use super::lines::{Atom, Line, Wrap, atoms, characters};
use super::{BlockHandle, BlockRecord, Client, ClientError, ContextHandle};
use crate::protocol::content::Writer;
use crate::protocol::wire::message::spans::{LINES, LineFlow};
use crate::storage::Storage;

/// The end of some lines, for which the output buffer had no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the Block lacks the rest until it is sent"]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Unsent {
    block: BlockHandle,
    sent_atoms: usize,
}

/// These methods send `text/lines` if the terminal lists it. Otherwise they send `text/styled`, or
/// failing that plain text. In those two, lines wrap at the last column and have no continuation,
/// and a fill's grapheme stands three times.
impl<S: Storage, R: Storage<BlockRecord>> Client<S, R> {
    /// Adds a mutable Block at the end of the terminal's history.
    pub fn append_lines(
        &mut self,
        context: ContextHandle,
        lines: &[Line<'_>],
    ) -> Result<(BlockHandle, Option<Unsent>), ClientError> {
        self.append_with(context, |client, block| client.send_atoms(block, Kind::Whole, lines, 0))
    }

    /// Changes a Block from `old`, which is what was sent before, to `new`, by the cheapest of Extend,
    /// ReplaceSuffix and Update. After a failure, or a call that took plain text, it sends all of `new`.
    pub fn set_lines(
        &mut self,
        block: BlockHandle,
        old: &[Line<'_>],
        new: &[Line<'_>],
    ) -> Result<Option<Unsent>, ClientError> {
        let (block, content_type) = (self.tracked(block)?, self.state.best_type.name());
        let [mut old_atoms, mut new_atoms] = [old, new].map(|lines| atoms(lines, content_type));
        let (mut kept, mut retain) = (0, 0);
        let kind = loop {
            match (old_atoms.next(), new_atoms.next()) {
                _ if !block.is_in_step(true) => break Kind::Whole,
                (None, None) => return Ok(None),
                (Some(old), Some(new)) if old == new => {
                    retain += old.scalars(kept == 0);
                    kept += 1;
                }
                (None, _) if kept > 0 => break Kind::Extend,
                _ if retain > REPLACE_OVERHEAD => {
                    break Kind::ReplaceSuffix { retain: retain as u64 };
                }
                _ => break Kind::Whole,
            }
        };
        self.send_atoms(block, kind, new, if let Kind::Whole = kind { 0 } else { kept })
    }

    /// Goes on with the same lines, once the output has been sent.
    pub fn send_rest(
        &mut self,
        unsent: Unsent,
        lines: &[Line<'_>],
    ) -> Result<Option<Unsent>, ClientError> {
        match self.tracked(unsent.block)? {
            block if block.is_in_step(true) => {
                self.send_atoms(block, Kind::Extend, lines, unsent.sent_atoms)
            }
            _ => Err(ClientError::OutOfStep),
        }
    }

    /// Sends one Operation with as much as fits of what follows the `kept` atoms.
    fn send_atoms(
        &mut self,
        block: Tracked,
        kind: Kind,
        lines: &[Line<'_>],
        kept: usize,
    ) -> Result<Option<Unsent>, ClientError> {
        let content_type = self.state.best_type.name();
        let mut sent_atoms = kept;
        let mut is_all = true;
        self.operate(block.with_lines(true), kind, &mut |output, operation| {
            output.push_written(operation, content_type, &mut |room| {
                let rest = &mut atoms(lines, content_type).skip(kept);
                let (len, count, fit) = write_some(room, content_type, kept > 0, rest).ok()?;
                sent_atoms = kept + count;
                is_all = fit;
                (is_all || count > 0).then_some((len, is_all))
            })
        })?;
        Ok((!is_all).then_some(Unsent { block: block.handle, sent_atoms }))
    }
}

/// Writes as many atoms as fit. Returns the bytes written, the number of atoms in them, and whether
/// that is all. With `joins`, they continue the Block's last line.
fn write_some(
    room: &mut [u8],
    content_type: &'static str,
    joins: bool,
    atoms: &mut dyn Iterator<Item = Atom<'_>>,
) -> Result<(usize, usize, bool), fmt::Error> {
    let limit = room.len().saturating_sub(Writer::ENDING_BYTES);
    let out = &mut Room { bytes: room, len: 0, limit };
    let mut writer = Writer::start(out, content_type)?;
    let mut count = 0;
    let mut is_all = true;
    if joins && content_type == LINES {
        writer.line(out, LineFlow::Word, &mut core::iter::empty())?;
    }
    for atom in atoms {
        let (writer_before, len_before) = (writer.clone(), out.len);
        if write_atom(&mut writer, out, atom).is_err() {
            writer = writer_before;
            out.len = len_before;
            is_all = false;
            break;
        }
        count += 1;
    }
    out.limit = out.bytes.len();
    writer.finish(out).map(|()| (out.len, count, is_all))
}

fn write_atom(writer: &mut Writer, out: &mut Room<'_>, atom: Atom<'_>) -> fmt::Result {
    let line = match atom {
        Atom::Character(character, style) => return writer.character(out, character, style),
        Atom::Line(line) => line,
    };
    let flow = match line.wrap {
        Wrap::Word => LineFlow::Word,
        Wrap::Char => LineFlow::Char,
        Wrap::Fill => LineFlow::Fill,
    };
    let is_no_break = |(character, _): &(char, _)| !matches!(character, '\r' | '\n');
    writer.line(out, flow, &mut characters(line.continuation).filter(is_no_break))?;
    characters(line.spans)
        .try_for_each(|(character, style)| writer.character(out, character, style))
}

struct Room<'a> {
    bytes: &'a mut [u8],
    len: usize,
    limit: usize,
}

impl Write for Room<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes[..self.limit].get_mut(self.len..self.len + text.len());
        room.ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }
}
