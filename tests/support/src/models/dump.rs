//! A screen that was restored from a dump cannot be told from the original, whatever follows.

use glasstty::screen::{Color, Glyph, Size, Style};

use crate::rigs::screen::Terminal;

/// Each brings to light some state that no cell shows.
const PROBES: [&str; 9] = [
    "\x1b[2b@q#\x1b[6n\x1bP$qm\x1b\\\x1bP$qr\x1b\\\x1bP$qs\x1b\\\x1bP$q\"q\x1b\\\x1bP$q*x\x1b\\",
    "\x1b[1K\x1b[?J",
    "\x1b8q#\x1b[6n\x1b[?6$p",
    "\r\t1\t2\t3",
    "\x1b[?u\x1b[<u\x1b[?u\x1b[23t",
    "\x1b[?47h\x1b[?u",
    "\x1b8q#",
    "\x1b[?47l\x1b8q#\x1b[?u\x1b[23t",
    "\x1b[?1;5;6;7;25;45;69;1000;1006;2027r",
];

/// A terminal with nothing in it but what `original` has dumped.
pub fn restored(original: &Terminal) -> Terminal {
    let mut copy = Terminal::with(original.screen.size(), original.screen.options(), 1 << 28);
    copy.feed(original.history.dump_with(&original.screen).to_string());
    // A dump asks nothing, but a terminal must report its size whenever mode 2048 is set.
    let Size { rows, columns, .. } = copy.screen.size();
    let report = format!("\x1b[48;{rows};{columns};{};{}t", 18 * rows, 9 * columns);
    let is_set = format!("{:?}", original.screen.modes()).contains("reports_size: true");
    let replies = std::mem::take(&mut copy.replies);
    assert_eq!(String::from_utf8_lossy(&replies), if is_set { &report } else { "" });
    copy
}

/// Cuts the stream at the first end of an event from `cut` on.
pub fn check(mut original: Terminal, stream: &[u8], mut cut: usize) {
    original.feed(&stream[..cut]);
    while !original.scanner.is_idle() {
        let Some(&byte) = stream.get(cut) else { return };
        original.feed([byte]);
        cut += 1;
    }
    let (mut copy, dump) = (restored(&original), original.screen.dump().to_string());
    let is_refitted = original.has_waiting_rows() && original.has_resized_waiting_rows;
    let (text, copied) = (original.whole_text(), copy.whole_text());
    // A grid cannot tell an empty last cell from the gap before a wrapped wide character. So whether such a
    // cell is a space in its line depends on the width at which its row has been on the screen.
    let ignores_spaces = is_refitted && !text.is_ascii();
    // Rows that wait for a screen that has become too short are lost when they come back. A dump lacks them already.
    if is_refitted && text.len() > copied.len() && text.starts_with(&copied) {
        original.feed("\x1b[?47l");
        copy.feed("\x1b[?47l");
    } else {
        assert_eq!(copied, text, "{dump:?}");
    }
    original.replies.clear();
    // A resize may have left a report of the size.
    original.screen.consume_replies(usize::MAX);
    for rest in [&[][..], &stream[cut..]].into_iter().chain(PROBES.map(str::as_bytes)) {
        let [expected, actual] = [&mut original, &mut copy]
            .map(|terminal| describe(terminal.feed(rest), ignores_spaces));
        for (expected, actual) in expected.iter().zip(&actual) {
            let [before, rest] = [&stream[..cut], rest].map(String::from_utf8_lossy);
            assert_eq!(actual, expected, "\nbefore {before:?}\ndump {dump:?}\nlast {rest:?}");
        }
    }
}

/// With `ignores_spaces`, the lines of the history are described without theirs.
fn describe(terminal: &Terminal, ignores_spaces: bool) -> Vec<String> {
    let screen = &terminal.screen;
    // No sequence leaves an empty cell with attributes, so a dump makes it a space.
    let glyph = |glyph: Glyph| {
        let uri = glyph.link().and_then(|link| screen.uri(link)).map(|uri| uri.to_string());
        let look = (glyph.style(), glyph.underline_color(), uri);
        let is_plain = look == (Style::default(), Color::Default, None);
        let wide = if glyph.width() == 2 { "+" } else { "" };
        if is_plain { format!("{glyph}{wide}") } else { format!("{glyph}{wide}{look:?}") }
    };
    let rows = screen.rows().enumerate().map(|(index, row)| {
        let mut cells = Vec::from_iter(row.glyphs().map(|(_, cell)| glyph(cell)));
        // The gap before a wrapped wide character is no part of a line that waits in the history.
        // On the screen, a row that wraps keeps at least the background there.
        let has_both = screen.options().alternate_buffer;
        let wraps = screen.row(index as u16 + 1).is_some_and(|next| next.is_continuation());
        if (wraps || !has_both) && cells.pop_if(|last| last.starts_with(' ')).is_some() {
            let last = row.glyphs().last().filter(|_| has_both);
            cells.push(format!("{:?}", last.map(|(_, last)| last.style().background())));
        }
        let text = cells.join("|");
        // A top row may go on from a row that is gone. It takes a second row to bring that about, and
        // the history's lines do not say it.
        let may_differ =
            index == 0 && (screen.size().rows == 1 || !screen.options().alternate_buffer);
        format!("{} {text}", row.is_continuation() && !may_differ)
    });
    let lines = terminal.history.lines().map(|line| {
        let mut glyphs = Vec::from_iter(line.runs().flat_map(|run| run.glyphs()));
        while glyphs.pop_if(|glyph| glyph.to_string() == " ").is_some() {}
        glyphs.retain(|glyph| !ignores_spaces || glyph.to_string() != " ");
        String::from_iter(glyphs.into_iter().map(glyph))
    });
    let mut lines = Vec::from_iter(lines);
    // How many empty rows wait there behind the alternate buffer makes no difference.
    while terminal.has_waiting_rows() && lines.pop_if(|line| line.is_empty()).is_some() {}
    let colors = Vec::from_iter((0..4).map(|index| screen.rgb(Color::Indexed(index))));
    let rest = [
        format!("{lines:?}"),
        format!("{:?} {} {:?}", screen.cursor(), screen.is_alternate(), screen.title()),
        format!("{:?}", screen.modes()),
        format!("{colors:?} {:?} {:?}", screen.colors(Style::default()), screen.cursor_color()),
        format!("{:?}", String::from_utf8_lossy(&terminal.replies)),
    ];
    rows.chain(rest).collect()
}
