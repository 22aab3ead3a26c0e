//! The one seam for what a screen can do besides its plain job.
//!
//! An ability is a value that the program names and hands over with each call. It puts itself
//! into the screen's sink, or around it. So one that is never named is not linked, and its state is
//! in its own storage.

use super::FlickerCells;
use super::state::Interpreter;
use crate::scanner::Sink;
use crate::storage::Storage;

/// Something optional that a screen can do: `&mut` [`FlickerCells`], a
/// [`Watch`](crate::blinks::Watch) for blinks, or a pair of the two in that order.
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
/// # Ok::<(), glasstty::Error>(())
/// ```
pub trait Abilities: Equip {}

/// Other crates cannot name this, which seals [`Abilities`].
#[doc(hidden)]
pub trait Equip {
    /// The sink for one call to the scanner, or `None` if the ability's storage is too small.
    fn equip<'a>(self, screen: Interpreter<'a>) -> Option<impl Sink + 'a>
    where
        Self: 'a;
}

impl Equip for () {
    #[inline(always)]
    fn equip<'a>(self, screen: Interpreter<'a>) -> Option<impl Sink + 'a>
    where
        Self: 'a,
    {
        Some(screen)
    }
}

impl<S: Storage<u32>> Abilities for &mut FlickerCells<S> {}

impl<S: Storage<u32>> Equip for &mut FlickerCells<S> {
    #[inline(always)]
    fn equip<'a>(self, screen: Interpreter<'a>) -> Option<impl Sink + 'a>
    where
        Self: 'a,
    {
        (self, ()).equip(screen)
    }
}

impl<S: Storage<u32>, A: Abilities> Abilities for (&mut FlickerCells<S>, A) {}

impl<S: Storage<u32>, A: Equip> Equip for (&mut FlickerCells<S>, A) {
    #[inline(always)]
    fn equip<'a>(self, mut screen: Interpreter<'a>) -> Option<impl Sink + 'a>
    where
        Self: 'a,
    {
        let (flicker, other) = self;
        if !flicker.prepare(screen.size()) {
            return None;
        }
        screen.erase_hooks = Some(flicker);
        other.equip(screen)
    }
}
