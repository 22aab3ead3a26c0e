//! The bytes that a screen keeps besides its cells: the title, the open control string, and the
//! answers that wait to be sent to the program.

use crate::scanner::Flow;

/// A title is cut here, or where it stops being UTF-8.
pub(super) const TITLE_BYTES: usize = 128;
/// Both colours, which one OSC can ask for.
const LONGEST_ANSWER: usize = 2 * "\x1b]10;rgb:0000/0000/0000\x1b\\".len();

/// The answers that wait to be sent, and the queries that got none.
#[derive(Clone, Debug)]
pub(super) struct Replies {
    pub(super) queue: heapless::Vec<u8, { 2 * LONGEST_ANSWER }, u8>,
    pub(super) unanswered: u64,
    pub(super) last_unanswered: Option<Unanswered>,
}

/// A kind of query that got no answer. It is not kept as its words, which firmware seldom reads.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unanswered {
    TertiaryAttributes,
    Status,
    KeyboardFlags,
    KeyModifiers,
    GraphicsAttributes,
    WindowReport,
    Setting,
    Capability,
    Clipboard,
    Color,
    MissingColor,
    WhileFull,
}

impl Unanswered {
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::TertiaryAttributes => "DA3 (CSI = c)",
            Self::Status => "a status (CSI n)",
            Self::KeyboardFlags => "kitty keyboard flags (CSI ? u)",
            Self::KeyModifiers => "key modifier options (CSI ? m)",
            Self::GraphicsAttributes => "graphics attributes (CSI ? S)",
            Self::WindowReport => "a window report (CSI t)",
            Self::Setting => "a setting (DECRQSS)",
            Self::Capability => "a capability (XTGETTCAP)",
            Self::Clipboard => "the clipboard (OSC 52)",
            Self::Color => "a colour (OSC 4, or 12 to 19)",
            Self::MissingColor => "a colour that the palette does not have",
            Self::WhileFull => "a query that came while the replies were full",
        }
    }
}

/// What the screen keeps of control strings.
#[derive(Clone, Debug)]
pub(super) struct Strings {
    pub(super) title: heapless::Vec<u8, TITLE_BYTES, u8>,
    /// The title has come back from the stack, and the host has not been told yet.
    pub(super) is_title_restored: bool,
    /// The start of the open string.
    pub(super) start: heapless::Vec<u8, { TITLE_BYTES + 2 }, u8>,
    pub(super) in_osc: bool,
    /// What the extensions know of the open string.
    pub(super) open: OpenString,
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

impl Strings {
    pub(super) const fn new() -> Self {
        Self {
            title: heapless::Vec::new(),
            is_title_restored: false,
            start: heapless::Vec::new(),
            in_osc: false,
            open: OpenString::Unwanted,
        }
    }
}

impl Replies {
    pub(super) const fn new() -> Self {
        Self { queue: heapless::Vec::new(), unanswered: 0, last_unanswered: None }
    }

    /// Whether the next answer might not fit.
    pub(super) fn is_full(&self) -> bool {
        self.queue.len() > LONGEST_ANSWER
    }

    pub(super) fn leave_unanswered(&mut self, query: Unanswered) -> Flow {
        self.unanswered += 1;
        self.last_unanswered = Some(query);
        Flow::Continue
    }
}
