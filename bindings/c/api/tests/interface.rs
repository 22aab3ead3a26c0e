//! The vectors, misuse and random calls, through the functions that C calls.
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "each pointer is to a local, or wrong on purpose"
)]

mod host;

use std::ffi::{CStr, c_void};
use std::ptr::{self, null, null_mut};

use glasstty_c_api::*;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use support::models::c_interface::{Step, check};
use support::models::chaos::ORDINARY;
use support::rigs::c::{CTerminal, stored};
use support::rigs::endpoint::messages;
use support::{READ_SIZES, vectors};

fn host(rows: u16, columns: u16) -> CTerminal {
    CTerminal::new(&Config {
        max_rows: 0,
        max_columns: 0,
        history_bytes: 2 << 20,
        block_bytes: 2 << 20,
        ..glasstty_host_config(rows, columns)
    })
}

#[test]
fn the_screen_vectors_pass() {
    for ((case, input), read_size) in
        [vectors("screen"), vectors("xterm")].concat().iter().zip(READ_SIZES.iter().cycle())
    {
        let [rows, columns] = ["rows", "cols"].map(|key| case[key].as_u64().unwrap() as u16);
        let mut terminal = host(rows, columns);
        input.chunks(*read_size).for_each(|read| _ = terminal.feed(read, 7));
        let (text, State { cursor, is_alternate, .. }) =
            (terminal.text(glasstty_terminal_screen_text), terminal.state());
        let buffer = if is_alternate { "alternate" } else { "normal" };
        assert_eq!(
            json!([Vec::from_iter(text.lines()), {"row": cursor.row + 1, "column": cursor.column + 1}, buffer]),
            json!([case["lines"], case["cursor"], case["bufferType"]]),
            "{}",
            case["name"]
        );
    }
}

/// A terminal always supports the protocol, so the two cases of one that does not are left out.
#[test]
fn the_protocol_vectors_pass() {
    let mut vectors = vectors("protocol");
    vectors.retain(|(case, _)| case["supported"] == true);
    assert_eq!(vectors.len(), 192);
    for ((case, input), read_size) in vectors.iter().zip(READ_SIZES.iter().cycle()) {
        let mut terminal = CTerminal::on_heap(24, 80, 10_000);
        let replies =
            Vec::from_iter(input.chunks(*read_size).flat_map(|read| terminal.feed(read, 100)));
        let listed = case["responses"]
            .to_string()
            .replace(r#"types":[]"#, r#"types":["text/styled","text/lines"]"#);
        assert_eq!(
            Value::from(messages(&replies)),
            listed.parse::<Value>().unwrap(),
            "{}",
            case["name"]
        );

        let text = terminal.text(glasstty_terminal_text);
        let blocks = case["contexts"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|context| context["blocks"].as_array().unwrap());
        for piece in blocks
            .flat_map(|block| block["content"]["data"].as_str().unwrap().split(char::is_control))
        {
            assert!(text.contains(piece), "{}: {piece}", case["name"]);
        }
    }
}

#[test]
fn null_short_and_misaligned_memory_is_refused() {
    let (config, mut handle) = (glasstty_firmware_config(4, 10), null_mut());
    let size = stored(|size| unsafe { glasstty_terminal_size(&config, size) });
    let mut memory = vec![0_u64; size / 8 + 2];
    let start: *mut c_void = memory.as_mut_ptr().cast();
    let cases = [
        (null_mut(), size, Status::NullPointer),
        (start.wrapping_byte_add(glasstty_alignment() / 2), size, Status::Misaligned),
        (start, size - 1, Status::MemoryTooSmall),
        (start, 0, Status::MemoryTooSmall),
        (start, usize::MAX, Status::InvalidArgument),
    ];
    for (memory, len, expected) in cases {
        assert_eq!(unsafe { glasstty_terminal_init(memory, len, &config, &mut handle) }, expected);
    }
    unsafe {
        assert_eq!(glasstty_terminal_init(start, size, null(), &mut handle), Status::NullPointer);
        assert_eq!(glasstty_terminal_init(start, size, &config, null_mut()), Status::NullPointer);
        assert_eq!(
            glasstty_metrics_init(start, glasstty_metrics_size() - 1, &mut null_mut()),
            Status::MemoryTooSmall
        );
        assert_eq!(
            glasstty_detector_init(start, glasstty_detector_size() - 1, 0, &mut null_mut()),
            Status::MemoryTooSmall
        );
        assert_eq!(
            glasstty_detector_init(start, size, 2, &mut null_mut()),
            Status::InvalidArgument
        );
    }
    assert!(handle.is_null() && memory.iter().all(|&word| word == 0));
}

#[test]
fn a_configuration_out_of_range_is_refused() {
    let good = glasstty_firmware_config(4, 10);
    let bad = [
        Config { rows: 0, ..good },
        Config { max_columns: 4097, ..good },
        Config { block_bytes: 255, ..good },
        Config { history_bytes: usize::MAX - 100, ..good },
    ];
    assert_eq!(
        bad.map(|config| unsafe { glasstty_terminal_size(&config, &mut 0) }),
        [Status::InvalidArgument; 4]
    );
    assert_eq!(
        unsafe { glasstty_terminal_size(&Config { preset: null(), ..good }, &mut 0) },
        Status::NullPointer
    );
}

#[test]
fn a_handle_that_is_blank_moved_or_of_another_type_is_refused() {
    let mut memory = vec![0_u64; 1000];
    let metrics: *mut Metrics =
        stored(|handle| unsafe { glasstty_metrics_init(memory.as_mut_ptr().cast(), 8000, handle) });
    let (mut moved, mut blank) = (memory.clone(), [0_u64; 1]);
    unsafe {
        assert_eq!(glasstty_metrics_finish(moved.as_mut_ptr().cast()), Status::InvalidHandle);
        assert_eq!(glasstty_metrics_finish(blank.as_mut_ptr().cast()), Status::InvalidHandle);
        assert_eq!(glasstty_terminal_scroll(metrics.cast(), 1), Status::InvalidHandle);
        assert_eq!(glasstty_terminal_scroll(null_mut(), 1), Status::NullPointer);
        assert_eq!(
            CStr::from_ptr(glasstty_status_text(Status::InvalidHandle as u32)),
            c"the handle is not valid"
        );
        assert_eq!(
            CStr::from_ptr(glasstty_status_text(Status::Finished as u32)),
            c"the input has been finished"
        );
        assert_eq!(CStr::from_ptr(glasstty_status_text(99)), c"an unknown status");
    }
}

#[test]
fn a_callback_may_read_the_terminal_but_not_change_it() {
    unsafe extern "C" fn meddle(context: *mut c_void, _: *const Run) {
        let (handle, statuses) = unsafe { &mut *context.cast::<(*mut Terminal, [Status; 2])>() };
        *statuses = unsafe {
            [
                glasstty_terminal_state(*handle, &mut State::default()),
                glasstty_terminal_resize(*handle, 1, 1),
            ]
        };
    }
    let terminal = CTerminal::new(&glasstty_firmware_config(2, 10));
    let mut context = (terminal.handle, [Status::Finished; 2]);
    let mut runs = |first, count, callback| unsafe {
        glasstty_terminal_runs(
            terminal.handle,
            first,
            count,
            callback,
            ptr::from_mut(&mut context).cast(),
        )
    };
    assert_eq!(
        [runs(0, 2, Some(meddle)), runs(1, 2, Some(meddle)), runs(0, 1, None)],
        [Status::Ok, Status::InvalidArgument, Status::NullPointer]
    );
    assert_eq!(context.1, [Status::Ok, Status::Busy]);
}

#[test]
fn replies_must_be_read_before_more_is_fed() {
    let terminal = CTerminal::new(&glasstty_firmware_config(2, 10));
    let (feed, mut len) = (
        |len| unsafe { glasstty_terminal_feed(terminal.handle, b"\x1b[5nmore".as_ptr(), 8, len) },
        0,
    );
    assert_eq!(stored(feed), 4);
    assert_eq!(feed(&mut 0), Status::RepliesWaiting);
    assert_eq!(
        unsafe { glasstty_terminal_read_replies(terminal.handle, null_mut(), 0, &mut len) },
        Status::BufferTooSmall
    );
    assert_eq!(len, 4);
}

#[test]
fn events_keys_and_the_mouse_keep_their_meaning() {
    let mut terminal = host(2, 10);
    terminal.feed(b"\x07\x1b]52;c;AP8=\x07\x1b]133;D;-1\x07\x1b]9;4;2\x07\x1b[?1;1002;1006h", 1);
    let expected = [
        (EventKind::Bell, vec![], "".into(), None),
        (EventKind::Clipboard, vec![0, 255], "c".into(), None),
        (EventKind::CommandEnd, vec![], "".into(), Some(-1)),
        (EventKind::Progress, vec![], "failed".into(), None),
    ];
    assert_eq!(terminal.events, expected);
    let (handle, mut buffer) = (terminal.handle, [0; GLASSTTY_MAX_INPUT_BYTES]);
    let keys = [
        (GLASSTTY_KEY_UP, 0, "\x1bOA"),
        ('c'.into(), GLASSTTY_CONTROL, "\x03"),
        (GLASSTTY_KEY_F1 + 11, GLASSTTY_SHIFT, "\x1b[24;2~"),
    ];
    for (key, modifiers, expected) in keys {
        let len = stored(|len| unsafe {
            glasstty_terminal_encode_key(
                handle,
                key,
                modifiers,
                buffer.as_mut_ptr(),
                buffer.len(),
                len,
            )
        });
        assert_eq!(&buffer[..len], expected.as_bytes());
    }
    let at = Cell { row: 1, column: 4 };
    let len = stored(|len| unsafe {
        glasstty_terminal_encode_mouse(
            handle,
            GLASSTTY_MOUSE_DRAG + 2,
            at,
            0,
            buffer.as_mut_ptr(),
            buffer.len(),
            len,
        )
    });
    assert!(terminal.state().wants_mouse && &buffer[..len] == b"\x1b[<34;5;2M");
}

#[test]
fn metrics_and_the_detector_give_their_findings() {
    let ([mut first, mut second], input) =
        ([vec![0_u64; 1000], vec![0; 1000]], b"ab\x1b[2J\x1b[K\x1b[?2026h\x1b[?1049h");
    let metrics =
        stored(|handle| unsafe { glasstty_metrics_init(first.as_mut_ptr().cast(), 8000, handle) });
    let detector = stored(|handle| unsafe {
        glasstty_detector_init(second.as_mut_ptr().cast(), 8000, GLASSTTY_RULES_EXACT, handle)
    });
    let mut finding = Finding { evidence: Evidence::None, offset: 0 };
    let statuses = unsafe {
        [
            glasstty_metrics_feed(metrics, input.as_ptr(), input.len()),
            glasstty_metrics_finish(metrics),
            glasstty_detector_feed(detector, input.as_ptr(), input.len()),
            glasstty_detector_finding(detector, &mut finding),
        ]
    };
    let report = stored(|report| unsafe { glasstty_metrics_report(metrics, report) });
    assert_eq!(
        (statuses, finding),
        ([Status::Ok; 4], Finding { evidence: Evidence::AlternateScreen, offset: 17 })
    );
    assert_eq!(
        [
            report.printable_chars,
            report.full_screen_clears,
            report.line_erases,
            report.sync_unbalanced
        ],
        [2, 1, 1, 1]
    );
    assert_eq!(unsafe { glasstty_metrics_feed(metrics, null(), 0) }, Status::Finished);
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn any_calls_agree_with_the_rust_interface(
        steps in prop::collection::vec((0..20_u8, any::<u8>(), any::<u8>(), prop::collection::vec(select(ORDINARY), 0..6)), 1..50),
        is_host: bool,
    ) {
        check(&Vec::from_iter(steps.into_iter().map(|(action, a, b, pieces)| Step { action, a, b, bytes: pieces.concat().into() })), is_host);
    }
}
