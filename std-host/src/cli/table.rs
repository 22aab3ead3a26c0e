//! A scan as a table for people.

use std::io::{self, Write};

use glasstty::metrics::Report;

/// `blink_cells` is `None` where the screen's size is unknown.
pub(super) fn write(
    out: &mut impl Write,
    report: &Report,
    blink_cells: Option<u64>,
) -> io::Result<()> {
    write_metrics(out, report)?;
    let unknown = || " not measurable (no size: give --rows and --cols)".into();
    let blink_cells = blink_cells.map_or_else(unknown, |count| format!("{count:>15}"));
    writeln!(out, "Blink cells       {blink_cells}")
}

fn write_metrics(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Report { control_chars: controls, full_screen_clears: clears, line_erases: erases, .. } =
        report;
    let Report { sequences, dec2026, events, flicker, .. } = report;
    let mut row = |label: &str, count: u64, parts: &[(&str, u64)]| {
        let parts = parts.iter().filter(|(_, count)| *count > 0);
        let parts: Vec<String> = parts.map(|(name, count)| format!("{name}: {count}")).collect();
        writeln!(out, "{}", format!("{label:<22}{count:>11}  {}", parts.join(", ")).trim_end())
    };
    let sum = |parts: &[(&str, u64)]| parts.iter().map(|(_, count)| count).sum();

    let controls = [
        ("CR", controls.cr),
        ("LF", controls.lf),
        ("BS", controls.bs),
        ("tab", controls.tab),
        ("BEL", controls.bel),
        ("other", controls.other),
    ];
    let sequences =
        [("CSI", sequences.csi), ("OSC", sequences.osc), ("other", sequences.other_esc)];
    row("Bytes", report.bytes, &[])?;
    row("Printable characters", report.printable_chars, &[])?;
    row("Controls", sum(&controls), &controls)?;
    row("Sequences", sum(&sequences), &sequences)?;
    row("Style changes", report.sgr_changes, &[])?;
    row("Cursor moves", report.cursor_moves, &[("visible", flicker.visible_cursor_moves)])?;
    row("Cursor style changes", flicker.cursor_style_changes, &[])?;
    let kinds = [("screen", clears.csi_2j), ("scrollback", clears.csi_3j), ("reset", clears.ris)];
    row("Full-screen clears", clears.total, &kinds)?;
    row(
        "Partial screen erases",
        report.partial_screen_erases,
        &[("from home", flicker.home_erases)],
    )?;
    let kinds = [("to end", erases.to_end), ("to start", erases.to_start), ("whole", erases.whole)];
    row("Line erases", erases.total, &kinds)?;
    row("Unsynchronized erases", flicker.unsynced_erases, &[])?;
    let faults =
        [("unbalanced", dec2026.unbalanced), ("clears inside", flicker.clears_inside_sync)];
    row("Synchronized updates", dec2026.begin, &faults)?;
    row("Markers", events.total, &[("outside an update", events.unwrapped)])?;
    let label = "Duplicate markers";
    match (events.markers_present, events.duplicates_exact) {
        (true, true) => row(label, events.duplicates, &[]),
        (true, false) => writeln!(out, "{label}  not measurable (at least {})", events.duplicates),
        (false, _) => writeln!(out, "{label}  not measurable (no markers)"),
    }
}
