//! Puts a real terminal right after a program has been stopped.
//!
//! It remembers the modes, colours and styles that the program's output has switched on, and gives
//! the sequences that switch just those off again.

use std::collections::BTreeMap;

use glasstty::scanner::{Csi, Escape, Flow, Scanner, Sink, StringEnd, StringStart, Text};

/// The private modes that a terminal starts with: autowrap, auto-repeat and a visible cursor.
const ON_AT_FIRST: [u16; 3] = [7, 8, 25];
/// Resetting these would clear the screen or move the cursor.
const NOT_UNDONE: [u16; 2] = [3, 1048];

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
    Named(&'static str),
    /// The number of the OSC that sets it, and for a palette its index.
    Color(u16, Option<u8>),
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
}

impl Changes {
    fn note(&mut self, setting: Setting, is_changed: bool, remedy: impl Into<String>) {
        if is_changed {
            self.remedies.entry(setting).or_insert_with(|| remedy.into());
        } else {
            self.remedies.remove(&setting);
        }
    }

    fn note_named(&mut self, remedy: &'static str, is_changed: bool) {
        self.note(Setting::Named(remedy), is_changed, remedy);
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
            8 => self.note_named("\x1b]8;;\x1b\\", fields.skip(1).any(|uri| !uri.is_empty())),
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
            0x0E | 0x0F => self.note_named("\x0f", code == 0x0E),
            _ => {}
        }
        Flow::Continue
    }

    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let is_any_set = csi.values().iter().any(|&value| value > 0);
        let keyboard = &mut self.keyboards[usize::from(self.is_alternate)];
        match (csi.private_marker(), csi.intermediates(), csi.final_byte(), csi.values()) {
            (None | Some(b'?'), [], b'h' | b'l', _) => self.note_modes(csi),
            (None, [], b'm', _) => self.note_named("\x1b[m", is_any_set),
            // Setting the region homes the cursor, so that is saved and restored.
            (None, [], b'r', _) => self.note_named("\x1b7\x1b[r\x1b8", is_any_set),
            (None, [b' '], b'q', _) => self.note_named("\x1b[0 q", is_any_set),
            // xterm's modifyOtherKeys, and kitty's keyboard protocol.
            (Some(b'>'), [], b'm', [4, level @ ..]) => {
                self.note_named("\x1b[>4m", level > [0].as_slice())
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
            ([], mode @ (b'=' | b'>')) => self.note_named("\x1b>", mode == b'='),
            ([b'('], charset) => self.note_named("\x1b(B", charset != b'B'),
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
