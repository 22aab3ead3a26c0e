//! The JSON object at the start of an asciicast.
//!
//! In v2 and v3 the events follow it. In v1 they are inside it, as the frames of its member `stdout`.

use std::io::{self, Read};

use glasstty::screen::Size;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::Theme;
use super::json::{Fault, JsonAhead};

const SIZE_KEYS: [&str; 3] = ["width", "height", "term"];

/// The members that have been read. Only those of the version, the size and the theme keep their values.
#[derive(Default)]
pub(super) struct Header(Value);

/// Where the reading of members has stopped.
pub(super) enum Stop {
    /// After the closing brace.
    End,
    /// After the bracket that opens the frames of v1.
    Frames,
    Fault(Fault),
}

impl Header {
    /// Starts after the opening brace, or after the comma that follows a member.
    pub(super) fn read_members(&mut self, json: &mut JsonAhead<'_, impl Read>) -> io::Result<Stop> {
        while !json.pass(b'}')? {
            let key: String = match json.value()? {
                Ok(key) if json.pass(b':')? => key,
                Ok(_) => return json.missing("`:`").map(Stop::Fault),
                Err(fault) => return Ok(Stop::Fault(fault)),
            };
            if key == "stdout" && self.has_frames_at(json.fork())? {
                json.pass(b'[')?;
                return Ok(Stop::Frames);
            }
            self.0[&key] = Value::Null;
            let value = if key == "version" || key == "theme" || SIZE_KEYS.contains(&&*key) {
                json.value()?
            } else {
                json.value()?.map(|IgnoredAny| Value::Null)
            };
            match value {
                Ok(value) => self.0[&key] = value,
                Err(fault) => return Ok(Stop::Fault(fault)),
            }
            if !json.pass(b',')? && json.next_token()? != Some(b'}') {
                return json.missing("`,` or `}`").map(Stop::Fault);
            }
        }
        Ok(Stop::End)
    }

    pub(super) fn version(&self) -> Option<f64> {
        self.0["version"].as_f64()
    }

    /// It stands at the top in v2, and inside `term` in v3.
    pub(super) fn theme(&self) -> Option<Result<Theme, String>> {
        let places = [&self.0["term"]["theme"], &self.0["theme"]];
        places.into_iter().find(|theme| !theme.is_null()).map(Theme::read)
    }

    pub(super) fn member_count(&self) -> usize {
        self.0.as_object().map_or(0, |members| members.len())
    }

    pub(super) fn mentions_size(&self) -> bool {
        SIZE_KEYS.iter().any(|key| self.0.get(key).is_some())
    }

    /// Whether the version, the width and the height are all there, as numbers.
    pub(super) fn is_complete(&self) -> bool {
        self.version().is_some() && self.dimensions().iter().all(|(_, cells)| cells.is_number())
    }

    /// The terminal's size, or what is wrong with the header.
    pub(super) fn check(&self, has_frames: bool) -> Result<Size, String> {
        match (self.version().ok_or("the header's `version` must be 1, 2 or 3")?, has_frames) {
            (1.0, true) | (2.0 | 3.0, false) => {}
            (1.0, false) => {
                return Err("this is asciicast v1, but it has no frames in `stdout`".into());
            }
            (2.0 | 3.0, true) => return Err("only asciicast v1 has frames in `stdout`".into()),
            (other, _) => {
                return Err(format!("this is asciicast v{other}; only v1 to v3 can be read"));
            }
        }
        let [rows, columns] = self.dimensions().map(|(key, cells)| {
            let cells = cells.as_f64().filter(|&cells| f64::from(cells as u16) == cells);
            cells.map(|cells| cells as u16).ok_or(format!(
                "the header's size is damaged: `{key}` must be a whole number up to 65,535"
            ))
        });
        Ok(recorded_size(rows?, columns?))
    }

    fn dimensions(&self) -> [(&'static str, &Value); 2] {
        match &self.0["term"] {
            term @ Value::Object(_) => [("term.rows", &term["rows"]), ("term.cols", &term["cols"])],
            _ => ["height", "width"].map(|key| (key, &self.0[key])),
        }
    }

    /// Other JSON has members called `stdout` too.
    fn has_frames_at(&self, mut json: JsonAhead<'_, impl Read>) -> io::Result<bool> {
        let may_be_a_cast =
            self.mentions_size() || self.version().is_some() || self.member_count() == 0;
        Ok(may_be_a_cast
            && json.pass(b'[')?
            && ((self.version() == Some(1.0) && self.mentions_size())
                || string_after_time(&mut json)?))
    }
}

/// Passes `[time,`, and says whether a string follows, as in an event or a frame.
pub(super) fn string_after_time(json: &mut JsonAhead<'_, impl Read>) -> io::Result<bool> {
    Ok(json.pass(b'[')?
        && matches!(json.next_token()?, Some(b'0'..=b'9'))
        && json.value::<f64>()?.is_ok()
        && json.pass(b',')?
        && json.next_token()? == Some(b'"'))
}

/// A PTY that was given no size has 0 by 0, and programs in it assume the usual one.
pub(super) fn recorded_size(rows: u16, columns: u16) -> Size {
    if (rows, columns) == (0, 0) { Size::default() } else { Size::new(rows, columns) }
}
