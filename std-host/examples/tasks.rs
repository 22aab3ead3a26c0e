//! A list of tasks in ratatui, which the suite in `examples/flows/tasks` tests: `cargo run --example tasks`.
//!
//! The arrows, a click and the wheel select a task, and dragging moves it. Space marks it as done, `s`
//! saves behind a spinner, `d` or the right button asks whether to delete it, and `q` quits.

use std::io::{self, stdout};
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, MouseButton, MouseEvent,
    MouseEventKind,
};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::SetTitle;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::widgets::{Block, Clear, List, ListState};
use ratatui::{DefaultTerminal, Frame};

const TASKS: [&str; 5] =
    ["Water the plants", "Book the train", "Fix the bike", "Call the bank", "Buy 豆腐"];
const SPINNER: [char; 4] = ['⠋', '⠙', '⠴', '⠦'];
const SPINNER_STEP: Duration = Duration::from_millis(80);
const SAVING_TIME: Duration = Duration::from_secs(1);

struct Task {
    name: &'static str,
    is_done: bool,
}

#[derive(Default)]
struct App {
    tasks: Vec<Task>,
    list: ListState,
    saving_since: Option<Instant>,
    status: String,
    is_asking: bool,
    /// Where the last frame has put the tasks and the dialog's buttons.
    list_area: Rect,
    yes_area: Rect,
    no_area: Rect,
}

fn main() -> io::Result<()> {
    let mut terminal = ratatui::try_init()?;
    execute!(stdout(), EnableMouseCapture, SetTitle("Tasks"))?;
    let tasks = TASKS.map(|name| Task { name, is_done: false }).into();
    let list = ListState::default().with_selected(Some(0));
    let result = App { tasks, list, status: "Ready".into(), ..App::default() }.run(&mut terminal);
    execute!(stdout(), DisableMouseCapture)?;
    ratatui::try_restore().and(result)
}

impl App {
    fn run(&mut self, terminal: &mut DefaultTerminal) -> io::Result<()> {
        loop {
            self.advance_saving();
            terminal.draw(|frame| self.draw(frame))?;
            if self.saving_since.is_some() && !event::poll(SPINNER_STEP)? {
                continue;
            }
            match event::read()? {
                Event::Key(key) if key.code == KeyCode::Char('q') => return Ok(()),
                Event::Key(key) if key.is_press() => self.press(key.code),
                Event::Mouse(mouse) => self.point(mouse),
                _ => {}
            }
        }
    }

    fn advance_saving(&mut self) {
        let Some(time) = self.saving_since.map(|since| since.elapsed()) else { return };
        self.status = if time < SAVING_TIME {
            let step = time.div_duration_f32(SPINNER_STEP) as usize;
            format!("{} Saving", SPINNER[step % SPINNER.len()])
        } else {
            self.saving_since = None;
            format!("Saved {} tasks in {} ms", self.tasks.len(), time.as_millis())
        };
    }

    fn press(&mut self, key: KeyCode) {
        let selected = self.list.selected();
        if std::mem::take(&mut self.is_asking) {
            if let (KeyCode::Char('y'), Some(index)) = (key, selected) {
                self.status = format!("Deleted: {}", self.tasks.remove(index).name);
            }
            return;
        }
        match (key, selected) {
            (KeyCode::Up, _) => self.list.select_previous(),
            (KeyCode::Down, _) => self.list.select_next(),
            (KeyCode::Char(' '), Some(index)) => self.tasks[index].is_done ^= true,
            (KeyCode::Char('d'), Some(_)) => self.is_asking = true,
            (KeyCode::Char('s'), _) => self.saving_since = Some(Instant::now()),
            _ => {}
        }
    }

    fn point(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let task = (self.list_area.contains(at) && !self.is_asking)
            .then(|| self.list.offset() + usize::from(at.y - self.list_area.y))
            .filter(|&index| index < self.tasks.len());
        match (mouse.kind, task) {
            (MouseEventKind::Down(button), Some(_)) => {
                self.list.select(task);
                self.is_asking = button == MouseButton::Right;
            }
            (MouseEventKind::Down(_), None) if self.is_asking => {
                if self.yes_area.contains(at) {
                    self.press(KeyCode::Char('y'));
                } else if self.no_area.contains(at) {
                    self.press(KeyCode::Char('n'));
                }
            }
            (MouseEventKind::Drag(_), Some(to)) => {
                let moved = self.tasks.remove(self.list.selected().unwrap_or(to));
                self.tasks.insert(to, moved);
                self.list.select(task);
            }
            (MouseEventKind::ScrollUp, _) => self.press(KeyCode::Up),
            (MouseEventKind::ScrollDown, _) => self.press(KeyCode::Down),
            _ => {}
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        let [top, bottom] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
        let border = Block::bordered().title("Tasks");
        self.list_area = border.inner(top);
        let line =
            |task: &Task| format!("[{}] {}", if task.is_done { 'x' } else { ' ' }, task.name);
        let list = List::new(self.tasks.iter().map(line)).block(border);
        let list = list.highlight_symbol("> ").highlight_style(Style::new().reversed());
        frame.render_stateful_widget(list, top, &mut self.list);
        frame.render_widget(self.status.as_str().cyan(), bottom);
        if self.is_asking {
            self.draw_dialog(frame, top.centered(Constraint::Length(22), Constraint::Length(3)));
        }
    }

    fn draw_dialog(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let border = Block::bordered().title("Delete it?").yellow();
        [self.yes_area, self.no_area] =
            Layout::horizontal([Constraint::Fill(1); 2]).areas(border.inner(area));
        frame.render_widget(Clear, area);
        frame.render_widget(border, area);
        frame.render_widget("Yes".red().bold().into_centered_line(), self.yes_area);
        frame.render_widget("No".bold().into_centered_line(), self.no_area);
    }
}
