//! What a renderer reads: the cursor, the damage, and rows as runs.

use core::ffi::{c_char, c_void};

use glasstty::screen::{self, CursorShape, MouseTracking, Position, Style};
use glasstty::terminal::InViewport;

use crate::config::Core;
use crate::handle::Opaque;
use crate::pointers::out;
use crate::status::{Status, status};
use crate::terminal::Terminal;

/// The bits of a run's `attributes`.
pub const GLASSTTY_BOLD: u32 = 1;
/// Its colour is dimmed already.
pub const GLASSTTY_FAINT: u32 = 2;
/// Italic.
pub const GLASSTTY_ITALIC: u32 = 4;
/// Underlined, in any shape.
pub const GLASSTTY_UNDERLINED: u32 = 8;
/// Blinking.
pub const GLASSTTY_BLINKING: u32 = 16;
/// Its colours have changed places already.
pub const GLASSTTY_INVERSE: u32 = 32;
/// Draw only its background.
pub const GLASSTTY_HIDDEN: u32 = 64;
/// Struck through.
pub const GLASSTTY_STRUCK_THROUGH: u32 = 128;
/// Part of a hyperlink, which `glasstty_terminal_link_at` gives.
pub const GLASSTTY_LINKED: u32 = 256;

/// The kinds of a `glasstty_color`: the default one.
pub const GLASSTTY_COLOR_DEFAULT: u32 = 0;
/// `value` is an index into the palette.
pub const GLASSTTY_COLOR_INDEXED: u32 = 1;
/// `value` is 0xRRGGBB.
pub const GLASSTTY_COLOR_RGB: u32 = 2;

/// The values of `cursor_shape`.
pub const GLASSTTY_CURSOR_BLOCK: u8 = 0;
/// A line under the cell.
pub const GLASSTTY_CURSOR_UNDERLINE: u8 = 1;
/// A line at its left.
pub const GLASSTTY_CURSOR_BAR: u8 = 2;

/// The longest glyph has 40 bytes.
const RUN_BYTES: usize = if cfg!(target_os = "none") { 64 } else { 512 };

/// A cell, counted from 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// From the top.
    pub row: u16,
    /// From the left.
    pub column: u16,
}

/// A colour as the program has named it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color {
    /// One of `GLASSTTY_COLOR_*`.
    pub kind: u32,
    /// See the kind.
    pub value: u32,
}

/// Where and how to draw the cursor.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// False while it is hidden or scrolled out of view.
    pub is_shown: bool,
    /// Its cell in the viewport, if it is shown.
    pub cell: Cell,
    /// As 0xRRGGBB.
    pub color: u32,
}

/// How the screen stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// The height.
    pub rows: u16,
    /// The width.
    pub columns: u16,
    /// On the screen, which is not what the viewport shows while that is scrolled back.
    pub cursor: Cell,
    /// One of `GLASSTTY_CURSOR_*`.
    pub cursor_shape: u8,
    /// Whether the program wants the cursor to be shown.
    pub is_cursor_visible: bool,
    /// Whether the alternate screen is shown.
    pub is_alternate: bool,
    /// Whether the viewport shows some of the history.
    pub is_scrolled_back: bool,
    /// Whether the program is in the middle of a synchronized update. Then wait with drawing, for a second at most.
    pub is_updating: bool,
    /// Whether the program has asked for the mouse.
    pub wants_mouse: bool,
    /// Whether the output so far ends between two sequences and two characters. Only then can more of it follow a dump.
    pub is_idle: bool,
}

/// What has happened to a row of the viewport since the changes were last forgotten.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    /// Whether to draw the row again, on a display that does not scroll.
    pub has_changed: bool,
    /// The first column to draw again on one that has followed `glasstty_terminal_scrolled`.
    pub start: u16,
    /// The column after the last. If it is not above `start`, there is none.
    pub end: u16,
}

/// Rows that have moved together.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scroll {
    /// The first of them.
    pub start: u16,
    /// The row after the last.
    pub end: u16,
    /// By how many rows they have moved up, or if negative, down. It is 0 if none have.
    pub count: i16,
}

/// Neighbouring cells of one style. It holds `glyphs` characters of equal width, or else one character with its marks.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Its first cell in the viewport.
    pub start: Cell,
    /// The columns that it takes.
    pub columns: u16,
    /// The glyphs that share them equally.
    pub glyphs: u16,
    /// UTF-8, with a space for an empty cell and a NUL at the end. It lasts only as long as the callback.
    pub text: *const c_char,
    /// Its bytes, without the NUL.
    pub text_len: usize,
    /// The colour to draw the text in, as 0xRRGGBB.
    pub foreground: u32,
    /// The colour behind it.
    pub background: u32,
    /// `GLASSTTY_BOLD` and the like.
    pub attributes: u32,
    /// The text's colour before the theme, inverse and faint are applied.
    pub named_foreground: Color,
    /// The colour behind it before those are applied.
    pub named_background: Color,
    /// The underline's colour. The default is that of the text.
    pub underline_color: Color,
    /// The underline's shape: 0 for none, and then single, double, curly, dotted and dashed.
    pub underline: u32,
}

/// It gets the `context` that you have passed. It may read the terminal, but not change it.
pub type RunCallback = Option<unsafe extern "C" fn(context: *mut c_void, run: *const Run)>;

impl From<Position> for Cell {
    fn from(position: Position) -> Self {
        Self { row: position.row, column: position.column }
    }
}

impl From<Cell> for Position {
    fn from(cell: Cell) -> Self {
        Self::new(cell.row, cell.column)
    }
}

impl From<screen::Color> for Color {
    fn from(color: screen::Color) -> Self {
        match color {
            screen::Color::Indexed(index) => {
                Self { kind: GLASSTTY_COLOR_INDEXED, value: index.into() }
            }
            screen::Color::Rgb(red, green, blue) => {
                Self { kind: GLASSTTY_COLOR_RGB, value: packed([red, green, blue]) }
            }
            _ => Self { kind: GLASSTTY_COLOR_DEFAULT, value: 0 },
        }
    }
}

/// Stores where and how to draw the cursor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_cursor(
    terminal: *const Terminal,
    cursor: *mut Cursor,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (terminal, cursor) = unsafe { (Terminal::borrow(terminal)?, out(cursor)?) };
        let cell = terminal.core.cursor_cell();
        cursor.write(Cursor {
            is_shown: cell.is_some(),
            cell: cell.unwrap_or_default().into(),
            color: packed(terminal.core.screen().cursor_color()),
        });
        Ok(())
    })
}

/// Stores how the screen stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_state(
    terminal: *const Terminal,
    state: *mut State,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (terminal, state) = unsafe { (Terminal::borrow(terminal)?, out(state)?) };
        let (screen, modes) = (terminal.core.screen(), terminal.core.screen().modes());
        state.write(State {
            rows: screen.size().rows,
            columns: screen.size().columns,
            cursor: screen.cursor().into(),
            cursor_shape: match modes.cursor_shape {
                CursorShape::Underline => GLASSTTY_CURSOR_UNDERLINE,
                CursorShape::Bar => GLASSTTY_CURSOR_BAR,
                _ => GLASSTTY_CURSOR_BLOCK,
            },
            is_cursor_visible: modes.cursor_visible,
            is_alternate: screen.is_alternate(),
            is_scrolled_back: terminal.core.is_scrolled_back() && !screen.is_alternate(),
            is_updating: modes.synchronized_output,
            wants_mouse: modes.mouse != MouseTracking::Off,
            is_idle: terminal.core.is_idle(),
        });
        Ok(())
    })
}

/// Stores what output, scrolling and selecting have done to a row. The cursor is no part of that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_damage(
    terminal: *const Terminal,
    row: u16,
    damage: *mut Damage,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (terminal, damage) = unsafe { (Terminal::borrow(terminal)?, out(damage)?) };
        let row = terminal.core.viewport().nth(row.into()).ok_or(Status::InvalidArgument)?;
        let columns = row.changed_columns();
        damage.write(Damage {
            has_changed: row.has_changed(),
            start: columns.start,
            end: columns.end,
        });
        Ok(())
    })
}

/// Stores which rows have moved since the changes were last forgotten, for a display that can scroll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_scrolled(
    terminal: *const Terminal,
    scroll: *mut Scroll,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (terminal, scroll) = unsafe { (Terminal::borrow(terminal)?, out(scroll)?) };
        let moved = terminal.core.scrolls().next();
        scroll.write(moved.map_or(Scroll::default(), |moved| Scroll {
            start: moved.rows.start,
            end: moved.rows.end,
            count: moved.count,
        }));
        Ok(())
    })
}

/// Call this after drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_forget_changes(terminal: *mut Terminal) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let mut terminal = unsafe { Terminal::borrow_mut(terminal) }?;
        terminal.core.forget_changes();
        Ok(())
    })
}

/// Calls `callback` for the runs of `count` rows of the viewport, in reading order. They cover every cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_runs(
    terminal: *const Terminal,
    first_row: u16,
    count: u16,
    callback: RunCallback,
    context: *mut c_void,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let terminal = unsafe { Terminal::borrow(terminal) }?;
        let callback = callback.ok_or(Status::NullPointer)?;
        let end =
            first_row.checked_add(count).filter(|&end| end <= terminal.core.screen().size().rows);
        let rows = (0..end.ok_or(Status::InvalidArgument)?).zip(terminal.core.viewport());
        for (index, row) in rows.skip(first_row.into()) {
            // SAFETY: the caller has given this function for this context.
            cut_into_runs(&terminal.core, index, &row, &mut |run| unsafe {
                callback(context, run)
            });
        }
        Ok(())
    })
}

#[inline(never)]
fn cut_into_runs(
    core: &Core,
    row: u16,
    cells: &glasstty::screen::Row<'_, InViewport<'_>>,
    show: &mut dyn FnMut(&Run),
) {
    let (mut text, mut glyphs) = ([0; RUN_BYTES], cells.glyphs().peekable());
    while let Some((column, first)) = glyphs.next() {
        let (mut len, mut count) = (0, 1);
        let mut push = |character: char| {
            len += character.encode_utf8(&mut text[len..]).len();
            len + char::MAX.len_utf8() < RUN_BYTES
        };
        let mut characters = first.chars();
        let mut has_room = push(characters.next().unwrap_or(' '));
        for mark in characters {
            push(mark);
            has_room = false;
        }
        while has_room
            && let Some((_, next)) = glyphs.next_if(|(_, next)| {
                (next.style(), next.width(), next.chars().nth(1))
                    == (first.style(), first.width(), None)
                    && (next.link(), next.underline_color())
                        == (first.link(), first.underline_color())
            })
        {
            has_room = push(next.chars().next().unwrap_or(' '));
            count += 1;
        }
        text[len] = 0;
        let [foreground, background] = core.screen().colors(first.style()).map(packed);
        show(&Run {
            start: Cell { row, column },
            columns: count * first.width(),
            glyphs: count,
            text: text.as_ptr().cast(),
            text_len: len,
            foreground,
            background,
            attributes: attributes(first.style()) | first.link().map_or(0, |_| GLASSTTY_LINKED),
            named_foreground: first.style().foreground().into(),
            named_background: first.style().background().into(),
            underline_color: first.underline_color().into(),
            underline: first.style().underline().map_or(0, |shape| shape as u32),
        });
    }
}

fn packed([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

fn attributes(style: Style) -> u32 {
    let bits = [
        (style.is_bold(), GLASSTTY_BOLD),
        (style.is_faint(), GLASSTTY_FAINT),
        (style.is_italic(), GLASSTTY_ITALIC),
        (style.is_underlined(), GLASSTTY_UNDERLINED),
        (style.is_blinking(), GLASSTTY_BLINKING),
        (style.is_inverse(), GLASSTTY_INVERSE),
        (style.is_hidden(), GLASSTTY_HIDDEN),
        (style.is_struck_through(), GLASSTTY_STRUCK_THROUGH),
    ];
    bits.into_iter().filter_map(|(is_set, bit)| is_set.then_some(bit)).sum()
}
