//! The title, and the answers that wait to be sent to the program.

use crate::scanner::Flow;

/// A title is cut here, or where it stops being UTF-8.
pub(super) const TITLE_BYTES: usize = 128;
/// Both colours, which one OSC can ask for.
const LONGEST_ANSWER: usize = 2 * "\x1b]10;rgb:0000/0000/0000\x1b\\".len();

#[derive(Clone, Debug)]
pub(super) struct Dialogue {
    pub(super) replies: heapless::Vec<u8, { 2 * LONGEST_ANSWER }, u8>,
    pub(super) unanswered: u64,
    pub(super) last_unanswered: Option<&'static str>,
    pub(super) title: heapless::Vec<u8, TITLE_BYTES, u8>,
    /// The start of the open OSC.
    pub(super) osc: heapless::Vec<u8, { TITLE_BYTES + 2 }, u8>,
    pub(super) in_osc: bool,
    /// What the extensions know of the open string.
    pub(super) string: OpenString,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OpenString {
    Unwanted,
    /// An OSC, with the digits of its number so far.
    Number(u16),
    /// An OSC of this number, after the semicolon.
    Body(u16),
    /// DECRQSS.
    SettingRequest,
}

impl Dialogue {
    pub(super) const fn new() -> Self {
        Self {
            replies: heapless::Vec::new(),
            unanswered: 0,
            last_unanswered: None,
            title: heapless::Vec::new(),
            osc: heapless::Vec::new(),
            in_osc: false,
            string: OpenString::Unwanted,
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.replies.len() > LONGEST_ANSWER
    }

    pub(super) fn leave_unanswered(&mut self, query: &'static str) -> Flow {
        self.unanswered += 1;
        self.last_unanswered = Some(query);
        Flow::Continue
    }
}
