//! Draws the screen that a recording ends on as a display would show it, into a PNG.
//!
//! `cargo run --example draw -- RECORDING ROWS COLUMNS PICTURE`

use std::error::Error;
use std::fs::{self, File};
use std::time::Duration;

use embedded_graphics::mono_font::iso_8859_1::FONT_7X13;
use glasstty::graphics::{Painter, Panel};
use glasstty::scanner::Scanner;
use glasstty::screen::{Options, Screen, Size};
use support::framebuffer::Framebuffer;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, recording, rows, columns, picture] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: draw RECORDING ROWS COLUMNS PICTURE".into());
    };
    let size = Size::new(rows.parse()?, columns.parse()?);
    let mut screen = Screen::on_heap(size, Options::XTERM);
    Scanner::new().feed(&fs::read(recording)?, &mut screen.sink(&mut ())?);

    // A recording may end inside a synchronized update, which the painter waits for until its deadline.
    let mut panel = Panel::new(Framebuffer::new(size, &FONT_7X13));
    let mut painter = Painter::new(&FONT_7X13);
    painter.draw(&mut screen, &mut panel, Duration::ZERO)?;
    if let Some(deadline) = painter.deadline().filter(|_| screen.modes().synchronized_output) {
        painter.draw(&mut screen, &mut panel, deadline)?;
    }
    let display = panel.display_mut();

    let mut png =
        png::Encoder::new(File::create(picture)?, display.size.width, display.size.height);
    png.set_color(png::ColorType::Rgb);
    Ok(png.write_header()?.write_image_data(display.picture().as_flattened())?)
}
