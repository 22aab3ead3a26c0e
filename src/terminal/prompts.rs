//! A shell's prompts and its commands' output, by the marks that it has left on their lines.

use core::iter;
use core::ops::Range;

use super::position::{Anchor, TextPosition};
use super::view::{Item, ItemLayout, ItemOrRow, View};
use super::{BlockPart, Terminal};
use crate::screen::{Cell, ShellMark};
use crate::storage::Storage;

/// The start of a line and its mark. A Block counts as a command's output.
type Marked = (TextPosition, ShellMark);

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The start of the last prompt that starts before a position.
    ///
    /// A shell marks its prompts with OSC 133, which needs [`Extension::STATE`](crate::screen::Extension::STATE).
    /// A mark belongs to a whole line, and stays with it through scrolling and resizes.
    pub fn previous_prompt(&self, before: TextPosition) -> Option<TextPosition> {
        let view = self.view();
        let on_screen = view.marks_on_screen().take_while(|(start, _)| *start < before);
        on_screen.filter_map(prompt).last().or_else(|| {
            let newest = match view.find(before).1 {
                ItemOrRow::Item(between) => between,
                ItemOrRow::Row(_) => view.last_boundary(),
            };
            iter::successors(Some(newest), |&between| view.boundary_before(between))
                .filter_map(|between| prompt(marked(&view.item_after(between)?)))
                .find(|start| *start < before)
        })
    }

    /// The start of the first prompt that starts after a position.
    pub fn next_prompt(&self, after: TextPosition) -> Option<TextPosition> {
        self.view().marks_after(after).find_map(prompt)
    }

    /// Scrolls back until the previous prompt is the viewport's first row. Returns whether there was one.
    pub fn scroll_to_previous_prompt(&mut self) -> bool {
        self.scroll_to_prompt(self.previous_prompt(self.text_in_view().start))
    }

    /// Scrolls on until the next prompt is the viewport's first row, or as far as the screen. Returns whether
    /// the viewport has moved.
    pub fn scroll_to_next_prompt(&mut self) -> bool {
        let next = || self.next_prompt(self.text_in_view().start).unwrap_or(TextPosition::END);
        self.scroll_to_prompt(self.is_scrolled_back().then(next))
    }

    /// The output of the command whose prompt or output holds a position, up to the next prompt or the end
    /// of the text. `None` if it has none, or if the shell does not mark it.
    pub fn command_output(&self, at: TextPosition) -> Option<Range<TextPosition>> {
        if at.is_on_alternate() {
            return None;
        }
        let view = self.view();
        let own_prompt = self.previous_prompt(at.at(usize::MAX));
        let start = match own_prompt {
            // The marks have been evicted, and the rest of the output is the oldest text.
            None if self.document.history.start().line > 0 => {
                let oldest = view.find(TextPosition::START).0;
                Some(oldest)
                    .filter(|&oldest| self.next_prompt(TextPosition::START) != Some(oldest))?
            }
            _ => {
                let mut marks = view.marks_after(own_prompt.unwrap_or(TextPosition::START));
                marks.next().filter(|(_, mark)| *mark == ShellMark::OUTPUT)?.0
            }
        };
        // With no prompt before it or after it, the text is no command's.
        let end = self.next_prompt(start).or(own_prompt.map(|_| view.end_of_text()))?;
        (start < end).then_some(start..end)
    }

    /// The [output](Self::command_output) of the last command that has had any, which may still be running.
    pub fn last_command_output(&self) -> Option<Range<TextPosition>> {
        let last = self.previous_prompt(TextPosition::END);
        let mut prompts = iter::successors(last, |&start| self.previous_prompt(start));
        let output = prompts.find_map(|start| self.command_output(start));
        output.or_else(|| self.command_output(TextPosition::START))
    }

    fn scroll_to_prompt(&mut self, start: Option<TextPosition>) -> bool {
        let Some(start) = start.filter(|_| !self.screen.is_alternate()) else { return false };
        let is_above = matches!(self.view().find(start).1, ItemOrRow::Item(_));
        self.set_anchor(is_above.then_some(Anchor::new(start, 0)));
        true
    }
}

fn prompt((start, mark): Marked) -> Option<TextPosition> {
    (mark == ShellMark::PROMPT).then_some(start)
}

fn marked(item: &Item<'_>) -> Marked {
    match &item.layout {
        ItemLayout::Line(line) => (item.position(), line.shell_mark()),
        ItemLayout::Block(..) => (item.position(), ShellMark::OUTPUT),
    }
}

impl<C: Storage<Cell>, S: Storage, T: Storage> View<'_, C, S, T> {
    /// The marked lines that start after a position, in order.
    fn marks_after(&self, after: TextPosition) -> impl Iterator<Item = Marked> {
        let first = match self.find(after).1 {
            ItemOrRow::Item(between) => self.item_after(between),
            ItemOrRow::Row(_) => None,
        };
        iter::successors(first, |item| self.item_after(self.boundary_after(item)))
            .map(|item| marked(&item))
            .chain(self.marks_on_screen())
            .filter(move |(start, mark)| *start > after && *mark != ShellMark::NONE)
    }

    fn marks_on_screen(&self) -> impl Iterator<Item = Marked> {
        self.screen_rows().map(|row| match row.text {
            Some(_) => (row.start, ShellMark::OUTPUT),
            None => (row.start, row.row.kind.shell_mark),
        })
    }
}
