//! The layout extension: which of its functions each event is.

use core::ops::Range;

use crate::scanner::{Csi, Flow};
use crate::screen::dispatch::parameter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::state::{Live, Protection};

impl Extension {
    /// Left and right margins, reverse wraparound, editing of columns and rectangles,
    /// protected cells and DECCOLM. It takes no storage.
    pub const LAYOUT: Self = Self { group: Group::Layout, cells: 0, table: 0, scratch: 0, handle };
}

fn handle(live: &mut Live<'_>, event: &Event<'_>, _: Range<usize>) -> Option<Flow> {
    let has_margins = live.state.has_margins();
    match *event {
        // The other extension knows margins too, and has more to do to text.
        Event::Text(text) if has_margins && !live.state.options.has(Group::Characters) => {
            let charset = live.state.charsets.current();
            text.chars().for_each(|character| live.type_character(charset.map(character)));
        }
        Event::Repeat(count) if has_margins => live.repeat_in_margins(count),
        Event::Control(0x08) => live.move_back(1),
        // SPA and EPA.
        Event::Control(0x96) => live.protect(Protection::Always, true),
        Event::Control(0x97) => live.state.pen.set_protected(false),
        Event::Control(code) if has_margins => live.control_in_margins(code)?,
        Event::Escape(escape) => match (escape.intermediates(), escape.final_byte()) {
            ([], b'6') => live.back_index(),
            ([], b'9') => live.forward_index(),
            _ => return None,
        },
        Event::Csi(csi) => control_sequence(live, csi)?,
        Event::Jump => live.confine_cursor(),
        Event::Restore => live.confine_restored_cursor(),
        Event::Mode(3, _) if live.state.modes.allows_column_mode => live.start_column_mode(),
        _ => {
            reset(live, event);
            return None;
        }
    }
    Some(Flow::Continue)
}

fn control_sequence(live: &mut Live<'_>, csi: Csi<'_>) -> Option<()> {
    let first = parameter(csi, 0);
    let count = usize::from(first.max(1));
    match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
        (None, [], b's') if live.state.modes.margins => {
            live.set_margins(count, parameter(csi, 1).into())
        }
        (None, [], b'D') => live.move_back(count),
        (None, [], kind @ (b'J' | b'K' | b'X')) => {
            live.erase_around_protected(kind, first, false)?
        }
        (Some(b'?'), [], kind @ (b'J' | b'K')) => live.erase_around_protected(kind, first, true)?,
        (None, [], _) if live.state.has_margins() => live.sequence_in_margins(csi, count)?,
        // DECSCA.
        (None, b"\"", b'q') if first <= 2 => live.protect(Protection::FromSelective, first == 1),
        // DECIC and DECDC, and then SR and SL.
        (None, b"'", kind @ (b'}' | b'~')) => {
            live.shift_columns(live.cursor_column(), count, kind == b'}')
        }
        (None, b" ", kind @ (b'A' | b'@')) => {
            live.shift_columns(live.edges().start, count, kind == b'A')
        }
        (None, b"$", b'v') => live.copy_rectangle(csi),
        (None, b"$", b'x') => live.fill_rectangle(csi),
        (None, b"$", kind @ (b'z' | b'{')) => live.erase_rectangle(csi, kind == b'{'),
        (None, b"$", kind @ (b'r' | b't')) => live.restyle_rectangle(csi, kind == b't'),
        // DECSACE.
        (None, b"*", b'x') => live.state.restyles_rectangles = first == 2,
        _ => return None,
    }
    Some(())
}

fn reset(live: &mut Live<'_>, event: &Event<'_>) {
    let state = &mut *live.state;
    match event {
        Event::Mode(69, false) | Event::Alignment => state.end_margins(),
        Event::SoftReset => {
            state.end_margins();
            state.protection = Protection::Off;
            state.hidden_saved.pen.set_protected(false);
            (state.modes.reverse_wrap, state.modes.reverse_wrap_anywhere) = (false, false);
        }
        Event::FullReset => state.restyles_rectangles = false,
        _ => {}
    }
}
