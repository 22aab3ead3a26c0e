//! A terminal that gets nothing but a mirror's diffs shows what the original does.

use glasstty::scanner::{Csi, Escape, Flow, Sink};
use glasstty::screen::{Glyph, Mirror, Options, Relay, Size};
use glasstty::storage::CappedVec;

use crate::rigs::screen::{PLAIN, Step, Terminal};

/// A terminal, and a second one that a mirror keeps up to date.
pub struct Pair {
    pub original: Terminal,
    pub copy: Terminal,
    pub mirror: Mirror<CappedVec<u32>>,
    /// With one, the rows that scroll off are sent too. This twin of the original gives them up.
    relayed: Option<Terminal>,
    frame: String,
    /// Whether the next row to scroll off cannot be joined to the one above, which has left the copy's screen.
    is_top_cut_off: bool,
    /// The histories differ if such a row was joined in the original, or if the original's was wiped.
    histories_differ: bool,
    /// A wide character has been squeezed into a last column, and then moved. No sequence can draw that.
    is_beyond_ansi: bool,
}

impl Pair {
    pub fn new(size: Size, options: Options, words: usize, relays: bool) -> Self {
        let new = || Terminal::on_heap(size, options);
        let mut copy_options = options;
        copy_options.alternate_buffer = true;
        let mut pair = Self {
            original: new(),
            copy: Terminal::on_heap(size, copy_options),
            mirror: Mirror::new(CappedVec::new(words)),
            relayed: relays.then(new),
            frame: String::new(),
            is_top_cut_off: true,
            histories_differ: false,
            is_beyond_ansi: false,
        };
        pair.send();
        pair
    }

    pub fn feed(&mut self, input: impl AsRef<[u8]>) -> &mut Self {
        let mut input = input.as_ref();
        self.original.feed(input);
        let Some(Terminal { scanner, screen, .. }) = &mut self.relayed else { return self };
        let mut wipes = Wipes(false);
        let mut relay = Relay(|row| {
            self.histories_differ |=
                std::mem::take(&mut self.is_top_cut_off) && row.is_continuation();
            self.mirror.write_scrolled(row, &mut self.frame).unwrap();
        });
        while !input.is_empty() {
            input =
                &input[scanner.feed(input, &mut (screen.sink(&mut relay).unwrap(), &mut wipes))..];
            while !screen.replies().is_empty() {
                screen.consume_replies(usize::MAX);
            }
        }
        self.histories_differ |= wipes.0;
        self
    }

    /// Sends a diff, compares the two terminals, and returns the frame.
    pub fn send(&mut self) -> String {
        let screen = &self.relayed.as_ref().unwrap_or(&self.original).screen;
        self.mirror.loses_ink(screen);
        self.mirror.write_diff(screen, &mut self.frame).unwrap();
        let frame = std::mem::take(&mut self.frame);
        self.copy.feed(&frame);
        self.is_top_cut_off = !self.copy.screen.row(0).unwrap().is_continuation();
        let has_history = self.relayed.is_some() && !self.histories_differ;
        let [copy, original] =
            [&self.copy, &self.original].map(|terminal| describe(terminal, has_history));
        self.is_beyond_ansi |= copy != original && defeats_a_dump(&self.original);
        if !self.is_beyond_ansi {
            assert_eq!(copy, original, "{frame:?}");
        }
        self.mirror.write_diff(screen, &mut self.frame).unwrap();
        assert_eq!(self.frame, "", "nothing has changed since {frame:?}");
        frame
    }
}

/// Notes whether the scrollback may have been wiped.
struct Wipes(bool);

impl Sink for Wipes {
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.0 |= csi.final_byte() == b'J' && csi.values().first() == Some(&3);
        Flow::Continue
    }

    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.0 |= escape.final_byte() == b'c';
        Flow::Continue
    }
}

/// Bit `n` of `moments` says whether a diff follows step `n`. `preset` chooses the options and the memory.
pub fn check((rows, columns): (u16, u16), preset: u8, steps: &[Step], moments: u64) {
    let mut options = if preset % 8 < 6 { Options::XTERM } else { PLAIN };
    options.alternate_buffer = preset % 8 < 7;
    let sizes = steps.iter().filter_map(|step| match *step {
        Step::Resize(rows, columns) => Some(Size::new(rows, columns)),
        _ => None,
    });
    let size = Size::new(rows, columns);
    let least = sizes.clone().chain([size]).map(Size::mirror_words).max().unwrap_or_default();
    // A resize moves rows between the screen and the history, and each terminal does that by itself.
    let relays = preset & 8 != 0 && options.alternate_buffer && sizes.count() == 0;
    let words = if preset & 16 != 0 && !relays { least } else { usize::MAX };
    let mut pair = Pair::new(size, options, words, relays);
    for (index, step) in steps.iter().enumerate() {
        match *step {
            Step::Write(ref text) => _ = pair.feed(text),
            Step::Bytes(ref bytes) => _ = pair.feed(bytes),
            Step::Resize(rows, columns) => {
                pair.original.resize(rows, columns);
                pair.copy.resize(rows, columns);
                pair.send();
            }
        }
        if moments >> (index % 64) & 1 != 0 {
            pair.send();
        }
    }
    pair.send();
}

/// Whether even a dump leaves some glyph with another width.
fn defeats_a_dump(original: &Terminal) -> bool {
    let mut restored = Terminal::on_heap(original.screen.size(), original.screen.options());
    restored.feed(original.screen.dump().to_string());
    let widths = |terminal: &Terminal| {
        Vec::from_iter(
            terminal
                .screen
                .rows()
                .flat_map(|row| row.glyphs())
                .map(|(_, glyph)| (glyph.to_string(), glyph.width())),
        )
    };
    widths(&restored) != widths(original)
}

fn describe(terminal: &Terminal, has_history: bool) -> Vec<String> {
    let screen = &terminal.screen;
    // No sequence leaves an empty cell with attributes, so a diff makes it a space.
    let glyph = |glyph: Glyph| {
        let uri = glyph.link().and_then(|link| screen.uri(link)).map(|uri| uri.to_string());
        let look = (glyph.style(), glyph.underline_color(), uri);
        let look = if look == (Default::default(), glasstty::screen::Color::Default, None) {
            String::new()
        } else {
            format!("{look:?}")
        };
        format!("{glyph}{}{look}|", if glyph.width() == 2 { "+" } else { "" })
    };
    // In one column, nothing can wrap after an empty cell.
    let has_wraps = screen.size().columns > 1;
    let rows = screen.rows().enumerate().map(|(index, row)| {
        let text = String::from_iter(row.glyphs().map(|(_, cell)| glyph(cell)));
        format!("{} {text}", row.is_continuation() && index > 0 && has_wraps)
    });
    let lines = terminal.history.lines().filter(|_| has_history && has_wraps).map(|line| {
        let mut glyphs = Vec::from_iter(line.runs().flat_map(|run| run.glyphs()));
        while glyphs.pop_if(|glyph| glyph.to_string() == " ").is_some() {}
        String::from_iter(glyphs.into_iter().map(glyph))
    });
    let mut modes = screen.modes();
    // Whoever sends the diffs puts them into updates.
    modes.synchronized_output = false;
    lines
        .chain(rows)
        .chain([format!("{:?} {} {modes:?}", screen.cursor(), screen.is_alternate())])
        .collect()
}
