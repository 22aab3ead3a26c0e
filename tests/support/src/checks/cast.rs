//! The reader of recordings: over splits, against serde_json, and after the writer.

use std::io::{self, Read};
use std::time::Duration;

use glasstty::screen::Size;
use glasstty_host::recording::{CastWriter, Event, Reader};

/// The size at the start, the output, and each resize with its place in the output.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Played(pub Option<Size>, pub Vec<u8>, pub Vec<(usize, Size)>);

const STAMP: &[u8] = b"\x1b_bk;";

/// The first byte chooses the reads.
pub fn cast(data: &[u8]) {
    let Some((&read, file)) = data.split_first() else { return };
    let read = usize::from(read).max(1);
    let played = play(file);
    let trickled = play(Trickle(file, read));
    // Damaged packed data has several faults, and the reads decide which of them is met first.
    // A first stamp cannot be dropped whole once its ESC has been given alone.
    let splits_stamp = read == 1 && file.starts_with(STAMP);
    assert!(
        trickled == played
            || splits_stamp
            || (is_wrapped(file) && trickled.is_err() && played.is_err()),
        "{trickled:?} {played:?}"
    );
    match (played, with_serde_json(file)) {
        (Ok(Played(None, output, _)), None) if !is_wrapped(file) => assert_eq!(output, file),
        (played, Some(expected)) => assert_eq!(played, Ok(expected)),
        _ => {}
    }

    let size = Size::new(3, 7);
    let mut writer = CastWriter::new(Vec::new(), size).unwrap();
    file.chunks(read).for_each(|piece| writer.output(Duration::ZERO, piece).unwrap());
    let written = writer.finish().unwrap();
    let expected = Played(Some(size), String::from_utf8_lossy(file).as_bytes().into(), Vec::new());
    assert_eq!(play(&written[..]).as_ref(), Ok(&expected));
    assert_eq!(with_serde_json(&written), Some(expected));
}

/// Whether the file has a layer that the reader takes off: gzip, zstd, a byte-order mark, script's lines or stamps.
fn is_wrapped(file: &[u8]) -> bool {
    let marks: [&[u8]; 7] = [
        b"\x1F\x8B",
        b"\x28\xB5\x2F\xFD",
        b"P*M\x18",
        b"\xFF\xFE",
        b"\xFE\xFF",
        b"\xEF\xBB\xBF",
        b"Script started",
    ];
    let holds = |part: &[u8]| file.windows(part.len()).any(|window| window == part);
    let parts: [&[u8]; 6] = [STAMP, b"[COMMAND=", b"[TERM=", b"[TTY=", b"[COLUMNS=", b"[<"];
    marks.iter().any(|mark| file.starts_with(mark)) || parts.into_iter().any(holds)
}

pub(super) fn play(source: impl Read) -> Result<Played, String> {
    let mut reader = Reader::new(source).map_err(|error| error.to_string())?;
    let mut played = Played(reader.size(), Vec::new(), Vec::new());
    while let Some(event) = reader.next_event().map_err(|error| error.to_string())? {
        match event {
            Event::Output(bytes) => played.1.extend(bytes),
            Event::Resize(size) => played.2.push((played.1.len(), size)),
            other => panic!("{other:?}"),
        }
    }
    Ok(played)
}

/// What a cast holds, if it is one that any reader would take.
fn with_serde_json(file: &[u8]) -> Option<Played> {
    let mut lines = str::from_utf8(file).ok()?.lines();
    let header: serde_json::Value =
        serde_json::from_str(lines.next().filter(|line| !line.contains('\r'))?).ok()?;
    let cells = |key: &str| header[key].as_u64()?.try_into().ok();
    let size = |rows, columns| {
        if rows == 0 && columns == 0 { Size::default() } else { Size::new(rows, columns) }
    };
    let mut played = Played(Some(size(cells("height")?, cells("width")?)), Vec::new(), Vec::new());
    (header["version"] == 2 && ["term", "stdout"].iter().all(|key| header.get(key).is_none()))
        .then_some(())?;
    for line in lines {
        let (_, code, data): (f64, &str, String) = serde_json::from_str(line).ok()?;
        // The reader has a limit on what comes before the data.
        (line.match_indices('"').nth(2)?.0 < 1000).then_some(())?;
        if code == "o" {
            played.1.extend(data.bytes());
        } else if code == "r" {
            let (columns, rows) = data.split_once('x')?;
            played.2.push((played.1.len(), size(rows.parse().ok()?, columns.parse().ok()?)));
        }
    }
    Some(played)
}

/// A source that gives at most this many bytes at a time.
pub(super) struct Trickle<'a>(pub &'a [u8], pub usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}
