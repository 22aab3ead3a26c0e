//! A screen on the heap finds room for every mark and link that it shows.

use glasstty::screen::{Extension, Glyph, Options, Size};
use proptest::prelude::*;
use support::models::screen::picture;
use support::rigs::screen::TIGHT;

use crate::screen::{Terminal, generator};

fn glyphs(terminal: &Terminal) -> impl Iterator<Item = Glyph> {
    terminal.screen.rows().flat_map(|row| row.glyphs()).map(|(_, glyph)| glyph)
}

fn uri(terminal: &Terminal, glyph: &Glyph) -> Option<String> {
    Some(terminal.screen.uri(glyph.link()?)?.to_string())
}

#[test]
fn a_large_screen_keeps_every_mark() {
    let mark = |number: u32| char::from_u32(0x300 + number % 100).unwrap();
    let cell = |number: u32| {
        String::from_iter(['e', mark(number), mark(number / 100), mark(number / 10_000)])
    };
    let size = Size::new(100, 300);
    let [mut on_heap, mut fixed] =
        [Terminal::on_heap(size, Options::XTERM), Terminal::with(size, Options::XTERM, 0)];
    // The later screens replace the first, whose marks are then collected.
    for screen in 0..3 {
        let text = String::from_iter((screen * 30_000..).take(30_000).map(cell));
        for terminal in [&mut on_heap, &mut fixed] {
            terminal.feed(format!("\x1b[H{text}"));
        }
        assert!(on_heap.text().replace('\n', "") == text);
        assert!(fixed.text().len() < text.len());
    }
    let before = on_heap.whole_text();
    assert!(on_heap.resize(50, 200).resize(200, 150).whole_text() == before);
}

#[test]
#[cfg_attr(glasstty_portable, ignore = "small cells keep only 62 styles at once")]
fn each_cell_of_a_large_screen_keeps_its_own_link() {
    let target = |number: usize| format!("https://example.com/a/rather/long/path/to/file/{number}");
    let text =
        String::from_iter((0..20_000).map(|number| format!("\x1b]8;id=a;{}\x07x", target(number))));
    let mut terminal = Terminal::xterm(100, 200);
    terminal.feed(text);
    for (number, glyph) in glyphs(&terminal).enumerate() {
        assert_eq!(uri(&terminal, &glyph), Some(target(number)));
    }
}

#[test]
fn a_link_that_stays_on_the_screen_outlasts_any_that_scroll_by() {
    let others =
        String::from_iter((0..30_000).map(|number| format!("\x1b]8;;x:{number:040}\x07b\r\n")));
    let input = format!("\x1b]8;;x:header\x07a\x1b[2;3r\x1b[2H{others}");
    for (mut terminal, expected) in [
        (Terminal::xterm(3, 9), Some("x:header".into())),
        (Terminal::with(Size::new(3, 9), Options::XTERM, 0), None),
    ] {
        terminal.feed(&input);
        assert_eq!(uri(&terminal, &glyphs(&terminal).next().unwrap()), expected);
    }
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn small_tables_on_the_heap_show_what_large_ones_do(
        (rows, columns) in generator::size(1),
        alternate_buffer: bool,
        marks in 0_u32..4,
        steps in generator::xterm_steps(1, true),
    ) {
        const LARGE: &[Extension] = &[TIGHT[0], TIGHT[1], TIGHT[2], TIGHT[4], TIGHT[5], Extension::styles(4096, 1 << 16)];
        const SMALL: &[Extension] = &[TIGHT[0], TIGHT[1], TIGHT[2], TIGHT[4], TIGHT[5], Extension::styles(16, 1 << 16)];
        let [mut small, mut large] = [(SMALL, marks), (LARGE, 1000)].map(|(extensions, marks)| {
            let mut options = Options::FIRMWARE.with_extensions(extensions);
            options.alternate_buffer = alternate_buffer;
            options.marks = marks;
            Terminal::on_heap(Size::new(rows, columns), options)
        });
        for step in &steps {
            prop_assert_eq!(picture(small.step(step)), picture(large.step(step)));
        }
    }
}
