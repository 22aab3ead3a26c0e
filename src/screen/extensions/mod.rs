//! All of xterm that is opt-in: the six [`Extension`]s, and the passing of events to them.

pub(super) mod characters;
pub(super) mod keys;
mod layout;
mod modes;
mod replies;
pub(super) mod state;
mod styles;
mod typing;
pub(super) mod words;

pub(super) use styles::link_in_ring;

use core::ops::Range;

use super::Interpreter;
use super::Options;
use super::extension::{Event, Extension, Group};
use super::state::{Charset, Protection, State};
use super::strings::OpenString;
use crate::scanner::{Flow, StringStart};
use crate::util::Code;

impl Options {
    /// For a host: a grid for each buffer, 16,384 marks, every [`Extension`], 4,096 styles with a
    /// link or an underline colour, and 384 KiB of links.
    pub const XTERM: Self = Self { alternate_buffer: true, marks: 16_384, ..Self::FIRMWARE }
        .with_extensions(&[
            Extension::LAYOUT,
            Extension::CHARACTERS,
            Extension::STATE,
            Extension::REPLIES,
            Extension::KEYS,
            Extension::styles(4096, 384 << 10),
        ]);

    /// Adds extensions. One that the options have already takes the place of the earlier, which is how
    /// to change the room for [styles](Extension::styles). Their state is in the screen's storage, so
    /// [`cells`](Self::cells) grows by what they need.
    #[must_use]
    pub const fn with_extensions(mut self, mut extensions: &'static [Extension]) -> Self {
        while let [extension, rest @ ..] = extensions {
            if let Some(earlier) = self.extensions[extension.group as usize].replace(extension) {
                self.extension_cells -= earlier.cells;
            }
            self.extension_cells += extension.cells;
            self.dispatcher = Code(Some(dispatch));
            extensions = rest;
        }
        self
    }

    /// Each extension, with its place in the pool.
    fn placed_extensions(
        &self,
    ) -> impl Iterator<Item = (&'static Extension, Range<usize>)> + use<> {
        let mut end = self.marks_end();
        self.extensions.into_iter().flatten().map(move |extension| {
            end += extension.cells;
            (extension, end - extension.cells..end)
        })
    }

    fn find(&self, group: Group) -> Option<(&'static Extension, Range<usize>)> {
        self.placed_extensions().find(|(extension, _)| extension.group == group)
    }

    pub(super) fn place_of(&self, group: Group) -> Option<Range<usize>> {
        self.find(group).map(|(_, place)| place)
    }

    pub(super) fn has(&self, group: Group) -> bool {
        self.extensions[group as usize].is_some()
    }
}

fn dispatch(screen: &mut Interpreter<'_>, event: &Event<'_>) -> Option<Flow> {
    let flow = match *event {
        Event::StringStart(StringStart::Osc) => {
            screen.state.strings.open = OpenString::Number(0);
            return None;
        }
        Event::Sgr(_) => return pass_to(Group::Styles, screen, event),
        Event::StringData(data) => return take_string_data(screen, data),
        Event::StringEnd(end) => {
            match core::mem::replace(&mut screen.state.strings.open, OpenString::Unwanted) {
                OpenString::Unwanted => return None,
                OpenString::Number(number) => {
                    pass_osc(number, screen, &Event::OscStart(number))?;
                    pass_osc(number, screen, &Event::OscEnd(number, end))
                }
                OpenString::Body(number) => pass_osc(number, screen, &Event::OscEnd(number, end)),
                OpenString::SettingRequest => pass_to(Group::Replies, screen, event),
            }
        }
        _ => modes::handle(screen, event).or_else(|| pass_round(screen, event)),
    };
    screen.state.note_diversions();
    flow
}

fn pass_round(screen: &mut Interpreter<'_>, event: &Event<'_>) -> Option<Flow> {
    screen
        .state
        .options
        .placed_extensions()
        .find_map(|(extension, place)| (extension.handle)(screen, event, place))
}

fn pass_to(group: Group, screen: &mut Interpreter<'_>, event: &Event<'_>) -> Option<Flow> {
    let (extension, place) = screen.state.options.find(group)?;
    (extension.handle)(screen, event, place)
}

fn pass_osc(number: u16, screen: &mut Interpreter<'_>, event: &Event<'_>) -> Option<Flow> {
    pass_to(if number == styles::HYPERLINK { Group::Styles } else { Group::State }, screen, event)
}

/// Reads an OSC's number, and passes on the rest if an extension wants that number.
fn take_string_data(screen: &mut Interpreter<'_>, mut data: &[u8]) -> Option<Flow> {
    while let (OpenString::Number(number), [byte, rest @ ..]) = (screen.state.strings.open, data) {
        screen.state.strings.open = match byte {
            b'0'..=b'9' => {
                OpenString::Number(number.saturating_mul(10).saturating_add((byte - b'0').into()))
            }
            b';' if pass_osc(number, screen, &Event::OscStart(number)).is_some() => {
                OpenString::Body(number)
            }
            _ => OpenString::Unwanted,
        };
        data = rest;
    }
    let OpenString::Body(number) = screen.state.strings.open else { return None };
    pass_osc(number, screen, &Event::OscData(number, data))
}

impl State {
    /// Takes the screen off its fast paths for as long as an extension has to see what they do.
    fn note_diversions(&mut self) {
        let has_margins = self.has_margins();
        // The screen restores a saved cursor's charsets by itself.
        let has_british = [self.charsets, self.saved.charsets, self.hidden_saved.charsets]
            .iter()
            .any(|charsets| charsets.sets.contains(&Charset::British));
        self.diverts_text =
            has_margins || has_british || self.single_shift != 0 || self.modes.clusters;
        self.diverts_controls = has_margins
            || self.modes.reverse_wrap
            || self.modes.reverse_wrap_anywhere
            || self.protection != Protection::Off;
    }
}
