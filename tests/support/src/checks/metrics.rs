//! The metrics and the detector, over splits and pauses, and against the reference parser's events.

use std::collections::HashSet;

use glasstty::detect::{Detector, Finding, Rules};
use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::Scanner;

use crate::oracles::events::{Event, Header, Recorder, reads};

/// Stands for text, so that a short input can span the 4 KiB that a repaint may take.
const FILLER: u8 = b'*';

/// The first bytes choose the reads, the pauses and the markers' storage.
pub fn metrics(data: &[u8]) {
    let Some((&[first, second, pauses, slots], input)) = data.split_first_chunk() else { return };
    let spread = |&byte: &u8| vec![byte; if byte == FILLER { 500 } else { 1 }];
    let input = Vec::from_iter(input.iter().flat_map(spread).take(20_000));
    let storage = usize::from(slots) * 32;

    let whole = measure(&input, &[usize::MAX], 0, storage);
    let (sizes, pauses) = ([first.into(), second.into()], u64::from_le_bytes([pauses; 8]));
    assert_eq!(measure(&input, &sizes, pauses, storage), whole);
    compare_with_events(&input, &whole.0);
}

fn measure(
    input: &[u8],
    sizes: &[usize],
    pauses: u64,
    storage: usize,
) -> (Report, Option<Finding>) {
    let (mut scanner, mut storage, mut shown) = (Scanner::new(), vec![0xA5; storage], 0);
    let pauser = Recorder { pauses, ..Recorder::default() };
    let mut sinks = (Metrics::new(&mut storage[..]), Detector::new(Rules::HEURISTIC), pauser);
    for mut read in reads(input, sizes) {
        while !read.is_empty() {
            read = &read[scanner.feed(read, &mut sinks)..];
            sinks.2.paused = false;
            shown = shown.max(sinks.1.undecided_from());
            assert!(shown <= sinks.2.consumed as u64);
        }
    }
    scanner.finish(&mut sinks);
    let finding = sinks.1.finding_when_drained();
    assert!(finding.is_none_or(|finding| shown <= finding.offset), "evidence was let through");
    (sinks.0.report(), finding)
}

fn compare_with_events(input: &[u8], report: &Report) {
    let events = crate::oracles::scanner::parse(input);
    let count = |is_counted: &dyn Fn(&Event) -> bool| {
        events.iter().filter(|e| is_counted(e)).count() as u64
    };
    let count_csi = |is_counted: &dyn Fn(&Header) -> bool| {
        count(
            &|event| matches!(event, Event::Csi(csi) if csi.intermediates.is_empty() && is_counted(csi)),
        )
    };
    let erases = |letter: u8, mode: u16| {
        count_csi(&|csi| {
            let first = csi.params.first().and_then(|param| param[0]).unwrap_or(0);
            matches!(csi.marker, None | Some(b'?')) && (csi.final_byte, first) == (letter, mode)
        })
    };
    let plain = |letters: &[u8]| {
        count_csi(&|csi| csi.marker.is_none() && letters.contains(&csi.final_byte))
    };
    let chars = events
        .iter()
        .map(|event| if let Event::Text(text) = event { text.chars().count() } else { 0 });

    let (clears, lines) = (report.full_screen_clears, report.line_erases);
    assert_eq!(
        (report.bytes, report.printable_chars),
        (input.len() as u64, chars.sum::<usize>() as u64)
    );
    assert_eq!(report.control_chars.lf, count(&|event| *event == Event::Control(b'\n')));
    assert_eq!(report.sequences.csi, count(&|event| matches!(event, Event::Csi(_))));
    assert_eq!((report.sgr_changes, report.cursor_moves), (plain(b"m"), plain(b"ABCDEFGHdf")));
    assert_eq!(
        [lines.to_end, lines.to_start, lines.whole],
        [0, 1, 2].map(|mode| erases(b'K', mode))
    );
    assert_eq!([clears.csi_2j, clears.csi_3j], [2, 3].map(|mode| erases(b'J', mode)));
    assert_eq!(clears.ris, count(&|event| *event == Event::Escape(Vec::new(), b'c')));

    let switches = count_csi(&|csi| {
        let is_alternate = |mode: &Option<u16>| matches!(mode, Some(47 | 1047 | 1049));
        csi.marker == Some(b'?')
            && b"hl".contains(&csi.final_byte)
            && csi.params.iter().flatten().any(is_alternate)
    });
    let mut exact = Detector::new(Rules::EXACT);
    Scanner::new().feed(input, &mut exact);
    assert_eq!(exact.finding().is_some(), switches > 0);

    let markers = Vec::from_iter(events.windows(3).filter_map(|events| match events {
        [Event::Start(b']'), Event::Data(data), Event::End(end)] if end.is_complete() => {
            let id = data.strip_prefix(b"697;").filter(|id| !id.starts_with(b"tty-handshake;"))?;
            (id.contains(&b';') || data.len() > 256).then_some(id)
        }
        _ => None,
    }));
    let duplicates = (markers.len() - HashSet::<_>::from_iter(&markers).len()) as u64;
    assert_eq!(report.events.total, markers.len() as u64);
    assert!(report.events.duplicates <= duplicates);
    assert!(report.events.duplicates == duplicates || !report.events.duplicates_exact);
}
