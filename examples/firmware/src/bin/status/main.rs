//! A device that shows its status on its host's terminal, with no allocator.
//!
//! If that terminal speaks the protocol, the status is one Block, which changes each second. Otherwise
//! it is a new line each second. Any key asks the terminal again.
#![no_std]
#![no_main]

#[cfg_attr(board = "microbit", path = "../../microbit.rs")]
#[cfg_attr(board = "mps2", path = "../../mps2.rs")]
mod board;
mod clock;
#[path = "../../uart.rs"]
mod uart;

use core::fmt::Write as _;
use core::time::Duration;

use embedded_io::Write;
use glasstty::io::{self, Pump};
use glasstty::protocol::{BlockHandle, BlockRecord, Client, ClientEvent, ContextHandle};

use clock::Clock;
use uart::Uart;

const SECOND: Duration = Duration::from_secs(1);

type StatusClient = Client<[u8; 320], [BlockRecord; 1]>;

/// How far the device has come with its host.
#[derive(Clone, Copy)]
enum Link {
    /// The terminal is to be asked whether it speaks the protocol.
    Unasked,
    /// It has not answered, or has said no.
    Plain,
    Supported,
    Open(ContextHandle),
    Live(BlockHandle),
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns this into a `&'static mut`.
    static mut CLIENT: StatusClient = Client::new([0; 320], [0; 320], [BlockRecord::UNUSED]);

    let (mut uart, mut pump, mut clock) = (Uart::new(), Pump::new([0; 32]), Clock::start());
    let (mut link, mut due) = (Link::Unasked, SECOND);
    loop {
        let now = clock.now();
        link = ask(link, CLIENT, now);
        let receive = |event: ClientEvent<'_>| match (event, link) {
            (ClientEvent::Supported, _) => link = Link::Supported,
            (ClientEvent::Opened(context), _) => link = Link::Open(context),
            (ClientEvent::Keys(_), Link::Plain) => link = Link::Unasked,
            _ => {}
        };
        // This sends all that the client has written, so a plain line never lands inside a Message.
        let _ = pump.catch_up(&mut uart, &mut io::client(CLIENT, || now, receive));
        if now >= due {
            due = now + SECOND;
            let mut status = heapless::String::<64>::new();
            let _it_fits = write!(status, "Up for {} s", now.as_secs());
            link = show(&status, link, CLIENT, &mut uart);
        }
    }
}

/// Makes the next request, if one is due. Until it has succeeded, the status is shown in plain lines.
fn ask(link: Link, client: &mut StatusClient, now: Duration) -> Link {
    match link {
        Link::Unasked => _ = client.negotiate("status-", now + SECOND),
        Link::Supported => _ = client.open(),
        _ => return link,
    }
    Link::Plain
}

/// Shows the status, and returns how the link stands afterwards.
fn show(status: &str, link: Link, client: &mut StatusClient, uart: &mut Uart) -> Link {
    let block = match link {
        Link::Open(context) => client.append(context, status).map(|(block, _)| block),
        // An Update has all the text, so it also mends a Block whose last Operation has failed.
        Link::Live(block) => client.update(block, status).map(|_| block),
        _ => {
            let Ok(()) = uart.write_all(status.as_bytes()).and(uart.write_all(b"\r\n"));
            return link;
        }
    };
    // The Context has ended, as when the terminal has been restarted.
    block.map_or(Link::Unasked, Link::Live)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    cortex_m::asm::udf()
}
