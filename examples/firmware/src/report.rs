//! What goes to the defmt log.

use crate::{BoardTerminal, Watchers, stack};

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
    defmt::info!("stack: {}", stack::peak());
    defmt::info!(
        "metrics: {=str}",
        metrics.report().to_json(&mut [0; JSON_BYTES]).unwrap_or_default()
    );
}
