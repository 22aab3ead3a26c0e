//! Drawing on a framebuffer.

use embedded_graphics::mono_font::ascii::FONT_4X6;
use glasstty::graphics::Painter;
use glasstty::screen::{Cell, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::Terminal;
use support::framebuffer::Framebuffer;

struct Device {
    terminal: Terminal<CappedVec<Cell>, CappedVec>,
    painter: Painter<'static>,
    display: Framebuffer,
}

impl Device {
    fn new(rows: u16, columns: u16) -> Self {
        let size = Size::new(rows, columns);
        Self {
            terminal: Terminal::on_heap(size, 100),
            painter: Painter::new(&FONT_4X6),
            display: Framebuffer::new(size, &FONT_4X6),
        }
    }

    /// Returns the number of pixels drawn.
    fn show(&mut self, output: impl AsRef<[u8]>) -> usize {
        let mut output = output.as_ref();
        while !output.is_empty() {
            output = &output[self.terminal.feed(output).unwrap()..];
            self.terminal.consume_replies(usize::MAX);
        }
        self.display.budget = usize::MAX;
        self.painter.draw_terminal(&mut self.terminal, &mut self.display).unwrap();
        usize::MAX - self.display.budget
    }

    fn picture(&self) -> Vec<String> {
        let letter = |pixel: &[u8; 3]| match pixel {
            [0, 0, 0] => '.',
            [0xE5, 0xE5, 0xE5] => '#',
            [0xCD, 0, 0] => 'r',
            [0, 0, 9] => 'b',
            _ => '?',
        };
        self.display
            .pixels
            .chunks(self.display.size.width as usize)
            .map(|row| row.iter().map(letter).collect())
            .collect()
    }

    fn assert_as_if_drawn_afresh(&mut self) {
        let mut fresh = Framebuffer::new(self.terminal.screen().size(), &FONT_4X6);
        Painter::new(&FONT_4X6).draw_terminal(&mut self.terminal, &mut fresh).unwrap();
        assert!(fresh.pixels == self.display.pixels);
    }
}

#[test]
fn colours_lines_a_fallback_glyph_and_the_cursor_are_drawn() {
    let mut device = Device::new(1, 9);
    device.show("\x1b[31;48;2;0;0;9mT\x1b[m┌═界\x1b[4m \x1b[0;8mT\x1b[0;1mT\x1b[m");
    assert_eq!(
        device.picture(),
        [
            "rrrb........................########",
            "brbb........#######..........##.####",
            "brbb........#.....#..........##.####",
            "brbb..#######.....#..........##.####",
            "brbb..#.....#######..........##.####",
            "bbbb..#.............####........####",
        ]
    );
}

#[test]
fn only_changed_rows_and_those_of_the_cursor_are_drawn() {
    let (mut device, row) = (Device::new(4, 5), 5 * 4 * 6);
    assert_eq!(
        ["\r", "", "a", "\x1b[3H", "\x1b[?25l", "\x1b[H"].map(|output| device.show(output) / row),
        [4, 0, 1, 2, 1, 0]
    );
}

#[test]
fn drawing_the_changes_gives_the_same_picture_as_drawing_everything() {
    for recording in support::corpus() {
        let mut device = Device::new(12, 40);
        for (index, read) in recording.chunks(97).take(60).enumerate() {
            device.terminal.scroll([0, 0, -2, 0, 9][index % 5]);
            device.show(read);
            device.assert_as_if_drawn_afresh();
        }
    }
}

#[test]
fn history_is_drawn_when_scrolled_to_and_a_failed_draw_is_made_up_for() {
    let (mut device, mut expected) = (Device::new(2, 5), Device::new(2, 5));
    device.show("\x1b[31mone\r\ntwo\r\nthree");
    device.terminal.scroll(-1);
    device.show("");
    expected.show("\x1b[?25l\x1b[31mone\r\ntwo");
    assert_eq!(device.picture(), expected.picture());

    device.terminal.scroll(1);
    device.display.budget = 30;
    assert!(device.painter.draw_terminal(&mut device.terminal, &mut device.display).is_err());
    device.show("");
    device.assert_as_if_drawn_afresh();
}

#[test]
fn a_terminal_of_an_invalid_size_has_nothing_to_show() {
    use glasstty::screen::Position;
    use glasstty::terminal::{Anchor, TextPosition};

    for (rows, columns) in [(u16::MAX, 80), (u16::MAX, u16::MAX), (24, 0), (0, 80), (24, 4097)] {
        let mut device = Device::new(1, 1);
        device.terminal = Terminal::on_heap(Size::new(rows, columns), 100);
        for anchor in [None, Some(Anchor::new(TextPosition::START, 1))] {
            device.terminal.scroll(-1);
            device.terminal.set_anchor(anchor);
            assert_eq!(device.show(""), 0);
            let terminal = &device.terminal;
            assert_eq!((terminal.viewport().count(), terminal.screen().rows().count()), (0, 0));
            assert_eq!(terminal.position_at(Position::new(0, 0)), None);
            assert_eq!(terminal.text(TextPosition::START, TextPosition::END).to_string(), "");
        }
    }
    assert_eq!(Device::new(3, 2).terminal.viewport().count(), 3);
}
