//! The seam for xterm's optional functions: what the screen offers, and to whom.
//!
//! An observer only watches, so it is lent for each call. An extension changes what rows and modes
//! read as, so it is named once, in the screen's options. The screen reaches it by a pointer, which
//! keeps it out of a program that does not name it.

use core::fmt;
use core::ops::Range;

use super::Interpreter;
use crate::scanner::{Csi, Escape, Flow, StringEnd, StringStart};

/// A group of xterm's functions beyond those of every screen. Firmware pays only for the groups
/// that it names; [`Options::XTERM`](super::Options::XTERM) has them all.
#[derive(Clone, Copy)]
pub struct Extension {
    pub(super) group: Group,
    /// How much of the screen's storage it takes for its own state.
    pub(super) cells: usize,
    /// The styles' storage starts with a table of this many entries.
    pub(super) table: usize,
    /// The state starts as zeros, but this many cells at its end are written before they are read.
    pub(super) scratch: usize,
    pub(super) handle: Handler,
}

/// Gets an event and its own place in the pool. It returns `None` to leave the event to others.
pub(super) type Handler = fn(&mut Interpreter<'_>, &Event<'_>, Range<usize>) -> Option<Flow>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Group {
    Layout,
    Characters,
    State,
    Replies,
    Keys,
    /// Its links come last in the pool, where they need no clearing.
    Styles,
}

impl Group {
    pub(super) const COUNT: usize = Self::Styles as usize + 1;
}

impl PartialEq for Extension {
    fn eq(&self, other: &Self) -> bool {
        (self.group, self.cells, self.table) == (other.group, other.cells, other.table)
    }
}

impl Eq for Extension {}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.group.fmt(f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Extension {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.group.format(f);
    }
}

/// Passes an event round the extensions.
pub(super) type Dispatcher = fn(&mut Interpreter<'_>, &Event<'_>) -> Option<Flow>;

/// What the screen offers. Text and the control functions that it knows itself come only while an
/// extension [diverts](super::state::State::diverts_text) them, and then come before it acts.
pub(super) enum Event<'a> {
    Text(&'a str),
    /// REP.
    Repeat(usize),
    /// C0 or C1, however it was spelt.
    Control(u8),
    Escape(Escape<'a>),
    Csi(Csi<'a>),
    /// An SGR that the screen cannot apply in full.
    Sgr(Csi<'a>),
    /// A private mode, after the screen has done its part.
    Mode(u16, bool),
    /// The cursor has been sent home.
    Jump,
    /// The cursor has been restored.
    Restore,
    /// The other buffer has been shown.
    BufferSwitch,
    /// Before the screen does its part of each of these.
    Alignment,
    SoftReset,
    /// A soft reset follows.
    FullReset,
    /// The host is about to change the number of columns.
    Reflow,
    /// The host has changed the size, in cells or in pixels.
    NewSize,
    /// The host has changed its theme.
    NewTheme,
    StringStart(StringStart<'a>),
    StringData(&'a [u8]),
    StringEnd(StringEnd),
    /// The dispatcher makes these of an OSC: each has its number.
    OscStart(u16),
    OscData(u16, &'a [u8]),
    OscEnd(u16, StringEnd),
}

impl Interpreter<'_> {
    /// `None` if no extension has taken the event.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn offer(&mut self, event: &Event<'_>) -> Option<Flow> {
        self.state.options.dispatcher.0?(self, event)
    }
}
