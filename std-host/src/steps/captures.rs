//! The files of a capture, which are named `<name>.screen.<ending>`.

use std::io;

use serde_json::json;

use crate::driver::Driver;
use crate::snapshot::Snapshot;
use crate::svg::Svg;

/// Each ending, with the content of its file.
pub(crate) fn texts(driver: &mut Driver) -> io::Result<[(&'static str, String); 3]> {
    let (exit, snapshot) = (driver.exit_status().ok().flatten(), Snapshot::of(driver.screen()));
    let text =
        snapshot.lines.iter().fold(snapshot.heading() + "\n", |text, line| text + line + "\n");
    let mut json = serde_json::to_value(snapshot)?;
    json["exit"] =
            exit.map(|exit| json!({"code": exit.code(), "exitCode": exit.code(), "signal": exit.signal_name()})).into();
    Ok([
        ("txt", text),
        ("json", format!("{json:#}\n")),
        ("svg", Svg::new(driver.screen()).to_string()),
    ])
}

/// Whether a run could have written a file of this name.
pub(crate) fn is_capture(file: &str) -> bool {
    let Some((name, "txt" | "json" | "svg" | "png")) = file.rsplit_once(".screen.") else {
        return false;
    };
    let is_numbered = name.split_once('-').is_some_and(|(number, _)| number.parse::<u8>().is_ok());
    is_numbered || ["final", "failure"].contains(&name)
}
