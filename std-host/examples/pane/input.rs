//! Turns crossterm's events into what the pane's program expects, or into scrolling and selecting.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glasstty::screen::{Key, Modifiers, MouseButton, MouseEvent, MouseTracking, Position};
use glasstty::terminal::SelectionUnit;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};
use ratatui::layout::Rect;

use glasstty::terminal::HeapTerminal;

const WHEEL_ROWS: isize = 3;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// The last click's place and time, and how many came before it in quick succession.
#[derive(Debug, Default)]
pub struct Clicks(Option<(Position, Instant, usize)>);

impl Clicks {
    fn unit(&mut self, at: Position) -> SelectionUnit {
        let last = self.0.filter(|(place, time, _)| *place == at && time.elapsed() < DOUBLE_CLICK);
        let count = last.map_or(0, |(.., count)| count + 1);
        self.0 = Some((at, Instant::now(), count));
        [SelectionUnit::Character, SelectionUnit::Word, SelectionUnit::Line][count % 3]
    }
}

/// Returns the bytes for the program.
pub fn handle(
    event: Event,
    area: Rect,
    terminal: &mut HeapTerminal,
    clicks: &mut Clicks,
) -> Vec<u8> {
    let modes = terminal.screen().modes();
    match event {
        Event::Key(key) if !key.is_release() => press(key, terminal).unwrap_or_default(),
        Event::Mouse(mouse) => point(mouse, area, terminal, clicks).unwrap_or_default(),
        Event::Paste(text) => modes.encode_paste(&text).flatten().copied().collect(),
        Event::FocusGained => modes.encode_focus(true).to_vec(),
        Event::FocusLost => modes.encode_focus(false).to_vec(),
        _ => Vec::new(),
    }
}

fn press(event: KeyEvent, terminal: &mut HeapTerminal) -> Option<Vec<u8>> {
    let key = match event.code {
        KeyCode::PageUp | KeyCode::PageDown if event.modifiers == KeyModifiers::SHIFT => {
            let page = terminal.screen().size().rows as isize;
            terminal.scroll(if event.code == KeyCode::PageUp { -page } else { page });
            return None;
        }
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
    terminal.set_anchor(None);
    Some(terminal.screen().modes().encode_key(key, modifiers(event.modifiers)).to_vec())
}

fn point(
    mouse: event::MouseEvent,
    area: Rect,
    terminal: &mut HeapTerminal,
    clicks: &mut Clicks,
) -> Option<Vec<u8>> {
    let button = |button: event::MouseButton| match button {
        event::MouseButton::Left => MouseButton::Left,
        event::MouseButton::Middle => MouseButton::Middle,
        event::MouseButton::Right => MouseButton::Right,
    };
    let (event, rows) = match mouse.kind {
        _ if !area.contains((mouse.column, mouse.row).into()) => return None,
        MouseEventKind::Down(which) => (MouseEvent::Press(button(which)), 0),
        MouseEventKind::Up(which) => (MouseEvent::Release(button(which)), 0),
        MouseEventKind::Drag(which) => (MouseEvent::Drag(button(which)), 0),
        MouseEventKind::Moved => (MouseEvent::Move, 0),
        MouseEventKind::ScrollUp => (MouseEvent::ScrollUp, -WHEEL_ROWS),
        MouseEventKind::ScrollDown => (MouseEvent::ScrollDown, WHEEL_ROWS),
        _ => return None,
    };
    let modes = terminal.screen().modes();
    let at = Position::new(mouse.row - area.y, mouse.column - area.x);
    // With Shift, the mouse is the pane's even if the program has asked for it.
    if modes.mouse == MouseTracking::Off || mouse.modifiers == KeyModifiers::SHIFT {
        match event {
            MouseEvent::Press(MouseButton::Left) => terminal.select(at, clicks.unit(at)),
            MouseEvent::Drag(MouseButton::Left) => terminal.extend_selection(at),
            MouseEvent::Release(MouseButton::Left) => copy(terminal),
            _ if rows != 0 => terminal.scroll(rows),
            _ => {}
        }
        return None;
    }
    Some(modes.encode_mouse(event, at, modifiers(mouse.modifiers)).to_vec())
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
