//! The layout extension: which of its functions each event is.

mod columns;
mod margins;
mod protection;
mod rectangles;

use core::ops::Range;

use crate::scanner::{Csi, Flow};
use crate::screen::Interpreter;
use crate::screen::dispatch::parameter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::observer::{Act, Eraser};
use crate::screen::state::Protection;

impl Extension {
    /// Left and right margins, reverse wraparound, editing of columns and rectangles,
    /// protected cells and DECCOLM. It takes no storage.
    pub const LAYOUT: Self = Self { group: Group::Layout, cells: 0, table: 0, scratch: 0, handle };
}

fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>, _: Range<usize>) -> Option<Flow> {
    let has_margins = screen.state.has_margins();
    match *event {
        // The other extension knows margins too, and has more to do to text.
        Event::Text(text) if has_margins && !screen.state.options.has(Group::Characters) => {
            let charset = screen.state.charsets.current();
            text.chars().for_each(|character| screen.type_character(charset.map(character)));
        }
        Event::Repeat(count) if has_margins => screen.repeat_in_margins(count),
        Event::Control(0x08) => screen.move_back(1),
        // SPA and EPA.
        Event::Control(0x96) => screen.protect(Protection::Always, true),
        Event::Control(0x97) => screen.state.pen.set_protected(false),
        Event::Control(code) if has_margins => screen.control_in_margins(code)?,
        Event::Escape(escape) => match (escape.intermediates(), escape.final_byte()) {
            ([], b'6') => screen.back_index(),
            ([], b'9') => screen.forward_index(),
            _ => return None,
        },
        Event::Csi(csi) => control_sequence(screen, csi)?,
        Event::Jump => screen.confine_cursor(),
        Event::Restore => screen.confine_restored_cursor(),
        Event::Mode(3, _) if screen.state.modes.allows_column_mode => screen.start_column_mode(),
        _ => {
            reset(screen, event);
            return None;
        }
    }
    Some(Flow::Continue)
}

fn control_sequence(screen: &mut Interpreter<'_>, csi: Csi<'_>) -> Option<()> {
    let first = parameter(csi, 0);
    let count = usize::from(first.max(1));
    match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
        (None, [], b's') if screen.state.modes.margins => {
            screen.set_margins(count, parameter(csi, 1).into())
        }
        (None, [], b'D') => screen.move_back(count),
        (None, [], kind @ (b'J' | b'K' | b'X')) => {
            screen.erase_around_protected(kind, first, false)?
        }
        (Some(b'?'), [], kind @ (b'J' | b'K')) => {
            screen.erase_around_protected(kind, first, true)?
        }
        (None, [], _) if screen.state.has_margins() => screen.sequence_in_margins(csi, count)?,
        // DECSCA.
        (None, b"\"", b'q') if first <= 2 => screen.protect(Protection::FromSelective, first == 1),
        // DECIC and DECDC, and then SR and SL.
        (None, b"'", kind @ (b'}' | b'~')) => {
            screen.shift_columns(screen.cursor_column(), count, kind == b'}')
        }
        (None, b" ", kind @ (b'A' | b'@')) => {
            screen.shift_columns(screen.edges().start, count, kind == b'A')
        }
        (None, b"$", b'v') => screen.copy_rectangle(csi),
        (None, b"$", kind @ (b'x' | b'z' | b'{')) => {
            screen.tell(Act::BeginRewrite(Eraser::Display));
            match kind {
                b'x' => screen.fill_rectangle(csi),
                _ => screen.erase_rectangle(csi, kind == b'{'),
            }
            screen.tell(Act::EndRewrite(Eraser::Display));
        }
        (None, b"$", kind @ (b'r' | b't')) => screen.restyle_rectangle(csi, kind == b't'),
        // DECSACE.
        (None, b"*", b'x') => screen.state.restyles_rectangles = first == 2,
        _ => return None,
    }
    Some(())
}

fn reset(screen: &mut Interpreter<'_>, event: &Event<'_>) {
    let state = &mut *screen.state;
    match event {
        Event::Mode(69, false) | Event::Alignment => state.end_margins(),
        Event::SoftReset => {
            state.end_margins();
            state.protection = Protection::Off;
            state.hidden_saved.pen.set_protected(false);
            state.modes.reverse_wrap = false;
            state.modes.reverse_wrap_anywhere = false;
        }
        Event::FullReset => state.restyles_rectangles = false,
        _ => {}
    }
}
