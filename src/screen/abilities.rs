//! The one seam for what a screen can do besides its plain job.
//!
//! An ability is a value that the program names and hands over with each call. The screen reaches it
//! as a trait object, so one that is never named is not linked, and its state is in its own storage.

use core::ops::Range;

use super::grid::{Cell, Grid};
use super::{Row, Size};

/// Something optional that a screen can do, such as counting [`FlickerCells`](super::FlickerCells).
/// Firmware pays only for the abilities that it names. No other crate can implement this.
///
/// ```
/// use glasstty::scanner::Scanner;
/// use glasstty::screen::{Cell, FlickerCells, Options, Screen, Size};
///
/// const SIZE: Size = Size::new(2, 10);
/// let mut screen = Screen::new([Cell::BLANK; 64], SIZE, Options::FIRMWARE);
/// let mut flicker = FlickerCells::new([0; SIZE.flicker_words()]);
/// Scanner::new().feed(b"same\r\x1b[Ksame", &mut screen.sink_with(&mut (), &mut flicker)?);
/// assert_eq!(flicker.count(&screen), 4);
/// # Ok::<(), glasstty::screen::ScreenError>(())
/// ```
pub trait Abilities: Hooks {}

/// The screen at the start of an erase.
#[doc(hidden)]
#[derive(Debug)]
pub struct BeforeErase<'a, 'grid> {
    pub(super) grid: &'a mut Grid<'grid>,
    pub(super) pool: &'a [Cell],
    /// There has been text since the erase before.
    pub(super) follows_text: bool,
    /// Rows have moved since the last erase that followed text.
    pub(super) follows_move: bool,
}

/// Where the screen calls an ability. Other crates cannot name it, which seals [`Abilities`].
#[doc(hidden)]
pub trait Hooks {
    /// Before each call to the scanner. Returns whether its storage will do for this size.
    fn prepare(&mut self, size: Size) -> bool;

    /// Once for each ED, EL, ECH or RIS, before it erases anything.
    fn begin_erase(&mut self, screen: BeforeErase<'_, '_>);

    /// These columns of the row are about to be erased. In a synchronized update nobody sees that.
    fn erase(&mut self, cells: &Row<'_>, row: usize, columns: Range<usize>, is_seen: bool);
}
