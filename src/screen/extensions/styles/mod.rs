//! The styles extension: the shapes and colours of underlines, and hyperlinks.

mod extras_table;
mod links;
#[cfg(feature = "alloc")]
mod shown_links;

use core::fmt;
use core::ops::Range;

use crate::scanner::{Csi, Flow};
use crate::screen::Interpreter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::extensions::words::CELL_BYTES;
use crate::screen::glyph::Extras;
use crate::screen::grid::Cell;
use crate::screen::grid::extras::{ExtrasTable, resolve};
use crate::screen::style::extended_color;
use crate::screen::{Link, Options, Screen, Style};
use crate::storage::Storage;
use extras_table::HEADER_CELLS;
use links::Links;

pub(in crate::screen) const HYPERLINK: u16 = 8;

impl Extension {
    /// The shapes and colours of underlines, and hyperlinks (OSC 8).
    ///
    /// The screen can show up to `styles` different styles with a link or an underline colour, at
    /// 12 bytes each; further text is shown without. Links have a ring of `link_bytes`, where each
    /// takes its length and some 18 bytes, and the newest overwrite the oldest. Both are rounded down,
    /// to a power of two of 12-byte cells. A screen on the heap finds room for all that it shows.
    pub const fn styles(styles: usize, link_bytes: usize) -> Self {
        let (table, ring) = (power_of_two(styles, 16), power_of_two(link_bytes / CELL_BYTES, 24));
        Self {
            group: Group::Styles,
            cells: HEADER_CELLS + table + links::cells(ring),
            table,
            scratch: ring,
            handle,
        }
    }
}

/// From 16 up to the given power.
const fn power_of_two(wanted: usize, highest: u32) -> usize {
    let power = (wanted | 16).ilog2();
    1 << if power < highest { power } else { highest }
}

impl<S: Storage<Cell>> Screen<S> {
    /// Where a link of this screen or of its history leads. `None` once newer links have taken its
    /// place, which on the [heap](Self::on_heap) does not happen while the link is on the screen.
    ///
    /// The text is the program's: free of control characters, but otherwise unchecked. Show it to
    /// the user before you open it.
    pub fn uri(&self, link: Link) -> Option<impl fmt::Display> {
        self.link_text(link, false)
    }

    pub(in crate::screen) fn link_text(
        &self,
        link: Link,
        with_parameters: bool,
    ) -> Option<impl fmt::Display> {
        let cells = self.pool().get(self.state.options.link_ring()?)?;
        let in_ring = Links::new(cells).text(link, with_parameters);
        #[cfg(feature = "alloc")]
        let in_ring = shown_links::or_copy(in_ring, self.heap.as_ref(), link, with_parameters);
        in_ring
    }
}

impl Options {
    /// Where in the pool the links are.
    pub(in crate::screen) fn link_ring(&self) -> Option<Range<usize>> {
        let (extension, place) = self.find(Group::Styles)?;
        Some(place.start + HEADER_CELLS + extension.table..place.end)
    }
}

/// The parameters and the URI of a link, if the ring still has them.
pub(in crate::screen) fn link_in_ring(ring: &[Cell], link: Link) -> Option<impl fmt::Display> {
    Links::new(ring).text(link, true)
}

fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>, place: Range<usize>) -> Option<Flow> {
    if !matches!(
        event,
        Event::Sgr(_)
            | Event::OscStart(HYPERLINK)
            | Event::OscData(HYPERLINK, _)
            | Event::OscEnd(HYPERLINK, _)
    ) {
        return None;
    }
    let len = screen.state.options.find(Group::Styles)?.0.table;
    let (mut pen, mut extras) = resolve(&screen.pool, screen.state.pen);
    let ring = place.start + HEADER_CELLS + len..place.end;
    #[cfg(feature = "alloc")]
    if let Event::OscStart(_) = event {
        screen.copy_shown_links(ring.clone());
    }
    let mut links = Links::new(&mut screen.pool[ring]);
    match *event {
        Event::Sgr(csi) => {
            pen.apply_sgr(csi);
            apply_underlines(csi, &mut pen, &mut extras);
        }
        Event::OscEnd(_, end) if end.is_complete() => {
            extras.link = links.commit().map_or(0, |link| link.0)
        }
        _ => {
            match *event {
                Event::OscData(_, data) => links.stage(data),
                _ => links.begin(),
            }
            return Some(Flow::Continue);
        }
    }
    set_pen(screen, place.start, len, pen, extras);
    Some(Flow::Continue)
}

fn set_pen(screen: &mut Interpreter<'_>, start: usize, len: usize, pen: Style, extras: Extras) {
    screen.state.pen = pen;
    screen.collect_spilled();
    let Interpreter { state, pool, grid, hidden, .. } = screen;
    if extras != Extras::NONE {
        extras_table::note_pens(&mut pool[start..], len, state.pens());
        state.pen = extras_table::attach(pool, start, [grid, hidden], pen, extras);
        extras_table::note_pens(&mut pool[start..], len, state.pens());
        state.ledger.extras = Some(ExtrasTable { start, attach: extras_table::attach });
    }
}

/// The part of an SGR that the screen leaves out. A reset does not end a link.
fn apply_underlines(csi: Csi<'_>, pen: &mut Style, extras: &mut Extras) {
    let (mut values, mut joined) =
        (if csi.values().is_empty() { &[0] } else { csi.values() }, csi.colons());
    let mut shape = None;
    while let [code, rest @ ..] = values {
        let subs = &rest[..rest.len().min(joined.trailing_ones() as usize)];
        let (color, taken) = if matches!(code, 38 | 48 | 58) {
            extended_color(subs, rest)
        } else {
            (None, subs.len())
        };
        match (code, subs) {
            (0, _) => {
                shape = None;
                extras.underline = 0;
            }
            (4, [number @ 2..=5, ..]) => shape = Some(u32::from(*number)),
            (4 | 24, _) => shape = None,
            (21, _) => shape = Some(2),
            (58, _) => extras.underline = color.unwrap_or(extras.underline),
            (59, _) => extras.underline = 0,
            _ => {}
        }
        values = rest.get(taken..).unwrap_or_default();
        joined = joined >> 1 >> taken;
    }
    if let Some(shape) = shape {
        pen.set_underline(shape);
    }
}
