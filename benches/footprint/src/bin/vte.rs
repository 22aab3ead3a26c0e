//! vte, with the least that keeps the compiler from dropping its events.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::mem::MaybeUninit;

use footprint::{build, in_static, measure};
use vte::{Params, Parser, Perform};

struct Opaque;

impl Perform for Opaque {
    fn print(&mut self, character: char) {
        black_box(character);
    }

    fn execute(&mut self, code: u8) {
        black_box(code);
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: char) {
        black_box((params, intermediates, action));
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        black_box((intermediates, byte));
    }

    fn osc_dispatch(&mut self, params: &[&[u8]], _: bool) {
        black_box(params);
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let parser = build(in_static!(MaybeUninit<Parser> = MaybeUninit::uninit()), Parser::new);
    measure(&mut |input| {
        parser.advance(&mut Opaque, input);
        input.len()
    })
}
