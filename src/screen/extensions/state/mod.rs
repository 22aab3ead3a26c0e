//! The state extension: the cursor's style, reverse video, saved modes, the title stack, the palette and prompts.

pub(in crate::screen) mod palette;
pub(in crate::screen) mod prompts;

use core::ops::Range;

use crate::scanner::{Csi, Flow};
use crate::screen::Interpreter;
use crate::screen::damage::Moves;
use crate::screen::dispatch::parameter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::extensions::words::{Words, cells_for_words};
use crate::screen::strings::TITLE_BYTES;
use crate::screen::{Cell, CursorShape, Modes};

/// The private modes that XTSAVE can keep. Each has a bit, by its place here.
pub(in crate::screen) const SAVABLE_MODES: [u16; 29] = [
    1, 5, 6, 7, 9, 12, 25, 45, 47, 66, 67, 69, 1000, 1002, 1003, 1004, 1006, 1015, 1016, 1045,
    1047, 1049, 2004, 2026, 2027, 40, 1007, 2031, 2048,
];
/// As many as xterm keeps.
const MAX_TITLES: usize = 10;
const TITLE_WORDS: usize = 1 + TITLE_BYTES / 4;

/// The words after those of the palette: which modes have been saved and how, what is known of
/// the shell's prompt, and the titles, oldest first.
const SAVED_MODES: usize = palette::WORDS;
const SAVED_VALUES: usize = SAVED_MODES + 1;
const PROMPT: usize = SAVED_MODES + 2;
const TITLE_COUNT: usize = PROMPT + prompts::WORDS;
const TITLES: usize = TITLE_COUNT + 1;

impl Extension {
    /// The cursor's shape and blinking, reverse video, XTSAVE and XTRESTORE, the title stack,
    /// colours that programs can set and ask for, and a shell's prompt marks. It takes 4.5 KiB of storage.
    pub const STATE: Self = Self {
        group: Group::State,
        cells: cells_for_words(TITLES + MAX_TITLES * TITLE_WORDS),
        table: 0,
        scratch: 0,
        handle,
    };
}

impl Modes {
    /// The number that DECSCUSR has for the cursor.
    pub(in crate::screen) const fn cursor_style(&self) -> u8 {
        2 * (self.cursor_shape as u8 + 1) - self.cursor_blinks as u8
    }
}

/// What XTSAVE has kept of a mode, by its place in [`SAVABLE_MODES`].
pub(in crate::screen) fn saved_mode(words: Words<&[Cell]>, bit: usize) -> Option<bool> {
    (words.get(SAVED_MODES) >> bit & 1 != 0).then_some(words.get(SAVED_VALUES) >> bit & 1 != 0)
}

/// The title stack, oldest first.
pub(in crate::screen) fn titles(
    words: Words<&[Cell]>,
) -> impl DoubleEndedIterator<Item = heapless::Vec<u8, TITLE_BYTES, u8>> {
    (0..words.get(TITLE_COUNT) as usize)
        .map(move |index| words.counted_bytes(TITLES + index * TITLE_WORDS))
}

fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>, place: Range<usize>) -> Option<Flow> {
    match *event {
        Event::Csi(csi) => control_sequence(screen, csi, place),
        Event::Mode(5, _) => {
            screen.state.moves = Moves::redraw(0..screen.grid.height());
            None
        }
        Event::FullReset => {
            prompts::forget(Words(&mut screen.pool[place.clone()]));
            screen
                .state
                .modes
                .reverse_video
                .then(|| handle(screen, &Event::Mode(5, false), place))?
        }
        Event::OscStart(prompts::OSC) | Event::OscData(prompts::OSC, _) => Some(Flow::Continue),
        Event::OscEnd(prompts::OSC, end) if end.is_complete() => {
            prompts::mark(screen, place);
            Some(Flow::Continue)
        }
        Event::Reflow => {
            prompts::blank(screen, place);
            None
        }
        Event::SoftReset => {
            screen.state.modes.cursor_shape = CursorShape::Block;
            screen.state.modes.cursor_blinks = false;
            palette::reset_indexed(screen.state, Words(&mut screen.pool[place]));
            None
        }
        _ => palette::handle(screen, event, place),
    }
}

fn control_sequence(
    screen: &mut Interpreter<'_>,
    csi: Csi<'_>,
    place: Range<usize>,
) -> Option<Flow> {
    let (first, mut words) = (parameter(csi, 0), Words(&mut screen.pool[place.clone()]));
    let savable = csi
        .values()
        .iter()
        .filter_map(|number| SAVABLE_MODES.iter().position(|mode| mode == number));
    // A second parameter of 1 means the icon's name alone, which the screen does not keep.
    let names_title = matches!(parameter(csi, 1), 0 | 2);
    match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
        (None, b" ", b'q') if first <= 6 => {
            let style = first.saturating_sub(1);
            let shapes = [CursorShape::Block, CursorShape::Underline, CursorShape::Bar];
            screen.state.modes.cursor_shape = shapes[usize::from(style / 2)];
            screen.state.modes.cursor_blinks = style % 2 == 0;
        }
        (Some(b'?'), [], b's') => {
            for bit in savable {
                let is_set = screen.state.private_mode(SAVABLE_MODES[bit]) == Some(true);
                words.set(SAVED_MODES, words.get(SAVED_MODES) | 1 << bit);
                words.set(
                    SAVED_VALUES,
                    words.get(SAVED_VALUES) & !(1 << bit) | u32::from(is_set) << bit,
                );
            }
        }
        (Some(b'?'), [], b'r') => {
            let mut flow = Flow::Continue;
            for bit in savable {
                if let Some(is_set) = saved_mode(Words(&screen.pool[place.clone()]), bit) {
                    flow = flow | restore_mode(screen, SAVABLE_MODES[bit], is_set);
                }
            }
            return Some(flow);
        }
        (None, [], b't') if first == 22 && names_title => {
            push_title(words, &screen.state.strings.title)
        }
        (None, [], b't') if first == 23 && names_title => {
            screen.state.strings.title = titles(Words(words.0)).next_back()?;
            words.set(TITLE_COUNT, words.get(TITLE_COUNT) - 1);
            screen.state.strings.is_title_restored = true;
            // The pause keeps the host's event in its place among the others.
            if screen.state.options.answers_queries {
                return Some(Flow::Pause);
            }
        }
        _ => return None,
    }
    Some(Flow::Continue)
}

fn restore_mode(screen: &mut Interpreter<'_>, number: u16, is_set: bool) -> Flow {
    match number {
        // As in xterm, these only switch buffers.
        47 | 1047 | 1049 => screen.switch_buffer(47, is_set),
        // Resetting one kind of tracking would end another.
        9 | 1000..=1003 if screen.state.private_mode(number) == Some(is_set) => {}
        _ => return screen.set_mode(true, number, is_set),
    }
    Flow::Continue
}

/// A full stack loses its oldest.
fn push_title(mut words: Words<&mut [Cell]>, title: &[u8]) {
    let count = (words.get(TITLE_COUNT) as usize).min(MAX_TITLES - 1);
    let start = TITLES + count * TITLE_WORDS;
    if words.get(TITLE_COUNT) as usize == MAX_TITLES {
        (TITLES..start).for_each(|index| words.set(index, words.get(index + TITLE_WORDS)));
    }
    words.set(start, title.len() as u32);
    title.iter().enumerate().for_each(|(index, &byte)| words.set_byte(start + 1, index, byte));
    words.set(TITLE_COUNT, count as u32 + 1);
}
