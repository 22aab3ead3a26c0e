//! The full-screen detector, and its advice.

use glasstty::detect::{self, Detector, Evidence, Rules};
use glasstty::scanner::Scanner;
use proptest::prelude::*;

fn watch(rules: Rules, input: &[u8], read_size: usize) -> Detector {
    let (mut scanner, mut detector) = (Scanner::new(), Detector::new(rules));
    input.chunks(read_size).for_each(|read| _ = scanner.feed(read, &mut detector));
    detector
}

/// The finding, which must be the same for every size of read.
fn find(rules: Rules, input: impl AsRef<[u8]>) -> Option<(Evidence, u64)> {
    let [whole, rest @ ..] =
        support::READ_SIZES.map(|size| watch(rules, input.as_ref(), size).finding_when_drained());
    assert_eq!(rest, [whole; 2]);
    whole.map(|finding| (finding.evidence, finding.offset))
}

#[test]
fn the_vectors_pass_under_both_rule_sets() {
    let vectors = support::vectors("detect");
    assert_eq!(vectors.len(), 61);
    for (case, input) in vectors {
        let name = &case["name"];
        assert_eq!(case["alternateScreen"], find(Rules::EXACT, &input).is_some(), "{name}");
        assert_eq!(case["fullScreen"], find(Rules::HEURISTIC, &input).is_some(), "{name}");
    }
}

#[test]
fn the_alternate_screen_counts_in_any_mode_list_but_not_as_payload() {
    for (input, offset) in [
        ("\x1b[?47h", Some(0)),
        ("é\x1b[?1047l", Some(2)),
        ("\x1b[m\x1b[?25;1049;7h\x1b[?47h", Some(3)),
        ("\x1b]0;title\x1b[?1049h", Some(9)),
        ("\x1b]0;t\x1b\x1b[?1049h", Some(6)),
        ("\x1b[1\x1b[?1049h", Some(3)),
        ("\x1b]0;[?1049h\x07\x1bP[?1049h\x1b\\", None),
        ("\x1b[1049h\x1b[?1048h\x1b[?10490h\x1b[?1049$p\x1b[?1049s[?1049h", None),
    ] {
        let expected = offset.map(|offset| (Evidence::AlternateScreen, offset));
        assert_eq!(find(Rules::EXACT, input), expected, "{input:?}");
    }
}

#[test]
fn a_repaint_needs_a_clear_and_a_region_or_three_rows_near_it() {
    let gap = |len: usize| "x".repeat(len);
    for (input, offset) in [
        ("ab\x1b[2J\x1b[2H\x1b[3;1f\x1b[4d".into(), Some(2)),
        ("ab\x1b[H\x1b[2J\x1b[2H\x1b[3H".into(), Some(2)),
        ("\x1b[1;24r\x1b[H\0\0\x1b[J".into(), Some(0)),
        ("\x1b[2J\x1b[2H\x1b[3H\x1b[2;5H\x1b[3;9H".into(), None),
        ("\x1b[2J\x1b[r\x1b[;24r\x1b[0;24r\x1b[2r".into(), None),
        ("\x1b[Hx\x1b[J\x1b[2H\x1b[3H\x1b[1;24r\x1b[3J".into(), None),
        (format!("\x1b=\x1b[H\x1b[J{}", "row\x1b[K\r\n".repeat(5)), Some(2)),
        (format!("\x1b[?25l\x1b[2J{}", "row\x1b[K\r\n".repeat(5)), Some(6)),
        (format!("\x1b[?25l\x1b[2J{}", "row\x1b[K\r\n".repeat(4)), None),
        (format!("\x1b[2J{}", "a\x1b[01m\x1b[Kmatch\x1b[m\x1b[K\r\n".repeat(50)), None),
        (format!("\x1b[?25l\x1b[2J{}", "\r50%\x1b[K".repeat(50)), None),
        (format!("\x1b[?25l\x1b[2J{}", "\x1b[2K50%\r\n".repeat(50)), None),
        (format!("\x1b[2J{}\x1b[1;9r", gap(4092)), Some(0)),
        (format!("\x1b[2J{}\x1b[1;9r", gap(4093)), None),
        (format!("\x1b[1;9r{}\x1b[2J", gap(4090)), Some(0)),
        (format!("\x1b[1;9r{}\x1b[2J", gap(4091)), None),
        (format!("\x1b[5H{}\x1b[2J\x1b[6H\x1b[7H", gap(5000)), None),
    ] {
        let expected = offset.map(|offset| (Evidence::Repaint, offset));
        assert_eq!(find(Rules::HEURISTIC, &input), expected, "{:?}", input.replace('x', ""));
        assert_eq!(find(Rules::EXACT, &input), None);
    }
}

#[test]
fn a_prompt_is_a_colon_or_standout_text_at_the_end_of_a_page() {
    for (lines, end, is_prompt) in [
        (15, ":", true),
        (14, ":", false),
        (300, "text\r:\x1b[K", true),
        (15, "name:", false),
        (15, "::", false),
        (15, ":\r\n", false),
        (15, ":\x1b[A", false),
        (15, "\x1b[1;7m(END)\x1b(B\x1b[m\x0f\x1b[K", true),
        (15, "\x1b[38:5:1;7mx", true),
        (15, "\x1b[7mx\x1b[27m ", false),
        (15, "\x1b[7mx\x1b[m\r", false),
        (1, "\x1b[7mn.txt (END)\x1b[27m\x1b[K", true),
        (0, "\x1b[7m((END) - Next: b\x1b[m", true),
        (1, "(END)\x1b[7mx", false),
        (1, "\x1b[7m(END)\x1b[m\r\n", false),
        (15, "\x1b[38;5;7;48;2;7;3;7;4:3;58:2::7:7:7mx", false),
    ] {
        let input = "line\r\n".repeat(lines) + end;
        let expected = is_prompt.then_some((Evidence::PagerPrompt, input.len() as u64));
        assert_eq!(find(Rules::HEURISTIC, &input), expected, "{end:?}");
        assert_eq!(watch(Rules::HEURISTIC, input.as_bytes(), 1).finding(), None);
    }
    let (italic, mut rules) = ("\n".repeat(15) + "\x1b[3mx", Rules::HEURISTIC);
    assert!(find(rules, &italic).is_some());
    rules.italic_is_standout = false;
    assert_eq!(find(rules, &italic), None);
}

#[test]
fn only_what_may_become_evidence_is_undecided() {
    for (input, exact, heuristic) in [
        ("ab\x1b[?10\n", 2, 2),
        ("ab\x1b[?10\x18", 8, 8),
        ("ab\x1b]0;title", 11, 11),
        ("ab\x1b]0;t\x1b\\", 9, 9),
        ("ab\x1b[H", 5, 2),
        ("ab\x1b[H\x1b[2Jtext\x1b", 13, 2),
    ] {
        let undecided = |rules| watch(rules, input.as_bytes(), 1).undecided_from();
        assert_eq!((undecided(Rules::EXACT), undecided(Rules::HEURISTIC)), (exact, heuristic));
    }
    let long = format!("\x1b[2J{}", "x".repeat(4093));
    assert_eq!(watch(Rules::HEURISTIC, long.as_bytes(), 7).undecided_from(), 4097);
}

proptest! {
    #![proptest_config(support::seeded(2000))]

    #[test]
    fn no_byte_of_evidence_is_ever_called_decided(pieces in prop::collection::vec(prop::sample::select(&[
        "\x1b", "[", "?", "1049", "h", "\x1b[H", "\x1b[J", "\x1b[2J", "\x1b[5H", "\x1b[6d", "\x1b[1;5r", "\x1b]", "\x07",
        "\x1b\\", "\x18", "\n", "x", "é", "\x1b[?47h", "\x1bP", "\x1b[m",
    ][..]), 0..12)) {
        let input = pieces.concat();
        if let Some((_, offset)) = find(Rules::HEURISTIC, &input) {
            prop_assert_eq!(input.as_bytes()[offset as usize], 0x1B);
            for len in 0..input.len() {
                prop_assert!(watch(Rules::HEURISTIC, &input.as_bytes()[..len], 1).undecided_from() <= offset);
            }
        }
    }
}

#[test]
fn each_command_gets_its_suggestion() {
    for (command, expected) in [
        ("sudo|-u|root|env|A=b/c|/usr/bin/htop|-d|5", Some("top -b -n 1")),
        ("vim|-u|NONE|+10|-R|a.txt|my file|--|-x", Some("cat a.txt 'my file' ./-x")),
        ("less|-N|-x4|log|-p|error", Some("cat log")),
        ("nano", Some("cat <file>")),
        ("vi|it's|$(id)|", Some(r"cat 'it'\''s' '$(id)' ''")),
        ("more|a\x1b[2J'\u{9b}", Some(r"cat $'a\x1b[2J\'\u009b'")),
        ("man|3|printf", Some("man 3 printf | col -b")),
        ("git|-p|-C|repo|log|-p", Some("git --no-pager -C repo log -p")),
        ("git|commit|log", None),
        ("watch|-n|2|-d|grep|a b|file", Some("grep 'a b' file")),
        ("watch|-n1|df -h", Some("df -h")),
        ("watch|date; id", Some("sh -c 'date; id'")),
        ("watch|-n|2", None),
        ("emacs|a.txt", None),
        ("sudo", None),
    ] {
        let suggestion = detect::suggestion(command.split('|')).map(|text| text.to_string());
        assert_eq!(suggestion.as_deref(), expected, "{command:?}");
    }
}

#[test]
fn the_message_has_a_second_line_only_with_a_suggestion_and_is_red_on_request() {
    assert_eq!(
        detect::message(["./a\nb"]).to_string(),
        r"⚠ `$'a\x0ab'` needs a full-screen terminal, which is not available here."
    );
    let red = format!("{:#}", detect::message(["top"]));
    assert!(red.lines().all(|line| line.starts_with("\x1b[31m") && line.ends_with("\x1b[m")));
    assert_eq!(red.lines().count(), 2);
}
