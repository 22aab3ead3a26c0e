//! Flicker cells.

use glasstty::scanner::Scanner;
use glasstty::screen::{FlickerCells, Screen, Size};
use glasstty::storage::CappedVec;

const BEGIN: &str = "\x1b[?2026h";
const END: &str = "\x1b[?2026l";

fn count_on(size: Size, input: &str) -> u64 {
    let [whole, bytewise] = [usize::MAX, 1].map(|read_size| {
        let (mut scanner, mut screen) =
            (Scanner::new(), Screen::on_heap(size, support::rigs::screen::PLAIN));
        let mut flicker = FlickerCells::new(CappedVec::new(usize::MAX));
        for read in input.as_bytes().chunks(read_size) {
            scanner.feed(read, &mut screen.sink_with_flicker(&mut (), &mut flicker).unwrap());
        }
        scanner.finish(&mut screen.sink_with_flicker(&mut (), &mut flicker).unwrap());
        flicker.count(&screen)
    });
    assert_eq!(whole, bytewise);
    whole
}

fn count(input: &str) -> u64 {
    count_on(Size::new(4, 40), input)
}

#[test]
fn three_frames_flicker_only_if_cleared_outside_an_update() {
    let frames = |clears: usize, [begin, end]: [&str; 2]| {
        let frame = |frame| {
            let rows: String =
                (1..=3).map(|row| format!("\x1b[{row};1Hframe={frame} row={row}\x1b[0K")).collect();
            format!(
                "{begin}{}\x1b[H{rows}\x1b]697;live-line;{frame}\x07{end}",
                "\x1b[2J".repeat(clears)
            )
        };
        (0..3).map(frame).collect::<String>() + "\n"
    };
    assert_eq!([0, 1, 2].map(|clears| count(&frames(clears, [""; 2]))), [0, 66, 66]);
    assert_eq!(count(&frames(1, [BEGIN, END])), 0);
}

#[test]
fn each_kind_of_erase_remembers() {
    for erase in
        ["\r\x1b[K", "\x1b[1K\r", "\r\x1b[J", "\x1b[1J\r", "\x1b[2J\r", "\r\x1b[9X", "\x1bc"]
    {
        assert_eq!(
            count(&format!("a 世e\u{301}o\u{301}{erase}a 世e\u{301}o\u{302}")),
            3,
            "{erase:?}"
        );
    }
    assert_eq!(count("世\x08\x1b[K\r世"), 1);
    assert_eq!(count("abc\r\x1b[3Pabc\rabc"), 0);
}

#[test]
fn memory_stays_in_place_and_a_later_erase_of_a_blank_drops_it() {
    assert_eq!(count("\nab\x1b[2J\x1b[S\x1b[Hab"), 0);
    assert_eq!(count("\nab\x1b[2J\x1b[S\x1b[2Hab"), 2);
    assert_eq!(count("abc\r\x1b[Ka\x1b[Kbc"), 1);
    assert_eq!(count("abc\r\x1b[Ka\x1b[Xbc"), 2);
}

#[test]
fn a_log_has_none_and_ink_without_its_updates_has_plenty() {
    let corpus = |name: &str| {
        std::fs::read_to_string(format!(
            "{}/benches/corpus/{name}.ansi",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    let (size, ink) = (Size::new(40, 120), corpus("ink-stream"));
    assert_eq!([count_on(size, &corpus("plain-log")), count_on(size, &ink)], [0, 0]);
    let unsynchronized = count_on(size, &ink.replace(BEGIN, "").replace(END, ""));
    assert!(unsynchronized.abs_diff(317_000) < 31_700, "{unsynchronized}");
}

#[test]
fn too_little_storage_is_an_error() {
    let (mut screen, mut flicker) = (
        Screen::on_heap(Size::default(), support::rigs::screen::PLAIN),
        FlickerCells::new([0; 100]),
    );
    assert_eq!(
        screen.sink_with_flicker(&mut (), &mut flicker).err(),
        Some(glasstty::Error::StorageTooSmall)
    );
}
