//! All of xterm that is opt-in: the six [`Extension`]s, and the passing of events to them.

mod charsets;
mod clusters;
mod columns;
mod dump;
mod dump_cursor;
mod extras_table;
mod keys;
mod kitty;
mod layout;
mod links;
mod margins;
mod palette;
mod protection;
mod rectangles;
mod replies;
mod row_painter;
mod settings;
mod sgr;
#[cfg(feature = "alloc")]
mod shown_links;
mod styles;
mod switches;
mod typing;
mod words;

use core::ops::Range;

use super::Options;
use super::dialogue::OpenString;
use super::extension::{Code, Event, Extension, Group};
use super::state::{Charset, Live, Protection, State};
use crate::scanner::{Flow, StringStart};

impl Options {
    /// For a host that wants all of xterm: [`HOST`](Self::HOST) with every [`Extension`], 4,096
    /// styles with a link or an underline colour, and 384 KiB of links.
    pub const XTERM: Self = Self::HOST.with_extensions(&[
        Extension::LAYOUT,
        Extension::CHARACTERS,
        Extension::STATE,
        Extension::REPLIES,
        Extension::KEYS,
        // At the end, its links need no clearing.
        Extension::styles(4096, 384 << 10),
    ]);

    /// The same options, with these extensions in place of any before. Their state is in the
    /// screen's storage, so [`cells`](Self::cells) grows by what they need.
    #[must_use]
    pub const fn with_extensions(self, extensions: &'static [Extension]) -> Self {
        let (mut extension_cells, mut index) = (0, 0);
        while index < extensions.len() {
            extension_cells += extensions[index].cells;
            index += 1;
        }
        Self { extensions, extension_cells, dispatcher: Code(Some(dispatch)), ..self }
    }

    /// Each extension, with its place in the pool.
    fn placed_extensions(
        &self,
    ) -> impl Iterator<Item = (&'static Extension, Range<usize>)> + use<> {
        let mut end = self.mark_cells();
        self.extensions.iter().map(move |extension| {
            end += extension.cells;
            (extension, end - extension.cells..end)
        })
    }

    fn find(&self, group: Group) -> Option<(&'static Extension, Range<usize>)> {
        self.placed_extensions().find(|(extension, _)| extension.group == group)
    }

    fn place_of(&self, group: Group) -> Option<Range<usize>> {
        self.find(group).map(|(_, place)| place)
    }

    fn has(&self, group: Group) -> bool {
        self.place_of(group).is_some()
    }
}

fn dispatch(live: &mut Live<'_>, event: &Event<'_>) -> Option<Flow> {
    let flow = match *event {
        Event::StringStart(StringStart::Osc) => {
            live.state.dialogue.string = OpenString::Number(0);
            return None;
        }
        Event::Sgr(_) => return pass_to(Group::Styles, live, event),
        Event::StringData(data) => return take_string_data(live, data),
        Event::StringEnd(end) => {
            match core::mem::replace(&mut live.state.dialogue.string, OpenString::Unwanted) {
                OpenString::Unwanted => return None,
                OpenString::Number(number) => {
                    pass_osc(number, live, &Event::OscStart(number))?;
                    pass_osc(number, live, &Event::OscEnd(number, end))
                }
                OpenString::Body(number) => pass_osc(number, live, &Event::OscEnd(number, end)),
                OpenString::SettingRequest => pass_to(Group::Replies, live, event),
            }
        }
        _ => switches::handle(live, event).or_else(|| pass_round(live, event)),
    };
    live.state.note_diversions();
    flow
}

fn pass_round(live: &mut Live<'_>, event: &Event<'_>) -> Option<Flow> {
    live.state
        .options
        .placed_extensions()
        .find_map(|(extension, place)| (extension.handle)(live, event, place))
}

fn pass_to(group: Group, live: &mut Live<'_>, event: &Event<'_>) -> Option<Flow> {
    let (extension, place) = live.state.options.find(group)?;
    (extension.handle)(live, event, place)
}

fn pass_osc(number: u16, live: &mut Live<'_>, event: &Event<'_>) -> Option<Flow> {
    pass_to(if number == styles::HYPERLINK { Group::Styles } else { Group::State }, live, event)
}

/// Reads an OSC's number, and passes on the rest if an extension wants that number.
fn take_string_data(live: &mut Live<'_>, mut data: &[u8]) -> Option<Flow> {
    while let (OpenString::Number(number), [byte, rest @ ..]) = (live.state.dialogue.string, data) {
        live.state.dialogue.string = match byte {
            b'0'..=b'9' => {
                OpenString::Number(number.saturating_mul(10).saturating_add((byte - b'0').into()))
            }
            b';' if pass_osc(number, live, &Event::OscStart(number)).is_some() => {
                OpenString::Body(number)
            }
            _ => OpenString::Unwanted,
        };
        data = rest;
    }
    let OpenString::Body(number) = live.state.dialogue.string else { return None };
    pass_osc(number, live, &Event::OscData(number, data))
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
