//! An ST7789 of 240 by 320 pixels on SPI. For an ILI9341, name that model and leave out the inversion.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::OutputPin;
use embedded_hal::spi::SpiDevice;
use glasstty::graphics::Panel;
use mipidsi::interface::SpiInterface;
use mipidsi::models::ST7789;
use mipidsi::options::ColorInversion;
use mipidsi::{Builder, NoResetPin};

pub type Display<'a, S, P> = mipidsi::Display<SpiInterface<'a, S, P>, ST7789, NoResetPin>;

/// Starts the display, or gives `None` if the bus fails. `buffer` gathers pixels for the bus, and
/// `colors` is `Rgb565::from` unless the terminal is to be amber or green.
pub fn start<'a, S: SpiDevice, P: OutputPin>(
    spi: S,
    data_or_command: P,
    buffer: &'a mut [u8],
    delay: &mut impl DelayNs,
    colors: fn(Rgb888) -> Rgb565,
) -> Option<Panel<Display<'a, S, P>>> {
    let interface = SpiInterface::new(spi, data_or_command, buffer);
    // Most of these modules have glass that shows the negative unless it is told to invert.
    let builder = Builder::new(ST7789, interface).invert_colors(ColorInversion::Inverted);
    let mut display = builder.init(delay).ok()?;
    // The text fills the height, so no part is fixed.
    display.set_vertical_scroll_region(0, 0).ok()?;
    let panel = Panel::with_colors(display, colors);
    Some(panel.with_scrolling(|display, top| display.set_vertical_scroll_offset(top as u16)))
}
