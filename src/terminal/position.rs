//! Places that stay with their text.

/// A place in the text, which stays with it through scrolling, Operations and resizes.
///
/// One whose text has been evicted stands for the next text kept. Positions compare in the order of
/// the document. One on the alternate buffer names a place of that screen, whatever text is there.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// use glasstty::terminal::TextPosition;
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut terminal = Console::new(screen, History::new([0; 2048], 100));
/// terminal.feed(b"one two")?;
/// let two = terminal.position_at(Position::new(0, 4)).unwrap();
/// terminal.feed(b"\r\nthree\r\nfour")?;
/// assert_eq!(terminal.text(two, TextPosition::END).to_string(), "two\nthree\nfour");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TextPosition {
    /// The number of the ordinary line, or for a Block that of the line before it.
    pub(super) line: u64,
    /// The Block's serial, or zero for an ordinary line.
    pub(super) serial: u64,
    /// Columns into the line, or bytes into the Block.
    pub(super) offset: usize,
}

impl TextPosition {
    /// Before all the text.
    pub const START: Self = Self { line: 0, serial: 0, offset: 0 };
    /// After all the text.
    pub const END: Self = Self { line: u64::MAX, serial: 0, offset: 0 };

    /// The alternate buffer's lines are numbered after this one, which no history reaches.
    pub(super) const BEFORE_ALTERNATE: u64 = 1 << 62;

    /// The start of an ordinary line.
    pub(super) fn line(line: u64) -> Self {
        Self { line, ..Self::START }
    }

    /// The position at this offset in the same line or Block.
    pub(super) fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Whether both are in one line or one Block. A Block is known by its serial alone, since the
    /// lines around it can be renumbered.
    pub(super) fn is_in_item_of(self, other: Self) -> bool {
        self.serial == other.serial && (self.serial != 0 || self.line == other.line)
    }

    pub(super) fn is_on_alternate(self) -> bool {
        self.line > Self::BEFORE_ALTERNATE && self != Self::END
    }
}

/// What holds a viewport in place.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// use glasstty::terminal::{Anchor, TextPosition};
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut terminal = Console::new(screen, History::new([0; 2048], 100));
/// terminal.set_anchor(Some(Anchor::new(TextPosition::START, 0)));
/// terminal.feed(b"one\r\ntwo\r\nthree")?;
/// assert_eq!(terminal.viewport().next().unwrap().to_string(), "one");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Anchor {
    /// The text that is held.
    pub position: TextPosition,
    /// The viewport's row that shows it, counted from 0. On a shorter screen it is the last.
    pub row: u16,
}

impl Anchor {
    /// Holds `position` on `row`.
    pub const fn new(position: TextPosition, row: u16) -> Self {
        Self { position, row }
    }
}
