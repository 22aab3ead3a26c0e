//! The counting rules, and the thresholds.

use glasstty::metrics::{Metrics, Report, Thresholds};
use glasstty::scanner::Scanner;

fn measure_in(storage: &mut [u8], input: &[u8], read_size: usize) -> Report {
    let (mut scanner, mut metrics) = (Scanner::new(), Metrics::new(storage));
    for read in input.chunks(read_size) {
        assert_eq!(scanner.feed(read, &mut metrics), read.len());
    }
    scanner.finish(&mut metrics);
    metrics.report()
}

/// The report, which must not depend on the size of the reads.
fn measure(input: impl AsRef<[u8]>) -> Report {
    let [whole, others @ ..] =
        support::READ_SIZES.map(|size| measure_in(&mut [0; 4096], input.as_ref(), size));
    assert_eq!(others, [whole; 2]);
    whole
}

fn reasons(report: &Report, set: impl FnOnce(&mut Thresholds)) -> Vec<String> {
    let mut thresholds = Thresholds::new();
    set(&mut thresholds);
    thresholds.check(report, None).map(|violation| violation.to_string()).collect()
}

const BEGIN: &str = "\x1b[?2026h";
const END: &str = "\x1b[?2026l";
const MARKER: &str = "\x1b]697;a;1\x07";

#[test]
fn every_vector_gives_its_metrics() {
    let vectors = support::vectors("metrics");
    assert_eq!(vectors.len(), 63);
    for (case, input) in vectors {
        let mut found = serde_json::to_value(measure(input)).unwrap();
        found.as_object_mut().unwrap().remove("flicker").unwrap();
        assert_eq!(
            found["events"].as_object_mut().unwrap().remove("duplicatesExact"),
            Some(true.into())
        );
        assert_eq!(found, case["metrics"], "{}", case["name"]);
    }
}

#[test]
fn the_corpus_gives_the_same_report_in_any_reads() {
    for recording in support::corpus() {
        assert_eq!(measure(&recording).bytes, recording.len() as u64);
    }
}

#[test]
fn an_update_in_iterm2s_spelling_counts_as_any_other() {
    let frame = format!("\x1b[2J\x1b[H\x1b[K{MARKER}");
    let [standard, iterm2] = [(BEGIN, END), ("\x1bP=1s\x1b\\", "\x1bP=2s\x1b\\")]
        .map(|(begin, end)| measure(format!("{begin}{frame}{end}\x1b[K{end}")));
    assert_eq!((iterm2.dec2026.begin, iterm2.flicker.unsynced_erases), (1, 1));
    assert_eq!(
        (iterm2.dec2026, iterm2.flicker, iterm2.events),
        (standard.dec2026, standard.flicker, standard.events)
    );
}

#[test]
fn only_what_a_terminal_would_do_counts() {
    let report =
        measure("\x1b[4J\x1b[3K\x1b[2 J\x1b[>2J\x1b[2?J\x1b[2\x18\x1b[>4;2m\x1b[?4m\x1b[?1A\x1b#c");
    assert_eq!(report.sequences.csi, 7);
    assert_eq!((report.full_screen_clears.total, report.line_erases.total), (0, 0));
    assert_eq!(
        (report.sgr_changes, report.cursor_moves, report.flicker.unsynced_erases),
        (0, 0, 0)
    );

    let report = measure("\x1b[?2J\x1b[?1J\x1b[?2K\x1b[4:3m\x1b[?1:2026h\x7f\u{85}");
    assert_eq!((report.full_screen_clears.csi_2j, report.partial_screen_erases), (1, 1));
    assert_eq!((report.line_erases.whole, report.sgr_changes, report.dec2026.begin), (1, 1, 0));
    assert_eq!((report.printable_chars, report.control_chars.other), (0, 0));
}

#[test]
fn a_string_is_one_sequence_and_no_text() {
    let report = measure("\x1bPq697;a;1\n\x1b\\\x1b_697;a;1\x1b\\\x1b]697;a;1\x1a\x1b]697;a;1");
    assert_eq!((report.printable_chars, report.control_chars.lf, report.events.total), (0, 0, 0));
    assert_eq!((report.sequences.other_esc, report.sequences.osc), (2, 0));
}

#[test]
fn home_erases_follow_a_move_home_at_once() {
    let count = |input: &str| measure(input).flicker.home_erases;
    for home in ["\x1b[H", "\x1b[1;1H", "\x1b[;H", "\x1b[0;0f", "\x1b[1H"] {
        assert_eq!(count(&format!("{home}\x1b[J{home}\x1b[0J\x1b[J")), 2, "{home:?}");
    }
    for before in ["", "\x1b[2H", "\x1b[1;2H", "\x1b[Hx", "\x1b[H\n", "\x1b[H\x1b[B", "\x1b[H\x1b8"]
    {
        assert_eq!(count(&format!("{before}\x1b[J")), 0, "{before:?}");
    }
    assert_eq!(count("\x1b[H\x1b[1J\x1b[H\x1b[2J"), 0);
}

#[test]
fn clears_inside_sync_are_full_clears_and_home_erases() {
    let clears = "\x1b[2J\x1b[3J\x1b[H\x1b[J\x1b[J\x1b[K\x1bc";
    assert_eq!(measure(format!("{BEGIN}{clears}\x1b[2J")).flicker.clears_inside_sync, 4);
    assert_eq!(measure(format!("{BEGIN}{END}{clears}")).flicker.clears_inside_sync, 0);
}

#[test]
fn unsynced_erases_are_all_erases_outside_an_update() {
    let erases = "\x1b[J\x1b[1J\x1b[2J\x1b[3J\x1b[K\x1b[1K\x1b[?2K";
    assert_eq!(measure(format!("{erases}{BEGIN}{erases}{END}")).flicker.unsynced_erases, 7);
}

#[test]
fn visible_cursor_moves_need_a_shown_cursor_and_no_update() {
    let report =
        measure(format!("\x1b[A\x1b[?25l\x1b[B\x1b[?12;25h\x1b[3d{BEGIN}\x1b[H{END}\x1b[f"));
    assert_eq!((report.cursor_moves, report.flicker.visible_cursor_moves), (5, 3));
    assert_eq!(
        measure("\x1b[?25l\x1bc\x1b[A\x1b[?25l\x1b[!p\x1b[A").flicker.visible_cursor_moves,
        2
    );
}

#[test]
fn cursor_style_changes_are_decscusr() {
    assert_eq!(measure("\x1b[2 q\x1b[ q\x1b[0\"q\x1b[q\x1b[>q").flicker.cursor_style_changes, 2);
}

#[test]
fn begins_nest_for_balance_but_any_end_or_reset_ends_coverage() {
    let report = measure(format!("{BEGIN}{BEGIN}{MARKER}{END}{MARKER}{BEGIN}\x1bc{MARKER}"));
    assert_eq!(
        (report.dec2026.unbalanced, report.events.covered, report.events.unwrapped),
        (2, 1, 2)
    );
}

#[test]
fn a_handshake_or_an_id_without_a_seq_is_no_marker() {
    let report = measure("\x1b]697;tty-handshake;abc\x07\x1b]697;a\x07\x1b]697\x07");
    assert_eq!((report.sequences.osc, report.events.markers_present), (3, false));
}

#[test]
fn counted_markers_take_constant_storage() {
    let markers: String =
        (0..10_000).chain([77]).map(|seq| format!("\x1b]697;line;{seq}\x07")).collect();
    let events = measure_in(&mut [0; 64], markers.as_bytes(), 4096).events;
    assert_eq!((events.unique, events.duplicates, events.duplicates_exact), (10_000, 1, true));
}

#[test]
fn duplicates_are_not_measurable_without_markers_after_a_long_one_or_with_full_storage() {
    let marker_of = |len: usize| format!("\x1b]697;a;{}\x07", "x".repeat(len - 6)).repeat(2);
    let events = measure(marker_of(256)).events;
    assert_eq!((events.duplicates, events.duplicates_exact), (1, true));

    let full = measure_in(&mut [0; 64], format!("{MARKER}\x1b]697;b;1\x07").as_bytes(), 4096);
    for report in [measure(marker_of(257)), full] {
        assert_eq!((report.events.total, report.events.duplicates_exact), (2, false));
        let reasons = reasons(&report, |limits| limits.max_duplicate_events = Some(100));
        assert!(reasons[0].starts_with("duplicateEvents is not measurable"));
    }
    let reasons = reasons(&measure("text"), |limits| limits.max_duplicate_events = Some(0));
    assert!(reasons[0].starts_with("duplicateEvents is not measurable: there was no marker"));
}

#[test]
fn each_maximum_fails_only_above_it() {
    type Field = fn(&mut Thresholds) -> &mut Option<u64>;
    let cases: [(&str, Field, String); 10] = [
        ("fullScreenClears", |t| &mut t.max_full_screen_clears, "\x1b[2J\x1bc".into()),
        ("partialScreenErases", |t| &mut t.max_partial_screen_erases, "\x1b[J\x1b[1J".into()),
        ("lineErases", |t| &mut t.max_line_erases, "\x1b[K\x1b[2K".into()),
        ("duplicateEvents", |t| &mut t.max_duplicate_events, MARKER.repeat(3)),
        ("dec2026Unbalanced", |t| &mut t.max_dec2026_unbalanced, format!("{END}{BEGIN}")),
        ("scrollbackClears", |t| &mut t.max_scrollback_clears, "\x1b[3J\x1b[2J\x1b[3J".into()),
        ("homeErases", |t| &mut t.max_home_erases, "\x1b[H\x1b[J\x1b[J".repeat(2)),
        ("unsyncedErases", |t| &mut t.max_unsynced_erases, "\x1b[K\x1b[J".into()),
        ("cursorStyleChanges", |t| &mut t.max_cursor_style_changes, "\x1b[2 q".repeat(2)),
        (
            "visibleCursorMoves",
            |t| &mut t.max_visible_cursor_moves,
            "\x1b[H\x1b[A\x1b[?25l\x1b[H".into(),
        ),
    ];
    for (name, field, input) in cases {
        let report = measure(input);
        assert_eq!(reasons(&report, |t| *field(t) = Some(2)), [""; 0]);
        assert_eq!(
            reasons(&report, |t| *field(t) = Some(1)),
            [format!("{name}=2 is above the maximum of 1")]
        );
    }
}

#[test]
fn blink_cells_are_judged_only_when_given() {
    let mut thresholds = Thresholds::new();
    thresholds.max_blink_cells = Some(5);
    let reason =
        |cells| thresholds.check(&measure(""), cells).next().map(|violation| violation.to_string());
    assert_eq!(reason(Some(5)), None);
    assert!(reason(Some(6)).unwrap().starts_with("blinkCells=6"));
    assert!(reason(None).unwrap().starts_with("blinkCells is not measurable"));
}

#[test]
fn sync_needs_a_begin_balance_and_every_marker_inside() {
    let check = |input: String| {
        reasons(&measure(input), |t| (t.require_sync, t.require_event_markers) = (true, true))
    };
    assert_eq!(check(format!("{BEGIN}{MARKER}{END}")), [""; 0]);
    for input in [MARKER.into(), format!("{BEGIN}{MARKER}"), format!("{BEGIN}{END}{MARKER}")] {
        assert!(matches!(&check(input)[..], [reason] if reason.starts_with("requireSync:")));
    }
    assert!(
        matches!(&check(format!("{BEGIN}{END}"))[..], [reason] if reason.starts_with("requireEventMarkers:"))
    );
}

#[test]
fn the_json_without_a_heap_is_serde_jsons_and_has_a_true_bound() {
    let (report, mut buffer) = (measure(""), [0; Report::MAX_JSON_BYTES]);
    let json = serde_json::to_string(&report).unwrap();
    assert_eq!(report.to_json(&mut buffer), Some(&*json));
    assert_eq!(report.to_json(&mut buffer[..json.len() - 1]), None);
    let longest = json.replace(":0", &format!(":{}", u64::MAX)).replace("true", "false");
    assert!(longest.len() <= Report::MAX_JSON_BYTES, "{}", longest.len());
}
