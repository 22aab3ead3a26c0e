//! A shell's prompt marks.

use glasstty::screen::{Position, Size};
use glasstty::terminal::{HeapTerminal, Terminal, TextPosition};

use crate::terminal::Rig;

/// `<A>` stands for the mark `A`, and so on.
fn marked(text: &str) -> String {
    text.replace('<', "\x1b]133;").replace('>', "\x07").replace('\n', "\r\n")
}

fn session(rows: u16, columns: u16, text: &str) -> Rig {
    let mut rig = Rig::new(rows, columns);
    rig.print(marked(text));
    rig
}

fn prompts(terminal: &HeapTerminal) -> Vec<String> {
    let first = terminal.next_prompt(TextPosition::START);
    let starts = std::iter::successors(first, |&start| terminal.next_prompt(start));
    let line = |start| terminal.text(start, TextPosition::END).to_string();
    starts.map(|start| line(start).lines().next().unwrap_or_default().to_owned()).collect()
}

fn last_output(terminal: &HeapTerminal) -> Option<String> {
    terminal.last_command_output().map(|range| terminal.text(range.start, range.end).to_string())
}

const SESSION: &str = "motd\n<A>$ <B>echo one\n<C>one\n<D;0><A>$ <B>true\n<C><D;0>\
    <A>$ <B>seq 3\n<C>\r\x1b[K1\n2\n3\n<D;0><A;redraw=0>$ <B>";

#[test]
fn marks_stay_with_their_lines_through_scrolling_resizes_and_a_dump() {
    let mut rig = session(4, 20, SESSION);
    for (rows, columns) in [(4, 20), (3, 4), (30, 3), (2, 1), (20, 40), (1, 9)] {
        rig.terminal.resize(Size::new(rows, columns)).unwrap();
        let mut copy = Terminal::on_heap(Size::new(rows, columns), 1000);
        copy.process(rig.terminal.dump().to_string().as_bytes(), |_| {}).unwrap();
        for terminal in [&rig.terminal, &copy] {
            assert_eq!(prompts(terminal), ["$ echo one", "$ true", "$ seq 3", "$"]);
            assert_eq!(last_output(terminal).unwrap(), "1\n2\n3\n");
        }
    }
}

#[test]
fn a_flood_of_lines_keeps_the_marks_before_it() {
    let mut rig = session(3, 20, "\n\n<A>$ <B>yes\n<C>");
    rig.print("y\r\n".repeat(50));
    assert_eq!(prompts(&rig.terminal), ["$ yes"]);
    assert_eq!(last_output(&rig.terminal).unwrap(), ["y"; 50].join("\n"));
    // With the marks evicted, what is left of the output counts once the next prompt has come.
    rig.print("y\r\n".repeat(2000) + &marked("<A>$ "));
    assert_eq!(last_output(&rig.terminal).unwrap(), "y\n".repeat(1002));
}

#[test]
fn the_viewport_jumps_from_prompt_to_prompt() {
    let mut rig = session(3, 20, SESSION);
    for top in ["$ seq 3", "$ true", "$ echo one"] {
        assert!(rig.terminal.scroll_to_previous_prompt());
        assert_eq!(rig.viewport()[0], top);
    }
    assert!(!rig.terminal.scroll_to_previous_prompt());
    let outputs = [0, 1, 2].map(|row| {
        let at = rig.terminal.position_at(Position::new(row, 1)).unwrap();
        let range = rig.terminal.command_output(at)?;
        Some(rig.terminal.text(range.start, range.end).to_string())
    });
    assert_eq!(outputs, [Some("one\n".into()), Some("one\n".into()), None]);
    for top in ["$ true", "$ seq 3", "2"] {
        assert!(rig.terminal.scroll_to_next_prompt());
        assert_eq!(rig.viewport()[0], top);
    }
    assert!(!rig.terminal.is_scrolled_back() && !rig.terminal.scroll_to_next_prompt());
}

#[test]
fn blocks_are_output_and_a_cleared_screen_has_no_marks() {
    let mut rig = session(5, 20, "<A>$ <B>chat\n<C>");
    rig.append("a", "an answer").unwrap();
    rig.print(marked("<D><A>$ "));
    assert_eq!(last_output(&rig.terminal).unwrap(), "an answer\n");
    for clear in ["\x1b[2J", "\x1b[41m\x1b[2J", "\x1bc"] {
        let rig = session(20, 20, &format!("{SESSION}{clear}"));
        assert_eq!((prompts(&rig.terminal).len(), last_output(&rig.terminal)), (0, None));
    }
    assert_eq!(last_output(&session(2, 20, "no\nmarks\nat all").terminal), None);
}

#[test]
fn a_prompt_that_is_drawn_again_after_a_narrowing_leaves_no_copy() {
    let prompt = |width: usize| marked(&format!("<A>[{}]\n$ <B>", "-".repeat(width - 2)));
    let mut rig = session(8, 30, "hi\n<D;0>");
    rig.print(prompt(30));
    for width in [24, 9, 17] {
        rig.terminal.resize(Size::new(8, width)).unwrap();
        rig.print(format!("\r\x1b[A\x1b[J{}", prompt(width.into())));
        assert_eq!(rig.text(), format!("hi\n[{}]\n$", "-".repeat(usize::from(width) - 2)));
    }
}

#[test]
fn a_reflow_blanks_only_what_the_shell_will_draw_again() {
    for (before, after) in [
        ("out\n<A>top\n$ <B>typed", "out"),
        ("<C>out\n<A>$ for\nmore", "out"),
        ("<A;redraw=last>top\n$ <B>typed", "top"),
        ("<A>$ <B>for\n<A;k=s>: <B>do", "$ for"),
        ("<A;redraw=0>$ <B>typed", "$ typed"),
        ("<A>$ <B>make\n<C>working", "$ make\nworking"),
        // This shell never says that a command has begun.
        ("<A>$ <B>make\nworking", "$ make\nworking"),
        ("<C>no break<D><A>$ <B>", "no break$"),
        ("<A>$ <B>fzf\x1b[?1049h", "$ fzf"),
    ] {
        let mut rig = session(5, 20, before);
        let whole = rig.text();
        rig.terminal.resize(Size::new(6, 20)).unwrap();
        assert_eq!(rig.text(), whole, "{before}");
        rig.terminal.resize(Size::new(6, 12)).unwrap();
        assert_eq!(rig.text(), after, "{before}");
    }
}
