//! The private modes that belong to extensions: setting them, and reporting them.

use crate::scanner::Flow;
use crate::screen::Interpreter;
use crate::screen::extension::{Event, Group};
use crate::screen::state::State;
use crate::screen::{Modes, Screen};

/// It takes only the query. A mode that has been set goes on to its extension.
pub(super) fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>) -> Option<Flow> {
    match *event {
        Event::Mode(number, on) => {
            let State { modes, options, .. } = &mut *screen.state;
            let (group, switch) = switch(modes, number)?;
            if options.has(group) {
                *switch = on;
            }
            None
        }
        Event::Csi(csi)
            if (csi.private_marker(), csi.intermediates(), csi.final_byte())
                == (Some(b'?'), b"$", b'p') =>
        {
            let number = *csi.values().first()?;
            let is_set = screen.state.extension_mode(number)?;
            Some(screen.answer(b"\x1b[?#;#$y", &[number.into(), 2 - u32::from(is_set)]))
        }
        _ => None,
    }
}

impl<S> Screen<S> {
    /// Whether the private mode of this number is set, as DECRQM would say. `None` if the screen does not have it.
    pub fn private_mode(&self, number: u16) -> Option<bool> {
        self.state.private_mode(number)
    }
}

impl State {
    /// Whether any private mode is set, or `None` if this screen does not have it.
    pub(in crate::screen) fn private_mode(&self, number: u16) -> Option<bool> {
        self.mode(true, number).or_else(|| self.extension_mode(number))
    }

    fn extension_mode(&self, number: u16) -> Option<bool> {
        let mut modes = self.modes;
        let (group, is_set) = switch(&mut modes, number)?;
        self.options.has(group).then_some(*is_set)
    }
}

fn switch(modes: &mut Modes, number: u16) -> Option<(Group, &mut bool)> {
    Some(match number {
        5 => (Group::State, &mut modes.reverse_video),
        12 => (Group::State, &mut modes.cursor_blinks),
        40 => (Group::Layout, &mut modes.allows_column_mode),
        45 => (Group::Layout, &mut modes.reverse_wrap),
        67 => (Group::Keys, &mut modes.backarrow),
        69 => (Group::Layout, &mut modes.margins),
        1007 => (Group::Keys, &mut modes.alternate_scroll),
        1015 => (Group::Keys, &mut modes.decimal_mouse),
        1016 => (Group::Keys, &mut modes.pixel_mouse),
        1045 => (Group::Layout, &mut modes.reverse_wrap_anywhere),
        2027 => (Group::Characters, &mut modes.clusters),
        2031 => (Group::Replies, &mut modes.reports_theme),
        2048 => (Group::Replies, &mut modes.reports_size),
        _ => return None,
    })
}
