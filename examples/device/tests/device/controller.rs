//! An ST7789, as its data sheet describes the commands that the driver sends.

use std::fs::File;

use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_graphics::pixelcolor::{Rgb565, Rgb888, RgbColor};

pub const WIDTH: usize = 240;
pub const HEIGHT: usize = 320;

pub struct Controller {
    /// RGB565, and at first a colour that nothing draws.
    memory: Vec<u16>,
    is_awake: bool,
    is_on: bool,
    command: u8,
    arguments: Vec<u8>,
    columns: [usize; 2],
    rows: [usize; 2],
    /// Where the next pixel goes.
    place: [usize; 2],
    /// The rows that are fixed at the top, and those that scroll.
    scroll_area: [usize; 2],
    scroll_start: usize,
    /// How many it has been sent.
    pub pixels: usize,
}

impl Controller {
    pub fn new() -> Self {
        Self {
            memory: vec![0x1234; WIDTH * HEIGHT],
            is_awake: false,
            is_on: false,
            command: 0,
            arguments: Vec::new(),
            columns: [0; 2],
            rows: [0; 2],
            place: [0; 2],
            scroll_area: [0; 2],
            scroll_start: 0,
            pixels: 0,
        }
    }

    pub fn take_command(&mut self, command: u8) {
        assert!(self.arguments.is_empty(), "command {:#x} is incomplete", self.command);
        self.command = command;
        match command {
            0x11 => self.is_awake = true,
            0x29 => self.is_on = true,
            0x2C => self.place = [self.columns[0], self.rows[0]],
            // Reset, normal mode, inversion, and those with arguments.
            0x01 | 0x13 | 0x21 | 0x2A | 0x2B | 0x33 | 0x36 | 0x37 | 0x3A => {}
            _ => panic!("command {command:#x} is not modelled"),
        }
    }

    pub fn take_data(&mut self, byte: u8) {
        self.arguments.push(byte);
        let word = |index: usize| {
            usize::from(self.arguments[index]) << 8 | usize::from(self.arguments[index + 1])
        };
        match (self.command, self.arguments.len()) {
            (0x2C, 2) => {
                let [x, y] = self.place;
                assert!(x < WIDTH && y <= self.rows[1], "a pixel is outside its window");
                self.memory[y * WIDTH + x] = word(0) as u16;
                self.pixels += 1;
                self.place =
                    if x == self.columns[1] { [self.columns[0], y + 1] } else { [x + 1, y] };
            }
            (0x2A, 4) => self.columns = [word(0), word(2)],
            (0x2B, 4) => self.rows = [word(0), word(2)],
            (0x33, 6) => {
                assert_eq!(word(0) + word(2) + word(4), HEIGHT);
                self.scroll_area = [word(0), word(2)];
            }
            (0x37, 2) => self.scroll_start = word(0),
            (0x36, 1) => {
                assert_eq!(byte, 0, "only the upright order of red, green and blue is modelled")
            }
            (0x3A, 1) => assert_eq!(byte & 7, 5, "only 16 bits a pixel are modelled"),
            _ => return,
        }
        self.arguments.clear();
    }

    /// What the glass shows.
    pub fn picture(&self) -> Vec<u16> {
        let [fixed, scrolling] = self.scroll_area;
        assert!(
            self.is_awake && self.is_on && (fixed..fixed + scrolling).contains(&self.scroll_start)
        );
        let mut picture = self.memory.clone();
        picture[fixed * WIDTH..][..scrolling * WIDTH]
            .rotate_left((self.scroll_start - fixed) * WIDTH);
        picture
    }
}

/// Writes a picture into Cargo's folder for the files of tests.
pub fn save(picture: &[u16], name: &str) {
    let file = File::create(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let mut png = png::Encoder::new(file, WIDTH as u32, HEIGHT as u32);
    png.set_color(png::ColorType::Rgb);
    let pixels = picture.iter().map(|&pixel| Rgb888::from(Rgb565::from(RawU16::new(pixel))));
    let bytes = Vec::from_iter(pixels.flat_map(|color| [color.r(), color.g(), color.b()]));
    png.write_header().unwrap().write_image_data(&bytes).unwrap();
}
