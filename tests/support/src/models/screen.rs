//! The invariants of a screen, whatever the input.

use glasstty::screen::Glyph;

use super::shadow::{Shadow, check_runs};
use crate::rigs::screen::{Step, Terminal};

pub type Picture = Vec<(bool, Vec<(u16, Glyph)>)>;

pub fn picture(terminal: &Terminal) -> Picture {
    terminal.screen.rows().map(|row| (row.is_continuation(), row.glyphs().collect())).collect()
}

/// `before` is the picture when the changes were last forgotten.
fn check(terminal: &Terminal, before: &Picture) {
    let (size, (row, column)) = (terminal.screen.size(), terminal.cursor());
    assert!(row < size.rows && column < size.columns);
    let now = picture(terminal);
    assert_eq!(now.len(), usize::from(size.rows));
    for (index, (row, (_, glyphs))) in terminal.screen.rows().zip(&now).enumerate() {
        // The glyphs tile the row: no half of a wide character is alone.
        let mut next = 0;
        for (column, glyph) in glyphs {
            assert_eq!(*column, next, "{row:?}");
            next += glyph.width();
            assert!(glyph.chars().count() <= 10 && !glyph.chars().any(char::is_control));
            assert!(glyph.width() == 1 || glyph.chars().next().is_some());
        }
        assert_eq!(next, size.columns, "{row:?}");
        assert!(
            row.has_changed() || before.get(index) == now.get(index),
            "row {index} changed unnoticed"
        );
    }
    assert!(
        !terminal
            .whole_text()
            .contains(|character: char| character.is_control() && character != '\n')
    );
}

pub fn run(mut terminal: Terminal, steps: &[Step]) -> Terminal {
    let (mut before, mut shadow) = (Picture::new(), None);
    for (step, number) in steps.iter().zip(0_u32..) {
        // Damage is to add up over several steps too.
        if number.count_ones() % 2 == 0 {
            shadow.iter_mut().for_each(|shadow: &mut Shadow| shadow.update(&terminal.screen));
            shadow.get_or_insert_with(|| Shadow::of(&terminal.screen));
            before = picture(&terminal);
            terminal.screen.forget_changes();
        }
        check(terminal.step(step), &before);
    }
    terminal
        .history
        .lines()
        .for_each(|line| check_runs(line.runs(), line.runs().flat_map(|run| run.glyphs())));
    terminal
}

/// The size of the reads must change nothing.
pub fn check_reads(terminal: &Terminal, steps: &[Step]) {
    let [mut whole, mut bytewise] = [(); 2].map(|()| terminal.clone());
    for step in steps {
        whole.step(step);
        match step {
            Step::Write(text) => text.bytes().for_each(|byte| _ = bytewise.feed([byte])),
            Step::Bytes(bytes) => bytes.iter().for_each(|&byte| _ = bytewise.feed([byte])),
            resize => _ = bytewise.step(resize),
        }
        assert_eq!(picture(&whole), picture(&bytewise));
    }
    assert_eq!((whole.cursor(), whole.whole_text()), (bytewise.cursor(), bytewise.whole_text()));
}
