//! The scanner and the endpoint, with the firmware limits and room for three mutable Blocks.

use core::hint::black_box;
use core::mem::MaybeUninit;

use glasstty::protocol::{Adapter, Buffers, ContextId, Endpoint, Limits};
use glasstty::scanner::Scanner;

use crate::{build, in_static, measure};

const MESSAGE: usize = 1024;
const SESSION: usize = Limits::FIRMWARE.session_bytes(3);
const REPLIES: usize = 320;

#[inline(always)]
pub fn run(adapter: &mut dyn Adapter) -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let message: &mut [u8] = in_static!([u8; MESSAGE] = [0; MESSAGE]);
    let session: &mut [u8] = in_static!([u8; SESSION] = [0; SESSION]);
    let replies: &mut [u8] = in_static!([u8; REPLIES] = [0; REPLIES]);
    let endpoint = in_static!(MaybeUninit<Endpoint<&mut [u8]>> = MaybeUninit::uninit());
    let endpoint =
        build(endpoint, || Endpoint::new(Buffers { message, session, replies }, Limits::FIRMWARE));
    let adapter = black_box(adapter);
    measure(&mut |input| {
        endpoint.consume_replies(black_box(endpoint.replies()).len());
        if let Some(context) = black_box(None::<ContextId>) {
            _ = black_box(endpoint.invalidate(context, adapter));
        }
        let Ok(mut sink) = endpoint.sink(adapter) else { return 0 };
        if input.is_empty() {
            scanner.finish(&mut sink);
        }
        scanner.feed(input, &mut sink)
    })
}
