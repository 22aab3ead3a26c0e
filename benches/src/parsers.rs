//! One sink for every parser.

use glasstty::scanner::{Csi, Escape, Flow, Scanner, Sink, Text};

/// The work that every parser's sink does: count characters, sum parameters, hash final bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest {
    pub characters: u64,
    pub controls: u64,
    pub parameters: u64,
    pub finals: u64,
}

impl Digest {
    #[inline]
    pub fn add_values(&mut self, values: &[u16]) {
        for &value in values {
            self.parameters += u64::from(value);
        }
    }

    #[inline]
    pub fn add_final(&mut self, byte: u8) {
        self.finals = self.finals.wrapping_mul(31).wrapping_add(byte.into());
    }

    /// The peers report the ST that ends a string as an escape; glasstty does not.
    #[inline]
    pub fn add_escape(&mut self, byte: u8) {
        if byte != b'\\' {
            self.add_final(byte);
        }
    }
}

impl vte::Perform for Digest {
    #[inline]
    fn print(&mut self, _: char) {
        self.characters += 1;
    }

    #[inline]
    fn execute(&mut self, _: u8) {
        self.controls += 1;
    }

    #[inline]
    fn csi_dispatch(&mut self, params: &vte::Params, _: &[u8], _: bool, action: char) {
        params.iter().for_each(|values| self.add_values(values));
        self.add_final(action as u8);
    }

    #[inline]
    fn esc_dispatch(&mut self, _: &[u8], _: bool, byte: u8) {
        self.add_escape(byte);
    }
}

#[inline(never)]
pub fn run_vte(bytes: &[u8], read: usize) -> Digest {
    let mut digest = Digest::default();
    let mut parser = vte::Parser::new();
    for chunk in bytes.chunks(read) {
        parser.advance(&mut digest, chunk);
    }
    digest
}

#[inline(never)]
pub fn run_scanner(bytes: &[u8]) -> Digest {
    let mut digest = Digest::default();
    scan(bytes, &mut digest);
    digest
}

pub fn scan(bytes: &[u8], sink: &mut impl Sink) {
    let mut scanner = Scanner::new();
    for chunk in bytes.chunks(crate::READ) {
        scanner.feed(chunk, sink);
    }
    scanner.finish(sink);
}

impl Sink for Digest {
    #[inline]
    fn text(&mut self, text: Text<'_>) -> Flow {
        self.characters += text.char_count() as u64;
        Flow::Continue
    }

    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        // The peers print DEL.
        if code == 0x7F {
            self.characters += 1;
        } else {
            self.controls += 1;
        }
        Flow::Continue
    }

    #[inline]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.add_values(csi.values());
        self.add_final(csi.final_byte());
        Flow::Continue
    }

    #[inline]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.add_escape(escape.final_byte());
        Flow::Continue
    }
}

impl anstyle_parse::Perform for Digest {
    #[inline]
    fn print(&mut self, _: char) {
        self.characters += 1;
    }

    #[inline]
    fn execute(&mut self, _: u8) {
        self.controls += 1;
    }

    #[inline]
    fn csi_dispatch(&mut self, params: &anstyle_parse::Params, _: &[u8], _: bool, action: u8) {
        params.iter().for_each(|values| self.add_values(values));
        self.add_final(action);
    }

    #[inline]
    fn esc_dispatch(&mut self, _: &[u8], _: bool, byte: u8) {
        self.add_escape(byte);
    }
}

#[cfg(feature = "host")]
impl vtty::Perform for Digest {
    #[inline]
    fn print(&mut self, _: char) {
        self.characters += 1;
    }

    #[inline]
    fn print_bytes(&mut self, ascii: &[u8]) {
        self.characters += ascii.len() as u64;
    }

    #[inline]
    fn print_codepoints(&mut self, characters: &[u32]) {
        self.characters += characters.len() as u64;
    }

    #[inline]
    fn execute(&mut self, _: u8) {
        self.controls += 1;
    }

    #[inline]
    fn csi_dispatch(&mut self, values: &[i32], _: u16, _: &[u8], final_byte: u8) {
        values.iter().for_each(|&value| self.parameters += value.max(0) as u64);
        self.add_final(final_byte);
    }

    #[inline]
    fn esc_dispatch(&mut self, _: &[u8], byte: u8) {
        self.add_escape(byte);
    }
}
