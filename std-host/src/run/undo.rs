//! Puts a real terminal right after a program has been stopped.
//!
//! It remembers the modes, colours and styles that the program's output has switched on, and gives
//! the sequences that switch just those off again. It also names them, for a test that a program has
//! cleaned up after itself.

use std::collections::BTreeMap;

use glasstty::scanner::{Csi, Escape, Flow, Scanner, Sink, StringEnd, StringStart, Text};
use glasstty::screen::{Color, Options, Screen, Size, Style};

use crate::report::HeapScreen;

/// The private modes that a terminal starts with: autowrap, auto-repeat and a visible cursor.
const ON_AT_FIRST: [u16; 3] = [7, 8, 25];
/// Resetting these would clear the screen or move the cursor.
const NOT_UNDONE: [u16; 2] = [3, 1048];

/// Readline sets this one, for the Meta key, and xterm starts with it set.
const META_KEY: u16 = 1034;

const DEFAULT_CURSOR: &str = "\x1b[0 q";
const ALTERNATE_SCREEN: [u16; 3] = [47, 1047, 1049];
/// Enough for an OSC that sets the whole palette.
const MAX_OSC_BYTES: usize = 16 << 10;

pub(crate) struct Undo {
    scanner: Scanner,
    changes: Changes,
}

#[derive(Default)]
struct Changes {
    /// For each thing that is not as a terminal starts, the sequence that puts it right.
    remedies: BTreeMap<Setting, String>,
    /// The normal and the alternate screen each have their own.
    keyboards: [Keyboard; 2],
    is_alternate: bool,
    is_in_line: bool,
    /// The start of the OSC that is being read.
    osc: Option<Vec<u8>>,
}

/// What has been done to a stack of kitty's keyboard flags.
#[derive(Default)]
struct Keyboard {
    pushes: u16,
    /// Whether flags are set in the entry below those pushes, which no pop takes away.
    has_flags: bool,
}

impl Keyboard {
    fn remedy(&self) -> String {
        let pops = if self.pushes > 0 { format!("\x1b[<{}u", self.pushes) } else { String::new() };
        pops + if self.has_flags { "\x1b[=0u" } else { "" }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    Mode(Option<u8>, u16),
    /// Its remedy, and what a person calls the change.
    Named(&'static str, &'static str),
    /// The number of the OSC that sets it, and for a palette its index.
    Color(u16, Option<u8>),
}

impl Setting {
    fn describe(&self) -> String {
        match *self {
            Self::Named(_, name) => name.into(),
            Self::Color(4, Some(index)) => format!("colour {index} of the palette is changed"),
            Self::Color(10, _) => "the foreground colour is changed".into(),
            Self::Color(11, _) => "the background colour is changed".into(),
            Self::Color(12, _) => "the cursor's colour is changed".into(),
            Self::Color(number, _) => format!("a colour is changed (OSC {number})"),
            Self::Mode(None, mode) => format!("ANSI mode {mode} is set"),
            Self::Mode(_, mode) => {
                let meaning = match mode {
                    1 => "the cursor keys are in application mode",
                    7 => "autowrap is off",
                    12 => "the cursor blinks",
                    25 => "the cursor is hidden",
                    47 | 1047 | 1049 => "the alternate screen is shown",
                    9 | 1000..=1003 => "the mouse is reported",
                    1005 | 1006 | 1015 | 1016 => "the mouse's encoding is changed",
                    1004 => "the focus is reported",
                    2004 => "pastes are bracketed",
                    _ => "a private mode is changed",
                };
                format!("{meaning} (mode {mode})")
            }
        }
    }

    /// Whether this is a colour that has been set back to the value that it had.
    fn has_first_value(&self, screen: &HeapScreen) -> bool {
        let value = |screen: &HeapScreen| match *self {
            Self::Color(4, Some(index)) => screen.rgb(Color::Indexed(index)),
            Self::Color(10, _) => Some(screen.colors(Style::default())[0]),
            Self::Color(11, _) => Some(screen.colors(Style::default())[1]),
            Self::Color(12, _) => Some(screen.cursor_color()),
            _ => None,
        };
        let fresh = Screen::on_heap(Size::default(), Options::XTERM);
        value(screen).is_some_and(|now| Some(now) == value(&fresh))
    }
}

impl Undo {
    pub(crate) fn new() -> Self {
        Self { scanner: Scanner::new(), changes: Changes::default() }
    }

    pub(crate) fn watch(&mut self, shown: &[u8]) {
        self.scanner.feed(shown, &mut self.changes);
    }

    pub(crate) fn sequences(&self) -> Vec<u8> {
        // CAN ends a sequence or a string that was left open.
        let mut sequences = String::from(if self.scanner.is_idle() { "" } else { "\x18" });
        let [normal, alternate] = self.changes.keyboards.each_ref().map(Keyboard::remedy);
        if self.changes.is_alternate || alternate.is_empty() {
            sequences += &alternate;
        } else {
            sequences += &format!("\x1b[?47h{alternate}\x1b[?47l");
        }
        sequences.extend(self.changes.remedies.values().map(String::as_str));
        sequences += &normal;
        if self.changes.is_in_line {
            sequences += "\r\n";
        }
        sequences.into_bytes()
    }

    /// Names all that the output has left changed. `screen` has shown the same output.
    pub(crate) fn left_changed(&self, screen: &HeapScreen) -> Vec<String> {
        // There are many ways to undo a change, and the screen knows them all. So its dump says what is
        // left, and the output itself counts only for what a screen may not keep.
        let mut dumped = Self::new();
        dumped.watch(screen.dump().to_string().as_bytes());
        let is_beyond_screen = |setting: &&Setting| match **setting {
            Setting::Mode(Some(_), mode) => mode != META_KEY && screen.private_mode(mode).is_none(),
            Setting::Color(..) => true,
            _ => false,
        };
        let kept = dumped.changes.remedies.keys().filter(|setting| !is_beyond_screen(setting));
        // The screen takes `CSI 0 SP q` for a blinking block, as xterm does. Programs mean the user's own cursor.
        let kept = kept.filter(|setting| {
            !matches!(setting, Setting::Mode(_, 12) | Setting::Named(DEFAULT_CURSOR, _))
                || self.changes.remedies.contains_key(setting)
        });
        let settings = kept.chain(self.changes.remedies.keys().filter(is_beyond_screen));
        let settings = settings.filter(|setting| !setting.has_first_value(screen));
        let [normal, alternate] = dumped.changes.keyboards.each_ref().map(Keyboard::remedy);
        let others = [
            (!normal.is_empty(), "kitty's keyboard flags are set"),
            (!alternate.is_empty(), "kitty's keyboard flags are set for the alternate screen"),
            (screen.modes().synchronized_output, "a synchronized update is open"),
            (!self.scanner.is_idle(), "the output ends inside a sequence"),
        ];
        let others =
            others.into_iter().filter(|(is_left, _)| *is_left).map(|(_, name)| name.into());
        settings.map(Setting::describe).chain(others).collect()
    }
}

impl Changes {
    fn note(&mut self, setting: Setting, is_changed: bool, remedy: impl Into<String>) {
        if is_changed {
            self.remedies.entry(setting).or_insert_with(|| remedy.into());
        } else {
            self.remedies.remove(&setting);
        }
    }

    fn note_named(&mut self, name: &'static str, remedy: &'static str, is_changed: bool) {
        self.note(Setting::Named(remedy, name), is_changed, remedy);
    }

    fn note_modes(&mut self, csi: Csi<'_>) {
        let (marker, is_set) = (csi.private_marker(), csi.final_byte() == b'h');
        for &mode in csi.values().iter().filter(|mode| !NOT_UNDONE.contains(mode)) {
            if marker.is_some() && ALTERNATE_SCREEN.contains(&mode) {
                self.is_alternate = is_set;
            }
            let at_first = marker.is_some() && ON_AT_FIRST.contains(&mode);
            let (prefix, letter) = (marker.map_or("", |_| "?"), if at_first { 'h' } else { 'l' });
            self.note(
                Setting::Mode(marker, mode),
                is_set != at_first,
                format!("\x1b[{prefix}{mode}{letter}"),
            );
        }
    }

    fn note_osc(&mut self, osc: &str) {
        let mut fields = osc.split(';');
        let Some(Ok(number)) = fields.next().map(str::parse::<u16>) else { return };
        match number {
            // The palette and the special colours, as pairs of an index and a colour.
            4 | 5 => {
                while let (Some(index), Some(color)) = (fields.next(), fields.next()) {
                    if let (Ok(index), true) = (index.parse(), color != "?") {
                        let remedy = format!("\x1b]{};{index}\x1b\\", number + 100);
                        self.note(Setting::Color(number, Some(index)), true, remedy);
                    }
                }
            }
            104 | 105 => {
                let indices = Vec::from_iter(fields.filter_map(|index| index.parse::<u8>().ok()));
                self.remedies.retain(|setting, _| {
                    !matches!(*setting, Setting::Color(set_by, Some(index))
                        if set_by + 100 == number && (indices.is_empty() || indices.contains(&index)))
                });
            }
            // The foreground, the background, the cursor and so on. Further colours set the next ones.
            10..=19 => {
                for (number, _) in (number..=19).zip(fields).filter(|&(_, color)| color != "?") {
                    let remedy = format!("\x1b]{}\x1b\\", number + 100);
                    self.note(Setting::Color(number, None), true, remedy);
                }
            }
            110..=119 => drop(self.remedies.remove(&Setting::Color(number - 100, None))),
            // A link is open if a URI follows its parameters.
            8 => self.note_named(
                "a link is open",
                "\x1b]8;;\x1b\\",
                fields.skip(1).any(|uri| !uri.is_empty()),
            ),
            _ => {}
        }
    }
}

impl Sink for Changes {
    fn text(&mut self, _: Text<'_>) -> Flow {
        self.is_in_line = true;
        Flow::Continue
    }

    fn control(&mut self, code: u8) -> Flow {
        match code {
            b'\n' => self.is_in_line = false,
            // SO and SI.
            0x0E | 0x0F => {
                self.note_named("the second character set is in use", "\x0f", code == 0x0E)
            }
            _ => {}
        }
        Flow::Continue
    }

    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let is_any_set = csi.values().iter().any(|&value| value > 0);
        let keyboard = &mut self.keyboards[usize::from(self.is_alternate)];
        match (csi.private_marker(), csi.intermediates(), csi.final_byte(), csi.values()) {
            (None | Some(b'?'), [], b'h' | b'l', _) => self.note_modes(csi),
            (None, [], b'm', _) => {
                self.note_named("a colour or a style of text is on", "\x1b[m", is_any_set)
            }
            // Setting the region homes the cursor, so that is saved and restored.
            (None, [], b'r', _) => {
                self.note_named("a scroll region is set", "\x1b7\x1b[r\x1b8", is_any_set)
            }
            (None, [b' '], b'q', _) => {
                self.note_named("the cursor's shape is changed", DEFAULT_CURSOR, is_any_set)
            }
            // xterm's modifyOtherKeys, and kitty's keyboard protocol.
            (Some(b'>'), [], b'm', [4, level @ ..]) => {
                self.note_named("modifyOtherKeys is on", "\x1b[>4m", level > [0].as_slice())
            }
            (Some(b'>'), [], b'u', _) => keyboard.pushes = keyboard.pushes.saturating_add(1),
            (Some(b'<'), [], b'u', count) => {
                let count = count.first().map_or(1, |&count| count.max(1));
                keyboard.pushes = keyboard.pushes.saturating_sub(count);
            }
            (Some(b'='), [], b'u', values) if keyboard.pushes == 0 => {
                let has_flags = values.first().is_some_and(|&flags| flags > 0);
                // Mode 2 adds the flags, mode 3 takes them away, and otherwise they replace all.
                match values.get(1) {
                    Some(2) => keyboard.has_flags |= has_flags,
                    Some(3) => {}
                    _ => keyboard.has_flags = has_flags,
                }
            }
            _ => {}
        }
        Flow::Continue
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.osc = matches!(start, StringStart::Osc).then(Vec::new);
        Flow::Continue
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        if let Some(osc) = &mut self.osc {
            osc.extend(data.iter().take(MAX_OSC_BYTES - osc.len()));
        }
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        if let Some(osc) = self.osc.take().filter(|_| end.is_complete()) {
            self.note_osc(&String::from_utf8_lossy(&osc));
        }
        Flow::Continue
    }

    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        match (escape.intermediates(), escape.final_byte()) {
            ([], mode @ (b'=' | b'>')) => {
                self.note_named("the keypad is in application mode", "\x1b>", mode == b'=')
            }
            ([b'('], charset) => {
                self.note_named("the character set is not ASCII", "\x1b(B", charset != b'B')
            }
            ([], b'c') => {
                // Not every terminal takes its colours back at a reset.
                let mut remedies = std::mem::take(&mut self.remedies);
                remedies.retain(|setting, _| matches!(setting, Setting::Color(..)));
                *self = Self { remedies, ..Self::default() };
            }
            _ => {}
        }
        Flow::Continue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keyboard_flags_colours_and_links_are_undone_only_if_they_were_left_on() {
        for (shown, remedy) in [
            ("\x1b[=5u", "\x1b[=0u"),
            ("\x1b[=5;1u\x1b[=0;2u\x1b[>1u", "\x1b[<1u\x1b[=0u"),
            ("\x1b[=5u\x1b[=0u", ""),
            ("\x1b[>1u\x1b[=5u\x1b[<u", ""),
            ("\x1b[>1u\x1b[?1049h\x1b[=3u", "\x1b[=0u\x1b[?1049l\x1b[<1u"),
            ("\x1b[?1049h\x1b[>1u\x1b[?1049l", "\x1b[?47h\x1b[<1u\x1b[?47l"),
            ("\x1b]4;1;red;2;?;3;blue\x07\x1b]104;3\x07", "\x1b]104;1\x1b\\"),
            ("\x1b]4;1;red\x07\x1b]104\x07", ""),
            ("\x1b]10;?;red;blue\x1b\\\x1b]112\x07", "\x1b]111\x1b\\"),
            ("\x1b]8;id=1;x:\x07", "\x1b]8;;\x1b\\"),
            ("\x1b]8;;x:\x07\x1b]8;;\x07", ""),
        ] {
            let mut undo = Undo::new();
            shown.as_bytes().chunks(1).for_each(|byte| undo.watch(byte));
            assert_eq!(String::from_utf8_lossy(&undo.sequences()), remedy, "{shown:?}");
        }
    }
}
