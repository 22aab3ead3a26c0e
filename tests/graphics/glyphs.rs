//! The pixels of letters and shapes.

use std::collections::HashMap;

use embedded_graphics::image::ImageRaw;
use embedded_graphics::mono_font::ascii::{
    FONT_4X6, FONT_5X8, FONT_6X10, FONT_6X13, FONT_6X13_BOLD, FONT_10X20,
};
use embedded_graphics::mono_font::mapping::StrGlyphMapping;
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1, iso_8859_5};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use glasstty::graphics::Painter;
use glasstty::screen::Size;
use support::framebuffer::Framebuffer;
use support::rigs::easel::Kit;

use crate::graphics::{Device, sketch};

const NOISE: [[u8; 31]; 100] = [*b"Any bytes will do for a glyph.\xFF"; 100];
/// Two glyphs of 99 by 120 pixels, each too large for the painter to hold at once.
const HUGE: MonoFont<'static> = MonoFont {
    image: ImageRaw::new(NOISE.as_flattened(), 198),
    character_size: embedded_graphics::geometry::Size::new(99, 120),
    glyph_mapping: &StrGlyphMapping::new("?A", 0),
    ..FONT_4X6
};

/// The text as embedded-graphics draws it.
fn reference(font: &MonoFont<'_>, text: &str) -> Vec<String> {
    let mut display = Framebuffer::new(Size::new(1, text.chars().count() as u16), font);
    let mut style = MonoTextStyle::new(font, Rgb888::new(0xE5, 0xE5, 0xE5));
    style.background_color = Some(Rgb888::BLACK);
    Text::with_baseline(text, Point::zero(), style, Baseline::Top).draw(&mut display).unwrap();
    display.sketch()
}

#[test]
fn letters_are_those_of_the_font_in_any_size() {
    let latin = String::from_iter((' '..='~').chain('¡'..='¬').chain('®'..='ÿ'));
    for font in [
        &iso_8859_1::FONT_4X6,
        &iso_8859_1::FONT_6X10,
        &iso_8859_1::FONT_9X15,
        &iso_8859_1::FONT_10X20,
    ] {
        assert_eq!(sketch(font, latin.chars().count() as u16, &latin), reference(font, &latin));
    }
    assert_eq!(sketch(&HUGE, 3, "A?A"), reference(&HUGE, "A?A"));
}

#[test]
fn a_bold_and_a_fallback_font_are_used_for_what_they_have() {
    let draw = |output: &str| {
        let (size, font) = (Size::new(1, 1), &iso_8859_1::FONT_6X13);
        let mut device = Device::with(size, font, Kit::PLAIN);
        device.easel.painter = Painter::new(font)
            .with_bold_font(&FONT_6X13_BOLD)
            .with_fallback_font(&iso_8859_5::FONT_6X13);
        device.feed(format!("\x1b[?25l{output}"));
        device.easel.draw(&mut device.terminal);
        device.easel.sketch()
    };
    assert_eq!(draw("a"), reference(&FONT_6X13, "a"));
    assert_eq!(draw("\x1b[1ma"), reference(&FONT_6X13_BOLD, "a"));
    assert_eq!(draw("ж"), reference(&iso_8859_5::FONT_6X13, "ж"));
    assert_eq!(draw("\x1b[1mé"), sketch(&iso_8859_1::FONT_6X13, 1, "\x1b[1mé"));
    assert_eq!(draw("א"), sketch(&FONT_6X13, 1, "א"));
}

#[test]
fn colours_lines_a_missing_glyph_and_the_cursor_are_drawn() {
    assert_eq!(
        sketch(
            &FONT_4X6,
            9,
            "\x1b[?25h\x1b[31;48;2;0;0;9mT\x1b[m┌━界\x1b[4m \x1b[0;8mT\x1b[0;1mT\x1b[m"
        ),
        [
            "rrrb........................###.####",
            "brbb........#######..........##.####",
            "brbb....#####.....#..........##.####",
            "brbb..#######.....#..........##.####",
            "brbb..#.....#######..........##.####",
            "bbbb..#.............####........####",
        ]
    );
}

#[test]
fn double_and_mixed_lines_meet_as_they_should() {
    assert_eq!(
        sketch(&FONT_6X10, 7, "╔╤╬╪╜╟╭")[2..9],
        [
            "..............#.#....#....#.#...#.#.......",
            "..............#.#....#....#.#...#.#.......",
            "..#############.########..#.#...#.#.......",
            "..#..................#..#####...#.##....##",
            "..#.###########.########........#.#....#..",
            "..#.#....#....#.#....#..........#.#....#..",
            "..#.#....#....#.#....#..........#.#....#..",
        ]
    );
}

#[test]
fn shapes_agree_with_the_rectangles_of_their_glyphs() {
    let mut count = 0;
    for character in ('─'..='▐').filter(|character| !('╭'..='╰').contains(character)) {
        let mut device = Device::with(Size::new(1, 1), &FONT_6X13, Kit::PLAIN);
        device.show(format!("\x1b[?25l{character}"));
        let glyph = device.terminal.screen().row(0).unwrap().glyph(0).unwrap();
        let Some(rectangles) = glyph.rectangles(6, 13) else { continue };
        let mut expected = vec![vec!['.'; 6]; 13];
        for [left, top, width, height] in rectangles.map(|sides| sides.map(|side| side as usize)) {
            expected[top..][..height].iter_mut().for_each(|row| row[left..][..width].fill('#'));
        }
        assert_eq!(
            device.easel.sketch(),
            Vec::from_iter(expected.iter().map(String::from_iter)),
            "{character}"
        );
        count += 1;
    }
    assert_eq!(count, 15 + 17);
}

#[test]
fn every_line_block_braille_pattern_and_dec_graphic_has_a_picture_of_its_own() {
    let dec = ('`'..='~')
        .filter(|letter| !"ajklmnqtuvwx".contains(*letter))
        .map(|letter| format!("\x1b(0{letter}"));
    let shapes = Vec::from_iter(('─'..='▟').chain('⠁'..='⣿').map(String::from).chain(dec));
    let mut seen = HashMap::new();
    for shape in shapes.iter().map(String::as_str).chain([" ", "א"]) {
        // The smallest font must only not fail.
        sketch(&FONT_4X6, 1, shape);
        let twin = seen.insert(sketch(&FONT_10X20, 1, shape), shape);
        assert_eq!(twin, None, "{shape}");
    }
}

#[test]
fn shades_quadrants_and_braille_fill_their_parts() {
    assert_eq!(
        sketch(&FONT_4X6, 7, "░▒▓▙▞⢁⡎"),
        [
            "#.#.#.#..#.###....###.....#.",
            ".....#.#######....##....#...",
            ".#.##.#.#.#.##....##........",
            ".....#.###########......#...",
            "#.#.#.#..#.#######....#.#...",
            ".....#.###########..........",
        ]
    );
}

#[test]
fn bold_is_thicker_but_closes_no_gap_in_a_letter_or_after_it() {
    let letters = String::from_iter('!'..='~');
    for font in [&FONT_4X6, &FONT_5X8, &FONT_6X10, &FONT_6X13, &FONT_10X20] {
        let [plain, bold] = ["", "\x1b[1m"].map(|sgr| sketch(font, 94, &format!("{sgr}{letters}")));
        for (plain, bold) in plain.iter().zip(&bold) {
            let strokes = |row: &str| row.split('.').filter(|stroke| !stroke.is_empty()).count();
            assert_eq!(strokes(plain), strokes(bold), "\n{plain}\n{bold}");
            assert!(plain.chars().zip(bold.chars()).all(|pixels| pixels != ('#', '.')));
        }
        let ink = |rows: &[String]| rows.concat().matches('#').count();
        assert!(ink(&bold) > ink(&plain) * 9 / 8, "{} of {}", ink(&bold), ink(&plain));
    }
    assert_eq!(
        sketch(&FONT_6X10, 3, "\x1b[1mmWo")[3..7],
        ["##.#..#...#..###..", "#.#.#.#.#.#.##.##.", "#.#.#.#.#.#.##.##.", "#.#.#.##.##.##.##."]
    );
}

#[test]
fn common_symbols_that_the_font_lacks_are_no_hollow_boxes() {
    let mut seen = HashMap::new();
    for symbol in "א←↑→↓↔↕↵❯▲△▼▽▶◀✓✗●○•■…—".chars() {
        assert_eq!(
            seen.insert(sketch(&FONT_6X10, 1, &symbol.to_string()), symbol),
            None,
            "{symbol}"
        );
    }
    assert_eq!(
        sketch(&FONT_6X10, 3, "→✔▽")[2..8],
        [
            "..#.......#.#####.",
            "...#......#.#...#.",
            "#####....#...#.#..",
            "...#..#..#...#.#..",
            "..#....##.....#...",
            "........#.........",
        ]
    );
}
