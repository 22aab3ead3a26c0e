//! The scanner against its rules, the reference parser and vte.

use glasstty::scanner::{Discard, Scanner, StringEnd};
use proptest::prelude::*;
use proptest::string::bytes_regex;
use support::oracles;
use support::oracles::events::{Event, Header, Recorder, push_joined, scan};

/// The events, which must not depend on reads or pauses and must be the reference parser's.
fn events(input: &[u8]) -> Vec<Event> {
    let expected = oracles::scanner::parse(input);
    for size in support::READ_SIZES {
        for pauses in [0, u64::MAX] {
            assert_eq!(scan(input, &[size], pauses), expected, "{}", input.escape_ascii());
        }
    }
    expected
}

fn text(text: &str) -> Event {
    Event::Text(text.into())
}

fn header(params: &[&[Option<u16>]], final_byte: u8) -> Header {
    Header {
        params: params.iter().map(|param| param.to_vec()).collect(),
        final_byte,
        ..Header::default()
    }
}

const ABORTED: Event = Event::Discarded(Discard::Aborted);
const MALFORMED: Event = Event::Discarded(Discard::Malformed);

#[test]
fn the_state_fits_128_bytes() {
    assert!(size_of::<Scanner>() <= 128);
}

#[test]
fn parameters_keep_their_colons_and_omissions_and_saturate() {
    let colour = [Some(38), Some(2), None, Some(0)];
    assert_eq!(
        events(b"\x1b[m\x1b[;0H\x1b[38:2::0;99999999999m"),
        [
            header(&[], b'm'),
            header(&[&[None], &[Some(0)]], b'H'),
            header(&[&colour, &[Some(65535)]], b'm')
        ]
        .map(Event::Csi)
    );
    let query =
        Header { marker: Some(b'?'), intermediates: b"$".into(), ..header(&[&[Some(2026)]], b'p') };
    assert_eq!(events(b"\x1b[?2026$p"), [Event::Csi(query)]);
}

#[test]
fn the_33rd_value_and_the_third_intermediate_overflow() {
    let ones = header(&[&[Some(1)][..]; 32], b'm');
    assert_eq!(
        events(format!("\x1b[{}1m", "1;".repeat(31)).as_bytes()),
        [Event::Csi(ones.clone())]
    );
    assert_eq!(
        events(format!("\x1b[{}2m", "1;".repeat(32)).as_bytes()),
        [Event::Csi(Header { overflowed: true, ..ones })]
    );
    let expected = Header { intermediates: b"!#".into(), overflowed: true, ..header(&[], b'p') };
    assert_eq!(events(b"\x1b[!#$p"), [Event::Csi(expected)]);
}

#[test]
fn controls_execute_inside_a_sequence_and_del_is_ignored() {
    assert_eq!(
        events(b"\x1b[1\n\x7f2A"),
        [Event::Control(b'\n'), Event::Csi(header(&[&[Some(12)]], b'A'))]
    );
    assert_eq!(events(b"\x1b(\x7f\rB"), [Event::Control(b'\r'), Event::Escape(b"(".into(), b'B')]);
}

#[test]
fn aborted_and_malformed_sequences_are_reported() {
    assert_eq!(events(b"\x1b[2\x18J"), [ABORTED, Event::Control(0x18), text("J")]);
    assert_eq!(events(b"\x1b[2\x1bc"), [ABORTED, Event::Escape(vec![], b'c')]);
    assert_eq!(events(b"\x1b[2"), [ABORTED]);
    assert_eq!(events("\x1bé".as_bytes()), [ABORTED, text("é")]);
    assert_eq!(events(b"\x1b[2?Jx\x1b[ 2Jy"), [MALFORMED, text("x"), MALFORMED, text("y")]);
    assert_eq!(events(b"\x1bP1?qhidden\x1b\\x"), [MALFORMED, text("x")]);
}

#[test]
fn strings_pass_their_data_and_say_how_they_ended() {
    let data = |bytes: &[u8]| Event::Data(bytes.into());
    let (osc, end) = (Event::Start(b']'), Event::End);
    assert_eq!(
        events("\x1b]0;\nÜ\x07".as_bytes()),
        [osc.clone(), data(b"0;\n\xC3\x9C"), end(StringEnd::Bel)]
    );
    assert_eq!(
        events(b"\x1b_a\x07\x1b\\"),
        [Event::Start(b'_'), data(b"a\x07"), end(StringEnd::St)]
    );
    assert_eq!(events(b"\x1b]\x1b7"), [osc, end(StringEnd::Aborted), Event::Escape(vec![], b'7')]);
    assert_eq!(
        events(b"\x1bP1q#"),
        [Event::Dcs(header(&[&[Some(1)]], b'q')), data(b"#"), end(StringEnd::EndOfInput)]
    );
}

#[test]
fn c1_is_a_control_that_starts_nothing_and_bad_utf8_is_replaced() {
    assert_eq!(
        events("é\u{9B}2J\u{A0}".as_bytes()),
        [text("é"), Event::Control(0x9B), text("2J\u{A0}")]
    );
    assert_eq!(
        events(b"\x9Ba\xE2\x82b\xED\xA0\xF0\x9F"),
        [text("\u{FFFD}a\u{FFFD}b\u{FFFD}\u{FFFD}\u{FFFD}")]
    );
}

#[test]
fn every_byte_ends_or_continues_a_run_at_every_offset() {
    for filler in ["a", "é"] {
        for offset in 0..70 {
            for byte in 0..=255 {
                let input =
                    [filler.repeat(offset).as_bytes(), &[byte], filler.repeat(70).as_bytes()]
                        .concat();
                assert_eq!(scan(&input, &[usize::MAX], 0), oracles::scanner::parse(&input));
            }
        }
    }
}

#[test]
fn a_character_may_straddle_the_end_of_what_was_validated() {
    for padding in 0..4 {
        let input = format!("é{}{}", "a".repeat(padding), "🦀".repeat(3000));
        assert_eq!(events(input.as_bytes()), [text(&input)]);
    }
}

#[test]
fn a_pause_in_a_tuple_reaches_every_member_and_stops_after_the_event() {
    let mut sinks = (Recorder { pauses: 0b10, ..Recorder::default() }, Recorder::default());
    assert_eq!(Scanner::new().feed(b"ab\x1b[Hcd", &mut sinks), 5);
    assert_eq!(sinks.0.events, [text("ab"), Event::Csi(header(&[], b'H'))]);
    assert_eq!(sinks.1.events, sinks.0.events);
}

#[test]
fn the_corpus_gives_the_events_of_the_reference_parser_and_of_vte() {
    for recording in support::corpus() {
        let found = scan(&recording, &[4096, 61], 0);
        assert!(found == oracles::scanner::parse(&recording));
        assert!(as_vte_sees_them(found) == vte_events(&recording));
    }
}

fn stream(pieces: &[&str]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let piece = prop::strategy::Union::new(pieces.iter().map(|piece| bytes_regex(piece).unwrap()));
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

/// What vte reads by the same rules. It differs on DEL, on bad UTF-8 and on what is past a limit.
const COMMON: [&str; 9] = [
    "[ -~]{1,70}",
    "[a\u{80}-\u{BF}é世界🦀]{1,30}",
    r"[\x00-\x1A\x1C-\x1F]",
    r"\x1B\[[<-?]?([0-9]{0,6}[;:]){0,12}[0-9]{0,3}[ -/]?[@-~]",
    r"\x1B\[[0-9;\n\x7F]{0,4}([@-~]|\x18|[0-9]\?[0-9]m)",
    r"\x1B([0-OQ-WYZ`-~]|[ -/]{1,2}[0-Z])",
    r"\x1B\][0-9]{1,4};[a-zé ]{0,40}(\x07|\x1B\\)",
    r"\x1BP[0-9;]{0,4}\$?q[ -~\n]{0,40}\x1B\\",
    r"\x1B[_^X][ -~]{0,40}\x1B\\",
];

const HOSTILE: [&str; 7] = [
    r"(?s-u).{1,4}",
    r"(?-u)[\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5]{1,6}",
    r"\x1B[\[\]PX^_\\ (]?",
    r"\x1B[\[P][0-9;:<-?!$\x7F\x07]{0,8}",
    r"\x1B\[([0-9]?[;:]){29,35}m",
    r"\x1B\[0{0,9}6553[4-7][0-9]?;?H",
    r"\x1B[ -/]{0,4}",
];

fn read_sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![1_usize..8, 1_usize..400], 1..6)
}

proptest! {
    #![proptest_config(support::seeded(3000))]

    #[test]
    fn any_input_split_and_paused_anywhere_agrees_with_the_reference_parser(
        input in stream(&[&COMMON[..], &HOSTILE].concat()),
        sizes in read_sizes(),
        pauses: u64,
    ) {
        let expected = oracles::scanner::parse(&input);
        prop_assert_eq!(&scan(&input, &[usize::MAX], 0), &expected);
        prop_assert_eq!(&scan(&input, &sizes, pauses), &expected);
    }

    #[test]
    fn common_input_split_and_paused_anywhere_agrees_with_vte(
        input in stream(&COMMON),
        sizes in read_sizes(),
        pauses: u64,
    ) {
        prop_assert_eq!(as_vte_sees_them(scan(&input, &sizes, pauses)), vte_events(&input));
    }
}

/// vte shows no omission, no string's end, no discarded sequence, and nothing of APC, PM or SOS.
fn as_vte_sees_them(events: Vec<Event>) -> Vec<Event> {
    let (mut seen, mut hidden) = (Vec::new(), false);
    for mut event in events {
        match &mut event {
            Event::Csi(header) | Event::Dcs(header) => {
                header.params.resize(header.params.len().max(1), vec![None]);
                header.params.iter_mut().flatten().for_each(|value| *value = value.or(Some(0)));
            }
            Event::Start(introducer) => hidden = *introducer != b']',
            _ => {}
        }
        match event {
            Event::End(_) | Event::Discarded(_) => hidden = false,
            event if !hidden => push_joined(&mut seen, event),
            _ => {}
        }
    }
    seen
}

/// vte gets the input whole, because it drops a character when a read ends inside one.
fn vte_events(input: &[u8]) -> Vec<Event> {
    let mut events = VteEvents(Vec::new());
    vte::Parser::new().advance(&mut events, input);
    events.0
}

struct VteEvents(Vec<Event>);

fn vte_header(params: &vte::Params, collected: &[u8], overflowed: bool, action: char) -> Header {
    Header {
        marker: collected.first().copied().filter(|&byte| byte >= b'<'),
        params: params.iter().map(|param| param.iter().copied().map(Some).collect()).collect(),
        intermediates: collected.iter().copied().filter(|&byte| byte < b'<').collect(),
        final_byte: action as u8,
        overflowed,
    }
}

impl vte::Perform for VteEvents {
    fn print(&mut self, character: char) {
        push_joined(&mut self.0, Event::Text(character.into()));
    }

    fn execute(&mut self, byte: u8) {
        self.0.push(Event::Control(byte));
    }

    fn csi_dispatch(
        &mut self,
        params: &vte::Params,
        collected: &[u8],
        overflowed: bool,
        action: char,
    ) {
        self.0.push(Event::Csi(vte_header(params, collected, overflowed, action)));
    }

    fn hook(&mut self, params: &vte::Params, collected: &[u8], overflowed: bool, action: char) {
        self.0.push(Event::Dcs(vte_header(params, collected, overflowed, action)));
    }

    fn put(&mut self, byte: u8) {
        push_joined(&mut self.0, Event::Data(vec![byte]));
    }

    fn osc_dispatch(&mut self, fields: &[&[u8]], _: bool) {
        self.0.extend([Event::Start(b']'), Event::Data(fields.join(&b';'))]);
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        if byte != b'\\' {
            self.0.push(Event::Escape(intermediates.into(), byte));
        }
    }
}
