//! What a terminal has room for.

use core::ptr;

use glasstty::protocol::{ContentSupport, Limits, MAX_MESSAGE_BYTES};
use glasstty::screen::{Cell, Options, Size};

use crate::buffer::Buffer;
use crate::pointers::check;
use crate::status::{Result, Status};

/// cbindgen:ignore
pub(crate) type Core = glasstty::terminal::Terminal<Buffer<Cell>, Buffer>;

/// In a host's configuration, as `history_bytes`, `block_bytes`, `message_bytes` or `event_bytes`: as many as suit the size and `history_rows`.
pub const GLASSTTY_IN_PROPORTION: usize = -1_isize as usize;

/// With less, hardly any Block would fit.
const LEAST_PROTOCOL_BYTES: usize = 256;
/// A host with hardly any history still takes a Block or a clipboard of some screens.
const LEAST_SCALED_BYTES: usize = 16 << 10;

/// The part of a configuration that only the library reads. The linker keeps what a preset needs only
/// if the program asks for that preset.
#[derive(Debug)]
pub struct Preset {
    options: Options,
    limits: Limits,
    pub(crate) reply_bytes: usize,
    /// Works out what a configuration leaves to the library.
    scale: Option<fn(&mut Config, &mut Limits)>,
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
    /// How many of the protocol's Blocks can be mutable at one time. A host has as many Contexts, and 16 at least.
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
        scale: None,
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

/// For a host that supplies the memory: all of xterm, styled Blocks, 10,000 rows of history, and room for 200 rows
/// by 400 columns. Its buffers are `GLASSTTY_IN_PROPORTION`.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_host_config(rows: u16, columns: u16) -> Config {
    static PRESET: Preset = Preset {
        options: Options::XTERM,
        limits: Limits::HOST,
        reply_bytes: 64 << 10,
        scale: Some(scale),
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
        mutable_blocks: 256,
        alternate_buffer: 1,
        history_rows: 10_000,
        history_bytes: GLASSTTY_IN_PROPORTION,
        block_bytes: GLASSTTY_IN_PROPORTION,
        message_bytes: GLASSTTY_IN_PROPORTION,
        event_bytes: GLASSTTY_IN_PROPORTION,
    }
}

fn scale(config: &mut Config, limits: &mut Limits) {
    // A row has room for its header, and for text that fills it with a new colour in each word.
    let row_bytes = 32 + 2 * usize::from(config.columns);
    let text = config.history_rows.saturating_add(config.rows.into()).saturating_mul(row_bytes);
    let blocks = (text / 2).max(LEAST_SCALED_BYTES);
    for (bytes, share) in [
        (&mut config.history_bytes, text),
        (&mut config.block_bytes, blocks),
        (&mut config.message_bytes, blocks.min(MAX_MESSAGE_BYTES)),
        (&mut config.event_bytes, blocks.min(256 << 10)),
    ] {
        if *bytes == GLASSTTY_IN_PROPORTION {
            *bytes = share;
        }
    }
    // There is little use for more Contexts than Blocks.
    let Limits { open_contexts, replay_records, invalidated_contexts, .. } = limits;
    for limit in [open_contexts, replay_records, invalidated_contexts] {
        *limit = config.mutable_blocks.clamp(16, *limit);
    }
}

/// A configuration that has been checked.
pub(crate) struct Plan {
    pub(crate) config: Config,
    pub(crate) preset: &'static Preset,
    pub(crate) options: Options,
    pub(crate) limits: Limits,
    pub(crate) cell_bytes: usize,
    pub(crate) session_bytes: usize,
    pub(crate) buffer_bytes: usize,
}

impl Plan {
    /// The pointer is null or valid, as the header asks.
    pub(crate) unsafe fn new(config: *const Config) -> Result<Self> {
        // SAFETY: it is not null and it is aligned, so it is valid.
        let mut config = check(config).map(|()| unsafe { config.read() })?;
        // SAFETY: the same holds of this one, and only the two functions above give out a preset.
        let preset = check(config.preset).map(|()| unsafe { &*config.preset })?;
        let mut limits = preset.limits;
        if let Some(scale) = preset.scale {
            scale(&mut config, &mut limits);
        }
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
        let session_bytes = limits.session_bytes(config.mutable_blocks.into());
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
        Ok(Self { config, preset, options, limits, cell_bytes, session_bytes, buffer_bytes })
    }
}
