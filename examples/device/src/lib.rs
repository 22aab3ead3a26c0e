//! A serial terminal with an ST7789 display and a PS/2 keyboard. Nothing here knows the board, so
//! the firmware in `rp2040` and the tests run the same code.
//!
//! Two tasks share the work. [`Device::run`] feeds the terminal and draws, which takes up to tens
//! of milliseconds at a time. [`Line::serve`] must be able to interrupt it, to stop the host.
#![no_std]

pub mod display;
mod keyboard;
mod line;

pub use line::Line;

use core::time::Duration;

use embassy_futures::select::select3;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use embedded_graphics::mono_font::{MonoFont, iso_8859_1};
use embedded_graphics::prelude::DrawTarget;
use glasstty::events::{Event, Events};
use glasstty::graphics::{Painter, Panel};
use glasstty::history::History;
use glasstty::io::{self, Pump};
use glasstty::protocol::{Buffers, Endpoint, Limits};
use glasstty::scanner::Flow;
use glasstty::screen::{Cell, Extension, KeySet, Options, Screen, Size};
use glasstty::terminal::Terminal;

use keyboard::{Action, Keyboard};

pub const FONT: &MonoFont<'static> = &iso_8859_1::FONT_6X10;
/// The display stands upright, because its controller scrolls only along its long side.
pub const SIZE: Size = Size::new(32, 40);
/// The host's `TERM` must be `KEYS.term()`.
pub const KEYS: KeySet = KeySet::XTERM;
pub const OPTIONS: Options = {
    let mut options = Options::FIRMWARE.with_extensions(EXTENSIONS);
    options.alternate_buffer = true;
    options
};
const EXTENSIONS: &[Extension] = &[Extension::LAYOUT, Extension::STATE, Extension::REPLIES];
const LIMITS: Limits = Limits::FIRMWARE;
/// Shift with Page Up or Page Down scrolls by this much.
const HALF_PAGE: isize = SIZE.rows as isize / 2;

/// The bytes from the keyboard.
pub type Scancodes = Channel<CriticalSectionRawMutex, u8, 64>;
pub type DeviceTerminal<'a> = Terminal<&'a mut [Cell; OPTIONS.cells(SIZE)], &'a mut [u8]>;

/// What the device needs of its board, besides the line, the keyboard and the display.
pub trait Board {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Waits until that time, or with `None` for ever.
    fn sleep_until(&self, time: Option<Duration>) -> impl Future<Output = ()>;

    /// Starts a beep, and does not wait for its end.
    fn ring_bell(&self);
}

/// The terminal's buffers: about 130 KiB, which belong in a static.
pub struct Memory {
    cells: [Cell; OPTIONS.cells(SIZE)],
    history: [u8; 64 << 10],
    blocks: [u8; 16 << 10],
    message: [u8; 4 << 10],
    session: [u8; LIMITS.session_bytes(16)],
    replies: [u8; 1 << 10],
}

impl Memory {
    pub const EMPTY: Self = Self {
        cells: [Cell::BLANK; OPTIONS.cells(SIZE)],
        history: [0; 64 << 10],
        blocks: [0; 16 << 10],
        message: [0; 4 << 10],
        session: [0; LIMITS.session_bytes(16)],
        replies: [0; 1 << 10],
    };
}

pub struct Device<'a, D: DrawTarget, B> {
    pub terminal: DeviceTerminal<'a>,
    pump: Pump<[u8; 64]>,
    /// It has no buffer, because the bell needs none.
    events: Events<[u8; 0]>,
    painter: Painter<'static>,
    keyboard: Keyboard,
    panel: Panel<D>,
    line: &'a Line,
    scancodes: &'a Scancodes,
    board: B,
}

impl<'a, D: DrawTarget, B: Board> Device<'a, D, B> {
    pub fn new(
        memory: &'a mut Memory,
        panel: Panel<D>,
        line: &'a Line,
        scancodes: &'a Scancodes,
        board: B,
    ) -> Self {
        let Memory { cells, history, blocks, message, session, replies } = memory;
        let mut terminal = DeviceTerminal::with_blocks(
            Screen::new(cells, SIZE, OPTIONS),
            History::new(history, usize::MAX),
            Endpoint::new(Buffers { message, session, replies }, LIMITS),
            blocks,
        );
        terminal.set_cell_size(FONT.character_size.width as u16, FONT.character_size.height as u16);
        Self {
            terminal,
            pump: Pump::new([0; 64]),
            events: Events::new([]),
            painter: Painter::new(FONT),
            keyboard: Keyboard::new(),
            panel,
            line,
            scancodes,
            board,
        }
    }

    pub async fn run(&mut self) -> ! {
        loop {
            if !self.work().await {
                self.sleep().await;
            }
        }
    }

    /// Takes what the host has sent and what the user has typed, and draws. Returns whether there
    /// may be more to do at once.
    pub async fn work(&mut self) -> bool {
        let has_had_input = self.catch_up().await;
        while let Ok(scancode) = self.scancodes.try_receive() {
            if let Some(action) = self.keyboard.add_byte(scancode) {
                self.perform(action).await;
            }
        }
        // After an error the next drawing is a whole one.
        let _ = self.painter.draw(&mut self.terminal, &mut self.panel, self.board.now());
        has_had_input
    }

    /// Waits until there may be work.
    pub async fn sleep(&self) {
        let deadline = self.board.sleep_until(self.painter.deadline());
        select3(self.line.input(), self.scancodes.ready_to_receive(), deadline).await;
    }

    async fn catch_up(&mut self) -> bool {
        let mut bell = self.events.sink(|event| {
            if let Event::Bell = event {
                self.board.ring_bell();
            }
            Flow::Continue
        });
        let peer = &mut io::console(&mut self.terminal, &mut bell);
        // The line cannot fail, and the terminal's buffers are large enough.
        self.pump.catch_up_async(&mut self.line, peer).await.unwrap_or(false)
    }

    async fn perform(&mut self, action: Action) {
        match action {
            Action::ScrollBack => self.terminal.scroll(-HALF_PAGE),
            Action::ScrollForward => self.terminal.scroll(HALF_PAGE),
            Action::Send(key, modifiers) => {
                self.terminal.set_anchor(None);
                // The queue has room, because each key is sent before the next is taken.
                let bytes = KEYS.encode(&self.terminal.screen().modes(), key, modifiers);
                let _ = self.pump.queue_key(&bytes);
                let nothing = &mut ();
                let peer = &mut io::console(&mut self.terminal, nothing);
                let _ = self.pump.send_async(&mut self.line, peer).await;
            }
        }
    }
}
