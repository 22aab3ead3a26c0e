//! The rule for blinks, done naively: whole screens are compared after every event. It also finds the
//! rows that go blank, for the [model of flashes](super::flashes).

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use glasstty::blinks::{Blink, Blinks, Cause, Flash, Receiver};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Color, Options, Screen, Size};
use glasstty::storage::CappedVec;

use super::flashes::{Blanked, Flashes, FoundFlash, Ink};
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
    "\r\n", "\r\n", "\x1b[9S", "\x1b[7m", "\x1b[m", "\x1b[m", "\x1b[2K", "\x1b[2J", "\x1b[?2026h", "     ",
    "äöüß", "äöüßäöüßäöüß",
];
const DELAYS: [u64; 8] = [0, 1, 9, 10, 100, 250, 501, 1001];

#[derive(Debug)]
pub struct Step {
    /// Below 16: mostly a read after one of the delays, but also a key or a resize.
    pub action: u8,
    pub pieces: Vec<&'static str>,
}

/// A blink: its cause, its places, its start, its duration and its offset.
pub type FoundBlink = (Cause, Vec<(u16, u16)>, Duration, Duration, u64);

#[derive(Debug, Default, PartialEq)]
pub struct Found {
    pub blinks: Vec<FoundBlink>,
    pub flashes: Vec<FoundFlash>,
    pub layout_jumps: usize,
}

impl Receiver for Found {
    fn blink(&mut self, blink: &Blink<'_>) {
        let places = Vec::from_iter(
            blink.runs().flat_map(|(row, columns)| columns.map(move |column| (row, column))),
        );
        assert_eq!(places.len(), blink.cells() as usize);
        self.blinks.push((blink.cause(), places, blink.start(), blink.duration(), blink.offset()));
    }

    fn flash(&mut self, flash: &Flash<'_>) {
        let rows = flash.blanked_rows().collect();
        self.flashes.push((
            flash.cause(),
            rows,
            flash.cells(),
            flash.start(),
            flash.duration(),
            flash.offset(),
        ));
    }

    fn layout_jump(&mut self) {
        self.layout_jumps += 1;
    }
}

/// Returns what the model finds, which the counter must find too, whole and byte by byte.
pub fn check(steps: &[Step], size: Size, honours_updates: bool) -> Found {
    let options = Options::FIRMWARE.with_extensions(TIGHT);
    let options = {
        let mut options = options;
        options.alternate_buffer = steps.len().is_multiple_of(2);
        options.marks = 999;
        options.ignores_updates = !honours_updates;
        options
    };
    let screen = Screen::on_heap(size, options);
    let has_times = !steps.len().is_multiple_of(7);
    let mut model = Model::new(screen.clone(), honours_updates, has_times);
    steps.iter().for_each(|step| model.step(step));
    model.flashes.close();
    model.found.flashes = model.flashes.found;
    for chunk_size in [usize::MAX, 1] {
        let (found, text) = count(steps, screen.clone(), has_times, chunk_size);
        assert_eq!(text, model.screen.to_string());
        assert_eq!(found, model.found, "in chunks of {chunk_size}");
    }
    model.found
}

fn start(has_times: bool) -> Duration {
    Duration::from_secs(if has_times { 3 } else { 0 })
}

/// The control keeps a REP after it from repeating whatever is then before the cursor.
fn resize(screen: &mut HeapScreen) {
    Scanner::new().feed(b"\0", &mut screen.sink(&mut ()).unwrap());
    let Size { rows, columns, .. } = screen.size();
    screen
        .resize(Size::new(if rows > 3 { rows - 2 } else { rows + 3 }, columns ^ 1), &mut ())
        .unwrap();
}

fn count(
    steps: &[Step],
    mut screen: HeapScreen,
    has_times: bool,
    chunk_size: usize,
) -> (Found, String) {
    let mut blinks = Blinks::new(CappedVec::new(usize::MAX));
    let (mut scanner, mut now, mut found) = (Scanner::new(), start(has_times), Found::default());
    for Step { action, pieces } in steps {
        if *action >= 14 {
            blinks.note_input(now, &screen, &mut found);
        }
        if *action == 15 {
            resize(&mut screen);
        }
        if has_times {
            now += Duration::from_millis(DELAYS[usize::from(*action) % DELAYS.len()]);
            blinks.begin_read(now, &screen, &mut found);
        }
        for chunk in pieces.concat().as_bytes().chunks(chunk_size) {
            let mut watch = blinks.watch(&screen, chunk, &mut found).unwrap();
            scanner.feed(chunk, &mut screen.sink_with(&mut (), &mut watch).unwrap());
        }
        blinks.end_read(&screen, &mut found);
    }
    blinks.show_open_flash(&screen, &mut found);
    let flashes = found.flashes.iter().filter(|_| found.flashes.len() >= 3);
    let cells = found
        .blinks
        .iter()
        .map(|blink| blink.1.len() as u64)
        .chain(flashes.map(|flash| flash.2.into()));
    assert_eq!(blinks.cells(), cells.sum::<u64>());
    (found, screen.to_string())
}

type HeapScreen = Screen<CappedVec<Cell>>;
type Place = (u16, u16);
/// The places that show a character.
type Picture = BTreeMap<Place, String>;

struct Loss {
    text: String,
    /// `None` if an update has only moved the text.
    cause: Option<Cause>,
    time: Duration,
    offset: u64,
}

/// The screen before an event, and where that event is in the stream.
struct Before {
    screen: HeapScreen,
    picture: Picture,
    ink: Ink,
    offset: u64,
}

struct Model {
    screen: HeapScreen,
    honours_updates: bool,
    has_times: bool,
    is_after_space: bool,
    now: Duration,
    burst_began: Duration,
    /// When the answer to a recent key began, the row of the cursor before it, and whether it was a resize.
    input: Option<(Duration, u16, bool)>,
    /// The time of that key, until there is output.
    unanswered_at: Option<Duration>,
    offset: u64,
    last_escape: u64,
    update_began: Option<Duration>,
    has_update_scrolled: bool,
    losses: BTreeMap<Place, Loss>,
    /// The picture when the screen last came to rest, with what has come back since.
    rested: Picture,
    rested_ink: Ink,
    flashes: Flashes,
    found: Found,
}

impl Model {
    fn new(screen: HeapScreen, honours_updates: bool, has_times: bool) -> Self {
        Self {
            screen,
            honours_updates,
            has_times,
            is_after_space: false,
            now: start(has_times),
            burst_began: start(has_times),
            input: None,
            unanswered_at: None,
            offset: 0,
            last_escape: 0,
            update_began: None,
            has_update_scrolled: false,
            losses: BTreeMap::new(),
            rested: Picture::new(),
            rested_ink: Ink::new(),
            flashes: Flashes::default(),
            found: Found::default(),
        }
    }

    fn step(&mut self, Step { action, pieces }: &Step) {
        if *action >= 14 {
            self.losses.clear();
            self.input = Some((self.now, self.screen.cursor().row, *action == 15));
            self.unanswered_at = Some(self.now);
            self.flashes.note_input(self.now);
        }
        if *action == 15 {
            resize(&mut self.screen);
            self.is_after_space = false;
            self.rested.clear();
            self.rested_ink.clear();
        }
        if self.has_times {
            self.wait(Duration::from_millis(DELAYS[usize::from(*action) % DELAYS.len()]));
        }
        pieces.iter().for_each(|piece| self.piece(piece));
        if self.update_began.is_none() {
            self.settle(&picture(&self.screen));
            self.flashes.look(&ink(&self.screen));
        }
    }

    fn wait(&mut self, delay: Duration) {
        if let (Some(input), Some(at)) = (&mut self.input, self.unanswered_at)
            && self.now + delay - at <= Duration::from_secs(1)
        {
            input.0 = self.now + delay;
        }
        self.input.take_if(|(at, ..)| self.now + delay - *at > Duration::from_millis(250));
        let is_pause = delay >= Duration::from_millis(10);
        match self.update_began {
            Some(began) if self.now + delay - began > Duration::from_secs(1) => self.end_update(),
            None if is_pause => self.rest(),
            _ => {}
        }
        self.now += delay;
        if is_pause {
            self.burst_began = self.now;
        }
        self.flashes.begin_read(self.now);
        self.losses.retain(|_, loss| self.now - loss.time <= Duration::from_millis(500));
    }

    fn piece(&mut self, piece: &str) {
        self.unanswered_at = None;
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
            None if sequence == "\x1b[9S" => (0..9).for_each(|_| self.event("\x1b[S", self.offset)),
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
        let screen = self.screen.clone();
        let before = &Before { picture: picture(&screen), ink: ink(&screen), screen, offset };
        if matches!(event, "\x1b[?2026h" | "\x1bP=1s\x1b\\")
            && self.honours_updates
            && self.update_began.is_none()
        {
            self.settle(&before.picture);
            self.flashes.look(&before.ink);
            self.rest();
            self.update_began = Some(self.now);
            self.has_update_scrolled = false;
        }
        self.is_after_space = event == " ";
        self.screen.forget_changes();
        feed(&mut self.screen, event);
        let last = event.chars().last().filter(|_| event.starts_with("\x1b["));
        let shift =
            matches!(last, Some('L' | 'M')).then(|| Shift::of(&before.screen, event)).flatten();
        let scroll = self.screen.scrolls().next();
        if self.update_began.is_some() {
            self.has_update_scrolled |= shift.is_some() || scroll.is_some();
            if matches!(event, "\x1b[?2026l" | "\x1bP=2s\x1b\\" | "\x1bc") {
                self.end_update();
            }
            return;
        }
        let has_scrolled = self.screen.rows().filter(|row| row.has_changed()).count() > 1;
        match (event, last, shift, scroll) {
            (.., Some(shift), _) => self.shift_lines(before, &shift),
            (.., Some(scroll)) => self.scroll(before, scroll.rows, scroll.count > 0),
            (" ", ..) if !before.screen.modes().insert && !has_scrolled => {
                self.erase(before, Cause::Spaces, false)
            }
            (_, Some('K' | 'X'), ..) => self.erase(before, Cause::EraseLine, false),
            (_, Some('J'), ..) | ("\x1b[?3h", ..) => {
                self.erase(before, Cause::EraseDisplay, event == "\x1b[1J")
            }
            ("\x1bc", ..) | (_, Some('z'), ..) => self.rewrite(before, Cause::EraseDisplay),
            _ if event.contains("?1049") || event.contains("?47") => {
                self.rewrite(before, Cause::BufferSwitch)
            }
            _ => {}
        }
    }

    /// The rows are erased from the top down, or with `is_cursor_first`, that of the cursor before the others.
    fn erase(&mut self, before: &Before, cause: Cause, is_cursor_first: bool) {
        let (after, ink_after, mut ink) =
            (picture(&self.screen), ink(&self.screen), before.ink.clone());
        let is_blanked = |row: u16| {
            !before.ink[usize::from(row)].is_empty() && ink_after[usize::from(row)].is_empty()
        };
        let mut rows = Vec::from_iter(0..self.screen.size().rows);
        rows.sort_by_key(|&row| is_cursor_first && row != self.screen.cursor().row);
        let is_lost = |place: &Place| !after.contains_key(place);
        if before.picture.keys().any(is_lost) || rows.iter().any(|&row| is_blanked(row)) {
            self.settle(&before.picture);
        }
        self.lose(before, cause, is_lost);
        for row in rows {
            if is_blanked(row) {
                let blanked = match cause {
                    Cause::Spaces => self.blanked_by_space(before, row),
                    _ => self.blanked(before, row, cause, characters(&before.picture, row)),
                };
                self.flashes.blank(row, blanked, &ink);
                self.flashes.count_inked_rows(&ink);
            }
            ink[usize::from(row)] = ink_after[usize::from(row)].clone();
        }
    }

    fn rewrite(&mut self, before: &Before, cause: Cause) {
        let (after, ink) = (picture(&self.screen), ink(&self.screen));
        self.settle(&before.picture);
        self.flashes.look(&before.ink);
        self.lose(before, cause, |place| !after.contains_key(place));
        for (row, _) in (0..)
            .zip(before.ink.iter().zip(&ink))
            .filter(|(_, (old, new))| !old.is_empty() && new.is_empty())
        {
            let blanked = self.blanked(before, row, cause, characters(&before.picture, row));
            self.flashes.blank(row, blanked, &ink);
        }
        self.flashes.count_inked_rows(&ink);
    }

    fn scroll(&mut self, before: &Before, rows: Range<u16>, is_up: bool) {
        // Text may have been printed before the scroll, so the rows that stay are taken from after it.
        let (mut ink, region) = (ink(&self.screen), usize::from(rows.start)..usize::from(rows.end));
        let leaving = if is_up { rows.start } else { rows.end - 1 };
        if is_up {
            ink[region].rotate_right(1)
        } else {
            ink[region].rotate_left(1)
        }
        ink[usize::from(leaving)] = before.ink[usize::from(leaving)].clone();
        self.flashes.look(&ink);
        let before = &Before {
            ink,
            screen: before.screen.clone(),
            picture: before.picture.clone(),
            offset: self.last_escape,
        };
        if !does_erasing_ink(&self.screen)
            && self.blank_if_emptied(before, 0..self.screen.size().rows, &[leaving], Cause::Scroll)
        {
            self.flashes.count_inked_rows(&before.ink);
        }
    }

    fn shift_lines(&mut self, before: &Before, Shift { rows, columns, deleted }: &Shift) {
        let (after, ink) = (picture(&self.screen), ink(&self.screen));
        self.settle(&before.picture);
        self.flashes.look(&before.ink);
        let has_text =
            |row: u16| after.range((row, columns.start)..(row, columns.end)).next().is_some();
        self.losses.retain(|(row, _), _| !rows.contains(row) || !has_text(*row));
        let is_lost = |place: &Place| {
            deleted.contains(&place.0) && !has_text(place.0) && !after.contains_key(place)
        };
        self.lose(before, Cause::DeleteLines, is_lost);
        if columns.len() < self.screen.size().columns.into() || does_erasing_ink(&self.screen) {
            return;
        }
        if !self.blank_if_emptied(before, rows.clone(), deleted, Cause::DeleteLines) {
            for row in rows.clone() {
                if !ink[usize::from(row)].is_empty() {
                    self.flashes.withdraw(row);
                } else if deleted.contains(&row) && !before.ink[usize::from(row)].is_empty() {
                    self.flashes.blank(
                        row,
                        self.blanked(before, row, Cause::DeleteLines, 0),
                        &before.ink,
                    );
                }
            }
        }
        self.flashes.count_inked_rows(&before.ink);
    }

    fn blank_if_emptied(
        &mut self,
        before: &Before,
        area: Range<u16>,
        leaving: &[u16],
        cause: Cause,
    ) -> bool {
        let inked =
            Vec::from_iter(area.clone().filter(|&row| !before.ink[usize::from(row)].is_empty()));
        let is_emptied = !inked.is_empty() && inked.iter().all(|row| leaving.contains(row));
        if is_emptied {
            // A deletion has been settled before its losses.
            if cause == Cause::Scroll {
                self.settle(&before.picture);
            }
            for row in area {
                if inked.contains(&row) || self.rested_ink(row) > 0 {
                    self.flashes.blank(row, self.blanked(before, row, cause, 0), &before.ink);
                }
            }
        }
        is_emptied
    }

    fn lose(&mut self, before: &Before, cause: Cause, is_lost: impl Fn(&Place) -> bool) {
        for (place, text) in before.picture.iter().filter(|(place, _)| is_lost(place)) {
            let loss = Loss {
                text: text.clone(),
                cause: Some(cause),
                time: self.now,
                offset: before.offset,
            };
            self.losses.insert(*place, loss);
        }
    }

    /// The event takes so many characters from the row.
    fn blanked(&self, before: &Before, row: u16, cause: Cause, characters: usize) -> Blanked {
        let inked = before.ink[usize::from(row)].len().max(self.earlier_ink(row));
        Blanked {
            cause,
            cells: if characters >= 3 { characters } else { inked },
            offset: before.offset,
            space: None,
        }
    }

    fn blanked_by_space(&self, before: &Before, row: u16) -> Blanked {
        let (ink, cursor) = (&before.ink[usize::from(row)], before.screen.cursor());
        let first = *ink.first().unwrap();
        let is_on_right_half = ink.len() > 1
            && (self.screen.cursor().column > first + 1
                || (cursor.row, cursor.column) == (row, first + 1));
        Blanked {
            cause: Cause::Spaces,
            cells: self.earlier_ink(row).max(1),
            offset: self
                .losses_in_burst(row)
                .map(|loss| loss.offset)
                .min()
                .unwrap_or(before.offset),
            space: Some(first + u16::from(is_on_right_half)),
        }
    }

    fn losses_in_burst(&self, row: u16) -> impl Iterator<Item = &Loss> {
        let in_row = self.losses.range((row, 0)..(row + 1, 0)).map(|(_, loss)| loss);
        in_row.filter(|loss| loss.time >= self.burst_began)
    }

    fn rested_ink(&self, row: u16) -> usize {
        self.rested_ink.get(usize::from(row)).map_or(0, |columns| columns.len().min(3))
    }

    fn earlier_ink(&self, row: u16) -> usize {
        self.losses_in_burst(row)
            .count()
            .max(characters(&self.rested, row))
            .max(self.rested_ink(row))
    }

    fn end_update(&mut self) {
        self.update_began = None;
        let (picture, ink) = (picture(&self.screen), ink(&self.screen));
        let rows = 0..self.screen.size().rows;
        let moved = Vec::from_iter(rows.clone().filter(|&row| self.has_moved(row, &picture)));
        self.settle(&picture);
        self.flashes.look(&ink);
        for (place, text) in self.rested.iter().filter(|(place, _)| !picture.contains_key(place)) {
            let cause = (!moved.contains(&place.0)).then_some(Cause::SplitUpdate);
            if cause.is_some() || !self.has_update_scrolled {
                let loss =
                    Loss { text: text.clone(), cause, time: self.now, offset: self.last_escape };
                self.losses.insert(*place, loss);
            }
        }
        let may_blank = !self.has_update_scrolled || ink.iter().all(|columns| columns.is_empty());
        for row in rows
            .filter(|row| may_blank && !moved.contains(row) && ink[usize::from(*row)].is_empty())
        {
            if self.rested_ink(row) > 0 {
                let cells = self.earlier_ink(row);
                let blanked = Blanked {
                    cause: Cause::SplitUpdate,
                    cells,
                    offset: self.last_escape,
                    space: None,
                };
                self.flashes.blank(row, blanked, &ink);
            }
        }
        self.flashes.count_inked_rows(&ink);
        self.rest();
    }

    /// Whether most of what the row lacks since the last rest is new in the same columns of another row.
    fn has_moved(&self, row: u16, picture: &Picture) -> bool {
        let gone = self
            .rested
            .range((row, 0)..(row + 1, 0))
            .filter(|(place, _)| !picture.contains_key(place));
        (0..self.screen.size().rows).filter(|&other| other != row).any(|other| {
            let telling = gone
                .clone()
                .filter(|((_, column), text)| self.rested.get(&(other, *column)) != Some(text));
            let found = telling
                .clone()
                .filter(|((_, column), text)| picture.get(&(other, *column)) == Some(text));
            2 * found.count() > telling.count()
        })
    }

    fn rest(&mut self) {
        let picture = picture(&self.screen);
        for (place, _) in
            picture.iter().filter(|(place, text)| self.rested.get(place) != Some(text))
        {
            self.losses.retain(|lost, _| lost.0 != place.0);
        }
        self.rested = picture;
        self.rested_ink = ink(&self.screen);
    }

    /// For how long text in this row may have been away because of a key or a resize.
    fn excused_time(&self, row: u16, picture: &Picture) -> Duration {
        let [old, new] =
            [&self.rested, picture].map(|picture| picture.range((row, 0)..(row + 1, 0)));
        match self.input {
            Some((.., true)) => Duration::MAX,
            Some((_, cursor_row, _)) if row == cursor_row || !old.eq(new) => {
                Duration::from_millis(10)
            }
            _ => Duration::ZERO,
        }
    }

    fn settle(&mut self, picture: &Picture) {
        let (settled, left): (BTreeMap<_, _>, _) = std::mem::take(&mut self.losses)
            .into_iter()
            .partition(|(place, _)| picture.contains_key(place));
        self.losses = left;
        let same =
            Vec::from_iter(settled.iter().filter(|(place, loss)| picture[place] == loss.text));
        let excused =
            Vec::from_iter((0..self.screen.size().rows).map(|row| self.excused_time(row, picture)));
        self.rested.extend(same.iter().map(|(place, loss)| (**place, loss.text.clone())));
        let runs = same.chunk_by(|(left, _), (right, _)| (left.0, left.1 + 1) == **right);
        let is_excused =
            |((row, _), loss): &(&Place, &Loss)| self.now - loss.time < excused[usize::from(*row)];
        let mut cells = Vec::from_iter(
            runs.filter(|run| run.len() >= 3 && !run.iter().all(is_excused)).flatten(),
        );
        cells.sort_by_key(|(_, loss)| loss.cause.map(|cause| cause as u8));
        for blink in cells.chunk_by(|(_, one), (_, other)| one.cause == other.cause) {
            let start = blink.iter().map(|(_, loss)| loss.time).min().unwrap();
            let offset = blink.iter().map(|(_, loss)| loss.offset).min().unwrap();
            let places = blink.iter().map(|(place, _)| **place).collect();
            let Some(cause) = blink[0].1.cause else {
                self.found.layout_jumps += 1;
                continue;
            };
            self.found.blinks.push((cause, places, start, self.now - start, offset));
            self.flashes.note_blink();
        }
    }
}

/// What DL or IL moves, and which of those rows it deletes.
struct Shift {
    rows: Range<u16>,
    columns: Range<u16>,
    deleted: Vec<u16>,
}

impl Shift {
    /// Tries the event on a screen that has another letter in each row.
    fn of(screen: &HeapScreen, event: &str) -> Option<Self> {
        let mut screen = screen.clone();
        for row in 1..=screen.size().rows {
            feed(&mut screen, &format!("\x1b[{};{row};1;{row};999$x", 64 + row));
        }
        let before = picture(&screen);
        feed(&mut screen, event);
        let after = picture(&screen);
        let changed =
            Vec::from_iter(before.keys().filter(|place| after.get(place) != before.get(place)));
        let (first, last) = (changed.first()?, changed.last()?);
        let rows = first.0..last.0 + 1;
        let is_kept = |row: u16| {
            rows.clone().any(|other| after.get(&(other, first.1)) == before.get(&(row, first.1)))
        };
        let deleted = rows.clone().filter(|&row| !is_kept(row)).collect();
        Some(Self { rows, columns: first.1..last.1 + 1, deleted })
    }
}

fn feed(screen: &mut HeapScreen, output: &str) {
    Scanner::new().feed(output.as_bytes(), &mut screen.sink(&mut ()).unwrap());
}

fn does_erasing_ink(screen: &HeapScreen) -> bool {
    let mut screen = screen.clone();
    feed(&mut screen, "\x1b[2J");
    !ink(&screen)[0].is_empty()
}

fn picture(screen: &HeapScreen) -> Picture {
    let mut picture = Picture::new();
    for (row, cells) in (0..).zip(screen.rows()) {
        for (column, glyph) in cells.glyphs().filter(|(_, glyph)| glyph.to_string() != " ") {
            (0..glyph.width()).for_each(|half| {
                _ = picture.insert((row, column + half), format!("{half}{glyph}"))
            });
        }
    }
    picture
}

fn characters(picture: &Picture, row: u16) -> usize {
    picture.range((row, 0)..(row + 1, 0)).count()
}

fn ink(screen: &HeapScreen) -> Ink {
    let inked_columns = |row: glasstty::screen::Row<'_>| {
        let inked = row.glyphs().filter(|(_, glyph)| {
            glyph.style().background() != Color::Default
                || glyph.style().is_inverse()
                || glyph.to_string() != " "
        });
        inked.flat_map(|(column, glyph)| column..column + glyph.width()).collect()
    };
    screen.rows().map(inked_columns).collect()
}
