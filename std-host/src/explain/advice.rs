//! What each cause means, and what to do about it. A test applies each piece of advice.

use glasstty::blinks::Cause;

/// What happens to the text, as the end of a sentence.
pub(super) fn story(cause: Cause) -> &'static str {
    match cause {
        Cause::EraseDisplay => "the screen is erased, and the same text is drawn again",
        Cause::EraseLine => "a line is erased, and the same text is drawn again",
        Cause::Spaces => "text is overwritten with spaces, and then drawn again",
        Cause::DeleteLines => "lines are deleted or inserted, and the same text is drawn again",
        Cause::BufferSwitch => "the program switches screens, and comes back to the same text",
        _ => "one synchronized update removes text, and a later one draws it again",
    }
}

pub(super) fn advice(cause: Cause) -> &'static str {
    match cause {
        Cause::EraseDisplay => {
            r"Do not erase before you draw: write over the old text, and then send \e[K after each row and \e[J after the last (in curses, call erase() instead of clear()); or put the erase and all of the redraw between \e[?2026h and \e[?2026l."
        }
        Cause::EraseLine => {
            r"Write over the old text and send \e[K after it, not before; or put the erase and all of the redraw between \e[?2026h and \e[?2026l."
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
        _ => {
            r"Send \e[?2026l only when the frame is whole, so that the erase and the redraw are in one update."
        }
    }
}
