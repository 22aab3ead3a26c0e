//! What each kind and cause of flicker means, and what to do about it. A test applies each piece of advice.

use glasstty::blinks::Cause;

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    Blink(Cause),
    Flash(Cause),
    ClearedScrollback,
    DuplicatedHistory,
}

impl Fault {
    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::Blink(_) => "blink",
            Self::Flash(_) => "flash",
            Self::ClearedScrollback | Self::DuplicatedHistory => "history",
        }
    }

    pub(super) fn cause(self) -> String {
        match self {
            Self::Blink(cause) | Self::Flash(cause) => cause.to_string(),
            Self::ClearedScrollback => "cleared-scrollback".into(),
            Self::DuplicatedHistory => "duplicated-history".into(),
        }
    }

    /// What happens, as a sentence without its full stop.
    pub(super) fn story(self) -> String {
        match self {
            Self::Blink(Cause::BufferSwitch) => "the program switches screens, and comes back to the same text".into(),
            Self::Blink(Cause::SplitUpdate) => "one synchronized update removes text, and a later one draws it again".into(),
            Self::Blink(Cause::Spaces) => "text is overwritten with spaces, and then drawn again".into(),
            Self::Blink(cause) => format!("{}, and the same text is drawn again", removal(cause)),
            Self::Flash(cause) => format!("{}, and rows are blank for a moment", removal(cause)),
            Self::ClearedScrollback => "the user's scrollback is erased again and again, and a window that was scrolled back jumps".into(),
            Self::DuplicatedHistory => "a redraw prints lines that are in the scrollback already, which fills with copies".into(),
        }
    }

    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::Blink(cause) | Self::Flash(cause) => advice(cause),
            Self::ClearedScrollback => {
                r"Leave out \e[3J and \ec. Print finished lines once, and redraw only a part below them that is shorter than the screen (in Ink, with <Static>). A synchronized update does not help."
            }
            Self::DuplicatedHistory => {
                "Lines that have scrolled off cannot be redrawn, so do not print them again, not even after a resize. Print finished lines once, and redraw only a part below them that fits on the screen (in Ink, with <Static>)."
            }
        }
    }
}

fn removal(cause: Cause) -> &'static str {
    match cause {
        Cause::EraseDisplay => "the screen is erased",
        Cause::EraseLine => "a line is erased",
        Cause::Spaces => "text is overwritten with spaces",
        Cause::DeleteLines => "lines are deleted or inserted",
        Cause::BufferSwitch => "the program switches screens",
        Cause::Scroll => "all text is scrolled off the screen",
        _ => "a synchronized update ends before its frame is whole",
    }
}

fn advice(cause: Cause) -> &'static str {
    match cause {
        Cause::EraseDisplay => {
            r"Do not erase before you draw: write over the old text, and then send \e[K after each row and \e[J after the last (in curses, call erase() instead of clear()); or put the erase and all of the redraw between \e[?2026h and \e[?2026l (Ink 6.8 synchronizes its updates like that)."
        }
        Cause::EraseLine => {
            r"Write over the old text and send \e[K after it, not before; or put the erase and all of the redraw between \e[?2026h and \e[?2026l (Ink 6.8 synchronizes its updates like that)."
        }
        Cause::Spaces => {
            r"Write the new text straight over the old, and pad only its end; if a line has to be printed above it, put the spaces, that line and the redraw between \e[?2026h and \e[?2026l."
        }
        Cause::DeleteLines => {
            r"Do not delete lines to clear them: write over them and send \e[K after each; or put the deletion and all of the redraw between \e[?2026h and \e[?2026l."
        }
        Cause::BufferSwitch => {
            r"Send \e[?1049h once at the start and \e[?1049l once at the end, not for each frame."
        }
        Cause::Scroll => {
            r"Do not scroll the old frame away: go to the top with \e[H, write over it, and send \e[K after each row and \e[J after the last."
        }
        _ => {
            r"Send \e[?2026l only when the frame is whole, so that the erase and the redraw are in one update."
        }
    }
}
