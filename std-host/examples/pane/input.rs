//! Turns crossterm's events into what the pane's program expects, or into scrolling, selecting and searching.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glasstty::screen::{Key, Modifiers, MouseButton, MouseEvent, MouseTracking, Position};
use glasstty::terminal::{HeapTerminal, Search, SelectionUnit};
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};
use ratatui::layout::Rect;

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Debug, Default)]
pub struct Input {
    /// What the user has typed into the search, while that is open.
    pub query: Option<String>,
    /// The last click's place and time, and how many came before it in quick succession.
    click: Option<(Position, Instant, usize)>,
}

impl Input {
    /// Returns the bytes for the program.
    pub fn handle(&mut self, event: Event, area: Rect, terminal: &mut HeapTerminal) -> Vec<u8> {
        let modes = terminal.screen().modes();
        match event {
            Event::Key(key) if key.is_release() || self.take_key(key, terminal) => Vec::new(),
            Event::Key(key) => press(key, terminal).unwrap_or_default(),
            Event::Mouse(mouse) => self.point(mouse, area, terminal).unwrap_or_default(),
            Event::Paste(text) => modes.encode_paste(&text).flatten().copied().collect(),
            Event::FocusGained => modes.encode_focus(true).to_vec(),
            Event::FocusLost => modes.encode_focus(false).to_vec(),
            _ => Vec::new(),
        }
    }

    pub fn search(&self) -> Option<Search> {
        Search::ignoring_case(self.query.as_ref()?).ok()
    }

    /// Returns whether the key is the pane's own.
    fn take_key(&mut self, key: KeyEvent, terminal: &mut HeapTerminal) -> bool {
        let (page, search) = (terminal.screen().size().rows as isize, self.search());
        match (key.modifiers, key.code, &mut self.query) {
            (KeyModifiers::SHIFT, KeyCode::PageUp, _) => terminal.scroll(-page),
            (KeyModifiers::SHIFT, KeyCode::PageDown, _) => terminal.scroll(page),
            (KeyModifiers::SHIFT, KeyCode::Up, _) => return terminal.scroll_to_previous_prompt(),
            (KeyModifiers::SHIFT, KeyCode::Down, _) => return terminal.scroll_to_next_prompt(),
            (KeyModifiers::ALT, KeyCode::Char('o'), _) => {
                let Some(output) = terminal.last_command_output() else { return false };
                terminal.select_range(output);
                copy(terminal);
            }
            (KeyModifiers::ALT, KeyCode::Char('/'), _) => self.query = Some(String::new()),
            (_, _, None) => return false,
            (_, KeyCode::Char(character), Some(query)) => query.push(character),
            (_, KeyCode::Backspace, Some(query)) => _ = query.pop(),
            (_, KeyCode::Enter | KeyCode::Up, _) => {
                _ = search.map(|search| terminal.select_previous_match(&search));
            }
            (_, KeyCode::Down, _) => _ = search.map(|search| terminal.select_next_match(&search)),
            _ => self.query = None,
        }
        true
    }

    fn point(
        &mut self,
        mouse: event::MouseEvent,
        area: Rect,
        terminal: &mut HeapTerminal,
    ) -> Option<Vec<u8>> {
        let button = |button: event::MouseButton| match button {
            event::MouseButton::Left => MouseButton::Left,
            event::MouseButton::Middle => MouseButton::Middle,
            event::MouseButton::Right => MouseButton::Right,
        };
        let at = Position::new(mouse.row.checked_sub(area.y)?, mouse.column.checked_sub(area.x)?);
        let (held, modes) = (modifiers(mouse.modifiers), terminal.screen().modes());
        let event = match mouse.kind {
            _ if at.row >= area.height || at.column >= area.width => return None,
            MouseEventKind::ScrollUp => return Some(terminal.turn_wheel(-1, at, held).collect()),
            MouseEventKind::ScrollDown => return Some(terminal.turn_wheel(1, at, held).collect()),
            MouseEventKind::Down(which) => MouseEvent::Press(button(which)),
            MouseEventKind::Up(which) => MouseEvent::Release(button(which)),
            MouseEventKind::Drag(which) => MouseEvent::Drag(button(which)),
            MouseEventKind::Moved => MouseEvent::Move,
            _ => return None,
        };
        // With Shift, the mouse is the pane's even if the program has asked for it.
        if modes.mouse != MouseTracking::Off && held != Modifiers::SHIFT {
            return Some(modes.encode_mouse(event, at, held).to_vec());
        }
        match event {
            MouseEvent::Press(MouseButton::Left) if held == Modifiers::ALT => {
                terminal.select_rectangle(at);
            }
            MouseEvent::Press(MouseButton::Left) => terminal.select(at, self.unit(at)),
            MouseEvent::Drag(MouseButton::Left) => terminal.extend_selection(at),
            MouseEvent::Release(MouseButton::Left) => copy(terminal),
            _ => {}
        }
        None
    }

    fn unit(&mut self, at: Position) -> SelectionUnit {
        let last =
            self.click.filter(|(place, time, _)| *place == at && time.elapsed() < DOUBLE_CLICK);
        let count = last.map_or(0, |(.., count)| count + 1);
        self.click = Some((at, Instant::now(), count));
        [SelectionUnit::Character, SelectionUnit::Word, SelectionUnit::Line][count % 3]
    }
}

fn press(event: KeyEvent, terminal: &mut HeapTerminal) -> Option<Vec<u8>> {
    let key = match event.code {
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::F(number) => Key::Function(number),
        KeyCode::Enter => Key::Enter,
        KeyCode::Tab | KeyCode::BackTab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Esc => Key::Escape,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Insert => Key::Insert,
        KeyCode::Delete => Key::Delete,
        _ => return None,
    };
    // Typing brings the newest output back into view.
    terminal.scroll_to_bottom();
    Some(terminal.screen().modes().encode_key(key, modifiers(event.modifiers)).to_vec())
}

/// Asks the outer terminal to put the selection on the clipboard.
fn copy(terminal: &HeapTerminal) {
    if let Some(text) = terminal.selected_text() {
        let _best_effort =
            write!(io::stdout(), "\x1b]52;c;{}\x07", STANDARD.encode(text.to_string()));
    }
}

fn modifiers(held: KeyModifiers) -> Modifiers {
    let pairs = [
        (KeyModifiers::SHIFT, Modifiers::SHIFT),
        (KeyModifiers::ALT, Modifiers::ALT),
        (KeyModifiers::CONTROL, Modifiers::CONTROL),
    ];
    let ours = pairs.into_iter().filter_map(|(theirs, ours)| held.contains(theirs).then_some(ours));
    ours.fold(Modifiers::NONE, |all, one| all | one)
}
