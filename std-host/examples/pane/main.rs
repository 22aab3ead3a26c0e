//! A shell in a pane of a ratatui program: `cargo run --example pane [PROGRAM [ARGUMENT...]]`.
//!
//! | To | Use |
//! |---|---|
//! | Scroll back | The wheel, Shift+PageUp and Shift+PageDown |
//! | Select and copy | Dragging: by words after a double click, by lines after a triple click, a rectangle with Alt |
//! | Search | Alt+/ and the text; then Enter or Up, and Down; Escape ends it |
//! | Jump between prompts, if the shell marks them | Shift+Up and Shift+Down |
//! | Copy the last command's output | Alt+O |
//!
//! The border shows the title, and counts the bells. The pane closes when its program exits.

mod input;
mod picture;

use std::io;
use std::time::{Duration, Instant};

use anyhow::Result;
use glasstty::events::Event;
use glasstty::screen::{CursorShape, Modes, Size};
use glasstty::terminal::{HeapTerminal, Terminal};
use glasstty_host::pty::{Command, Output, Session};
use ratatui::DefaultTerminal;
use ratatui::crossterm::cursor::SetCursorStyle;
use ratatui::crossterm::{event, execute};
use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::Block;

use input::Input;
use picture::Picture;

const HISTORY_ROWS: usize = 10_000;
/// How long output is taken in before the next look at the keyboard, and the next picture.
const FRAME: Duration = Duration::from_millis(10);

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let program = arguments.next().or_else(|| std::env::var_os("SHELL")).unwrap_or("sh".into());
    let mut outer = ratatui::try_init()?;
    execute!(
        io::stdout(),
        event::EnableMouseCapture,
        event::EnableBracketedPaste,
        event::EnableFocusChange
    )?;
    let ended = run(Command::new(program).args(arguments), &mut outer);
    execute!(
        io::stdout(),
        event::DisableMouseCapture,
        event::DisableBracketedPaste,
        event::DisableFocusChange,
        SetCursorStyle::DefaultUserShape
    )?;
    ratatui::try_restore()?;
    ended
}

fn run(command: &mut Command, outer: &mut DefaultTerminal) -> Result<()> {
    let size = size_of(inside(outer.get_frame().area()));
    let mut pane = Pane {
        session: command.size(size).spawn()?,
        terminal: Terminal::on_heap(size, HISTORY_ROWS),
        bells: 0,
        input: Input::default(),
        picture: Picture::default(),
    };
    while let Some(mut has_news) = pane.take_output()? {
        while event::poll(Duration::ZERO)? {
            outer.autoresize()?;
            pane.take_input(event::read()?, inside(outer.get_frame().area()))?;
            has_news = true;
        }
        if has_news {
            pane.draw(outer)?;
        }
    }
    Ok(())
}

struct Pane {
    session: Session,
    terminal: HeapTerminal,
    bells: u32,
    input: Input,
    picture: Picture,
}

impl Pane {
    /// Whether there was output in this frame, or `None` once the program has ended.
    fn take_output(&mut self) -> Result<Option<bool>> {
        let (end, mut has_output) = (Instant::now() + FRAME, false);
        loop {
            let output = match self.session.read(Some(end))? {
                Output::Bytes(bytes) => bytes.to_vec(),
                Output::TimedOut => return Ok(Some(has_output)),
                _ => return Ok(None),
            };
            self.process(&output)?;
            has_output = true;
        }
    }

    fn process(&mut self, output: &[u8]) -> Result<()> {
        Ok(self.terminal.process(output, |event| match event {
            // A program that asks and never reads the answers is no reason to close the pane.
            Event::Reply(bytes) => _ = self.session.write(bytes),
            Event::Bell => self.bells += 1,
            _ => {}
        })?)
    }

    fn take_input(&mut self, event: event::Event, area: Rect) -> Result<()> {
        if size_of(area) != self.terminal.screen().size() {
            self.terminal.resize(size_of(area))?;
            self.session.resize(size_of(area))?;
            // The program may have asked for a report of each new size.
            self.process(&[])?;
        }
        Ok(self.session.write(&self.input.handle(event, area, &mut self.terminal))?)
    }

    fn draw(&mut self, outer: &mut DefaultTerminal) -> Result<()> {
        self.picture.update(&mut self.terminal, self.input.search().as_ref());
        let (screen, modes) = (self.terminal.screen(), self.terminal.screen().modes());
        let mut border = Block::bordered().title(screen.title());
        if self.bells > 0 {
            border = border.title(Line::from(format!("bells: {}", self.bells)).right_aligned());
        }
        if let Some(query) = &self.input.query {
            border = border.title_bottom(format!("search: {query}"));
        }
        if self.terminal.is_scrolled_back() {
            let bar = self.terminal.scrollbar();
            border = border.title_bottom(format!("row {} of {}", bar.offset + 1, bar.len));
        }
        outer.draw(|frame| {
            let area = inside(frame.area());
            frame.render_widget(border, frame.area());
            frame.render_widget(&self.picture, area);
            if let Some(cursor) = self.terminal.cursor_cell() {
                frame.set_cursor_position((area.x + cursor.column, area.y + cursor.row));
            }
        })?;
        Ok(execute!(io::stdout(), cursor_style(modes))?)
    }
}

fn inside(border: Rect) -> Rect {
    border.inner(Margin::new(1, 1))
}

fn size_of(area: Rect) -> Size {
    Size::new(area.height.clamp(1, Size::MAX), area.width.clamp(1, Size::MAX))
}

fn cursor_style(modes: Modes) -> SetCursorStyle {
    match (modes.cursor_shape, modes.cursor_blinks) {
        (CursorShape::Bar, true) => SetCursorStyle::BlinkingBar,
        (CursorShape::Bar, false) => SetCursorStyle::SteadyBar,
        (CursorShape::Underline, true) => SetCursorStyle::BlinkingUnderScore,
        (CursorShape::Underline, false) => SetCursorStyle::SteadyUnderScore,
        (_, true) => SetCursorStyle::BlinkingBlock,
        (_, false) => SetCursorStyle::SteadyBlock,
    }
}
