//! Names each key that is pressed, until Escape: `cargo run --example keys`.
//!
//! It asks for the kitty keyboard protocol, without which Shift+Enter cannot be told from Enter.

use std::io::{self, Write};

use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyboardEnhancementFlags, PopKeyboardEnhancementFlags,
    PushKeyboardEnhancementFlags,
};
use ratatui::crossterm::{execute, terminal};

fn main() -> io::Result<()> {
    let mut out = io::stdout();
    terminal::enable_raw_mode()?;
    let has_protocol = terminal::supports_keyboard_enhancement()?;
    let flags = KeyboardEnhancementFlags::DISAMBIGUATE_ESCAPE_CODES;
    execute!(out, PushKeyboardEnhancementFlags(flags))?;
    write!(out, "Kitty keys: {}\r\n", if has_protocol { "yes" } else { "no" })?;
    loop {
        match event::read()? {
            Event::Key(key) if key.code == KeyCode::Esc => break,
            Event::Key(key) if key.modifiers.is_empty() => write!(out, "{}\r\n", key.code)?,
            Event::Key(key) => write!(out, "{}+{}\r\n", key.modifiers, key.code)?,
            _ => {}
        }
    }
    execute!(out, PopKeyboardEnhancementFlags)?;
    terminal::disable_raw_mode()
}
