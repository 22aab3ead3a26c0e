//! Colours, on displays that have many and on those that have two.

use std::time::Duration;

use embedded_graphics::mock_display::MockDisplay;
use embedded_graphics::mono_font::ascii::FONT_4X6;
use embedded_graphics::pixelcolor::{BinaryColor, Gray2, Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use glasstty::graphics::{Painter, Panel};

use crate::graphics::{Device, sketch};

/// The upper and the lower half of the first cell.
fn halves<C: PixelColor + From<Rgb888>>(output: &str) -> [C; 2] {
    let (mut device, mut panel) = (Device::new(1, 2), Panel::new(MockDisplay::<C>::new()));
    device.feed(output);
    Painter::new(&FONT_4X6)
        .draw(&mut device.terminal, &mut panel, std::time::Duration::ZERO)
        .unwrap();
    [0, 5].map(|y| panel.display_mut().get_pixel(Point::new(0, y)).unwrap())
}

#[test]
fn every_pair_of_different_colours_is_legible() {
    let colors = Vec::from_iter(
        (0..16).chain([17, 52, 232, 233, 244, 254]).map(|index| format!("5;{index}")),
    );
    let colors = [&colors[..], &["2;0;0;1".into(), "2;255;255;254".into()]].concat();
    for (ink, paper) in colors.iter().flat_map(|ink| colors.iter().map(move |paper| (ink, paper))) {
        for attributes in ["", ";2", ";7"] {
            let output = format!("\x1b[38;{ink};48;{paper}{attributes}m▀");
            let differ = |[ink, paper]: [Rgb888; 2]| ink != paper;
            let expected = differ(halves(&output));
            assert!(expected || ink == paper || attributes == ";2", "{output:?}");
            assert_eq!(
                differ(halves::<BinaryColor>(&output).map(Rgb888::from)),
                expected,
                "{output:?}"
            );
            assert_eq!(differ(halves::<Gray2>(&output).map(Rgb888::from)), expected, "{output:?}");
            assert_eq!(differ(halves::<Rgb565>(&output).map(Rgb888::from)), expected, "{output:?}");
        }
    }
}

#[test]
fn on_a_monochrome_display_red_is_lit_and_inverse_and_the_cursor_stand_out() {
    use BinaryColor::{Off, On};
    assert_eq!(halves::<BinaryColor>("\x1b[31m▀"), [On, Off]);
    assert_eq!(halves::<BinaryColor>("\x1b[31;7m▀"), [Off, On]);
    assert_eq!(halves::<BinaryColor>("\x1b[31m▀\r"), [Off, On]);
    assert_eq!(halves::<BinaryColor>("\x1b[31;7m▀\r"), [On, Off]);
    assert_eq!(halves::<BinaryColor>("\x1b[34m \r"), [On, On]);
}

#[test]
fn the_palette_reverse_video_and_the_cursor_colour_are_shown() {
    let (text, black) = (Rgb888::new(0xE5, 0xE5, 0xE5), Rgb888::BLACK);
    assert_eq!(halves::<Rgb888>("\x1b]4;1;#010203\x07\x1b[31m▀"), [Rgb888::new(1, 2, 3), black]);
    assert_eq!(halves::<Rgb888>("\x1b[?5h▀"), [black, text]);
    assert_eq!(halves::<Rgb888>("\x1b]12;#00ff00\x07▀\r"), [black, Rgb888::GREEN]);
}

#[test]
fn a_mapping_of_the_users_own_gives_the_colours() {
    let amber = |color: Rgb888| if color.r() > 99 { Rgb565::new(31, 40, 0) } else { Rgb565::BLUE };
    let (mut device, mut panel) =
        (Device::new(1, 2), Panel::with_colors(MockDisplay::new(), amber));
    device.feed("\x1b[32m▀");
    Painter::new(&FONT_4X6).draw(&mut device.terminal, &mut panel, Duration::ZERO).unwrap();
    let halves = [0, 5].map(|y| panel.display().get_pixel(Point::new(0, y)).unwrap());
    assert_eq!(halves, [Rgb565::new(31, 40, 0), Rgb565::BLUE]);
}

#[test]
fn the_cursor_has_its_shape_and_covers_a_wide_character() {
    let cursor = |output: &str| sketch(&FONT_4X6, 3, &format!("\x1b[?25h{output}"));
    assert_eq!(cursor("\x1b[6 q"), ["#..........."; 6]);
    assert_eq!(cursor("\x1b[4 q")[4..], ["............", "####........"]);
    assert_eq!(cursor("界\x1b[D")[..2], ["########....", ".......#...."]);
}
