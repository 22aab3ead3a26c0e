//! What the preset for firmware has room for. `--cfg glasstty_portable` gives these tests its small cells.

use glasstty::screen::{Cell, Color, Extension, Options, Screen, Size, Style};

use crate::screen::Terminal;

const SIZE: Size = Size::new(24, 80);
const HAS_SMALL_CELLS: bool = cfg!(all(glasstty_portable, not(glasstty_large_cells)));

fn firmware(options: Options) -> Terminal {
    Terminal::with(SIZE, options, 4096)
}

fn style_at(terminal: &Terminal, row: u16, column: u16) -> Style {
    terminal.screen.row(row).unwrap().glyph(column).unwrap().style()
}

fn on_gray(level: u8) -> Style {
    Style::new().with_background(Color::Rgb(level, level, level))
}

/// A cell on each of these shades of grey.
fn grays(levels: impl Iterator<Item = u8>) -> String {
    levels.map(|level| format!("\x1b[48;2;{level};{level};{level}m.")).collect::<String>()
        + "\x1b[m"
}

#[test]
fn the_cells_of_80_by_24_take_10_kib_on_bare_metal() {
    let bytes = Options::FIRMWARE.cells(SIZE) * size_of::<Cell>();
    assert_eq!(bytes, if HAS_SMALL_CELLS { 10_236 } else { 25_020 });
    assert!(size_of::<Screen<[Cell; 0]>>() <= 1120);
}

#[test]
fn full_screens_of_thai_and_hindi_keep_every_mark() {
    // The texts were written by a model.
    let thai = "เช้าวันนี้ฝนตกหนักตั้งแต่ฟ้ายังไม่สว่าง ผู้คนที่ต้องเดินทางไปทำงานจึงยืนรอรถอยู่ใต้ต้นไม้ใหญ่ริมถนน แม่ค้าขายก๋วยเตี๋ยวเปิดร้านช้ากว่าปกติ \
        เด็กนักเรียนถือร่มสีสดวิ่งข้ามสะพานอย่างสนุกสนาน คุณปู่นั่งจิบน้ำชาพลางอ่านหนังสือพิมพ์ซึ่งเต็มไปด้วยข่าวเศรษฐกิจและกีฬา เมื่อแดดออก \
        ทุกสิ่งก็กลับคืนสู่ความวุ่นวายเหมือนเดิม ช่างซ่อมเครื่องยนต์หยิบกุญแจขึ้นมาขันน็อต ส่วนเพื่อนบ้านฝั่งตรงข้ามกำลังปลูกผักบุ้งกับพริกขี้หนู ";
    let hindi = "आज सुबह से तेज़ बारिश हो रही है, इसलिए लोग पेड़ों के नीचे खड़े होकर बस की प्रतीक्षा कर रहे हैं। स्कूल के बच्चे रंगीन छाते लेकर \
        पुल पार करते हुए हँस रहे थे। दुकानदार ने अपनी दुकान कुछ देर से खोली, और बुज़ुर्ग चाय पीते हुए अख़बार में खेल तथा अर्थव्यवस्था के समाचार पढ़ने लगे। ";
    for text in [thai, hindi] {
        let (mut terminal, mut host) = (firmware(Options::FIRMWARE), Terminal::xterm(24, 80));
        for _ in 0..30 {
            assert_eq!(terminal.feed(text).text(), host.feed(text).text());
        }
        assert!(terminal.text().chars().count() > 24 * 80 + 250);
    }
}

#[test]
fn styles_are_exact_while_the_screen_shows_62_at_once() {
    let mut terminal = firmware(Options::FIRMWARE);
    // Each round overwrites the last. While it does, the screen shows one style more.
    for round in 0..8_u8 {
        let level = |column: u8| (column * 4).wrapping_add(round * 31);
        terminal.feed(format!("\r{}", grays((0..61).map(level))));
        for column in 0..61 {
            assert_eq!(style_at(&terminal, 0, column.into()), on_gray(level(column)), "{round}");
        }
    }
}

#[test]
fn a_further_style_takes_the_nearest_colours_until_there_is_room_again() {
    let mut terminal = firmware(Options::FIRMWARE);
    terminal
        .feed(grays((0..62).map(|step| 2 * step)))
        .feed("\r\n")
        .feed(grays([41, 250].into_iter()));
    let expected = if HAS_SMALL_CELLS { [40, 122] } else { [41, 250] };
    assert_eq!([0, 1].map(|column| style_at(&terminal, 1, column)), expected.map(on_gray));

    terminal.feed("\x1b[H\x1b[2K").feed(grays([250].into_iter()));
    assert_eq!(style_at(&terminal, 0, 0), on_gray(250));
}

#[test]
fn in_a_full_table_text_stays_legible_and_hidden_text_hidden() {
    let mut terminal = firmware(Options::FIRMWARE);
    // The nearest colours to red on black would be dark red on the same dark red.
    for level in 40..102 {
        terminal.feed(format!("\x1b[38;2;{level};0;0;48;2;{level};0;0m▀"));
    }
    terminal.feed("\x1b[m\r\n\x1b[31ma\x1b[8mb\x1b[m");
    let [red, hidden] = [0, 1].map(|column| style_at(&terminal, 1, column));
    assert!(red.foreground() != red.background() || red == Style::new(), "{red:?}");
    assert!(!red.is_hidden() && hidden.is_hidden());
    assert_eq!(terminal.screen.row(1).unwrap().to_string(), "ab");
}

#[test]
fn styles_outlast_the_history_a_resize_and_a_restyling() {
    const OPTIONS: Options = Options::FIRMWARE.with_extensions(&[Extension::LAYOUT]);
    let mut terminal = firmware(OPTIONS);
    terminal.feed(grays(0..30));
    // The rows wait in the history while other styles take all the room.
    terminal.feed("\x1b[?1049h").feed(grays(100..255)).feed("\x1b[?1049l");
    terminal.resize(24, 7).resize(24, 80).feed("\x1b[1;1;1;30;1$r");
    for column in 0..30 {
        assert_eq!(style_at(&terminal, 0, column.into()), on_gray(column).bold());
    }
}
