//! How styled text and lines are laid out, and that a client's lines arrive as they were meant.

use glasstty::protocol::{BlockRecord, Client, ContentSupport, ErrorCode, Line, Span, Wrap};
use glasstty::screen::{Size, Style};
use glasstty::storage::CappedVec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use support::models::content::{self, Content, STYLES};
use support::rigs::terminal::Rig;

fn rows(text: &str, columns: u16) -> Vec<String> {
    let mut rig = Rig::new(8, columns);
    rig.append_content("a", &Content::spell(2, text)).unwrap();
    rig.viewport()[..rig.terminal.screen().cursor().row.into()].to_vec()
}

#[test]
fn lines_break_between_words_and_between_wide_characters() {
    assert_eq!(rows("one two   three", 7), ["one two", "three"]);
    assert_eq!(rows("a lengthiest", 6), ["a", "length", "iest"]);
    assert_eq!(rows("x 世界世界", 7), ["x 世界", "世界"]);
    assert_eq!(rows("x\u{a0}y\u{a0}z", 4), ["x\u{a0}y\u{a0}", "z"]);
    assert_eq!(rows("~one two  three", 7), ["one two", " three"]);
    assert_eq!(rows("a\n", 7), ["a", ""]);
}

#[test]
fn a_continuation_starts_each_wrapped_row_unless_it_leaves_no_room() {
    assert_eq!(rows(">one two three", 7), ["one two", "> three"]);
    assert_eq!(rows(">abcd", 2), ["ab", "cd"]);
    assert_eq!(rows(">~abcdefghij\tk", 10), ["abcdefghij", ">       k"]);
}

#[test]
fn a_fill_follows_the_width_and_is_copied_once() {
    let mut rig = Rig::new(4, 5);
    rig.append_content("a", &Content::spell(2, "=─\n=界")).unwrap();
    assert_eq!(rig.viewport()[..2], ["─────", "界界"]);
    rig.terminal.resize(Size::new(4, 8)).unwrap();
    assert_eq!(rig.viewport()[..2], ["────────", "界界界界"]);
    assert_eq!(rig.text(), "─\n界");
    assert_eq!(
        rig.edit_content("a", None, &Content::spell(2, "x")),
        Err(ErrorCode::InvalidContent)
    );
    assert_eq!(
        rows("=\x1b\n=\u{301}\n=\t", 5),
        ["^[^[", " \u{301} \u{301} \u{301} \u{301} \u{301}", ""]
    );
}

#[test]
fn endless_spaces_at_a_break_take_an_empty_row_for_every_1024() {
    assert_eq!(rows(&format!("a{}b", " ".repeat(1024)), 5), ["a", "b"]);
    assert_eq!(rows(&format!("a{}b", " ".repeat(2048)), 5), ["a", "", "b"]);
}

#[test]
fn escape_sequences_in_spans_change_nothing_but_their_own_rows() {
    let hostile = "\x1b[2J\x1b]2;title\x07\u{9b}31m\x1b[?1049h\x1b[6n";
    let spans = json!([{"text": hostile, "style": {"bold": true}}]);
    let lines = json!([{"spans": spans, "continuation": [{"text": "\x1bc"}]}]);
    for (name, data) in [("text/styled", &spans), ("text/lines", &lines)] {
        let mut rig = Rig::new(8, 20);
        rig.print("above\r\n");
        let modes = rig.terminal.screen().modes();
        let body = json!({"lifecycle": "sealed", "content": {"type": name, "data": data}});
        rig.operate_json("a", "append", body).unwrap();
        rig.print("below");
        assert_eq!(rig.text(), "above\n^[[2J^[]2;title^G<9b>31m^[[?1049h^[[6n\nbelow");
        let screen = rig.terminal.screen();
        assert_eq!((screen.modes(), screen.title(), screen.is_alternate()), (modes, "", false));
        let style = |row| screen.row(row).unwrap().glyph(0).unwrap().style();
        assert_eq!([style(1), style(screen.cursor().row)], [Style::new().bold(), Style::new()]);
    }
}

/// The model's lines as a client takes them, with a span for each character.
fn with_lines<T>(lines: &[content::Line], send: impl FnOnce(&[Line<'_>]) -> T) -> T {
    let own = |letters: &Vec<content::Letter>| {
        Vec::from_iter(letters.iter().map(|letter| (letter.0.to_string(), STYLES[letter.1])))
    };
    let owned =
        Vec::from_iter(lines.iter().map(|line| [&line.letters, &line.continuation].map(own)));
    let spans = Vec::from_iter(owned.iter().map(|both| {
        both.each_ref()
            .map(|spans| Vec::from_iter(spans.iter().map(|(text, style)| Span::new(text, *style))))
    }));
    let lines = lines.iter().zip(&spans).map(|(line, [spans, continuation])| {
        let wrap = [Wrap::Word, Wrap::Char, Wrap::Fill][line.wrap as usize];
        Line::new(spans).with_continuation(continuation).with_wrap(wrap)
    });
    send(&Vec::from_iter(lines))
}

/// What the manual says that lines become in each type.
fn degraded(lines: &[content::Line], kind: usize) -> Content {
    let repeat = |line: &content::Line| {
        line.letters.repeat(if line.wrap == content::Wrap::Fill { 3 } else { 1 })
    };
    let styled = Content::Styled(Vec::from_iter(lines.iter().map(repeat)).join(&('\n', 0)));
    [Content::Plain(styled.text()), styled, Content::Lines(lines.to_vec())][kind].clone()
}

fn picture(rig: &Rig) -> Vec<String> {
    rig.terminal.viewport().map(|row| format!("{:?}", Vec::from_iter(row.runs()))).collect()
}

proptest! {
    #![proptest_config(support::seeded(400))]

    #[test]
    fn client_and_terminal_agree_on_text_and_styles_in_the_best_type(
        kind in 0..3_usize,
        buffer in select(&[700, 1 << 20][..]),
        edits in prop::collection::vec(
            (any::<Index>(), prop::collection::vec(select(&["a", "a few more words ", "界\"", "\x1b", "0", "1", "2", "\n", "\n~", "\n=", "\n>", "\n}"][..]), 0..14)),
            1..12,
        ),
    ) {
        let new_rig = || Rig::with(Size::new(60, 30), support::rigs::screen::PLAIN, 1000, 1 << 20);
        let mut rig = new_rig();
        rig.terminal = rig.terminal.with_content_support([ContentSupport::NONE, ContentSupport::STYLED, ContentSupport::ALL][kind]);
        let mut client = Client::new(CappedVec::new(buffer), CappedVec::new(512), [BlockRecord::UNUSED; 1]);
        let exchange = |client: &mut Client<_, _>, rig: &mut Rig| {
            let replies = rig.print(client.output());
            client.consume_output(usize::MAX);
            client.feed(&replies, Default::default(), |event| assert!(!format!("{event:?}").contains("Failed"), "{event:?}"));
        };
        client.negotiate("a-", std::time::Duration::MAX).unwrap();
        exchange(&mut client, &mut rig);
        let context = client.open().unwrap();
        exchange(&mut client, &mut rig);
        let (block, _) = client.append_lines(context, &[]).unwrap();
        exchange(&mut client, &mut rig);

        let (mut source, mut old) = (Vec::new(), Vec::new());
        for (cut, pieces) in edits {
            source.truncate(cut.index(2 * source.len() + 1));
            source.extend(pieces);
            let Content::Lines(new) = Content::spell(2, &source.concat()) else { unreachable!() };
            with_lines(&new, |lines| {
                let mut unsent = with_lines(&old, |old| client.set_lines(block, old, lines)).unwrap();
                exchange(&mut client, &mut rig);
                while let Some(rest) = unsent {
                    unsent = client.send_rest(rest, lines).unwrap();
                    exchange(&mut client, &mut rig);
                }
            });
            let mut expected = new_rig();
            expected.append_content("a", &degraded(&new, kind)).unwrap();
            prop_assert_eq!((rig.text(), picture(&rig)), (expected.text(), picture(&expected)));
            old = new;
        }
    }
}

#[test]
fn the_client_sends_the_cheapest_edit_of_lines() {
    let mut rig = Rig::new(8, 40);
    let mut client = Client::on_heap();
    let mut exchange = |client: &mut Client<_, _>| {
        let sent = support::rigs::endpoint::messages(client.output());
        let replies = rig.print(client.output());
        client.consume_output(usize::MAX);
        client.feed(&replies, Default::default(), |_| {});
        sent.last().map_or(json!(null), |message| message["body"].clone())
    };
    client.negotiate("a-", std::time::Duration::MAX).unwrap();
    exchange(&mut client);
    let context = client.open().unwrap();
    exchange(&mut client);
    let (long, bold) = ("x".repeat(100), Style::new().bold());
    let versions = [
        vec![Span::from(&*long)],
        vec![Span::from(&*long), "yz".into()],
        vec![Span::from(&*long), "y".into(), "z".into()],
        vec![Span::from(&*long), "y".into(), Span::new("z", bold)],
        vec![Span::new("x", bold)],
    ];
    let (block, _) = client.append_lines(context, &[Line::new(&versions[0])]).unwrap();
    exchange(&mut client);
    let [extend, same, replace, update] = [0, 1, 2, 3].map(|old| {
        let unsent =
            client.set_lines(block, &[Line::new(&versions[old])], &[Line::new(&versions[old + 1])]);
        assert_eq!(unsent, Ok(None));
        exchange(&mut client)
    });
    assert_eq!((&extend["fragment"], same), (&json!([{"spans": [{"text": "yz"}]}]), json!(null)));
    assert_eq!(replace["retain"], 101);
    assert_eq!(
        replace["replacement"],
        json!([{"spans": [{"text": "z", "style": {"bold": true}}]}])
    );
    assert_eq!(update["content"]["type"], "text/lines");
}

#[test]
fn hidden_text_is_not_shown_in_any_type() {
    let mut source = Rig::new(1, 4);
    source.print("\x1b[8mx");
    let hidden = source.terminal.screen().row(0).unwrap().glyph(0).unwrap().style();
    for support in [ContentSupport::NONE, ContentSupport::STYLED, ContentSupport::ALL] {
        let (mut rig, mut client) = (Rig::new(4, 20), Client::on_heap());
        rig.terminal = rig.terminal.with_content_support(support);
        let mut exchange = |client: &mut Client<_, _>| {
            let replies = rig.print(client.output());
            client.consume_output(usize::MAX);
            client.feed(&replies, Default::default(), |_| {});
        };
        client.negotiate("a-", std::time::Duration::MAX).unwrap();
        exchange(&mut client);
        let context = client.open().unwrap();
        exchange(&mut client);
        let spans = ["PIN <".into(), Span::new("12\n34", hidden), ">".into()];
        assert_eq!(client.append_lines(context, &[Line::new(&spans)]).unwrap().1, None);
        exchange(&mut client);
        assert_eq!(rig.text(), "PIN <  \n  >");
    }
}
