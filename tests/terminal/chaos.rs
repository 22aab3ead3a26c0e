//! Any ordinary output among the Operations: nothing panics, and the reads do not matter.

use glasstty::screen::{Options, Position, Size};
use glasstty::terminal::{Anchor, TextPosition};
use proptest::prelude::*;
use proptest::sample::select;

use crate::Rig;

const ORDINARY: &[&str] = &[
    "ab",
    "界",
    "\u{301}",
    "wraps around",
    "\r\n",
    "\n",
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
];
const TEXT: &[&str] = &["A", "BCDEFG", "界", "\u{301}", "\n", "\r", "\t", "\u{9b}"];

proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn the_result_is_the_same_in_any_reads(
        steps in prop::collection::vec(
            (0..12_u8, 0..6_u16, 0..9_u16, prop::collection::vec(select(ORDINARY), 0..5), prop::collection::vec(select(TEXT), 1..8)),
            1..30,
        ),
        options in select(&[Options::HOST, Options::FIRMWARE][..]),
        history_rows in select(&[0, 3, 100][..]),
        block_bytes in select(&[300, 700, 1 << 20][..]),
    ) {
        let [whole, bytewise] = [usize::MAX, 1].map(|read_size| {
            let mut rig = Rig { read_size, ..Rig::with(Size::new(4, 6), options, history_rows, block_bytes) };
            let observe = |(action, a, b, ordinary, text): &(u8, u16, u16, Vec<&str>, Vec<&str>)| {
                let (block, text) = (["a", "b", "c", "x", "xx", "xxx"][usize::from(*a)], text.concat());
                let mut result = Ok(());
                match action {
                    0..3 => _ = rig.print(ordinary.concat()),
                    3..6 => result = rig.append(block, &text),
                    6 => result = rig.update(block, &text),
                    7 => result = rig.extend(block, &text),
                    8 => result = rig.replace(block, (*b).into(), ""),
                    9 => rig.terminal.resize(Size::new(a + 1, b + 1)).unwrap(),
                    10 => rig.terminal.scroll(*a as isize - *b as isize),
                    _ => {
                        let position = rig.terminal.position_at(Position::new(*a, *b));
                        rig.terminal.set_anchor(position.map(|position| Anchor::new(position, *b)));
                    }
                }
                let screen = rig.terminal.screen();
                assert!(!screen.to_string().contains(|c: char| c.is_control() && c != '\n'));
                assert_eq!(rig.viewport().len(), usize::from(screen.size().rows));
                let before = rig.terminal.anchor().map(|anchor| rig.terminal.text(TextPosition::START, anchor.position).to_string());
                (result, rig.text(), rig.viewport(), before, screen.cursor(), rig.open_contexts())
            };
            Vec::from_iter(steps.iter().map(observe))
        });
        prop_assert_eq!(whole, bytewise);
    }
}
