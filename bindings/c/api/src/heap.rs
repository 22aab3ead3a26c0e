//! A terminal that takes its memory from `malloc`, as it needs it.

use glasstty::events::Events;
use glasstty::history::History;
use glasstty::protocol::{Buffers, ContentSupport, Endpoint, Limits, MAX_MESSAGE_BYTES};
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;

use crate::buffer::Buffer;
use crate::config::Core;
use crate::handle::Opaque;
use crate::pointers::out;
use crate::status::{Status, status};
use crate::terminal::Terminal;

/// Makes a blank terminal on the heap, and stores its handle. It has all of xterm and styled Blocks, grows with
/// its size and its history, and keeps an index with which a long history stays fast. Bare metal lacks this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_new(
    rows: u16,
    columns: u16,
    history_rows: usize,
    terminal: *mut *mut Terminal,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let terminal = unsafe { out(terminal) }?;
        if rows.min(columns) == 0 || rows.max(columns) > Size::MAX {
            return Err(Status::InvalidArgument);
        }
        // The limits are those of Rust's `Terminal::on_heap`.
        let history_bytes = history_rows.saturating_mul(4 << 10).saturating_add(64 << 20);
        let [history, blocks, message, session, replies, events] =
            [history_bytes, 64 << 20, MAX_MESSAGE_BYTES, 256 << 20, 64 << 10, 16 << 20]
                .map(|most| Buffer::OnHeap(CappedVec::new(most)));
        let core = Core::with_blocks(
            Screen::on_heap(Size::new(rows, columns), Options::XTERM).wrap_storage(Buffer::OnHeap),
            History::new(history, history_rows),
            Endpoint::new(Buffers { message, session, replies }, Limits::HOST),
            blocks,
        );
        let mut core = core.with_content_support(ContentSupport::ALL).with_index();
        // This takes the screen's memory, so that a lack of it shows now.
        core.feed(&[])?;
        terminal.write(Terminal { core, events: Events::new(events) }.into_heap());
        Ok(())
    })
}

/// Frees a terminal from `glasstty_terminal_new`, and refuses any other. Null is no error. Bare metal lacks this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_free(terminal: *mut Terminal) -> Status {
    // SAFETY: the header's rules make the pointer null or valid.
    status(|| if terminal.is_null() { Ok(()) } else { unsafe { Terminal::free(terminal) } })
}
