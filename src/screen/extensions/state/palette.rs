//! The colours that a program can set, ask for and reset: OSC 4, 10 to 12, 104 and 110 to 112.
//!
//! An OSC may name hundreds of colours. It is read into a list of requests, which are carried out
//! once it has ended properly, and only as fast as their answers are sent.

use core::ops::Range;

use crate::Error;
use crate::input::EncodedInput;
use crate::scanner::{Flow, StringEnd};
use crate::screen::Interpreter;
use crate::screen::damage::Moves;
use crate::screen::extension::{Event, Group};
use crate::screen::extensions::words::Words;
use crate::screen::state::State;
use crate::screen::strings::Unanswered;
use crate::screen::{Cell, Color, Options, Screen, Style};
use crate::storage::Storage;

/// A colour's slot is its index, and after those come the three of OSC 10 to 12.
pub(in crate::screen) const FOREGROUND: usize = 256;
const BACKGROUND: usize = 257;
const CURSOR: usize = 258;
pub(in crate::screen) const SLOTS: usize = 259;
const THEME_COLORS: usize = 16;
/// Longer than any spelling of a colour.
const FIELD_BYTES: usize = 20;

/// The words. First comes the program's colour for each slot, and then the host's for the first 16.
const THEME: usize = SLOTS;
/// How many fields of the open OSC have ended, the index that the last of them gave, and the next field.
const FIELD_COUNT: usize = THEME + THEME_COLORS;
const FIELD_INDEX: usize = FIELD_COUNT + 1;
const FIELD: usize = FIELD_COUNT + 2;
/// How many requests there are, how many are done, and whether BEL ended them. Each is a slot and a word.
const REQUEST_COUNT: usize = FIELD + 1 + FIELD_BYTES / 4;
const DONE_COUNT: usize = REQUEST_COUNT + 1;
const ENDS_WITH_BEL: usize = REQUEST_COUNT + 2;
const REQUESTS: usize = REQUEST_COUNT + 3;
const MAX_REQUESTS: usize = 256;
pub(in crate::screen) const WORDS: usize = REQUESTS + 2 * MAX_REQUESTS;

/// A colour's word is zero for none, or this above red, green and blue. A request may also be a query.
const IS_SET: u32 = 1 << 24;
const QUERY: u32 = 1 << 25;
/// No slot has this number.
const NO_SLOT: u32 = u32::MAX;

impl<S: Storage<Cell>> Screen<S> {
    /// The colour of a style's text and the colour behind it, as red, green and blue. They follow the
    /// host's theme, the colours that the program has set, reverse video, inverse and faint.
    pub fn colors(&self, style: Style) -> [[u8; 3]; 2] {
        let [foreground, background] = self.default_colors();
        style.paint(
            self.rgb(style.foreground()).unwrap_or(foreground),
            self.rgb(style.background()).unwrap_or(background),
        )
    }

    /// Red, green and blue of a colour on this screen, or `None` for the default one.
    pub fn rgb(&self, color: Color) -> Option<[u8; 3]> {
        match color {
            Color::Indexed(index) => Some(self.color_in(index.into())),
            _ => color.to_rgb(),
        }
    }

    /// The cursor's colour. Unless the program has set one, it is that of the text.
    pub fn cursor_color(&self) -> [u8; 3] {
        self.chosen_cursor_color().unwrap_or(self.default_colors()[0])
    }

    /// The cursor's colour, if the program has set one.
    pub(crate) fn chosen_cursor_color(&self) -> Option<[u8; 3]> {
        set_color(self.state_words(), CURSOR)
    }

    /// Sets the host's default colours, and with [`Extension::STATE`](crate::screen::Extension::STATE)
    /// the first 16 or fewer of the palette. A program can change them, and its resets lead back to them.
    pub fn set_theme(
        &mut self,
        foreground: [u8; 3],
        background: [u8; 3],
        palette: &[[u8; 3]],
    ) -> Result<(), Error> {
        self.normal_buffer()?;
        let theme = |screen: &Self| {
            let Options { foreground, background, .. } = screen.state.options;
            let words = screen.state_words();
            let palette: [u32; THEME_COLORS] =
                core::array::from_fn(|index| words.get(THEME + index));
            (foreground, background, palette)
        };
        let old_theme = theme(self);
        self.state.options.foreground = foreground;
        self.state.options.background = background;
        let place = self.state.options.place_of(Group::State).unwrap_or_default();
        let (_, mut pool, _) = self.parts();
        let mut words = Words(&mut pool[place]);
        (0..THEME_COLORS).for_each(|index| {
            words.set(THEME + index, palette.get(index).map_or(0, |&color| word_of(color)))
        });
        self.state.moves = Moves::redraw(0..self.state.size.rows.into());
        // A program that is told may answer by drawing anew, so it is told only of a real change.
        if theme(self) != old_theme {
            self.tell_extensions(&Event::NewTheme);
        }
        Ok(())
    }

    pub(in crate::screen) fn state_words(&self) -> Words<&[Cell]> {
        let place = self.state.options.place_of(Group::State);
        Words(place.and_then(|place| self.pool().get(place)).unwrap_or_default())
    }

    fn default_colors(&self) -> [[u8; 3]; 2] {
        let slots = if self.state.modes.reverse_video {
            [BACKGROUND, FOREGROUND]
        } else {
            [FOREGROUND, BACKGROUND]
        };
        slots.map(|slot| self.color_in(slot))
    }

    fn color_in(&self, slot: usize) -> [u8; 3] {
        color_in(self.state_words(), &self.state.options, slot)
    }
}

/// The colour that the program has put in a slot.
pub(in crate::screen) fn set_color(words: Words<&[Cell]>, slot: usize) -> Option<[u8; 3]> {
    let [flags, color @ ..] = words.get(slot).to_be_bytes();
    (flags != 0).then_some(color)
}

fn color_in(words: Words<&[Cell]>, options: &Options, slot: usize) -> [u8; 3] {
    let themed = || (slot < THEME_COLORS).then(|| set_color(words, THEME + slot))?;
    set_color(words, slot).or_else(themed).unwrap_or_else(|| match slot {
        BACKGROUND => options.background,
        FOREGROUND.. => set_color(words, FOREGROUND).unwrap_or(options.foreground),
        _ => Color::Indexed(slot as u8).to_rgb().unwrap_or_default(),
    })
}

fn word_of([red, green, blue]: [u8; 3]) -> u32 {
    IS_SET | u32::from_be_bytes([0, red, green, blue])
}

pub(in crate::screen) fn reset_indexed(state: &mut State, mut words: Words<&mut [Cell]>) {
    (0..FOREGROUND).for_each(|slot| change(state, &mut words, slot, 0));
}

fn change(state: &mut State, words: &mut Words<&mut [Cell]>, slot: usize, color: u32) {
    if words.get(slot) != color {
        words.set(slot, color);
        state.moves = Moves::redraw(0..state.size.rows.into());
    }
}

pub(in crate::screen) fn handle(
    screen: &mut Interpreter<'_>,
    event: &Event<'_>,
    place: Range<usize>,
) -> Option<Flow> {
    let mut words = Words(&mut screen.pool[place]);
    match *event {
        // A sink that is fed on after it has paused may still have requests that wait.
        Event::OscStart(4 | 10..=12 | 104 | 110..=112) if screen.state.more_replies.is_none() => {
            [FIELD_COUNT, FIELD, REQUEST_COUNT, DONE_COUNT]
                .into_iter()
                .for_each(|index| words.set(index, 0));
        }
        Event::OscData(number @ (4 | 10..=12 | 104 | 110..=112), data) => {
            for &byte in data {
                let len = words.get(FIELD) as usize;
                if byte == b';' {
                    end_field(screen.state, &mut words, number);
                } else if len < FIELD_BYTES {
                    words.set_byte(FIELD + 1, len, byte);
                    words.set(FIELD, len as u32 + 1);
                }
            }
        }
        Event::OscEnd(number @ (4 | 10..=12 | 104 | 110..=112), end) if end.is_complete() => {
            match (number, words.get(FIELD_COUNT), words.get(FIELD)) {
                (104, 0, 0) => reset_indexed(screen.state, Words(words.0)),
                (110.., ..) => request(
                    screen.state,
                    &mut words,
                    (FOREGROUND - 110) as u32 + u32::from(number),
                    0,
                ),
                _ => end_field(screen.state, &mut words, number),
            }
            words.set(ENDS_WITH_BEL, (end == StringEnd::Bel).into());
            let waiting = screen.state.replies.queue.len();
            carry_out(screen.state, &mut screen.pool);
            let has_answered = screen.state.replies.queue.len() > waiting;
            if screen.state.more_replies.is_some()
                || (has_answered && screen.state.options.answers_queries)
            {
                return Some(Flow::Pause);
            }
        }
        _ => return None,
    }
    Some(Flow::Continue)
}

fn end_field(state: &mut State, words: &mut Words<&mut [Cell]>, number: u16) {
    let (field, count) = (words.counted_bytes::<FIELD_BYTES>(FIELD), words.get(FIELD_COUNT));
    words.set(FIELD, 0);
    words.set(FIELD_COUNT, count.wrapping_add(1));
    let index = str::from_utf8(&field)
        .ok()
        .and_then(|text| text.parse::<u8>().ok())
        .map_or(NO_SLOT, u32::from);
    let slot = match number {
        104 => return request(state, words, index, 0),
        4 if count % 2 == 0 => return words.set(FIELD_INDEX, index),
        4 => words.get(FIELD_INDEX),
        // Each further field is for the next of these colours.
        10..=12 => count.saturating_add((FOREGROUND - 10) as u32 + u32::from(number)),
        _ => return,
    };
    if let Some(word) = if field == b"?" { Some(QUERY) } else { parse_color(&field).map(word_of) } {
        request(state, words, slot, word);
    }
}

fn request(state: &mut State, words: &mut Words<&mut [Cell]>, slot: u32, word: u32) {
    let count = words.get(REQUEST_COUNT) as usize;
    if (slot as usize) < SLOTS && count < MAX_REQUESTS {
        words.set(REQUESTS + 2 * count, slot);
        words.set(REQUESTS + 2 * count + 1, word);
        words.set(REQUEST_COUNT, count as u32 + 1);
    } else if word == QUERY {
        state.replies.leave_unanswered(Unanswered::MissingColor);
    }
}

/// Does the requests until the replies are full.
fn carry_out(state: &mut State, pool: &mut [Cell]) {
    let mut words = Words(&mut pool[state.options.place_of(Group::State).unwrap_or_default()]);
    state.more_replies = None;
    for index in words.get(DONE_COUNT) as usize..words.get(REQUEST_COUNT) as usize {
        let (slot, word) =
            (words.get(REQUESTS + 2 * index) as usize, words.get(REQUESTS + 2 * index + 1));
        if word != QUERY {
            change(state, &mut words, slot, word);
        } else if state.waits_for_replies() {
            state.more_replies = Some(carry_out);
            return words.set(DONE_COUNT, index as u32);
        } else {
            let mut answer = match slot.checked_sub(FOREGROUND) {
                Some(offset) => EncodedInput::format(b"\x1b]#;", &[10 + offset as u32]),
                None => EncodedInput::format(b"\x1b]4;#;", &[slot as u32]),
            };
            answer.push_color(color_in(Words(words.0), &state.options, slot));
            answer.push(if words.get(ENDS_WITH_BEL) == 0 { b"\x1b\\" } else { b"\x07" });
            state.reply(&answer);
        }
    }
}

/// As X11 reads them: `rgb:r/g/b` scales its one to four digits, and `#rgb` takes them as the highest.
fn parse_color(text: &[u8]) -> Option<[u8; 3]> {
    let level = |digits: &[u8], scales: bool| {
        let digits = Some(digits).filter(|digits| (1..=4).contains(&digits.len()))?;
        let value = digits
            .iter()
            .try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))?;
        Some(if scales && digits.len() == 1 {
            value as u8 * 0x11
        } else {
            (value << 16 >> (4 * digits.len()) >> 8) as u8
        })
    };
    if let Some(digits) = text.strip_prefix(b"#") {
        let len = [3, 6, 9, 12].iter().position(|&len| len == digits.len())? + 1;
        let [red, green, blue] = [0, 1, 2].map(|index| level(&digits[index * len..][..len], false));
        return Some([red?, green?, blue?]);
    }
    let (prefix, levels) = text.split_at_checked(4)?;
    let mut levels = levels.split(|&byte| byte == b'/').map(|digits| level(digits, true));
    let color = [levels.next()??, levels.next()??, levels.next()??];
    (prefix.eq_ignore_ascii_case(b"rgb:") && levels.next().is_none()).then_some(color)
}
