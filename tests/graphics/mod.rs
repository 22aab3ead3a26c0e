//! Drawing on a framebuffer.

mod changes;
mod colors;
mod glyphs;
mod time;

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::mono_font::ascii::{FONT_4X6, FONT_6X10};
use glasstty::screen::Size;
use glasstty::terminal::{HeapTerminal, Terminal};
use support::rigs::easel::{Easel, Kit};

struct Device {
    terminal: HeapTerminal,
    easel: Easel,
}

impl Device {
    fn new(rows: u16, columns: u16) -> Self {
        Self::with(Size::new(rows, columns), &FONT_4X6, Kit::PLAIN)
    }

    /// 80 by 24, with a full screen and some history drawn.
    fn full(kit: Kit) -> Self {
        let mut device = Self::with(Size::new(24, 80), &FONT_6X10, kit);
        device.show((0..100).map(|line| format!("line {line:03}\r\n")).collect::<String>() + "$ ");
        device
    }

    fn with(size: Size, font: &'static MonoFont<'static>, kit: Kit) -> Self {
        Self { terminal: Terminal::on_heap(size, 1000), easel: Easel::new(size, font, kit) }
    }

    fn feed(&mut self, output: impl AsRef<[u8]>) {
        let mut output = output.as_ref();
        while !output.is_empty() {
            output = &output[self.terminal.feed(output).unwrap()..];
            self.terminal.consume_replies(usize::MAX);
        }
    }

    /// Returns the number of cells drawn, after checking the picture.
    fn show(&mut self, output: impl AsRef<[u8]>) -> usize {
        self.feed(output);
        self.easel.check(&mut self.terminal)
    }
}

/// One row without a cursor, with a letter for each pixel.
fn sketch(font: &'static MonoFont<'static>, columns: u16, output: &str) -> Vec<String> {
    let mut device = Device::with(Size::new(1, columns), font, Kit::PLAIN);
    device.show(format!("\x1b[?25l{output}"));
    device.easel.sketch()
}
