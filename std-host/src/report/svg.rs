//! Draws a screen, or some rows of it, in SVG.

use std::fmt::{self, Write};

use glasstty::screen::{Cell, CursorShape, Glyph, Screen, Style, Underline};
use glasstty::storage::Storage;

/// A cell in pixels. Most monospaced fonts advance by 0.6 of their size.
pub(crate) const WIDTH: u32 = 9;
pub(crate) const HEIGHT: u32 = 18;
const FONT_SIZE: u32 = 15;
const BASELINE: u32 = 14;

/// Displays a screen as an SVG document, with its colours and the cursor. A link is only its text.
///
/// Every character is put in its own cell, and the common lines and blocks are drawn as shapes, so
/// the picture lines up whichever fonts the viewer has.
///
/// ```
/// use glasstty::{screen::Size, terminal::Terminal};
/// use glasstty_host::report::Svg;
///
/// let mut terminal = Terminal::on_heap(Size::new(2, 10), 0);
/// terminal.process(b"a<b", |_| {})?;
/// assert!(Svg::new(terminal.screen()).to_string().contains("a&lt;b"));
/// # Ok::<(), glasstty::Error>(())
/// ```
#[derive(Debug)]
pub struct Svg<'a, S> {
    screen: &'a Screen<S>,
}

impl<'a, S: Storage<Cell>> Svg<'a, S> {
    /// A picture of what `screen` shows.
    pub fn new(screen: &'a Screen<S>) -> Self {
        Self { screen }
    }
}

impl<S: Storage<Cell>> fmt::Display for Svg<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (screen, size) = (self.screen, self.screen.size());
        let (width, height) = (u32::from(size.columns) * WIDTH, u32::from(size.rows) * HEIGHT);
        open(f, width, height)?;
        draw_rows(
            f,
            &Vec::from_iter(screen.rows().map(|row| row.glyphs().collect())),
            width,
            screen,
        )?;
        if self.screen.modes().cursor_visible {
            let cursor = self.screen.cursor();
            let (left, top) = (u32::from(cursor.column) * WIDTH, u32::from(cursor.row) * HEIGHT);
            let (top, width, height, opacity) = match screen.modes().cursor_shape {
                CursorShape::Underline => (top + HEIGHT - 2, WIDTH, 2, 1.0),
                CursorShape::Bar => (top, 2, HEIGHT, 1.0),
                _ => (top, WIDTH, HEIGHT, 0.5),
            };
            let color = Rgb(screen.cursor_color());
            writeln!(
                f,
                r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{color}" opacity="{opacity}"/>"#
            )?;
        }
        writeln!(f, "</svg>")
    }
}

/// Glyphs with their columns, from left to right. There may be gaps between them.
pub(crate) type GlyphRow = Vec<(u16, Glyph)>;

pub(crate) fn open(f: &mut impl Write, width: u32, height: u32) -> fmt::Result {
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" font-size="{FONT_SIZE}" shape-rendering="crispEdges" xml:space="preserve">"#
    )
}

/// Draws rows from the origin down, in the colours of `screen`.
pub(crate) fn draw_rows(
    f: &mut impl Write,
    rows: &[GlyphRow],
    width: u32,
    screen: &Screen<impl Storage<Cell>>,
) -> fmt::Result {
    rectangle(f, [0, 0, width, rows.len() as u32 * HEIGHT], colors(Style::default(), screen).1)?;
    // All backgrounds first, so that none covers a letter that reaches into the next row.
    for draw in [backgrounds, foregrounds] {
        for (row, top) in rows.iter().zip((0..).step_by(HEIGHT as usize)) {
            let mut stretches =
                row.chunk_by(|(column, glyph), (next, _)| column + glyph.width() == *next);
            stretches.try_for_each(|stretch| draw(f, stretch, top, screen))?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
struct Rgb([u8; 3]);

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The ink and the paper.
fn colors(style: Style, screen: &Screen<impl Storage<Cell>>) -> (Rgb, Rgb) {
    let [ink, paper] = screen.colors(style);
    (Rgb(ink), Rgb(paper))
}

/// The left edge and the width of adjacent glyphs.
fn span(run: &[(u16, Glyph)]) -> (u32, u32) {
    let columns: u16 = run.iter().map(|(_, glyph)| glyph.width()).sum();
    (u32::from(run[0].0) * WIDTH, u32::from(columns) * WIDTH)
}

fn backgrounds(
    f: &mut impl Write,
    row: &[(u16, Glyph)],
    top: u32,
    screen: &Screen<impl Storage<Cell>>,
) -> fmt::Result {
    let paper = |(_, glyph): &(u16, Glyph)| colors(glyph.style(), screen).1;
    for run in row.chunk_by(|a, b| paper(a) == paper(b)) {
        let (left, width) = span(run);
        if paper(&run[0]) != colors(Style::default(), screen).1 {
            rectangle(f, [left, top, width, HEIGHT], paper(&run[0]))?;
        }
    }
    Ok(())
}

fn foregrounds(
    f: &mut impl Write,
    row: &[(u16, Glyph)],
    top: u32,
    screen: &Screen<impl Storage<Cell>>,
) -> fmt::Result {
    let look = |(_, glyph): &(u16, Glyph)| (glyph.style(), glyph.underline_color());
    for run in row.chunk_by(|a, b| look(a) == look(b)) {
        let (style, (left, width)) = (run[0].1.style(), span(run));
        let ink = colors(style, screen).0;
        if style.is_hidden() {
            continue;
        }
        if let Some(shape) = style.underline() {
            let color = screen.rgb(run[0].1.underline_color()).map_or(ink, Rgb);
            underline(f, shape, [left, top + BASELINE + 2, width], color)?;
        }
        if style.is_struck_through() {
            rectangle(f, [left, top + HEIGHT / 2, width, 1], ink)?;
        }
        // Any other character may come from another font, with a width of its own.
        let is_ascii = |(_, glyph): &(u16, Glyph)| {
            glyph.chars().next().is_some() && glyph.chars().all(|c| c.is_ascii_graphic())
        };
        for word in run.chunk_by(|a, b| is_ascii(a) && is_ascii(b)) {
            draw_word(f, word, top, ink)?;
        }
    }
    Ok(())
}

fn underline(
    f: &mut impl Write,
    shape: Underline,
    [left, top, width]: [u32; 3],
    color: Rgb,
) -> fmt::Result {
    // Each pattern repeats evenly in a cell, so that neighbouring runs join up.
    let (path, attribute) = match shape {
        Underline::Double => {
            rectangle(f, [left, top - 1, width, 1], color)?;
            return rectangle(f, [left, top + 1, width, 1], color);
        }
        Underline::Curly => {
            let wave = format!("q{0} -3 {1} 0t{1} 0", WIDTH as f32 / 4.0, WIDTH as f32 / 2.0);
            (wave.repeat((width / WIDTH) as usize), r#"shape-rendering="auto""#)
        }
        Underline::Dotted => (format!("h{width}"), r#"stroke-dasharray="1 2""#),
        Underline::Dashed => (format!("h{width}"), r#"stroke-dasharray="6 3""#),
        _ => return rectangle(f, [left, top, width, 1], color),
    };
    writeln!(f, r#"<path d="M{left} {top}.5{path}" fill="none" stroke="{color}" {attribute}/>"#)
}

fn draw_word(f: &mut impl Write, word: &[(u16, Glyph)], top: u32, ink: Rgb) -> fmt::Result {
    let ((left, width), style) = (span(word), word[0].1.style());
    let text: String = word.iter().flat_map(|(_, glyph)| glyph.chars()).collect();
    if text.is_empty() || text == " " {
        return Ok(());
    }
    if let Some(mut shapes) = word[0].1.rectangles(WIDTH, HEIGHT) {
        return shapes.try_for_each(|[x, y, width, height]| {
            rectangle(f, [left + x, top + y, width, height], ink)
        });
    }
    if text.is_ascii() {
        let places: Vec<String> =
            word.iter().map(|(column, _)| (u32::from(*column) * WIDTH).to_string()).collect();
        write!(f, r#"<text x="{}""#, places.join(" "))?;
    } else {
        write!(f, r#"<text x="{}" text-anchor="middle""#, f64::from(2 * left + width) / 2.0)?;
    }
    let bold = if style.is_bold() { r#" font-weight="bold""# } else { "" };
    let italic = if style.is_italic() { r#" font-style="italic""# } else { "" };
    write!(f, r#" y="{}" fill="{ink}"{bold}{italic}>"#, top + BASELINE)?;
    for character in text.chars() {
        match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            // XML has no way to hold these two.
            '\u{FFFE}' | '\u{FFFF}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        }?;
    }
    writeln!(f, "</text>")
}

fn rectangle(f: &mut impl Write, [left, top, width, height]: [u32; 4], color: Rgb) -> fmt::Result {
    writeln!(f, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{color}"/>"#)
}
