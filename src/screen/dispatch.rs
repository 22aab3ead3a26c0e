//! The screen as a sink: which function each of the scanner's events calls.

use super::Interpreter;
use super::extension::Event;
use super::observer::Eraser;
use super::state::{Charset, Cursor, TabStops};
use super::update::iterm2_update;
use crate::BARE_METAL;
use crate::scanner::{Csi, Discard, Escape, Flow, Sink, StringEnd, StringStart, Text};

impl Sink for Interpreter<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn text(&mut self, text: Text<'_>) -> Flow {
        self.print(text);
        Flow::Continue
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn control(&mut self, code: u8) -> Flow {
        self.state.after_text = false;
        match code {
            b'\r' if !self.state.diverts_controls => self.state.cursor.column = 0,
            b'\n' if !self.state.diverts_controls => self.line_feed(),
            _ => return self.any_control(code),
        }
        Flow::Continue
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let after_text = core::mem::take(&mut self.state.after_text);
        match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
            (None, [], b'm') => {
                if self.state.pen.extras_index().is_some() || self.state.pen.apply_sgr(csi) {
                    self.offer(&Event::Sgr(csi));
                }
            }
            // The moves and the edits. What the screen does not know is offered in any case.
            (None, [], b'@'..=b'a' | b'd'..=b'f') | (Some(b'?'), [], b'J' | b'K')
                if self.state.diverts_controls && self.is_taken(csi) => {}
            (None | Some(b'?'), [], b'K') => {
                if BARE_METAL || !csi.values().is_empty() || !self.has_nothing_to_erase() {
                    self.erase_in_line(parameter(csi, 0), Eraser::Line);
                }
            }
            (None, [], b'H' | b'f') => self.address(parameter(csi, 0), parameter(csi, 1)),
            (None, [], _) => return self.plain_csi(csi, after_text),
            (Some(b'?'), [], b'J') => self.erase_in_display(parameter(csi, 0)),
            (Some(b'?'), [], b'h' | b'l') => return self.set_modes(csi),
            (None, [b'!'], b'p') => self.soft_reset(),
            _ => return self.query(csi),
        }
        Flow::Continue
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.state.after_text = false;
        // terminfo's `sgr0` holds this one.
        if let (false, [b'('], b'B') = (BARE_METAL, escape.intermediates(), escape.final_byte()) {
            self.state.charsets.sets[0] = Charset::Ascii;
            return Flow::Continue;
        }
        self.any_escape(escape)
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.state.after_text = false;
        self.state.strings.start.clear();
        self.state.strings.in_osc = matches!(start, StringStart::Osc);
        if let Some(is_open) = iterm2_update(start) {
            return self.set_update(is_open);
        }
        match (self.offer(&Event::StringStart(start)), start) {
            (None, StringStart::Dcs(header)) => self.device_control(header),
            _ => Flow::Continue,
        }
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        let osc = &mut self.state.strings.start;
        let _cut_to_fit =
            osc.extend_from_slice(&data[..data.len().min(osc.capacity() - osc.len())]);
        self.offer(&Event::StringData(data));
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        match (self.offer(&Event::StringEnd(end)), self.state.strings.in_osc, end) {
            (Some(flow), ..) => flow,
            (_, true, StringEnd::Bel) => self.operating_system_command(b"\x07"),
            (_, true, StringEnd::St) => self.operating_system_command(b"\x1b\\"),
            _ => Flow::Continue,
        }
    }

    fn discarded(&mut self, _: Discard) -> Flow {
        self.state.after_text = false;
        Flow::Continue
    }
}

impl Interpreter<'_> {
    /// Whether an extension has carried out the sequence.
    #[cold]
    fn is_taken(&mut self, csi: Csi<'_>) -> bool {
        self.offer(&Event::Csi(csi)).is_some()
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn any_escape(&mut self, escape: Escape<'_>) -> Flow {
        let state = &mut *self.state;
        match (escape.intermediates(), escape.final_byte()) {
            ([set @ (b'(' | b')')], name) => {
                state.charsets.sets[usize::from(set & 1)] =
                    if name == b'0' { Charset::LineDrawing } else { Charset::Ascii };
                if name == b'A' {
                    self.offer(&Event::Escape(escape));
                }
            }
            ([b'#'], b'8') => self.fill_with_e(),
            ([], b'7') => self.save_cursor(),
            ([], b'8') => self.restore_cursor(),
            ([], mode @ (b'=' | b'>')) => state.modes.application_keypad = mode == b'=',
            ([], b'c') => return self.reset(),
            // These stand for C1 controls.
            ([], letter @ b'@'..=b'_') => return self.any_control(letter + 0x40),
            _ => _ = self.offer(&Event::Escape(escape)),
        }
        Flow::Continue
    }

    #[inline(never)]
    fn any_control(&mut self, code: u8) -> Flow {
        if (self.state.diverts_controls || code > 0x8D)
            && let Some(flow) = self.offer(&Event::Control(code))
        {
            return flow;
        }
        match code {
            b'\r' => self.state.cursor.column = 0,
            b'\n' | 0x0B | 0x0C => self.line_feed(),
            0x08 => self.move_left(1),
            b'\t' => self.tab(1, true),
            // SO and SI.
            0x0E | 0x0F => self.state.charsets.shift = u8::from(code == 0x0E),
            // IND and NEL.
            0x84 | 0x85 => {
                let column = self.settle_cursor().column;
                self.state.cursor.column = if code == 0x85 { 0 } else { column };
                self.move_down_or_scroll();
            }
            // HTS.
            0x88 => self.state.tab_stops.set(self.state.cursor.column, true),
            0x8D => self.reverse_index(),
            _ => {}
        }
        Flow::Continue
    }

    /// A control sequence with no private marker and no intermediate.
    #[inline(never)]
    fn plain_csi(&mut self, csi: Csi<'_>, after_text: bool) -> Flow {
        let (Cursor { row, column }, first) = (self.state.cursor, parameter(csi, 0));
        let (count, region) = (usize::from(first.max(1)), self.state.region.clone());
        match csi.final_byte() {
            b'A' => self.move_up(count),
            b'B' => self.move_down(count),
            b'C' | b'a' => self.go_to(row, column + count),
            b'D' => self.move_left(count),
            b'E' | b'F' => {
                if csi.final_byte() == b'E' {
                    self.move_down(count)
                } else {
                    self.move_up(count)
                }
                self.state.cursor.column = 0;
            }
            b'G' | b'`' => self.go_to(row, count - 1),
            b'd' => self.go_to(self.origin_row() + count - 1, column),
            b'e' => self.go_to(row + count, column),
            b'I' => self.tab(count, true),
            b'Z' => self.tab(count, false),
            b'J' => self.erase_in_display(first),
            b'X' => self.erase_characters(count),
            b'L' => self.shift_lines(count, true),
            b'M' => self.shift_lines(count, false),
            b'@' | b'P' => {
                let (Cursor { row, column }, blank) = (self.settle_cursor(), self.blank());
                self.note_change(row..row + 1);
                if csi.final_byte() == b'@' {
                    self.grid.insert(row, column, count, blank);
                } else {
                    self.grid.delete(row, column, count, blank);
                }
            }
            b'S' => (0..count.min(region.len())).for_each(|_| self.scroll_one_row()),
            b'T' => {
                self.tell_scroll(-(count as isize));
                self.scroll_down(region, count);
            }
            b'b' if after_text => self.repeat(count),
            b'g' if first == 0 => self.state.tab_stops.set(column, false),
            b'g' if first == 3 => self.state.tab_stops = TabStops([0; 64]),
            b'h' | b'l' => return self.set_modes(csi),
            b'r' => self.set_region(count, parameter(csi, 1).into()),
            // With margins on, it sets them instead.
            b's' if !self.state.modes.margins => self.save_cursor(),
            b'u' => self.restore_cursor(),
            _ => return self.query(csi),
        }
        Flow::Continue
    }
}

/// The parameter at `index`, or 0 if it is omitted.
#[cfg_attr(not(target_os = "none"), inline)]
pub(super) fn parameter(csi: Csi<'_>, index: usize) -> u16 {
    if index == 0 || csi.colons() == 0 {
        return csi.values().get(index).copied().unwrap_or(0);
    }
    csi.params().nth(index).and_then(|param| param.value()).unwrap_or(0)
}
