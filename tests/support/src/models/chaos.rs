//! Any ordinary output among the Operations: the rows stay whole, a painter keeps up, and neither the
//! reads nor the index of rows matter.

use std::iter::successors;

use embedded_graphics::mono_font::ascii::FONT_4X6;
use glasstty::screen::{Options, Position, Size};
use glasstty::terminal::{Anchor, Search, SelectionUnit, TextPosition};

use super::content::Content;
use super::shadow::{Shadow, ViewportShadow, check_runs};
use crate::rigs::easel::{Easel, Kit};
use crate::rigs::terminal::Rig;

pub const ORDINARY: &[&str] = &[
    "ab",
    "界",
    "\u{301}",
    "wraps around",
    "\r\n",
    "\n",
    "\r\n1\r\n\r\n22\r\nfull 6\r\nwraps twice, just\r\n3\r\n4\r\n5\r\n",
    "\n\n\n",
    "\r",
    "\x1b[A",
    "\x1b[H",
    "\x1b[9B",
    "\x1b[K",
    "\x1b[1J",
    "\x1b[J",
    "\x1b[2J",
    "\x1b[3J",
    "\x1bc",
    "\x1b[L",
    "\x1b[M",
    "\x1b[S",
    "\x1b[T",
    "\x1bM",
    "\x1b[1;2r",
    "\x1b[2;3r",
    "\x1b[r",
    "\x1b[P",
    "\x1b[@",
    "\x1b[41m",
    "\x1b[m",
    "\x1b7",
    "\x1b8",
    "\x1b#8",
    "\x1b[?1049h",
    "\x1b[?1049l",
    "\x1b[?1049l",
    "\x1b[?47l",
    "\x1b[?6h",
    "\x1b[?69h\x1b[2;4s",
    "\x1b[?69l",
    "\x1b[?1045;2027h\x08",
    "❤\u{FE0F}",
    "\x1b['}",
    "\x1b[1;1;2;3;1;2;2$v",
    "\x1b[1;2;3;4$z",
    "\x1b[1;1;2;2;7$r",
    "\x1bV",
    "\x1b[?2026h",
    "\x1b[?2026l",
    "\x1b]8;;x:\x07\x1b[4:3m",
    "\x1b]4;1;?;2;?;3;?;4;?\x07",
    "\x1b]133;A\x07",
    "\x1b]133;C\x07",
];
pub const TEXT: &[&str] = &[
    "A", "BCDEFG", "界", "\u{301}", "\n", "\r", "\t", "\u{9b}", " ", "1", "\n~", "\n=", "\n>",
    "\n}",
];

#[derive(Debug)]
pub struct Step {
    /// Below 16, 6 and 9.
    pub action: u8,
    pub a: u16,
    pub b: u16,
    pub ordinary: Vec<u8>,
    /// Not empty.
    pub text: String,
}

pub fn check(steps: &[Step], options: Options, history_rows: usize, block_bytes: usize) {
    let [whole, bytewise] = [usize::MAX, 1].map(|read_size| {
        let rig = Rig::with(Size::new(4, 6), options, history_rows, block_bytes);
        let mut rig = Rig { read_size, ..rig.with_index(read_size > 1) };
        let (mut shadow, mut viewport_shadow) = (Shadow::default(), ViewportShadow::default());
        let kit = Kit::ALL[(steps.len() + usize::from(read_size == 1)) % Kit::ALL.len()];
        let mut easel = Easel::new(Size::new(4, 6), &FONT_4X6, kit);
        let observe = |Step { action, a, b, ordinary, text }: &Step| {
            let block = ["a", "b", "c", "x", "xx", "xxx"][usize::from(*a)];
            let (mut result, content) = (Ok(()), |text: &str| Content::spell((*a).into(), text));
            match action {
                0..3 => _ = rig.print(ordinary),
                3..6 => result = rig.append_content(block, &content(text)),
                6 => result = rig.update_content(block, &content(text)),
                7 => result = rig.edit_content(block, None, &content(&format!("A{text}"))),
                8 => result = rig.edit_content(block, Some((*b).into()), &content("")),
                9 => rig.terminal.resize(Size::new(a + 1, b + 1)).unwrap(),
                10 if text.len() == 1 => _ = rig.terminal.scroll_to_previous_prompt(),
                10 if text.len() == 2 => _ = rig.terminal.scroll_to_next_prompt(),
                10 if text.len() == 3 => rig.terminal.clear_history().unwrap(),
                11 if text.len() > 7 => rig.terminal.select_rectangle(Position::new(*a, *b)),
                10 => rig.terminal.scroll(*a as isize - *b as isize),
                11 => {
                    let unit = [SelectionUnit::Character, SelectionUnit::Word, SelectionUnit::Line];
                    rig.terminal.select(Position::new(*a, *b), unit[text.len() % 3]);
                }
                12 | 13 => rig.terminal.extend_selection(Position::new(*a, *b)),
                14 => {
                    let search =
                        Search::ignoring_case(["ab", "界", "cd"][usize::from(a % 3)]).unwrap();
                    let first = rig.terminal.find_next(&search, TextPosition::START);
                    let last = rig.terminal.find_previous(&search, TextPosition::END);
                    assert_eq!(first.is_some(), last.is_some());
                    let range = if b % 2 == 0 { first } else { last };
                    let range = range.unwrap_or(TextPosition::START..TextPosition::END);
                    rig.terminal.scroll_to(range.start);
                    rig.terminal.select_range(range);
                }
                _ => {
                    let position = rig.terminal.position_at(Position::new(*a, *b));
                    rig.terminal.set_anchor(position.map(|position| Anchor::new(position, *b)));
                }
            }
            // The index must also catch up with several changes at once.
            if b % 4 == 1 {
                return None;
            } else if b % 2 == 0 {
                shadow.update(rig.terminal.screen());
                viewport_shadow.update(&rig.terminal);
                easel.selection = rig.terminal.selected_cells();
                easel.wait_out_update(&mut rig.terminal);
                easel.check(&mut rig.terminal);
                rig.terminal.forget_changes();
            }
            let screen = rig.terminal.screen();
            assert!(!screen.to_string().contains(|c: char| c.is_control() && c != '\n'));
            assert!(screen.cursor().row < screen.size().rows);
            assert_eq!(rig.viewport().len(), usize::from(screen.size().rows));
            for row in rig.terminal.viewport() {
                let width: u16 = row.glyphs().map(|(_, glyph)| glyph.width()).sum();
                assert_eq!(width, screen.size().columns, "{row:?}");
                check_runs(row.runs(), row.glyphs().map(|(_, glyph)| glyph));
            }
            let before = rig
                .terminal
                .anchor()
                .map(|anchor| rig.terminal.text(TextPosition::START, anchor.position).to_string());
            let selected = rig.terminal.selected_text().map(|text| text.to_string());
            let (terminal, start) = (&rig.terminal, TextPosition::START);
            let prompts = successors(terminal.next_prompt(start), |&at| terminal.next_prompt(at));
            let last = terminal.previous_prompt(TextPosition::END);
            let mut backwards =
                Vec::from_iter(successors(last, |&at| terminal.previous_prompt(at)));
            backwards.reverse();
            assert_eq!(Vec::from_iter(prompts), backwards);
            let output = terminal.last_command_output();
            let output = output.map(|range| terminal.text(range.start, range.end).to_string());
            let rows = Vec::from_iter(terminal.rows_from(0).map(|row| row.to_string()));
            assert_eq!(rows.len(), terminal.scrollbar().len);
            assert!(
                terminal
                    .rows_from(*b as usize)
                    .map(|row| row.to_string())
                    .eq(rows.iter().skip(*b as usize).cloned())
            );
            Some((
                (backwards.len(), output, rows),
                result,
                rig.terminal.scrollbar(),
                rig.text(),
                rig.viewport(),
                before,
                selected,
                screen.cursor(),
                rig.open_contexts(),
            ))
        };
        Vec::from_iter(steps.iter().map(observe))
    });
    assert_eq!(whole, bytewise);
}
