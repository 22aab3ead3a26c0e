//! Hyperlinks, and the shapes and colours of underlines.

use glasstty::screen::{Color, Extension, Glyph, Options, Size, Underline};
use proptest::prelude::*;

use crate::screen::{Terminal, generator};

type Look = (char, Option<String>, Option<Underline>, Color, Color);

fn link(uri: &str, text: &str) -> String {
    format!("\x1b]8;;{uri}\x1b\\{text}\x1b]8;;\x1b\\")
}

/// Each character from the history's first on, with its URI, its underline and its colour.
fn looks(terminal: &Terminal) -> Vec<Look> {
    let shown = terminal.screen.rows().flat_map(|row| row.glyphs()).map(|(_, glyph)| glyph);
    let look = |glyph: Glyph| {
        let uri =
            glyph.link().and_then(|link| terminal.screen.uri(link)).map(|uri| uri.to_string());
        let style = glyph.style();
        Some((
            glyph.chars().next()?,
            uri,
            style.underline(),
            glyph.underline_color(),
            style.foreground(),
        ))
    };
    terminal
        .history
        .lines()
        .flat_map(|line| line.runs().flat_map(|run| run.glyphs()))
        .chain(shown)
        .filter_map(look)
        .collect()
}

fn uris(terminal: &Terminal) -> Vec<Option<String>> {
    looks(terminal).into_iter().map(|look| look.1).collect()
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn they_survive_scrolling_resizes_and_the_alternate_screen(
        alternate_buffer: bool,
        parts in prop::collection::vec(
            ("[a-z世]{1,12}(\r\n)?", prop::option::of("x:[a-cé;]{1,30}"), 0_usize..6, any::<[Option<u8>; 2]>(), generator::size(1)),
            1..12,
        ),
    ) {
        use Underline::{Curly, Dashed, Dotted, Double, Single};
        let mut options = Options::XTERM;
        options.alternate_buffer = alternate_buffer;
        let (mut terminal, mut expected) = (Terminal::with(Size::new(3, 8), options, 1 << 20), Vec::new());
        for (text, uri, shape, colors, (rows, columns)) in parts {
            let [under, ink] = [(58, colors[0]), (38, colors[1])].map(|(code, index)| match index {
                Some(index) => (format!("{code};5;{index}"), Color::Indexed(index)),
                None => ((code + 1).to_string(), Color::Default),
            });
            terminal.feed(format!("\x1b[4:{shape};{};{}m", under.0, ink.0));
            terminal.feed(link(uri.as_deref().unwrap_or_default(), &text)).resize(rows, columns);
            terminal.feed("\x1b[?47h\x1b[?47l");
            let underline = [None, Some(Single), Some(Double), Some(Curly), Some(Dotted), Some(Dashed)][shape];
            expected.extend(text.trim_end().chars().map(|character| (character, uri.clone(), underline, under.1, ink.1)));
            prop_assert_eq!(&looks(&terminal), &expected);
        }
    }
}

#[test]
fn endless_links_take_the_place_of_the_oldest_and_never_of_the_text() {
    const OPTIONS: Options =
        support::rigs::screen::PLAIN.with_extensions(&[Extension::styles(32, 3072)]);
    let mut terminal = Terminal::with(Size::new(4, 5), OPTIONS, 1 << 20);
    let uri = |number: usize| format!("https://example.com/{number}");
    (0..20_000).for_each(|number| _ = terminal.feed(link(&uri(number), "x")));
    let found = uris(&terminal);
    assert_eq!(found.len(), 20_000);
    let kept = found.iter().position(Option::is_some).unwrap();
    assert!((40..90).contains(&(found.len() - kept)), "{kept}");
    assert!((kept..found.len()).all(|number| found[number] == Some(uri(number))));
}

#[test]
fn a_link_that_is_drawn_again_and_again_pushes_out_no_other() {
    let mut terminal = Terminal::with(Size::new(2, 5), Options::XTERM, 0);
    terminal
        .feed(link("x:first", "a"))
        .feed(format!("\r\n{}\x1b[A", link("x:second", "b")).repeat(50_000));
    assert_eq!(uris(&terminal), [Some("x:first".into()), Some("x:second".into())]);
}

#[test]
fn when_the_styles_are_full_the_text_keeps_the_rest_of_its_style() {
    const OPTIONS: Options =
        support::rigs::screen::PLAIN.with_extensions(&[Extension::styles(16, 0)]);
    let mut terminal = Terminal::with(Size::new(1, 40), OPTIONS, 0);
    (0..40).for_each(|index| _ = terminal.feed(format!("\x1b[31;4:3;58;5;{index}mx")));
    let expected = (0..40).map(|index| {
        let color = if index < 16 { Color::Indexed(index) } else { Color::Default };
        ('x', None, Some(Underline::Curly), color, Color::Indexed(1))
    });
    assert_eq!(looks(&terminal), Vec::from_iter(expected));
    assert_eq!(looks(terminal.feed("\r\x1b[K\x1b[58;5;99mx"))[0].3, Color::Indexed(99));
}

#[test]
fn only_a_whole_uri_of_plain_text_within_the_limit_makes_a_link() {
    let longest = "x".repeat(4095);
    assert_eq!(uris(Terminal::xterm(1, 9).feed(link(&longest, "a"))), [Some(longest.clone())]);
    let refused = [
        link(&(longest + "x"), "a").into_bytes(),
        link("x:\u{85}", "a").into(),
        b"\x1b]8;;x:\xFF\x07a".into(),
        b"\x1b]8;;x:cut\x18a".into(),
    ];
    for input in refused {
        assert_eq!(uris(Terminal::xterm(1, 9).feed(input)), [None]);
    }
}

#[test]
fn a_link_outlasts_an_sgr_reset_and_its_id_tells_it_from_another() {
    let mut terminal = Terminal::xterm(1, 9);
    terminal.feed("\x1b]8;id=1;x:\x07a\x1b[mb\x1b]8;id=2;x:\x07c\x1b]8;id=1;x:\x07d\x1b[K");
    let row = terminal.screen.row(0).unwrap();
    let [a, b, c, d, erased] = [0, 1, 2, 3, 4].map(|column| row.glyph(column).unwrap().link());
    assert!(a.is_some() && a == b && a != c && a == d && erased.is_none());
    assert_eq!(Vec::from_iter(row.runs().map(|run| run.link())), [a, c, d]);
}

#[test]
fn without_the_extension_any_shape_is_a_plain_underline() {
    let mut terminal = Terminal::new(1, 9);
    terminal.feed("\x1b[4:3;58;5;1m").feed(link("x:", "a"));
    assert_eq!(
        looks(&terminal),
        [('a', None, Some(Underline::Single), Color::Default, Color::Default)]
    );
}
