//! One session, saved in each format and packed in each way, always plays the same.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use glasstty::screen::Size;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use super::cast::{Played, Trickle, play};

/// The first bytes choose the form, the reads and a place to cut. A bar ends each piece of output.
pub fn recording(data: &[u8]) {
    let Some((&[format, layers, read, cut], output)) = data.split_first_chunk() else { return };
    let output = String::from_utf8_lossy(output);
    let (file, expected) = save(format, &Vec::from_iter(output.split('|')));
    let file = match layers % 4 {
        0 => utf16(&file, u16::to_le_bytes),
        1 => utf16(&file, u16::to_be_bytes),
        _ => file.into_bytes(),
    };
    let pack = [<[u8]>::to_vec, gzip, zstd][usize::from(layers / 4 % 3)];
    // Packed files may be joined end to end.
    let (first, second) = file.split_at(usize::from(cut).min(file.len()));
    let packed = if layers < 128 { pack(&file) } else { [pack(first), pack(second)].concat() };
    assert_eq!(play(Trickle(&packed, usize::from(read).max(1))), Ok(expected));

    let (whole, kept) = (pack(&file), 4 + usize::from(cut));
    if whole != file && kept < whole.len() {
        assert!(play(&whole[..kept]).is_err(), "a cut file passes for a whole one");
    }
}

fn save(format: u8, pieces: &[&str]) -> (String, Played) {
    let (size, output) = (Size::new(3, 7), pieces.concat());
    let is_indented = format & 8 != 0;
    let line_end = if format & 16 == 0 { "\n" } else { "\r\n" };
    let spell = |value: serde_json::Value| {
        let text = if is_indented { format!("{value:#}\n") } else { format!("{value}\n") };
        text.replace('\n', line_end)
    };
    let events =
        pieces.iter().flat_map(|piece| [json!([0.5, "o", piece]), json!([0.5, "i", piece])]);
    let with_events =
        |header| String::from_iter([header].into_iter().chain(events.clone()).map(spell));
    let file = match format % 8 {
        // With a sequence first, it cannot be taken for another kind of file.
        0 if !output.contains("\x1b_bk;")
            && output.get(253..).is_none_or(|rest| !rest.contains("ustar")) =>
        {
            let raw = format!("\x1b[m{output}");
            return (raw.clone(), Played(None, raw.into(), Vec::new()));
        }
        1 if !output.contains("ustar") => format!(
            "Script started on 2024-01-02 03:04:05+00:00 [TTY=\"pts\" COLUMNS=\"7\" LINES=\"3\"]\n{output}\n\
             Script done on 2024-01-02 03:04:06+00:00 [COMMAND_EXIT_CODE=\"0\"]\n"
        ),
        2 | 3 => {
            let frames = Vec::from_iter(pieces.iter().map(|piece| json!([0.5, piece])));
            let (header, frames) = (r#""version":1,"width":7,"height":3"#, spell(frames.into()));
            match format % 2 {
                0 => format!(r#"{{{header},"stdout":{frames}}}"#),
                _ => format!(r#"{{"stdout":{frames},{header}}}"#),
            }
        }
        4 | 5 => with_events(json!({"version": 3, "term": {"cols": 7, "rows": 3}})),
        _ => with_events(json!({"version": 2, "width": 7, "height": 3})),
    };
    (file, Played(Some(size), output.into(), Vec::new()))
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}
