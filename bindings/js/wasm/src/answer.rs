//! A list of numbers and byte strings, which `answer.js` reads in the same order.

use alloc::vec::Vec;
use core::fmt::{self, Write};

use glasstty::screen::Position;

#[derive(Default)]
pub struct Answer {
    /// A string is its length here.
    numbers: Vec<u32>,
    bytes: Vec<u8>,
    places: [usize; 4],
}

impl Answer {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.bytes.clear();
    }

    pub fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> &mut Self {
        self.numbers.extend_from_slice(&numbers);
        self
    }

    /// JavaScript counts rows and columns from 1.
    pub fn cell(&mut self, cell: Position) -> &mut Self {
        self.numbers([cell.row, cell.column].map(|number| u32::from(number) + 1))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self.numbers([bytes.len() as u32])
    }

    pub fn text(&mut self, text: &dyn fmt::Display) -> &mut Self {
        let start = self.bytes.len();
        let _never_fails = write!(self, "{text}");
        self.numbers([(self.bytes.len() - start) as u32])
    }

    /// What does not exist is an empty string.
    pub fn optional_text(&mut self, text: Option<impl fmt::Display>) -> &mut Self {
        self.text(text.as_ref().map_or(&"" as &dyn fmt::Display, |text| text))
    }

    /// The address and the length of the numbers, and of the bytes.
    pub fn places(&mut self) -> &[usize; 4] {
        let Self { numbers, bytes, places } = self;
        *places = [numbers.as_ptr() as usize, numbers.len(), bytes.as_ptr() as usize, bytes.len()];
        places
    }
}

impl Write for Answer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

/// The first is the lowest bit.
pub fn bits(switches: &[bool]) -> u32 {
    switches.iter().rfold(0, |bits, &is_set| bits << 1 | u32::from(is_set))
}

pub fn rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}
