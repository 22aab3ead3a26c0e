//! Setting and reporting the modes that every screen has.

use super::Interpreter;
use super::MouseTracking;
use super::extension::Event;
use super::state::State;
use super::update::UPDATE_MODE;
use crate::scanner::{Csi, Flow};

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn set_modes(&mut self, csi: Csi<'_>) -> Flow {
        let (private, on) = (csi.private_marker().is_some(), csi.final_byte() == b'h');
        let mut flow = Flow::Continue;
        for number in csi.params().filter_map(|param| param.value()) {
            flow = flow | self.set_mode(private, number, on);
        }
        flow
    }

    pub(super) fn set_mode(&mut self, private: bool, number: u16, on: bool) -> Flow {
        if private && number == UPDATE_MODE {
            return self.set_update(on);
        }
        if let Some(switch) = self.state.modes.switch(private, number) {
            *switch = on;
        }
        match (number, on, MouseTracking::of_mode(number)) {
            _ if !private => {}
            (6, ..) => self.jump_to(0, 0),
            (47 | 1047 | 1049, ..) => self.switch_buffer(number, on),
            (1048, true, _) => self.save_cursor(),
            (1048, false, _) => self.restore_cursor(),
            (_, _, Some(tracking)) => {
                self.state.modes.mouse = if on { tracking } else { MouseTracking::Off }
            }
            // This comes with every frame, and no extension needs it.
            (25, ..) => {}
            _ => {
                if number == 69 {
                    self.state.modes.margins = on;
                }
                return self.offer(&Event::Mode(number, on)).unwrap_or(Flow::Continue);
            }
        }
        Flow::Continue
    }
}

impl State {
    /// Whether a mode of every screen is set.
    pub(super) fn mode(&self, private: bool, number: u16) -> Option<bool> {
        match (private, number, MouseTracking::of_mode(number)) {
            (true, 47 | 1047 | 1049, _) => Some(self.in_alternate),
            (true, 1048, _) => Some(true),
            (true, UPDATE_MODE, _) if self.options.ignores_updates => None,
            (true, _, Some(tracking)) => Some(self.modes.mouse == tracking),
            _ => { self.modes }.switch(private, number).copied(),
        }
    }
}
