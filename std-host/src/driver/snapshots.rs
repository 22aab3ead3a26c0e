//! The screen as a text that is kept in a file, and compared with that.

use std::collections::HashMap;
use std::fmt::{Display, Write as _};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, iter};

use glasstty::screen::Style;
use regex::Regex;

use super::page::{Page, Window, composed, trimmed};
use super::query::compile;
use super::retry::Attempt;
use super::{Driver, Error, ErrorKind, Region, styles};
use crate::files::decode;
use crate::files::{Kind, at, check_overwrite};
use crate::report::HeapScreen;
use crate::text::visible;

const MASK: &str = "<mask>";
const STYLES: &str = "--- styles";
/// A style for each cell of the largest screen takes less.
const MAX_FILE_BYTES: u64 = 128 << 20;
/// An error shows no more of a diff than this.
const DIFF_LINES: usize = 200;
/// An assertion that may wait writes a new snapshot once that has stayed the same for this long.
const NEW_SNAPSHOT_REST: Duration = Duration::from_secs(1);

/// The screen that each snapshot file stands for in a run that updates them. The flows of a suite share it.
pub(crate) type SeenSnapshots = Arc<Mutex<HashMap<PathBuf, String>>>;

/// What a snapshot holds. By default that is the text of the whole screen.
#[derive(Clone, Debug, Default)]
pub struct SnapshotForm {
    has_styles: bool,
    masks: Vec<Regex>,
    region: Option<Region>,
}

impl SnapshotForm {
    /// The text of the whole screen.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line for each stretch that is not in the default style, so that a highlight that has moved is a difference.
    #[must_use]
    pub fn with_styles(self) -> Self {
        Self { has_styles: true, ..self }
    }

    /// Puts `<mask>` in the place of each match of a [pattern](super::Query::pattern), however long that is.
    pub fn masking(mut self, pattern: &str) -> Result<Self, Error> {
        compile(pattern).map(|mask| self.masks.push(mask)).map(|()| self)
    }

    /// Holds only this part of the screen.
    #[must_use]
    pub fn within(self, region: Region) -> Self {
        Self { region: Some(region), ..self }
    }

    fn take(&self, screen: &HeapScreen) -> Result<String, Error> {
        // The list of styles tells concealed text from visible text. Without it, only blanks do.
        let reveals = self.has_styles;
        let window = Window { joins_rows: false, reveals, ..Window::of(screen, self.region)? };
        let page = Page::of(screen, &window, |style| {
            !self.has_styles || styles::on_a_space(style).is_empty()
        });
        let (mut text, mut styles) = (String::new(), String::new());
        for (number, row) in
            (1..).zip(self.masked(&page)?.split_inclusive(|&(character, _)| character == '\n'))
        {
            text.extend(row.iter().map(|(character, _)| character));
            if self.has_styles {
                list_styles(&mut styles, number, row);
            }
        }
        let text = normalized(&text);
        Ok(if self.has_styles { format!("{text}{STYLES}\n{styles}") } else { text })
    }

    /// A mask never takes a line feed, so that the rows keep their numbers.
    fn masked(&self, page: &Page) -> Result<Vec<(char, Style)>, Error> {
        let mut is_masked = vec![false; page.text.len()];
        for mask in &self.masks {
            page.matches(mask)?.into_iter().for_each(|range| is_masked[range].fill(true));
        }
        let (mut characters, mut was_masked) = (Vec::new(), false);
        for (offset, character) in page.text.char_indices() {
            let is_masked = is_masked[offset] && character != '\n';
            match (std::mem::replace(&mut was_masked, is_masked), is_masked) {
                (_, false) => characters.push((character, page.cells[offset].0)),
                (false, true) => {
                    characters.extend(MASK.chars().zip(iter::repeat(Style::default())))
                }
                (true, true) => {}
            }
        }
        Ok(characters)
    }
}

/// Each line has the row, the number of the first character in it, the text, and the style.
fn list_styles(list: &mut String, number: usize, row: &[(char, Style)]) {
    let mut stretches: Vec<(usize, usize, String)> = Vec::new();
    for (index, &(character, style)) in row.iter().enumerate() {
        let look =
            if character == ' ' { styles::on_a_space(style) } else { styles::in_words(style) };
        // What a space cannot show does not end a stretch.
        let is_plain_gap =
            |end: usize| row[end..index].iter().all(|&(character, _)| character == ' ');
        match stretches.last_mut() {
            _ if look.is_empty() => {}
            Some((_, end, last)) if *last == styles::in_words(style) && *end == index => {
                *end = index + 1
            }
            Some((_, end, last))
                if *last == look
                    && (*end == index
                        || (styles::on_a_space(style).is_empty() && is_plain_gap(*end))) =>
            {
                *end = index + 1
            }
            _ => stretches.push((index, index + 1, look)),
        }
    }
    for (start, end, look) in stretches {
        let text = String::from_iter(row[start..end].iter().map(|(character, _)| character));
        let _a_string_takes_all = writeln!(list, "{number}:{} |{text}| {look}", start + 1);
    }
}

/// Editors and git change line ends, and strip blanks from the ends of lines and of the file.
fn normalized(text: &str) -> String {
    let text = trimmed(&composed(text).replace("\r\n", "\n"));
    text.trim_end_matches('\n').split_terminator('\n').flat_map(|line| [line, "\n"]).collect()
}

impl Driver {
    /// Catches up, and gives the screen as a text for a snapshot, such as one of the insta crate.
    /// It fails if the program runs and has drawn nothing.
    pub fn snapshot(&mut self, form: &SnapshotForm) -> Result<String, Error> {
        self.catch_up_with_a_picture()?;
        form.take(self.last_screen())
    }

    /// Fails with a diff unless the [snapshot](Self::snapshot) is that in the file, which must exist.
    pub fn assert_snapshot(
        &mut self,
        file: impl AsRef<Path>,
        form: &SnapshotForm,
    ) -> Result<(), Error> {
        let (file, snapshot) = (file.as_ref(), self.snapshot(form)?);
        let name = file.display();
        if self.updates_snapshots {
            let snapshot = self.wait_to_update(file, form, snapshot)?;
            return self.update_snapshot(file, snapshot).map_err(Error::for_good);
        } else if !file.exists() {
            let cause = format!("the snapshot {name} does not exist; --update-snapshots writes it");
            return Err(self.error(ErrorKind::Mismatch, cause).for_good());
        }
        let cause = format!("the screen differs from the snapshot {name}");
        self.ensure_same(&read(file)?, &snapshot, cause)
    }

    /// Lets [`assert_snapshot`](Self::assert_snapshot) write a file that is missing or differs, and pass.
    ///
    /// Inside [`eventually`](Self::eventually), a file that differs is written only once the timeout has
    /// come, and a missing one once the snapshot has stayed the same for a second.
    pub fn set_update_snapshots(&mut self, updates: bool) {
        self.updates_snapshots = updates;
    }

    /// An assertion that may wait must not store a frame that it would have waited past.
    fn wait_to_update(
        &mut self,
        file: &Path,
        form: &SnapshotForm,
        mut snapshot: String,
    ) -> Result<String, Error> {
        if self.attempt == Attempt::Only {
            return Ok(snapshot);
        }
        let stored = {
            let _no_flow_is_writing = self.seen_snapshots.lock();
            file.exists().then(|| read(file)).transpose()?
        };
        let (deadline, mut since) = (self.deadline(), Instant::now());
        while stored.as_ref() != Some(&snapshot) {
            let until =
                if stored.is_some() { deadline } else { deadline.min(since + NEW_SNAPSHOT_REST) };
            if !(self.pump(until, deadline)? && self.finish_frame(deadline)?) {
                break;
            }
            let next = form.take(self.last_screen())?;
            if next != snapshot {
                snapshot = next;
                since = Instant::now();
            }
        }
        Ok(snapshot)
    }

    fn update_snapshot(&mut self, file: &Path, snapshot: String) -> Result<(), Error> {
        let (name, seen) = (file.display(), Arc::clone(&self.seen_snapshots));
        // While this is held, no other flow of the suite reads a file that is half written.
        let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        let failed = |error| Error::new(ErrorKind::Io, at(file)(error));
        if let Some(earlier) = file.canonicalize().ok().and_then(|path| seen.get(&path)) {
            let cause = format!("this run has already put another screen into the snapshot {name}");
            return self.ensure_same(earlier, &snapshot, cause);
        }
        if !file.exists() || read(file)? != snapshot {
            let checked = check_overwrite(file, Kind::Snapshot, iter::empty::<&Path>());
            checked.map_err(|error| Error::new(ErrorKind::Io, error))?;
            write(file, &snapshot).map_err(failed)?;
            self.observe(format!("The snapshot {name} was written."));
        }
        seen.insert(file.canonicalize().map_err(failed)?, snapshot);
        Ok(())
    }

    fn ensure_same(&self, stored: &str, snapshot: &str, cause: impl Display) -> Result<(), Error> {
        self.ensure(stored == snapshot, cause).map_err(|error| {
            error.with_detail(&diff(stored, snapshot)).with_sides(stored, snapshot)
        })
    }
}

fn read(file: &Path) -> Result<String, Error> {
    let stored = decode::read(file, MAX_FILE_BYTES).map(|stored| normalized(&stored));
    stored.map_err(|cause| Error::new(ErrorKind::Io, format_args!("{}{cause}", file.display())))
}

/// The file is written in place, so that it keeps its mode, its owner and every link to it.
fn write(file: &Path, snapshot: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(file, snapshot)
}

fn diff(stored: &str, snapshot: &str) -> String {
    let diff =
        similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(stored, snapshot);
    let text = diff.unified_diff().header("snapshot", "screen").to_string();
    let more = text.lines().nth(DIFF_LINES).map(|_| "...".to_owned());
    Vec::from_iter(text.lines().take(DIFF_LINES).map(visible).chain(more)).join("\n")
}
