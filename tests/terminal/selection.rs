//! Selection and search where the model does not go: overwriting, the alternate buffer, and the limits.

use glasstty::screen::{Options, Position, Size};
use glasstty::terminal::{Anchor, Search, SearchError, SelectionUnit, TextPosition};

use support::rigs::terminal::Rig;

fn drag(rig: &mut Rig, (row, column): (u16, u16), to: (u16, u16)) {
    rig.terminal.select(Position::new(row, column), SelectionUnit::Character);
    rig.terminal.extend_selection(Position::new(to.0, to.1));
}

fn selected(rig: &Rig) -> Option<String> {
    let text = rig.terminal.selected_text().map(|text| text.to_string());
    assert_eq!(text.is_some(), rig.terminal.selection().is_some());
    text
}

#[test]
fn output_over_selected_text_ends_the_selection_and_other_output_does_not() {
    let keeps = ["\x1b[Hx", "\x1b[3Hmore\r\n\n\n\n\n", "\x1b[1;5H\x1b[31mtwo", "\x1b[2;6H\x1b[K"];
    let ends =
        ["\x1b[1;5Hx", "\x1b[2J", "\x1b[H\x1b[L", "\x1b[H\x1b[P", "\x1bc", "\x1b[9H\n\x1b[3J"];
    for output in keeps.into_iter().chain(ends) {
        let mut rig = Rig::new(4, 12);
        rig.print("one two\r\nthree four");
        drag(&mut rig, (0, 4), (1, 5));
        rig.print(output);
        assert_eq!(
            selected(&rig).as_deref(),
            keeps.contains(&output).then_some("two\nthree"),
            "{output:?}"
        );
    }
}

#[test]
fn only_operations_that_take_selected_text_end_the_selection() {
    type Edit = fn(&mut Rig);
    let edits: [(Edit, Option<&str>); 7] = [
        (|rig| rig.update("a", "other\nrows").unwrap(), Some("cond\nthi")),
        (|rig| rig.extend("b", "ly").unwrap(), Some("condly\nthi")),
        (|rig| rig.extend("c", "ly").unwrap(), Some("cond\nthi")),
        (|rig| rig.replace("c", 3, "n").unwrap(), Some("cond\nthi")),
        (|rig| rig.replace("c", 2, "ird").unwrap(), None),
        (|rig| rig.update("b", "second").unwrap(), None),
        (|rig| _ = rig.print("\x1b[2H\x1b[K"), None),
    ];
    for (edit, expected) in edits {
        let mut rig = Rig::new(5, 12);
        [("a", "first"), ("b", "second"), ("c", "third")]
            .iter()
            .for_each(|(block, text)| rig.append(block, text).unwrap());
        drag(&mut rig, (2, 3), (1, 2));
        edit(&mut rig);
        assert_eq!(selected(&rig).as_deref(), expected);
    }
}

#[test]
fn part_of_a_tab_is_spaces_and_part_of_a_wide_character_is_all_of_it() {
    let mut rig = Rig::new(4, 20);
    rig.append("a", "a\tb世界").unwrap();
    for (from, to, expected) in [
        (0, 3, "a  "),
        (2, 5, "   "),
        (6, 9, "  b"),
        (1, 8, "\t"),
        (10, 12, "世界"),
        (12, 10, "世界"),
    ] {
        drag(&mut rig, (0, from), (0, to));
        assert_eq!(selected(&rig).unwrap(), expected);
    }
}

#[test]
fn a_drag_into_the_blank_rows_survives_a_resize() {
    let mut rig = Rig::new(6, 10);
    rig.print("0123456789");
    drag(&mut rig, (0, 2), (99, 0));
    rig.terminal.resize(Size::new(6, 3)).unwrap();
    assert_eq!(selected(&rig).unwrap().trim_end(), "23456789");
}

#[test]
fn the_alternate_buffer_has_positions_a_selection_and_a_search_of_its_own() {
    for options in [Options::XTERM, Options::FIRMWARE] {
        let mut rig = Rig::with(Size::new(3, 8), options, 100, 4096);
        rig.print("shell\r\n\n\n\n$ edit");
        rig.terminal.select_range(TextPosition::START..TextPosition::END);
        rig.print("\x1b[?1049h\x1b[Hthe editor\r\nstatus");
        assert_eq!(selected(&rig), None);
        let mut left = rig.clone();
        left.print("\x1b[?1049l");
        assert_eq!(selected(&left).unwrap(), "shell\n\n\n\n$ edit");

        let [from, to] = [(0, 4), (2, 4)]
            .map(|(row, column)| rig.terminal.position_at(Position::new(row, column)).unwrap());
        assert_eq!(rig.terminal.text(from, to).to_string(), "editor\nstat");
        assert_eq!(rig.text(), "shell\n\n\n\n$ edit");
        rig.terminal.set_anchor(Some(Anchor::new(from, 0)));
        assert_eq!(rig.terminal.anchor(), None);

        assert_eq!(
            rig.terminal.find_previous(&Search::new("shell").unwrap(), TextPosition::END),
            None
        );
        let found = rig.terminal.find_next(&Search::new("edit").unwrap(), TextPosition::START);
        assert_eq!(found.map(|found| found.start), Some(from));
        rig.terminal.select(Position::new(1, 0), SelectionUnit::Word);
        assert_eq!(selected(&rig).unwrap(), "editor");
        assert_eq!(rig.terminal.selected_cells(), Some(Position::new(0, 4)..Position::new(1, 2)));
        rig.print("\x1b[?1049l");
        assert_eq!(selected(&rig), None);
    }
}

#[test]
fn a_search_goes_through_every_match_of_a_long_history_in_both_directions() {
    let mut rig = Rig::with(Size::new(5, 10), support::rigs::screen::PLAIN, 10_000, 4096);
    for line in 0..3000 {
        rig.print(if line % 700 == 3 { "wraps ΟΔΟΣ οδος\r\n" } else { "other\r\n" });
    }
    let (search, terminal) = (Search::ignoring_case("οδοσ").unwrap(), &rig.terminal);
    let first = terminal.find_next(&search, TextPosition::START);
    let forwards =
        Vec::from_iter(std::iter::successors(first, |last| terminal.find_next(&search, last.end)));
    let last = terminal.find_previous(&search, TextPosition::END);
    let backwards = std::iter::successors(last, |next| terminal.find_previous(&search, next.start));
    assert!(forwards.len() == 10 && backwards.eq(forwards.into_iter().rev()));
    assert_eq!(terminal.find_next(&Search::new("οδοσ").unwrap(), TextPosition::START), None);
}

#[test]
fn text_that_cannot_be_searched_for_is_refused() {
    let errors = ["", "a\nb", &"界".repeat(256)].map(|text| Search::new(text).unwrap_err());
    assert_eq!(errors, [SearchError::Empty, SearchError::LineBreak, SearchError::TooLong]);
    let mut rig = Rig::new(5, 10);
    rig.print("a".repeat(300) + "b");
    let found = rig
        .terminal
        .find_next(&Search::new(&("a".repeat(254) + "b")).unwrap(), TextPosition::START);
    assert_eq!(rig.terminal.text(TextPosition::START, found.unwrap().start).to_string().len(), 46);
}
