//! The scanner's events as owned values, with adjacent slices joined.

use glasstty::scanner::{Csi, Discard, Escape, Flow, Scanner, Sink, StringEnd, StringStart, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub marker: Option<u8>,
    pub params: Vec<Vec<Option<u16>>>,
    pub intermediates: Vec<u8>,
    pub final_byte: u8,
    pub overflowed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Text(String),
    Control(u8),
    Csi(Header),
    Escape(Vec<u8>, u8),
    /// The byte after ESC, for any string but a DCS.
    Start(u8),
    Dcs(Header),
    Data(Vec<u8>),
    End(StringEnd),
    Discarded(Discard),
}

pub fn push_joined(events: &mut Vec<Event>, event: Event) {
    match (events.last_mut(), event) {
        (Some(Event::Text(text)), Event::Text(more)) => text.push_str(&more),
        (Some(Event::Data(data)), Event::Data(more)) => data.extend(more),
        (_, event) => events.push(event),
    }
}

/// Records events, and checks what each must be by itself.
#[derive(Debug, Default)]
pub struct Recorder {
    pub events: Vec<Event>,
    /// Bit `n % 64` says whether to pause at event `n`.
    pub pauses: u64,
    pub paused: bool,
    pub consumed: usize,
    pub finished: usize,
}

impl Recorder {
    fn record(&mut self, event: Event) -> Flow {
        assert!(!self.paused, "an event after a pause");
        push_joined(&mut self.events, event);
        self.paused = self.pauses & 1 != 0;
        self.pauses = self.pauses.rotate_right(1);
        if self.paused { Flow::Pause } else { Flow::Continue }
    }
}

impl Sink for Recorder {
    fn text(&mut self, text: Text<'_>) -> Flow {
        let run = str::from_utf8(text.as_str().as_bytes()).unwrap();
        assert!(!run.is_empty());
        assert_eq!(text.is_ascii(), run.is_ascii());
        assert_eq!(text.char_count(), run.chars().count());
        self.record(Event::Text(run.to_owned()))
    }

    fn control(&mut self, code: u8) -> Flow {
        self.record(Event::Control(code))
    }

    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.record(Event::Csi(header(csi)))
    }

    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.record(Event::Escape(escape.intermediates().to_vec(), escape.final_byte()))
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.record(match start {
            StringStart::Osc => Event::Start(b']'),
            StringStart::Apc => Event::Start(b'_'),
            StringStart::Pm => Event::Start(b'^'),
            StringStart::Sos => Event::Start(b'X'),
            StringStart::Dcs(csi) => Event::Dcs(header(csi)),
        })
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        assert!(!data.is_empty());
        self.record(Event::Data(data.to_vec()))
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        self.record(Event::End(end))
    }

    fn discarded(&mut self, why: Discard) -> Flow {
        self.record(Event::Discarded(why))
    }

    fn consumed(&mut self, bytes: usize) {
        self.consumed += bytes;
    }

    fn finished(&mut self) {
        self.finished += 1;
    }
}

fn header(csi: Csi<'_>) -> Header {
    let params: Vec<Vec<Option<u16>>> = csi
        .params()
        .map(|param| [param.value()].into_iter().chain(param.sub_params()).collect())
        .collect();
    let flat: Vec<u16> = params.iter().flatten().map(|value| value.unwrap_or(0)).collect();
    assert_eq!(csi.values(), flat);
    Header {
        marker: csi.private_marker(),
        params,
        intermediates: csi.intermediates().to_vec(),
        final_byte: csi.final_byte(),
        overflowed: csi.overflowed(),
    }
}

/// Cuts `input` into reads whose sizes go round `sizes`.
pub fn reads<'a>(mut input: &'a [u8], sizes: &[usize]) -> impl Iterator<Item = &'a [u8]> {
    sizes.iter().cycle().map_while(move |&size| {
        let read = input.split_off(..size.max(1).min(input.len()))?;
        (!read.is_empty()).then_some(read)
    })
}

/// The real scanner's events, for these sizes of read and these pauses.
pub fn scan(input: &[u8], sizes: &[usize], pauses: u64) -> Vec<Event> {
    let mut recorder = Recorder { pauses, ..Recorder::default() };
    let mut scanner = Scanner::new();
    for read in reads(input, sizes) {
        // A copy, so that a sanitizer sees any access beyond the read.
        let copy = read.to_vec();
        let mut rest = &copy[..];
        while !rest.is_empty() {
            rest = &rest[scanner.feed(rest, &mut recorder)..];
            assert!(std::mem::take(&mut recorder.paused) || rest.is_empty());
        }
    }
    scanner.finish(&mut recorder);
    assert_eq!((recorder.consumed, recorder.finished), (input.len(), 1));
    recorder.events
}
