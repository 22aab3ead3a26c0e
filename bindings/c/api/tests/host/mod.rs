//! What a host needs besides output and keys.

use super::*;

fn showing(text: &str) -> CTerminal {
    let mut terminal = CTerminal::on_heap(3, 12, 100);
    terminal.feed(text.replace('\n', "\r\n").as_bytes(), 64);
    terminal
}

fn at(row: u16, column: u16) -> Cell {
    Cell { row, column }
}

/// What a function writes into a buffer.
fn written(call: impl FnOnce(*mut u8, usize, *mut usize) -> Status) -> String {
    let mut buffer = [0; 100];
    let len = stored(|len| call(buffer.as_mut_ptr(), buffer.len(), len));
    String::from_utf8(buffer[..len].to_vec()).unwrap()
}

fn offset(terminal: &CTerminal) -> usize {
    stored(|offset| unsafe { glasstty_terminal_scrollbar(terminal.handle, &mut 0, offset) })
}

#[test]
fn a_configuration_takes_memory_in_proportion() {
    let size = |config| stored(|size| unsafe { glasstty_terminal_size(&config, size) });
    let usual = glasstty_host_config(24, 80);
    let with_rows = |history_rows| Config { max_rows: 0, max_columns: 0, history_rows, ..usual };
    let sizes = [0, 1000, 10_000].map(|rows| size(with_rows(rows)));
    assert!(sizes[0] < 1_000_000 && sizes[1] < 1_500_000 && size(usual) < 7_000_000, "{sizes:?}");

    let mut terminal = CTerminal::new(&with_rows(1000));
    let row = "\x1b[31mcolourful \x1b[32mprogram's ".repeat(4) + "\r\n";
    terminal.feed(row.repeat(1100).as_bytes(), 64);
    assert_eq!(offset(&terminal), 1000);
}

#[test]
fn only_a_terminal_on_the_heap_grows_and_is_freed() {
    let (lent, on_heap) = (host(2, 2), showing("a"));
    unsafe {
        assert_eq!(glasstty_terminal_resize(on_heap.handle, 500, 1000), Status::Ok);
        assert_eq!(glasstty_terminal_resize(lent.handle, 500, 1000), Status::MemoryTooSmall);
        assert_eq!(glasstty_terminal_free(lent.handle), Status::InvalidHandle);
        assert_eq!(glasstty_terminal_free(null_mut()), Status::Ok);
        assert_eq!(glasstty_terminal_new(0, 5, 0, &mut null_mut()), Status::InvalidArgument);
        assert_eq!(glasstty_terminal_new(5, 4097, 0, &mut null_mut()), Status::InvalidArgument);
    }
}

#[test]
fn runs_name_their_colours_and_links_and_follow_the_theme() {
    let terminal = showing(
        "\x1b[?2031h\x1b[31;48;2;1;2;3ma\x1b[0;4:3;58:5:9mb\x1b]8;;https://a.example\x07界",
    );
    let (handle, palette) = (terminal.handle, [0, 0xAA_0102]);
    let set = |background, count| unsafe {
        glasstty_terminal_set_theme(handle, 0x10_1010, background, palette.as_ptr(), count)
    };
    assert_eq!([set(1 << 24, 2), set(0, 17)], [Status::InvalidArgument; 2]);
    assert_eq!(set(0xFA_FAFA, 2), Status::Ok);
    let replies = written(|room, size, len| unsafe {
        glasstty_terminal_read_replies(handle, room, size, len)
    });
    assert_eq!(replies, "\x1b[?997;2n");

    let [first, second, third] = [0, 1, 2].map(|index| terminal.runs(0)[index].0);
    let indexed = |value| Color { kind: GLASSTTY_COLOR_INDEXED, value };
    assert_eq!((first.foreground, first.named_foreground), (0xAA_0102, indexed(1)));
    assert_eq!(first.named_background, Color { kind: GLASSTTY_COLOR_RGB, value: 0x01_0203 });
    assert_eq!((second.background, second.named_background), (0xFA_FAFA, Color::default()));
    assert_eq!((second.underline, second.underline_color), (3, indexed(9)));
    assert_eq!([second, third].map(|run| run.attributes & GLASSTTY_LINKED != 0), [false, true]);
    let link = |column| {
        written(|room, size, len| unsafe {
            glasstty_terminal_link_at(handle, at(0, column), room.cast(), size, len)
        })
    };
    assert_eq!([1, 2, 3, 4].map(link), ["", "https://a.example", "https://a.example", ""]);
    let cursor = stored(|cursor| unsafe { glasstty_terminal_cursor(handle, cursor) });
    assert_eq!(cursor, Cursor { is_shown: true, cell: at(0, 4), color: 0x10_1010 });
}

#[test]
fn input_follows_the_modes() {
    let mut terminal = showing("1\n2\n3\n4");
    let handle = terminal.handle;
    let key = |key, base, held, action| {
        written(|room, size, len| unsafe {
            glasstty_terminal_encode_key_with_base(handle, key, base, held, action, room, size, len)
        })
    };
    let sent = || {
        [
            written(|room, size, len| unsafe {
                glasstty_terminal_turn_wheel(handle, -1, at(0, 1), 0, room, size, len)
            }),
            written(|room, size, len| unsafe {
                glasstty_terminal_encode_focus(handle, true, room, size, len)
            }),
            key('с'.into(), 'c'.into(), GLASSTTY_CONTROL, GLASSTTY_ACTION_PRESS),
            key(GLASSTTY_KEY_UP, 0, 0, GLASSTTY_ACTION_RELEASE),
            key(GLASSTTY_KEY_KEYPAD + u32::from('5'), 0, 0, GLASSTTY_ACTION_PRESS),
        ]
    };
    assert_eq!(sent(), ["", "", "\x03", "", "5"]);
    assert_eq!(offset(&terminal), 0);
    terminal.feed(b"\x1b[?1000;1004;1006h\x1b[>3u", 1);
    assert_eq!(sent()[..4], ["\x1b[<64;2;1M", "\x1b[I", "\x1b[99;5u", "\x1b[1;1:3A"]);
    assert_eq!(
        stored(|modes| unsafe { glasstty_terminal_modes(handle, modes) }),
        Modes {
            mouse: 1000,
            kitty_flags: 3,
            focus_events: true,
            sgr_mouse: true,
            autowrap: true,
            ..Modes::default()
        }
    );
}

#[test]
fn matches_prompts_and_rectangles_can_be_selected() {
    unsafe extern "C" fn note(found: *mut c_void, start: Cell, end: Cell) {
        unsafe { &mut *found.cast::<Vec<[Cell; 2]>>() }.push([start, end]);
    }
    let [prompt, output] = ["\x1b]133;A\x07$ ", "\n\x1b]133;C\x07"];
    let terminal = showing(&format!("{prompt}a{output}One\n{prompt}b{output}two\nnone\n{prompt}"));
    let (handle, selected) = (terminal.handle, || terminal.text(glasstty_terminal_selected_text));
    let (text, mut found) = (c"one".as_ptr(), Vec::<[Cell; 2]>::new());
    unsafe {
        glasstty_terminal_matches_in_view(
            handle,
            text,
            3,
            0,
            Some(note),
            ptr::from_mut(&mut found).cast(),
        );
        assert_eq!(found, [[at(1, 1), at(1, 4)]]);
        assert!(stored(|is_found| glasstty_terminal_select_output(handle, null(), is_found)));
        assert_eq!(selected(), "two\nnone\n");

        glasstty_terminal_select_rectangle(handle, at(0, 1));
        glasstty_terminal_extend_selection(handle, at(1, 3));
        let mut end = 0;
        let start = stored(|start| glasstty_terminal_selected_columns(handle, 1, start, &mut end));
        assert_eq!((start..end, &*selected()), (1..3, "wo\non"));

        for (is_previous, expected) in [(true, 2), (true, 0), (false, 2), (true, 0)] {
            assert!(stored(|moved| glasstty_terminal_scroll_to_prompt(handle, is_previous, moved)));
            assert_eq!(offset(&terminal), expected);
        }
        assert!(stored(|is_found| glasstty_terminal_select_output(handle, &at(0, 0), is_found)));
        assert_eq!(selected(), "One\n");
        for (flags, expected) in
            [(0, "one"), (GLASSTTY_SEARCH_ANY_CASE | GLASSTTY_SEARCH_BACKWARDS, "One")]
        {
            assert!(stored(|is_found| glasstty_terminal_select_match(
                handle, text, 3, flags, is_found
            )));
            assert_eq!(selected(), expected);
        }
        for (len, flags) in [(0, 0), (3, 4)] {
            let status = glasstty_terminal_select_match(handle, text, len, flags, &mut false);
            assert_eq!(status, Status::InvalidArgument);
        }
    }
}

#[test]
fn a_dump_has_the_history_until_that_is_cleared() {
    let mut terminal =
        showing("1\n2\n3\n4\x1b]2;sh\x07\x1b[22t\x1b]2;vim\x07\x1b[23t\x1b[?2026h\x1b[3");
    let titles = Vec::from_iter(terminal.events.iter().map(|event| &event.1[..]));
    assert_eq!(titles, [&b"sh"[..], b"vim", b"sh"]);
    let copied = |terminal: &CTerminal| {
        showing(&terminal.text(glasstty_terminal_dump)).text(glasstty_terminal_text)
    };
    assert_eq!(copied(&terminal), "1\n2\n3\n4");
    assert!(terminal.state().is_updating && !terminal.state().is_idle);
    assert_eq!(unsafe { glasstty_terminal_abandon_update(terminal.handle) }, Status::Ok);
    assert_eq!(unsafe { glasstty_terminal_clear_history(terminal.handle) }, Status::Ok);
    terminal.feed(b"1m!", 1);
    assert!(!terminal.state().is_updating && terminal.state().is_idle);
    assert_eq!(copied(&terminal), "2\n3\n4!");
    assert_eq!(unsafe { glasstty_terminal_reset(terminal.handle) }, Status::Ok);
    assert_eq!(copied(&terminal), "");
}
