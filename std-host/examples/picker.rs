//! A small ratatui program to test flows with: `cargo run --example picker`.
//!
//! Its inline viewport makes crossterm ask for the cursor's position, and wait for the answer.

use std::io;

use ratatui::crossterm::event::{self, Event, KeyCode};
use ratatui::style::Style;
use ratatui::widgets::{Block, List, ListState};
use ratatui::{DefaultTerminal, TerminalOptions, Viewport};

const FRUIT: [&str; 3] = ["apple", "banana", "cherry"];

fn main() -> io::Result<()> {
    let options = TerminalOptions { viewport: Viewport::Inline(FRUIT.len() as u16 + 2) };
    let mut terminal = ratatui::try_init_with_options(options)?;
    let choice = pick(&mut terminal);
    terminal.clear()?;
    ratatui::crossterm::terminal::disable_raw_mode()?;
    println!("You picked {}.", choice?.unwrap_or("nothing"));
    Ok(())
}

fn pick(terminal: &mut DefaultTerminal) -> io::Result<Option<&'static str>> {
    let list = List::new(FRUIT).block(Block::bordered().title("Pick a fruit"));
    let list = list.highlight_symbol("> ").highlight_style(Style::new().green().bold());
    let mut state = ListState::default().with_selected(Some(0));
    loop {
        terminal.draw(|frame| frame.render_stateful_widget(&list, frame.area(), &mut state))?;
        let Event::Key(key) = event::read()? else { continue };
        match key.code {
            KeyCode::Up => state.select_previous(),
            KeyCode::Down => state.select_next(),
            KeyCode::Enter => return Ok(state.selected().map(|index| FRUIT[index])),
            KeyCode::Esc => return Ok(None),
            _ => {}
        }
    }
}
