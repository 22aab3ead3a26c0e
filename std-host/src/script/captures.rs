//! The files of a capture, which are named `<name>.screen.<ending>`.

use std::io;

use serde_json::{Value, json};

use crate::driver::Driver;
use crate::pty::ExitStatus;
use crate::report::ScreenText;
use crate::report::Svg;

pub(crate) const ENDINGS: [&str; 3] = ["txt", "json", "svg"];

/// Each ending, with the content of its file.
pub(crate) fn texts(driver: &mut Driver) -> io::Result<Vec<(&'static str, String)>> {
    let (exit, snapshot) =
        (driver.peek_status().ok().flatten(), ScreenText::of(driver.last_screen()));
    let text =
        snapshot.lines.iter().fold(snapshot.heading() + "\n", |text, line| text + line + "\n");
    let mut json = serde_json::to_value(snapshot)?;
    json["exit"] = exit.map(exit_json).into();
    let contents = [text, format!("{json:#}\n"), Svg::new(driver.last_screen()).to_string()];
    Ok(ENDINGS.into_iter().zip(contents).collect())
}

/// The code has two names, since other tools read one or the other.
pub(crate) fn exit_json(exit: ExitStatus) -> Value {
    json!({"code": exit.code(), "exitCode": exit.code(), "signal": exit.signal_name()})
}
