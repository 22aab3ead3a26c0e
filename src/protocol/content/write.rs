//! Writes content as JSON, a character at a time.

use core::fmt::{self, Write};

use crate::protocol::wire::message::spans::{ATTRIBUTES, LINES, LineFlow, PLAIN};
use crate::screen::{Color, Style};

/// Equal neighbouring styles become one span, and what is the default is left out.
#[derive(Clone)]
pub(crate) struct Writer {
    content_type: &'static str,
    /// The style of the span whose text is being written.
    span: Option<Style>,
    has_line: bool,
    has_span: bool,
}

impl Writer {
    /// The most that [`finish`](Self::finish) writes.
    pub(crate) const ENDING_BYTES: usize = r#""}]}]"#.len();

    pub(crate) fn start(
        out: &mut dyn Write,
        content_type: &'static str,
    ) -> Result<Self, fmt::Error> {
        out.write_char(if content_type == PLAIN { '"' } else { '[' })?;
        Ok(Self { content_type, span: None, has_line: false, has_span: false })
    }

    /// Starts a line. Only for `text/lines`.
    pub(crate) fn line(
        &mut self,
        out: &mut dyn Write,
        flow: LineFlow,
        continuation: &mut dyn Iterator<Item = (char, Style)>,
    ) -> fmt::Result {
        self.end_spans(out)?;
        out.write_str(if core::mem::replace(&mut self.has_line, true) { "]},{" } else { "{" })?;
        match flow {
            LineFlow::Char => out.write_str(r#""wrap":"char","#)?,
            LineFlow::Fill => out.write_str(r#""fill":true,"#)?,
            LineFlow::Word | LineFlow::Plain => {}
        }
        for (character, style) in continuation {
            if !self.has_span {
                out.write_str(r#""continuation":["#)?;
            }
            self.character(out, character, style)?;
        }
        if self.has_span {
            self.end_spans(out).and_then(|()| out.write_str("],"))?;
        }
        out.write_str(r#""spans":["#)
    }

    pub(crate) fn character(
        &mut self,
        out: &mut dyn Write,
        character: char,
        style: Style,
    ) -> fmt::Result {
        if self.content_type != PLAIN && self.span != Some(style) {
            out.write_str(if self.span.is_some() { r#""},{"# } else { "{" })?;
            self.span = Some(style);
            self.has_span = true;
            write_style(out, style).and_then(|()| out.write_str(r#""text":""#))?;
        }
        let quoted: &mut [u8] = &mut [0; r#""\u0000""#.len()];
        let len = serde_json_core::to_slice(character.encode_utf8(&mut [0; 4]), quoted)
            .or(Err(fmt::Error))?;
        out.write_str(str::from_utf8(&quoted[1..len - 1]).unwrap_or_default())
    }

    pub(crate) fn finish(mut self, out: &mut dyn Write) -> fmt::Result {
        self.end_spans(out)?;
        out.write_str(match self.content_type {
            PLAIN => "\"",
            LINES if self.has_line => "]}]",
            _ => "]",
        })
    }

    fn end_spans(&mut self, out: &mut dyn Write) -> fmt::Result {
        self.has_span = false;
        self.span.take().map_or(Ok(()), |_| out.write_str("\"}"))
    }
}

/// Writes the member and its comma, unless the style is the default.
fn write_style(out: &mut dyn Write, style: Style) -> fmt::Result {
    let mut before = r#""style":{"#;
    let mut member = |name: &str, value: fmt::Arguments<'_>| {
        write!(out, r#"{}"{name}":{value}"#, core::mem::replace(&mut before, ","))
    };
    for attribute in ATTRIBUTES.iter().filter(|attribute| (attribute.is_set)(style)) {
        member(attribute.name, format_args!("true"))?;
    }
    for (name, color) in [("foreground", style.foreground()), ("background", style.background())] {
        match color {
            Color::Indexed(index) => member(name, format_args!(r#"{{"palette":{index}}}"#))?,
            Color::Rgb(red, green, blue) => {
                member(name, format_args!(r#"{{"rgb":[{red},{green},{blue}]}}"#))?
            }
            Color::Default => {}
        }
    }
    if before == "," { out.write_str("},") } else { Ok(()) }
}
