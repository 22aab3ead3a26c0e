//! How the screen reaches the rows that have left it.

/// Takes the rows that scroll off the top of the normal buffer, and gives them back on a resize.
///
/// [`History`](crate::history::History) keeps them, and `()` drops them. No other type can
/// implement this. Give a screen the same one in every call.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::history::History;
///
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(1, 5), Options::FIRMWARE);
/// let mut history = History::new([0; 256], 10);
/// Scanner::new().feed(b"one\r\ntwo", &mut screen.sink(&mut history)?);
/// screen.resize(Size::new(2, 5), &mut history)?;
/// assert_eq!(screen.to_string(), "one\ntwo");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Scrollback: Rows {}

pub(crate) use sealed::{Origin, Rows};

mod sealed {
    use core::ops::Range;

    use crate::screen::{Glyph, Row};

    /// What a row is, that is put on the screen whole.
    #[derive(Clone, Copy, Debug)]
    #[doc(hidden)]
    pub struct Origin {
        pub(crate) continues: bool,
        pub(crate) is_block: bool,
    }

    #[allow(unused_variables, reason = "the names document the arguments")]
    #[doc(hidden)]
    pub trait Rows {
        /// Whether `push` keeps anything at all.
        fn keeps_rows(&self) -> bool {
            false
        }

        fn holds_rows(&self) -> bool {
            false
        }

        /// With `partial`, the row is only the end of one that the newest row began.
        fn push(&mut self, row: &Row<'_>, partial: bool) {}

        /// Notes that the newest line goes on in the screen's first row, and returns the column
        /// where it would stop on a screen this wide.
        fn continue_line(&mut self, next_starts_wide: bool, columns: usize) -> usize {
            0
        }

        /// Whether the newest row must stay. On the screen, the room after it would turn into spaces
        /// within its line.
        fn stops_short(&mut self, columns: usize) -> bool {
            false
        }

        /// Removes the newest row of a screen this wide, and shows `put` its glyphs.
        fn pop(&mut self, columns: usize, put: &mut dyn FnMut(&Glyph)) -> Option<Origin> {
            None
        }

        fn drop_rows(&mut self) {}

        /// These rows of the normal buffer are about to move, other than by leaving at the top.
        fn displace(&mut self, rows: Range<usize>) {}
    }
}

impl Rows for () {}
impl Scrollback for () {}
