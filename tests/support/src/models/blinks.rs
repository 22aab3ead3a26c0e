//! The rule for blinks, done naively: whole screens are compared after every event.

use std::collections::BTreeMap;
use std::time::Duration;

use glasstty::blinks::{Blink, Blinks, Cause};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;

use crate::rigs::screen::TIGHT;

/// Each is text or one sequence, but for the repeated space.
#[rustfmt::skip]
pub const PIECES: &[&str] = &[
    "abcd", "abcd", "abcd", "abcd", "ab cdef", "xbcd", "é界界", "e\u{301}bc", "\u{301}", "z",
    " ", "    ", "    ", " \x1b[3b", "\x1b[2b", "a  ",
    "\r", "\r", "\r", "\r", "\x1b[H", "\x1b[H", "\x1b[H", "\n", "\x1b[A", "\x1b[2;3H", "\x1b[99;99H", "\x08",
    "\x1b[K", "\x1b[2K", "\x1b[1K", "\x1b[3X", "\x1b[J", "\x1b[1J", "\x1b[2J", "\x1b[3J", "\x1b[?2K", "\x1bc",
    "\x1b[M", "\x1b[L", "\x1b[9M", "\x1b[S", "\x1b[T", "\x1bM", "\x1b[2;3r", "\x1b[r", "\x1b[P", "\x1b[@",
    "\x1b[?1049h", "\x1b[?1049l", "\x1b[?47h", "\x1b[?47l",
    "\x1b[?2026h", "\x1b[?2026l", "\x1b[?2026l", "\x1bP=1s\x1b\\", "\x1bP=2s\x1b\\",
    "\x1b[41m", "\x1b[m", "\x1b[?7l", "\x1b[?7h", "\x1b[4h", "\x1b[4l", "\x1b[4l", "\x1b#8", "\x1b[?2027h",
    "\x1b[1;1;1;4$z", "\x1b[1;1;1;4;1;2;1$v", "\x1b[?69h", "\x1b[2;5s", "\x1b[?69l", "\x1b[?45h",
    "\x1b[?40h", "\x1b[?3h", "\x1b(0", "\x1b(B", "é  界 z",
];
const DELAYS: [u64; 8] = [0, 1, 9, 10, 100, 250, 501, 1001];

#[derive(Debug)]
pub struct Step {
    /// Below 16: mostly a read after one of the delays, but also a key or a resize.
    pub action: u8,
    pub pieces: Vec<&'static str>,
}

/// A blink: its cause, its places, its start, its duration and its offset.
pub type Found = (Cause, Vec<(u16, u16)>, Duration, Duration, u64);

/// Returns the blinks, which the counter must find too, whole and byte by byte.
pub fn check(steps: &[Step], size: Size, honours_updates: bool) -> Vec<Found> {
    let options = Options::FIRMWARE.with_extensions(TIGHT);
    let options = {
        let mut options = options;
        options.alternate_buffer = steps.len().is_multiple_of(2);
        options.marks = 999;
        options.ignores_updates = !honours_updates;
        options
    };
    let screen = Screen::on_heap(size, options);
    let mut model = Model { honours_updates, ..Model::new(screen.clone()) };
    steps.iter().for_each(|step| model.step(step));
    for chunk_size in [usize::MAX, 1] {
        let (found, text) = count(steps, screen.clone(), chunk_size);
        assert_eq!(text, model.screen.to_string());
        assert_eq!(found, model.found, "in chunks of {chunk_size}");
    }
    model.found
}

/// The control keeps a REP after it from repeating whatever is then before the cursor.
fn resize(screen: &mut HeapScreen) {
    Scanner::new().feed(b"\0", &mut screen.sink(&mut ()).unwrap());
    let Size { rows, columns, .. } = screen.size();
    screen
        .resize(Size::new(if rows > 3 { rows - 2 } else { rows + 3 }, columns ^ 1), &mut ())
        .unwrap();
}

fn count(steps: &[Step], mut screen: HeapScreen, chunk_size: usize) -> (Vec<Found>, String) {
    let mut blinks = Blinks::new(CappedVec::new(usize::MAX));
    let (mut scanner, mut now, mut found) =
        (Scanner::new(), Duration::from_secs(3), Vec::<Found>::new());
    let receive = &mut |blink: &Blink| {
        let places = Vec::from_iter(
            blink.runs().flat_map(|(row, columns)| columns.map(move |column| (row, column))),
        );
        assert_eq!(places.len(), blink.cells() as usize);
        found.push((blink.cause(), places, blink.start(), blink.duration(), blink.offset()));
    };
    for Step { action, pieces } in steps {
        if *action >= 14 {
            if *action == 15 {
                resize(&mut screen);
            }
            blinks.forget();
        }
        now += Duration::from_millis(DELAYS[usize::from(*action) % DELAYS.len()]);
        blinks.begin_read(now, &screen, receive);
        for chunk in pieces.concat().as_bytes().chunks(chunk_size) {
            let mut watch = blinks.watch(&screen, chunk, receive).unwrap();
            scanner.feed(chunk, &mut screen.sink_with(&mut (), &mut watch).unwrap());
        }
        blinks.end_read(&screen, receive);
    }
    assert_eq!(blinks.cells(), found.iter().map(|found| found.1.len() as u64).sum::<u64>());
    (found, screen.to_string())
}

type HeapScreen = Screen<CappedVec<Cell>>;
type Place = (u16, u16);
/// The places that show a character.
type Picture = BTreeMap<Place, String>;

struct Loss {
    text: String,
    cause: Cause,
    time: Duration,
    offset: u64,
}

struct Model {
    screen: HeapScreen,
    honours_updates: bool,
    is_after_space: bool,
    now: Duration,
    offset: u64,
    last_escape: u64,
    update_began: Option<Duration>,
    losses: BTreeMap<Place, Loss>,
    /// The picture when the screen last came to rest, with what has come back since.
    rested: Picture,
    found: Vec<Found>,
}

impl Model {
    fn new(screen: HeapScreen) -> Self {
        Self {
            screen,
            honours_updates: true,
            is_after_space: false,
            now: Duration::from_secs(3),
            offset: 0,
            last_escape: 0,
            update_began: None,
            losses: BTreeMap::new(),
            rested: Picture::new(),
            found: Vec::new(),
        }
    }

    fn step(&mut self, Step { action, pieces }: &Step) {
        if *action >= 14 {
            self.losses.clear();
        }
        if *action == 15 {
            resize(&mut self.screen);
            self.is_after_space = false;
            self.rested.clear();
        }
        let delay = Duration::from_millis(DELAYS[usize::from(*action) % DELAYS.len()]);
        match self.update_began {
            Some(began) if self.now + delay - began > Duration::from_secs(1) => self.end_update(),
            None if delay >= Duration::from_millis(10) => self.rest(),
            _ => {}
        }
        self.now += delay;
        self.losses.retain(|_, loss| self.now - loss.time <= Duration::from_millis(500));
        pieces.iter().for_each(|piece| self.piece(piece));
        if self.update_began.is_none() {
            self.settle(&self.picture());
        }
    }

    fn piece(&mut self, piece: &str) {
        let (text, sequence) = piece.split_at(piece.find('\x1b').unwrap_or(piece.len()));
        for character in text.chars() {
            self.event(&character.to_string(), self.offset);
            self.offset += character.len_utf8() as u64;
        }
        if sequence.is_empty() {
            return;
        }
        self.last_escape = self.offset;
        match self.repeated_spaces(sequence) {
            Some(count) => {
                (0..count).for_each(|_| self.event(" ", self.offset));
                self.event("\x00", self.offset);
            }
            None => self.event(sequence, self.offset),
        }
        self.last_escape = self.offset + sequence.rfind('\x1b').unwrap() as u64;
        self.offset += sequence.len() as u64;
    }

    fn repeated_spaces(&self, sequence: &str) -> Option<usize> {
        sequence
            .strip_prefix("\x1b[")?
            .strip_suffix('b')?
            .parse()
            .ok()
            .filter(|_| self.is_after_space)
    }

    fn event(&mut self, event: &str, offset: u64) {
        let (before, modes) = (self.picture(), self.screen.modes());
        if matches!(event, "\x1b[?2026h" | "\x1bP=1s\x1b\\")
            && self.honours_updates
            && self.update_began.is_none()
        {
            self.settle(&before);
            self.rest();
            self.update_began = Some(self.now);
        }
        self.is_after_space = event == " ";
        self.screen.forget_changes();
        Scanner::new().feed(event.as_bytes(), &mut self.screen.sink(&mut ()).unwrap());
        if self.update_began.is_some() {
            if matches!(event, "\x1b[?2026l" | "\x1bP=2s\x1b\\" | "\x1bc") {
                self.end_update();
            }
            return;
        }
        let (after, has_margins) =
            (self.picture(), self.screen.dump().to_string().contains("?69h"));
        let has_scrolled = self.screen.rows().filter(|row| row.has_changed()).count() > 1;
        let last = event.chars().last().filter(|_| event.starts_with("\x1b["));
        // The second says whether the places are settled even if nothing is lost.
        let (cause, always_settles) = match (event, last) {
            (" ", _) if !modes.insert && !has_scrolled => (Cause::Spaces, false),
            (_, Some('K' | 'X')) => (Cause::EraseLine, false),
            (_, Some('J')) | ("\x1b[?3h", _) => (Cause::EraseDisplay, false),
            ("\x1bc", _) | (_, Some('z')) => (Cause::EraseDisplay, true),
            (_, Some('L' | 'M')) => (Cause::DeleteLines, has_margins),
            _ if event.contains("?1049") || event.contains("?47") => (Cause::BufferSwitch, true),
            _ => return,
        };
        let only_moves = |row| {
            cause == Cause::DeleteLines && !has_margins && after.keys().any(|place| place.0 == row)
        };
        let lost =
            before.iter().filter(|(place, _)| !after.contains_key(place) && !only_moves(place.0));
        let lost = Vec::from_iter(lost);
        if always_settles || !lost.is_empty() {
            self.settle(&before);
        }
        for (place, text) in lost {
            self.losses.insert(*place, Loss { text: text.clone(), cause, time: self.now, offset });
        }
    }

    fn end_update(&mut self) {
        self.update_began = None;
        let picture = self.picture();
        self.settle(&picture);
        for (place, text) in self.rested.iter().filter(|(place, _)| !picture.contains_key(place)) {
            let loss = Loss {
                text: text.clone(),
                cause: Cause::SplitUpdate,
                time: self.now,
                offset: self.last_escape,
            };
            self.losses.insert(*place, loss);
        }
        self.rest();
    }

    fn rest(&mut self) {
        let picture = self.picture();
        for (place, _) in
            picture.iter().filter(|(place, text)| self.rested.get(place) != Some(text))
        {
            self.losses.retain(|lost, _| lost.0 != place.0);
        }
        self.rested = picture;
    }

    fn settle(&mut self, picture: &Picture) {
        let (settled, left): (BTreeMap<_, _>, _) = std::mem::take(&mut self.losses)
            .into_iter()
            .partition(|(place, _)| picture.contains_key(place));
        self.losses = left;
        let same =
            Vec::from_iter(settled.iter().filter(|(place, loss)| picture[place] == loss.text));
        self.rested.extend(same.iter().map(|(place, loss)| (**place, loss.text.clone())));
        let runs = same.chunk_by(|(left, _), (right, _)| (left.0, left.1 + 1) == **right);
        let mut cells = Vec::from_iter(runs.filter(|run| run.len() >= 3).flatten());
        cells.sort_by_key(|(_, loss)| loss.cause as u8);
        for blink in cells.chunk_by(|(_, one), (_, other)| one.cause == other.cause) {
            let start = blink.iter().map(|(_, loss)| loss.time).min().unwrap();
            let offset = blink.iter().map(|(_, loss)| loss.offset).min().unwrap();
            let places = blink.iter().map(|(place, _)| **place).collect();
            self.found.push((blink[0].1.cause, places, start, self.now - start, offset));
        }
    }

    fn picture(&self) -> Picture {
        let mut picture = Picture::new();
        for (row, cells) in (0..).zip(self.screen.rows()) {
            for (column, glyph) in cells.glyphs().filter(|(_, glyph)| glyph.to_string() != " ") {
                (0..glyph.width()).for_each(|half| {
                    _ = picture.insert((row, column + half), format!("{half}{glyph}"))
                });
            }
        }
        picture
    }
}
