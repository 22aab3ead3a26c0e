//! A painter on a display in memory, whose picture is checked against a full repaint.

use std::ops::Range;
use std::time::Duration;

use embedded_graphics::mono_font::MonoFont;
use glasstty::graphics::{Painter, Panel, Source};
use glasstty::screen::{Position, Size};
use glasstty::storage::{CappedVec, Storage};

use crate::framebuffer::Framebuffer;

/// What a display can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kit {
    pub scrolls: bool,
    /// The words of memory.
    pub memory: usize,
}

impl Kit {
    pub const PLAIN: Self = Self { scrolls: false, memory: 0 };
    pub const SCROLLING: Self = Self { scrolls: true, memory: 0 };
    pub const MEMORY: Self = Self { scrolls: false, memory: 3 * 24 * 80 };
    pub const BOTH: Self = Self { scrolls: true, ..Self::MEMORY };
    /// The last has too little memory.
    pub const ALL: [Self; 5] = [
        Self::PLAIN,
        Self::SCROLLING,
        Self::MEMORY,
        Self::BOTH,
        Self { scrolls: true, memory: 40 },
    ];
}

pub struct Easel {
    pub painter: Painter<'static>,
    pub panel: Panel<Framebuffer, CappedVec<u32>>,
    pub now: Duration,
    pub selection: Option<Range<Position>>,
    font: &'static MonoFont<'static>,
    size: Size,
}

impl Easel {
    pub fn new(size: Size, font: &'static MonoFont<'static>, kit: Kit) -> Self {
        // What the memory holds at first must not matter, even if it looks like blanks.
        let mut memory = CappedVec::new(kit.memory);
        memory.try_grow(300);
        memory.slice_mut().iter_mut().step_by(3).for_each(|word| *word = b' '.into());
        let mut panel = Panel::new(Framebuffer::new(size, font)).with_memory(memory);
        if kit.scrolls {
            panel = panel.with_scrolling(Framebuffer::scroll_to);
        }
        Self {
            painter: Painter::new(font),
            panel,
            now: Duration::ZERO,
            selection: None,
            font,
            size,
        }
    }

    /// Returns how many cells were drawn.
    pub fn draw(&mut self, source: &mut impl Source) -> usize {
        let (size, display) = (source.screen().size(), self.panel.display_mut());
        if std::mem::replace(&mut self.size, size) != size {
            *display = Framebuffer { top: display.top, ..Framebuffer::new(size, self.font) };
        }
        (display.budget, display.windows) = (usize::MAX, 0);
        self.painter.set_selection(self.selection.clone());
        self.painter.draw(source, &mut self.panel, self.now).unwrap();
        let cell = self.font.character_size.width * self.font.character_size.height;
        (usize::MAX - self.panel.display().budget).div_ceil(cell as usize)
    }

    /// If a synchronized update is open, nothing may be drawn until it has lasted too long. That time then passes.
    pub fn wait_out_update(&mut self, source: &mut impl Source) {
        if source.screen().modes().synchronized_output {
            assert_eq!(self.draw(source), 0);
            self.now += glasstty::screen::LONGEST_UPDATE;
        }
    }

    /// Draws, and asserts that the picture is that of a full repaint.
    pub fn check(&mut self, source: &mut impl Source) -> usize {
        let cells = self.draw(source);
        let mut fresh = Self {
            selection: self.selection.clone(),
            ..Self::new(self.size, self.font, Kit::PLAIN)
        };
        if fresh.draw(source) > 0 {
            assert!(
                self.picture() == fresh.picture(),
                "{:#?}\n{:#?}",
                self.sketch(),
                fresh.sketch()
            );
        }
        cells
    }

    /// The time of the last drawing on an SPI bus at 40 MHz: 11 bytes for a window, and 2 for a pixel.
    pub fn bus_time(&self) -> Duration {
        let Framebuffer { windows, budget, .. } = self.panel.display();
        Duration::from_nanos(200) * (11 * windows + 2 * (usize::MAX - budget)) as u32
    }

    pub fn picture(&self) -> Vec<[u8; 3]> {
        self.panel.display().picture()
    }

    pub fn sketch(&self) -> Vec<String> {
        self.panel.display().sketch()
    }
}
