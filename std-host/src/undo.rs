//! Remembers what the output that was shown has switched on, to switch just that off again.

use std::collections::BTreeMap;

use glasstty::scanner::{Csi, Escape, Flow, Scanner, Sink, Text};

/// The private modes that a terminal starts with: autowrap, auto-repeat and a visible cursor.
const ON_AT_FIRST: [u16; 3] = [7, 8, 25];
/// Resetting these would clear the screen or move the cursor.
const NOT_UNDONE: [u16; 2] = [3, 1048];

pub(crate) struct Undo {
    scanner: Scanner,
    changes: Changes,
}

#[derive(Default)]
struct Changes {
    /// For each thing that is not as a terminal starts, the sequence that puts it right.
    remedies: BTreeMap<Setting, String>,
    keyboard_pushes: u16,
    is_in_line: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    Mode(Option<u8>, u16),
    Named(&'static str),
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
        sequences.extend(self.changes.remedies.values().map(String::as_str));
        if self.changes.keyboard_pushes > 0 {
            sequences += &format!("\x1b[<{}u", self.changes.keyboard_pushes);
        }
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
            let at_first = marker.is_some() && ON_AT_FIRST.contains(&mode);
            let (prefix, letter) = (marker.map_or("", |_| "?"), if at_first { 'h' } else { 'l' });
            self.note(
                Setting::Mode(marker, mode),
                is_set != at_first,
                format!("\x1b[{prefix}{mode}{letter}"),
            );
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
        let pushes = &mut self.keyboard_pushes;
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
            (Some(b'>'), [], b'u', _) => *pushes = pushes.saturating_add(1),
            (Some(b'<'), [], b'u', count) => {
                *pushes = pushes.saturating_sub(*count.first().unwrap_or(&1))
            }
            _ => {}
        }
        Flow::Continue
    }

    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        match (escape.intermediates(), escape.final_byte()) {
            ([], mode @ (b'=' | b'>')) => self.note_named("\x1b>", mode == b'='),
            ([b'('], charset) => self.note_named("\x1b(B", charset != b'B'),
            ([], b'c') => *self = Self::default(),
            _ => {}
        }
        Flow::Continue
    }
}
