//! Setting a terminal up, and its bytes in and out.

use core::ffi::c_void;
use core::slice;

use glasstty::history::History;
use glasstty::protocol::{self, Endpoint};
use glasstty::screen::{Cell, Screen, Size};

use crate::buffer::Buffer;
use crate::config::{Config, Core, Plan};
use crate::handle::{Buffers, Opaque};
use crate::pointers::{Output, input, out};
use crate::status::{Result, Status, status};

/// A screen, its history and the Block protocol's endpoint.
#[derive(Debug)]
pub struct Terminal {
    pub(crate) core: Core,
    pub(crate) events: glasstty::events::Events<Buffer>,
}

impl Opaque for Terminal {
    const SALT: usize = 0x7465_726D;
}

impl Terminal {
    fn new(
        Plan { config, preset, options, limits, cell_bytes, session_bytes, .. }: &Plan,
        mut buffers: Buffers,
    ) -> Result<Self> {
        let cells: *mut Cell = buffers.take(*cell_bytes).as_mut_ptr().cast();
        let count = cell_bytes / size_of::<Cell>();
        // SAFETY: the first buffer is aligned, and long enough. Each cell is written before the slice is made.
        let cells = unsafe {
            (0..count).for_each(|index| cells.add(index).write(Cell::BLANK));
            slice::from_raw_parts_mut(cells, count)
        };
        let mut take = |len| Buffer::Lent(buffers.take(len));
        let [message, session, replies] =
            [config.message_bytes, *session_bytes, preset.reply_bytes].map(&mut take);
        let core = Core::with_blocks(
            Screen::try_new(Buffer::Lent(cells), Size::new(config.rows, config.columns), *options)?,
            History::new(take(config.history_bytes), config.history_rows),
            Endpoint::new(protocol::Buffers { message, session, replies }, *limits),
            take(config.block_bytes),
        );
        Ok(Self { core, events: glasstty::events::Events::new(take(config.event_bytes)) })
    }
}

/// Stores the bytes of memory that a terminal with this configuration needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_size(config: *const Config, size: *mut usize) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (plan, size) = unsafe { (Plan::new(config)?, out(size)?) };
        size.write(Terminal::BYTES + plan.buffer_bytes);
        Ok(())
    })
}

/// Sets a blank terminal up in `len` bytes of memory, and stores its handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_init(
    memory: *mut c_void,
    len: usize,
    config: *const Config,
    terminal: *mut *mut Terminal,
) -> Status {
    // SAFETY: the header's rules make each pointer null or valid.
    status(|| unsafe {
        let plan = &Plan::new(config)?;
        Terminal::create((memory, len), plan.buffer_bytes, terminal, |buffers| {
            Terminal::new(plan, buffers)
        })?;
        if let Some(complete) = plan.preset.complete {
            complete(&mut Terminal::borrow_mut(*terminal)?.core);
        }
        Ok(())
    })
}

/// Takes a program's output, and stores how much of it. That is all, unless the replies have
/// filled their buffer: read those, and go on with the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_feed(
    terminal: *mut Terminal,
    bytes: *const u8,
    len: usize,
    consumed: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (mut terminal, bytes, consumed) =
            unsafe { (Terminal::borrow_mut(terminal)?, input(bytes, len)?, out(consumed)?) };
        consumed.write(terminal.core.feed(bytes)?);
        Ok(())
    })
}

/// Moves as many of the bytes for the program as fit into `buffer`, and stores their number. It is 0
/// once there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_read_replies(
    terminal: *mut Terminal,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (mut terminal, mut output) =
            unsafe { (Terminal::borrow_mut(terminal)?, Output::new(buffer, capacity, len)?) };
        if capacity == 0 {
            output.push(terminal.core.replies());
        }
        while let count @ 1.. = terminal.core.replies().len().min(output.free()) {
            output.push(&terminal.core.replies()[..count]);
            terminal.core.consume_replies(count);
        }
        output.finish()
    })
}

/// Changes the size, and wraps the text anew. Read the replies afterwards: the program may have asked to be told.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_resize(
    terminal: *mut Terminal,
    rows: u16,
    columns: u16,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let mut terminal = unsafe { Terminal::borrow_mut(terminal) }?;
        Ok(terminal.core.resize(Size::new(rows, columns))?)
    })
}

/// Moves the viewport down, or for a negative number up into the history. `INT32_MAX` brings it back to
/// the screen, which it then follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_scroll(terminal: *mut Terminal, rows: i32) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let mut terminal = unsafe { Terminal::borrow_mut(terminal) }?;
        terminal.core.scroll(rows as isize);
        Ok(())
    })
}

/// Stores the rows of the history and the screen together, and how many of them are above the viewport.
/// Unless the terminal is on the heap, this may take a pass over the history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_scrollbar(
    terminal: *const Terminal,
    len: *mut usize,
    offset: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, len, offset) =
            unsafe { (Terminal::borrow(terminal)?, out(len)?, out(offset)?) };
        let scrollbar = terminal.core.scrollbar();
        len.write(scrollbar.len);
        offset.write(scrollbar.offset);
        Ok(())
    })
}

/// Drops the text above the screen. The output may be in the middle of a sequence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_clear_history(terminal: *mut Terminal) -> Status {
    // SAFETY: the header's rules make the pointer null or valid.
    status(|| Ok(unsafe { Terminal::borrow_mut(terminal) }?.core.clear_history()?))
}

/// Clears the screen, the history and the selection, and resets the modes. The size, the theme and the title stay.
/// The output may be in the middle of a sequence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_reset(terminal: *mut Terminal) -> Status {
    // SAFETY: the header's rules make the pointer null or valid.
    status(|| Ok(unsafe { Terminal::borrow_mut(terminal) }?.core.reset()?))
}

/// Ends a synchronized update that the program has left open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_abandon_update(terminal: *mut Terminal) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        unsafe { Terminal::borrow_mut(terminal) }.map(|mut terminal| terminal.core.abandon_update())
    })
}
