//! Grapheme clusters, under mode 2027.

use glasstty::screen::Glyph;
use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use crate::screen::Terminal;

const ON: &str = "\x1b[?2027h";
/// One or more of each class of UAX 29 that is not a control.
const CLASSES: &str = "a(a|1|世|\u{301}|\u{200D}|\u{FE0F}|\u{FE0E}|\u{20E3}|👩|💻|❤|🏽|🇫|🇷|\u{600}|ᄒ|ᅡ|ᆫ|하|한|क|\u{94D}|\u{93F}|\u{E33}){1,40}";

/// The text of each cell that has any, from the history's first on.
fn cells(terminal: &Terminal) -> Vec<String> {
    let shown = terminal.screen.rows().flat_map(|row| row.glyphs()).map(|(_, glyph)| glyph);
    let glyphs = terminal
        .history
        .lines()
        .flat_map(|line| line.runs().flat_map(|run| run.glyphs()))
        .chain(shown);
    glyphs
        .map(|glyph: Glyph| String::from_iter(glyph.chars()))
        .filter(|text| !text.is_empty())
        .collect()
}

proptest! {
    #![proptest_config(support::seeded(1000))]

    #[test]
    fn cells_are_the_clusters_at_any_split_in_the_history_and_after_reflow(
        text in CLASSES,
        split: prop::sample::Index,
        sizes in prop::collection::vec((1_u16..5, 2_u16..12), 1..5),
    ) {
        let expected = Vec::from_iter(text.graphemes(true));
        prop_assume!(expected.iter().all(|cluster| cluster.chars().count() <= 10));
        let (start, end) = text.as_bytes().split_at(split.index(text.len()));
        let mut terminal = Terminal::xterm(sizes[0].0, sizes[0].1);
        prop_assert_eq!(&cells(terminal.feed(ON).feed(start).feed(end)), &expected);
        for (rows, columns) in sizes {
            prop_assert_eq!(&cells(terminal.resize(rows, columns)), &expected);
        }
    }
}

#[test]
fn a_cluster_takes_the_columns_of_its_whole() {
    for (text, width, without_mode) in [
        ("👩\u{200D}💻", 2, 4),
        ("👨\u{200D}👩\u{200D}👧\u{200D}👦", 2, 8),
        ("🧑🏻\u{200D}❤\u{FE0F}\u{200D}💋\u{200D}🧑🏼", 2, 11),
        ("👍🏽", 2, 4),
        ("🇫🇷", 2, 2),
        ("❤\u{FE0F}", 2, 1),
        ("⌚\u{FE0E}", 1, 2),
        ("1\u{FE0F}\u{20E3}", 2, 1),
        ("\u{1112}\u{1161}\u{11AB}", 2, 2),
        ("e\u{301}", 1, 1),
    ] {
        let mut terminal = Terminal::xterm(1, 20);
        assert_eq!(cells(terminal.feed(ON).feed(text)), [text]);
        assert_eq!(terminal.cursor().1, width, "{text}");
        assert_eq!(Terminal::xterm(1, 20).feed(text).cursor().1, without_mode, "{text}");
    }
}

#[test]
fn a_cluster_that_grows_in_the_last_column_wraps_whole() {
    let mut terminal = Terminal::xterm(2, 3);
    assert_eq!(terminal.feed(ON).feed("ab❤\u{FE0F}c").text(), "ab\n❤\u{FE0F}c");
    assert_eq!(terminal.resize(2, 9).text(), "ab❤\u{FE0F}c");
}

#[test]
fn without_autowrap_the_last_column_takes_only_marks_into_its_cluster() {
    for (text, last) in [("❤\u{FE0F}", "❤\u{FE0F}"), ("\u{600}1", "1"), ("🇫🇷", "🇷")] {
        let mut terminal = Terminal::xterm(1, 2);
        assert_eq!(cells(terminal.feed(ON).feed("\x1b[?7la").feed(text)), ["a", last]);
    }
}

#[test]
fn an_endless_cluster_keeps_its_first_ten_characters() {
    let mut terminal = Terminal::xterm(1, 9);
    terminal.feed(ON).feed(format!("e{}x", "\u{301}".repeat(10_000)));
    assert_eq!(cells(&terminal), [format!("e{}", "\u{301}".repeat(9)), "x".into()]);
}
