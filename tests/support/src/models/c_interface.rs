//! The C interface beside the Rust one, with a display that follows only the damage.
//!
//! Every pointer here is to a local or is the rig's handle, which is the reason for each `unsafe` block.

use glasstty::history::History;
use glasstty::protocol::{Buffers, ContentSupport, Endpoint, Limits};
use glasstty::screen::{self, Key, Modifiers, Options, Position, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{Search, SelectionUnit, TextPosition};
use glasstty_c_api::*;

use crate::rigs::c::{CTerminal, stored};

type Twin = glasstty::terminal::Terminal<CappedVec<screen::Cell>, CappedVec>;
/// Each glyph's column and text, its colours, and whether it is bold.
type Picture = Vec<(u16, String, [u32; 2], bool)>;

const LARGEST: Size = Size::new(6, 90);

#[derive(Debug)]
pub struct Step {
    /// Below 20.
    pub action: u8,
    pub a: u8,
    pub b: u8,
    pub bytes: Vec<u8>,
}

pub fn check(steps: &[Step], is_host: bool) {
    let preset = if is_host { glasstty_host_config(4, 6) } else { glasstty_firmware_config(4, 6) };
    let config = Config {
        max_rows: LARGEST.rows,
        max_columns: LARGEST.columns,
        history_bytes: 700,
        block_bytes: 700,
        message_bytes: 700,
        mutable_blocks: 4,
        event_bytes: 30,
        ..preset
    };
    let (mut c, mut twin) = (CTerminal::new(&config), twin(&config, is_host));
    let mut displays = [Vec::new(), Vec::new()];
    for step in steps {
        act(&mut c, &mut twin, step);
        compare(&c, &twin);
        if step.a % 2 == 0 {
            draw(&c, &twin, &mut displays);
        }
    }
}

fn twin(config: &Config, is_host: bool) -> Twin {
    // A host with four mutable Blocks has the least of each of these.
    let mut host = Limits::HOST;
    (host.open_contexts, host.replay_records, host.invalidated_contexts) = (16, 16, 16);
    let (options, limits, reply_bytes, support) = match is_host {
        true => (Options::XTERM, host, 64 << 10, ContentSupport::ALL),
        false => (Options::FIRMWARE, Limits::FIRMWARE, 400, ContentSupport::NONE),
    };
    let [history, blocks, message, session, replies] = [
        config.history_bytes,
        config.block_bytes,
        config.message_bytes,
        limits.session_bytes(4),
        reply_bytes,
    ]
    .map(CappedVec::new);
    let screen =
        Screen::try_new(CappedVec::new(options.cells(LARGEST)), Size::new(4, 6), options).unwrap();
    let endpoint = Endpoint::new(Buffers { message, session, replies }, limits);
    Twin::with_blocks(screen, History::new(history, config.history_rows), endpoint, blocks)
        .with_content_support(support)
}

fn act(c: &mut CTerminal, twin: &mut Twin, Step { action, a, b, bytes }: &Step) {
    let (handle, cell) = (c.handle, Cell { row: u16::from(a % 8), column: u16::from(b % 100) });
    let (position, modes) = (Position::new(cell.row, cell.column), twin.screen().modes());
    let (mut buffer, mut len) = (vec![0_u8; usize::from(*b % 40)], 0);
    let (room, capacity) = (buffer.as_mut_ptr(), buffer.len());
    let (status, expected) = match action {
        0..6 => {
            let (mut rest, mut replies) = (&bytes[..], Vec::<u8>::new());
            while !rest.is_empty() {
                rest = &rest[twin.feed(rest).unwrap()..];
                while !twin.replies().is_empty() {
                    replies.extend(twin.replies());
                    twin.consume_replies(usize::MAX);
                }
            }
            return assert_eq!(c.feed(bytes, 1 + usize::from(*b)), replies);
        }
        6 => {
            let status = unsafe { glasstty_terminal_resize(handle, cell.row, cell.column) };
            return assert_eq!(
                status,
                twin.resize(Size::new(cell.row, cell.column))
                    .map_or_else(Status::from, |()| Status::Ok)
            );
        }
        7 | 14 => {
            let rows = if *b == 0 { i32::MAX } else { i32::from(a % 6) - i32::from(b % 9) };
            twin.scroll(rows as isize);
            (unsafe { glasstty_terminal_scroll(handle, rows) }, Some(Vec::new()))
        }
        8 => {
            let unit = [SelectionUnit::Character, SelectionUnit::Word, SelectionUnit::Line]
                .get(bytes.len() % 4);
            let selected = unit.map(|unit| twin.select(position, *unit));
            (
                unsafe { glasstty_terminal_select(handle, cell, bytes.len() as u32 % 4) },
                selected.map(|()| Vec::new()),
            )
        }
        9 | 15 => {
            twin.extend_selection(position);
            (unsafe { glasstty_terminal_extend_selection(handle, cell) }, Some(Vec::new()))
        }
        10 => {
            twin.clear_selection();
            (unsafe { glasstty_terminal_clear_selection(handle) }, Some(Vec::new()))
        }
        11 => {
            let code = u32::from(*a) << (bytes.len() % 13);
            let expected = char::from_u32(code)
                .map(|character| modes.encode_key(Key::Char(character), Modifiers::ALT).to_vec());
            (
                unsafe {
                    glasstty_terminal_encode_key(
                        handle,
                        code,
                        GLASSTTY_ALT,
                        room,
                        capacity,
                        &mut len,
                    )
                },
                expected,
            )
        }
        12 => {
            let status = unsafe {
                glasstty_terminal_encode_mouse(
                    handle,
                    (*a).into(),
                    cell,
                    (*b).into(),
                    room,
                    capacity,
                    &mut len,
                )
            };
            return assert_eq!(status == Status::InvalidArgument, *a > 14 || a % 4 == 3 || *b > 15);
        }
        16 => {
            twin.select_rectangle(position);
            (unsafe { glasstty_terminal_select_rectangle(handle, cell) }, Some(Vec::new()))
        }
        17 if b % 4 == 0 => {
            twin.reset().unwrap();
            (unsafe { glasstty_terminal_reset(handle) }, Some(Vec::new()))
        }
        17 => {
            twin.clear_history().unwrap();
            (unsafe { glasstty_terminal_clear_history(handle) }, Some(Vec::new()))
        }
        18 => {
            let search = str::from_utf8(bytes).ok().and_then(|text| Search::new(text).ok());
            let (expected, mut is_found) =
                (search.map(|search| twin.select_next_match(&search)), false);
            let status = unsafe {
                glasstty_terminal_select_match(
                    handle,
                    bytes.as_ptr().cast(),
                    bytes.len(),
                    0,
                    &mut is_found,
                )
            };
            return assert_eq!((status == Status::Ok).then_some(is_found), expected);
        }
        19 => {
            let notches = i16::from(a % 5) - 2;
            let expected = twin.turn_wheel(notches, position, Modifiers::NONE).collect();
            let status = unsafe {
                glasstty_terminal_turn_wheel(handle, notches, cell, 0, room, capacity, &mut len)
            };
            (status, Some(expected))
        }
        _ => {
            let expected = str::from_utf8(bytes)
                .ok()
                .map(|text| modes.encode_paste(text).flatten().copied().collect());
            (
                unsafe {
                    glasstty_terminal_encode_paste(
                        handle,
                        bytes.as_ptr().cast(),
                        bytes.len(),
                        room,
                        capacity,
                        &mut len,
                    )
                },
                expected,
            )
        }
    };
    match expected {
        None => assert_eq!(status, Status::InvalidArgument),
        Some(expected) if expected.len() > capacity => {
            assert_eq!((status, len), (Status::BufferTooSmall, expected.len()))
        }
        Some(expected) => assert_eq!((status, &buffer[..len]), (Status::Ok, &expected[..])),
    }
}

fn compare(c: &CTerminal, twin: &Twin) {
    let (screen, state) = (twin.screen(), c.state());
    let texts = [
        glasstty_terminal_screen_text,
        glasstty_terminal_text,
        glasstty_terminal_selected_text,
        glasstty_terminal_title,
    ];
    let selected = twin.selected_text().map(|text| text.to_string()).unwrap_or_default();
    let all = twin.text(TextPosition::START, TextPosition::END).to_string();
    assert_eq!(
        texts.map(|function| c.text(function)),
        [screen.to_string(), all, selected, screen.title().into()]
    );
    assert_eq!(c.text(glasstty_terminal_dump), twin.dump().to_string());
    assert_eq!(
        (Size::new(state.rows, state.columns), state.cursor),
        (screen.size(), screen.cursor().into())
    );
    assert_eq!(
        (state.is_alternate, state.is_scrolled_back),
        (screen.is_alternate(), twin.anchor().is_some() && !screen.is_alternate())
    );

    let (mut end, mut offset, cells) =
        (Cell::default(), 0, twin.selected_cells().unwrap_or_default());
    let start =
        stored(|start| unsafe { glasstty_terminal_selected_cells(c.handle, start, &mut end) });
    assert_eq!([start, end], [cells.start, cells.end].map(Cell::from));
    let len = stored(|len| unsafe { glasstty_terminal_scrollbar(c.handle, len, &mut offset) });
    assert_eq!((len, offset), (twin.scrollbar().len, twin.scrollbar().offset));
}

/// The first display is only drawn on, and the second also scrolls.
fn draw(c: &CTerminal, twin: &Twin, displays: &mut [Vec<Picture>; 2]) {
    displays.iter_mut().for_each(|display| display.resize(c.state().rows.into(), Picture::new()));
    let scroll = stored(|scroll| unsafe { glasstty_terminal_scrolled(c.handle, scroll) });
    if scroll.count != 0 {
        let rows = &mut displays[1][scroll.start.into()..scroll.end.into()];
        rows.rotate_left(isize::from(scroll.count).rem_euclid(rows.len() as isize) as usize);
    }
    for (index, row) in (0..).zip(twin.viewport()) {
        let damage = stored(|damage| unsafe { glasstty_terminal_damage(c.handle, index, damage) });
        let expected = Picture::from_iter(row.glyphs().map(|(column, glyph)| {
            let colors = twin
                .screen()
                .colors(glyph.style())
                .map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
            (column, glyph.to_string(), colors, glyph.style().is_bold())
        }));
        for (display, is_damaged) in
            displays.iter_mut().zip([damage.has_changed, damage.start < damage.end])
        {
            if is_damaged {
                display[usize::from(index)] = picture(c, index);
            }
            assert_eq!(display[usize::from(index)], expected);
        }
    }
    assert_eq!(unsafe { glasstty_terminal_forget_changes(c.handle) }, Status::Ok);
}

fn picture(c: &CTerminal, row: u16) -> Picture {
    let mut picture = Picture::new();
    for (run, text) in c.runs(row) {
        let glyphs = if run.glyphs == 1 {
            vec![text.clone()]
        } else {
            text.chars().map(String::from).collect()
        };
        assert_eq!(
            (run.start.row, run.text_len, usize::from(run.glyphs)),
            (row, text.len(), glyphs.len())
        );
        let columns = (run.start.column..).step_by((run.columns / run.glyphs).into());
        picture.extend(columns.zip(glyphs).map(|(column, glyph)| {
            (column, glyph, [run.foreground, run.background], run.attributes & GLASSTTY_BOLD != 0)
        }));
    }
    picture
}
