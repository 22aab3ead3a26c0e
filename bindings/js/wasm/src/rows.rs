//! The viewport's rows as runs of one style.

use core::fmt;

use glasstty::screen::Color;

use crate::host::Host;

/// Each run is its row, its columns, its style, its text and its link. An empty link is none.
#[unsafe(no_mangle)]
pub extern "C" fn runs(Host { terminal, answer, .. }: &mut Host) {
    answer.clear();
    for (index, row) in (0..).zip(terminal.viewport()) {
        for run in row.runs() {
            let style = run.style();
            let columns = run.columns();
            let screen = terminal.screen();
            let attributes = [
                style.is_bold(),
                style.is_faint(),
                style.is_italic(),
                style.is_underlined(),
                style.is_blinking(),
                style.is_inverse(),
                style.is_hidden(),
                style.is_struck_through(),
            ];
            let bits =
                attributes.into_iter().rfold(0, |bits, is_set| bits << 1 | u32::from(is_set));
            let [ink, paper] = screen.colors(style).map(rgb);
            answer.numbers([index, columns.start as u32 + 1, columns.len() as u32]);
            answer.numbers([
                color(style.foreground()),
                color(style.background()),
                ink,
                paper,
                bits,
            ]);
            let uri = run.link().and_then(|link| screen.uri(link));
            answer.text(&run).text(uri.as_ref().map_or(&"" as &dyn fmt::Display, |uri| uri));
        }
    }
}

/// The highest byte says which kind it is.
fn color(color: Color) -> u32 {
    match color {
        Color::Indexed(index) => 1 << 24 | u32::from(index),
        Color::Rgb(red, green, blue) => 2 << 24 | rgb([red, green, blue]),
        _ => 0,
    }
}

fn rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}
