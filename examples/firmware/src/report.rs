//! What goes to the defmt log.

use crate::{BoardTerminal, Watchers};

/// Enough while the counts average nine digits. `Report::MAX_JSON_BYTES` would not fit the stack.
const JSON_BYTES: usize = 900;

/// With a display, this is `painter.draw(terminal, &mut panel, now)`.
#[inline(never)]
pub fn changed_rows(terminal: &mut BoardTerminal) {
    for (index, row) in terminal.screen().rows().enumerate().filter(|(_, row)| row.has_changed()) {
        defmt::info!("row {}: |{}|", index, row);
    }
    terminal.forget_changes();
}

#[inline(never)]
pub fn figures((metrics, detector): &Watchers) {
    defmt::info!("full-screen: {}", detector.finding());
    defmt::info!("stack: {}", peak_stack());
    defmt::info!(
        "metrics: {=str}",
        metrics.report().to_json(&mut [0; JSON_BYTES]).unwrap_or_default()
    );
}

/// The bytes of the stack that no longer hold the pattern which it was filled with at reset.
fn peak_stack() -> usize {
    unsafe extern "C" {
        static _stack_start: u32;
        static _stack_end: u32;
    }
    let (mut word, top) = (&raw const _stack_end, &raw const _stack_start);
    // SAFETY: the linker script puts the stack between the two, and the words read are not in use.
    while word < top && unsafe { word.read_volatile() } == cortex_m_rt::STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}
