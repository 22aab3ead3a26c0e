//! What a terminal has room for.

use core::ptr;

use glasstty::protocol::{ContentSupport, Limits, MAX_MESSAGE_BYTES};
use glasstty::screen::{Cell, Options, Size};

use crate::pointers::check;
use crate::status::{Result, Status};

pub(crate) type Core = glasstty::terminal::Terminal<&'static mut [Cell], &'static mut [u8]>;

/// With less, hardly any Block would fit.
const LEAST_PROTOCOL_BYTES: usize = 256;

/// The part of a configuration that only the library reads. The linker keeps what a preset needs only
/// if the program asks for that preset.
#[derive(Debug)]
pub struct Preset {
    options: Options,
    pub(crate) limits: Limits,
    pub(crate) reply_bytes: usize,
    /// Finishes a terminal where it lies. Passing one by value would take two more copies of it on the stack.
    pub(crate) complete: Option<fn(&mut Core)>,
}

/// What a terminal has room for. Start from one of the two presets, and change what you need.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// Leave this as it is.
    pub preset: *const Preset,
    /// The height, from 1 to 4096.
    pub rows: u16,
    /// The width, from 1 to 4096.
    pub columns: u16,
    /// The greatest height to leave room for. It counts as `rows` at least.
    pub max_rows: u16,
    /// The greatest width to leave room for. It counts as `columns` at least.
    pub max_columns: u16,
    /// How many of the protocol's Blocks can be mutable at one time.
    pub mutable_blocks: u16,
    /// If not 0, the alternate screen has cells of its own. Otherwise the normal rows wait in the history.
    pub alternate_buffer: u8,
    /// The most rows of history.
    pub history_rows: usize,
    /// Their storage.
    pub history_bytes: usize,
    /// The storage of the Blocks: 256 at least.
    pub block_bytes: usize,
    /// The longest Message of the protocol: 256 at least.
    pub message_bytes: usize,
    /// The longest OSC that can become an event.
    pub event_bytes: usize,
}

/// For a microcontroller: the screen without xterm's extensions, plain Blocks, and no room to grow.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_firmware_config(rows: u16, columns: u16) -> Config {
    static PRESET: Preset = Preset {
        options: Options::FIRMWARE,
        limits: Limits::FIRMWARE,
        reply_bytes: 400,
        complete: None,
    };
    Config {
        preset: &PRESET,
        rows,
        columns,
        max_rows: 0,
        max_columns: 0,
        mutable_blocks: 4,
        alternate_buffer: 0,
        history_rows: usize::MAX,
        history_bytes: 2048,
        block_bytes: 1024,
        message_bytes: 1024,
        event_bytes: 64,
    }
}

/// For a host: all of xterm, styled Blocks, 10,000 rows of history, and room for 200 rows by 400 columns.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_host_config(rows: u16, columns: u16) -> Config {
    static PRESET: Preset = Preset {
        options: Options::XTERM,
        limits: Limits::HOST,
        reply_bytes: 64 << 10,
        complete: Some(|core| {
            // SAFETY: the value that is moved out is written back, and nothing in between can panic.
            unsafe { ptr::write(core, ptr::read(core).with_content_support(ContentSupport::ALL)) }
        }),
    };
    Config {
        preset: &PRESET,
        rows,
        columns,
        max_rows: 200,
        max_columns: 400,
        mutable_blocks: 4096,
        alternate_buffer: 1,
        history_rows: 10_000,
        history_bytes: 4 << 20,
        block_bytes: 4 << 20,
        message_bytes: MAX_MESSAGE_BYTES,
        event_bytes: 256 << 10,
    }
}

/// A configuration that has been checked.
pub(crate) struct Plan {
    pub(crate) config: Config,
    pub(crate) preset: &'static Preset,
    pub(crate) options: Options,
    pub(crate) cell_bytes: usize,
    pub(crate) session_bytes: usize,
    pub(crate) buffer_bytes: usize,
}

impl Plan {
    /// The pointer is null or valid, as the header asks.
    pub(crate) unsafe fn new(config: *const Config) -> Result<Self> {
        // SAFETY: it is not null and it is aligned, so it is valid.
        let config = check(config).map(|()| unsafe { config.read() })?;
        // SAFETY: the same holds of this one, and only the two functions above give out a preset.
        let preset = check(config.preset).map(|()| unsafe { &*config.preset })?;
        let largest =
            Size::new(config.rows.max(config.max_rows), config.columns.max(config.max_columns));
        if config.rows.min(config.columns) == 0
            || largest.rows.max(largest.columns) > Size::MAX
            || config.block_bytes.min(config.message_bytes) < LEAST_PROTOCOL_BYTES
        {
            return Err(Status::InvalidArgument);
        }
        let mut options = preset.options.with_query_answers();
        options.alternate_buffer = config.alternate_buffer != 0;
        let cell_bytes = options.cells(largest) * size_of::<Cell>();
        let session_bytes = preset.limits.session_bytes(config.mutable_blocks.into());
        let Config { history_bytes, block_bytes, message_bytes, event_bytes, .. } = config;
        let parts = [
            session_bytes,
            preset.reply_bytes,
            history_bytes,
            block_bytes,
            message_bytes,
            event_bytes,
        ];
        let total = parts.into_iter().try_fold(cell_bytes, usize::checked_add);
        let buffer_bytes =
            total.filter(|&total| isize::try_from(total).is_ok()).ok_or(Status::InvalidArgument)?;
        Ok(Self { config, preset, options, cell_bytes, session_bytes, buffer_bytes })
    }
}
