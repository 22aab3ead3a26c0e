//! What a renderer would show that knows of nothing but the damage, and reads nothing but runs.

use glasstty::screen::{Cell, Color, Glyph, Link, Origin, Run, Screen, Style};
use glasstty::storage::Storage;
use glasstty::terminal::HeapTerminal;

/// A column: the text that starts in it and its style, or `None` if it has never been drawn.
type Look = (Style, Color, Option<Link>);
type Pixel = Option<(String, Look)>;

#[derive(Clone, Default)]
pub struct Shadow(Vec<Vec<Pixel>>);

impl Shadow {
    /// One that shows the screen as it is.
    pub fn of(screen: &Screen<impl Storage<Cell>>) -> Self {
        Self(screen.rows().map(|row| of_glyphs(row.glyphs().map(|(_, glyph)| glyph))).collect())
    }

    /// Draws the damage, and checks that the picture is then that of the screen.
    pub fn update(&mut self, screen: &Screen<impl Storage<Cell>>) {
        let (rows, columns) = (usize::from(screen.size().rows), usize::from(screen.size().columns));
        if self.0.len() != rows || self.0[0].len() != columns {
            self.0 = vec![vec![None; columns]; rows];
        }
        for scroll in screen.scrolls() {
            let before = self.0[scroll.rows.start.into()..scroll.rows.end.into()].to_vec();
            assert!((1..before.len()).contains(&scroll.count.unsigned_abs().into()));
            for (index, row) in
                self.0[scroll.rows.start.into()..][..before.len()].iter_mut().enumerate()
            {
                let source = before.get(index.wrapping_add_signed(scroll.count.into()));
                *row = source.cloned().unwrap_or(vec![None; columns]);
            }
        }
        for (pixels, row) in self.0.iter_mut().zip(screen.rows()) {
            let changed = row.changed_columns();
            assert!(changed.is_empty() || row.has_changed());
            pixels[changed.start.into()..changed.end.into()].fill(blank());
            draw(pixels, row.runs_in(changed));
            assert_eq!(*pixels, of_glyphs(row.glyphs().map(|(_, glyph)| glyph)), "{row:?}");
            check_runs(row.runs(), row.glyphs().map(|(_, glyph)| glyph));
        }
    }
}

/// Two pictures of a viewport, in which each column also says whether it is selected. The first draws whole
/// rows, and the second moves rows and draws only columns.
#[derive(Clone, Default)]
pub struct ViewportShadow([Vec<Vec<(Pixel, bool)>>; 2]);

impl ViewportShadow {
    /// Draws the damage, and checks that both pictures are then that of the viewport.
    pub fn update(&mut self, terminal: &HeapTerminal) {
        let size = terminal.screen().size();
        for picture in &mut self.0 {
            picture.resize(size.rows.into(), Vec::new());
            picture.iter_mut().for_each(|row| row.resize(size.columns.into(), (None, false)));
        }
        for scroll in terminal.scrolls() {
            let rows = &mut self.0[1][scroll.rows.start.into()..scroll.rows.end.into()];
            rows.rotate_left(isize::from(scroll.count).rem_euclid(rows.len() as isize) as usize);
        }
        let rows = terminal.viewport().zip(terminal.selected_columns());
        for (index, (row, selected)) in rows.enumerate() {
            let pixels = of_glyphs(row.glyphs().map(|(_, glyph)| glyph)).into_iter();
            let expected = Vec::from_iter(pixels.zip((0..).map(|at| selected.contains(&at))));
            let whole = 0..if row.has_changed() { size.columns } else { 0 };
            for (picture, columns) in self.0.iter_mut().zip([whole, row.changed_columns()]) {
                let columns = usize::from(columns.start)..usize::from(columns.end);
                picture[index][columns.clone()].clone_from_slice(&expected[columns]);
                assert_eq!(picture[index], expected, "{row:?}");
            }
        }
    }
}

/// The runs must show what the glyphs do, and no two neighbours may have one style.
pub fn check_runs<'a, O: Origin>(
    runs: impl Iterator<Item = Run<'a, O>>,
    glyphs: impl Iterator<Item = Glyph>,
) {
    let (runs, expected) = (Vec::from_iter(runs), of_glyphs(glyphs));
    for pair in runs.windows(2) {
        let [left, right] = [0, 1]
            .map(|side| &pair[side])
            .map(|run| (run.style(), run.underline_color(), run.link()));
        assert!(left != right && pair[0].columns().end == pair[1].columns().start);
    }
    let mut pixels = vec![blank(); expected.len()];
    draw(&mut pixels, runs.into_iter());
    assert_eq!(pixels, expected);
}

fn draw<'a, O: Origin>(pixels: &mut [Pixel], runs: impl Iterator<Item = Run<'a, O>>) {
    for run in runs {
        assert!(
            run.glyphs()
                .all(|glyph| look(&glyph) == (run.style(), run.underline_color(), run.link()))
        );
        assert_eq!(run.to_string(), String::from_iter(run.glyphs().map(|glyph| glyph.to_string())));
        // `for_each` has a way of its own through the cells.
        let mut text = String::new();
        run.chars().for_each(|character| text.push(character));
        assert_eq!(text, run.to_string());
        pixels[run.columns()].clone_from_slice(&of_glyphs(run.glyphs()));
    }
}

fn of_glyphs(glyphs: impl Iterator<Item = Glyph>) -> Vec<Pixel> {
    let columns = |glyph: Glyph| {
        let texts = [glyph.chars().collect(), "right half".into()].into_iter();
        texts.take(glyph.width().into()).map(move |text| Some((text, look(&glyph))))
    };
    glyphs.flat_map(columns).collect()
}

fn look(glyph: &Glyph) -> Look {
    (glyph.style(), glyph.underline_color(), glyph.link())
}

fn blank() -> Pixel {
    Some((String::new(), (Style::default(), Color::Default, None)))
}
