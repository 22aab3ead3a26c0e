//! Uses the mouse. Each method fails if the program has not asked for it.

use glasstty::screen::{Modifiers, MouseButton, MouseEvent, MouseTracking, Position};

use super::assertions::place;
use super::{Driver, Error, ErrorKind, Query};

/// An error lists no more places than this.
const LISTED_MATCHES: usize = 20;

impl Driver {
    /// Presses and releases a button.
    pub fn click(&mut self, button: MouseButton, at: Position) -> Result<(), Error> {
        self.prepare_input()?;
        self.send_mouse(&[(MouseEvent::Press(button), at), (MouseEvent::Release(button), at)])
    }

    /// Clicks on the first cell of a text, which the screen must show just once.
    pub fn click_on(&mut self, button: MouseButton, query: impl Into<Query>) -> Result<(), Error> {
        let at = self.locate(query)?;
        self.click(button, at)
    }

    /// Moves the mouse there with no button down. The program must have asked for all motion (mode 1003).
    pub fn hover(&mut self, at: Position) -> Result<(), Error> {
        self.prepare_input()?;
        self.ensure(
            matches!(self.last_screen().modes().mouse, MouseTracking::Off | MouseTracking::Motion),
            "the program has not asked for motion without a button (mode 1003)",
        )?;
        self.send_mouse(&[(MouseEvent::Move, at)])
    }

    /// Moves the mouse to the first cell of a text, which the screen must show just once.
    pub fn hover_on(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let at = self.locate(query)?;
        self.hover(at)
    }

    /// Holds Ctrl, Alt or Shift down while `action` uses the mouse, as in
    /// `app.holding(Modifiers::CONTROL, |app| app.click_on(MouseButton::Left, "Open"))`.
    pub fn holding<T>(
        &mut self,
        modifiers: Modifiers,
        action: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if modifiers | Modifiers::SUPER == modifiers {
            return Err(Error::new(ErrorKind::Invalid, "no report of the mouse can tell Super"));
        }
        let outer = self.mouse_modifiers;
        self.mouse_modifiers = outer | modifiers;
        let outcome = action(self);
        self.mouse_modifiers = outer;
        outcome
    }

    /// Catches up, and gives the first cell of a text, which the screen must show just once.
    pub fn locate(&mut self, query: impl Into<Query>) -> Result<Position, Error> {
        let query = &query.into();
        if query.finds_history {
            return Err(Error::new(ErrorKind::Invalid, "the mouse cannot reach the history"));
        }
        let found = self.find_shown(query)?;
        let places = found.iter().map(|found| place(found.position));
        let more = (found.len() > LISTED_MATCHES).then(|| "and more".to_owned());
        let places = Vec::from_iter(places.take(LISTED_MATCHES).chain(more)).join(", ");
        self.ensure(!found.is_empty(), format_args!("{query} matches no cell"))?;
        self.ensure(
            found.len() == 1,
            format_args!(
                "the screen shows {query} {} times, at {places}; narrow it with a region",
                found.len()
            ),
        )?;
        Ok(found[0].position)
    }

    /// Turns the wheel down by this many notches, or for a negative number up. A program that has asked for
    /// arrows in place of the mouse (mode 1007) gets those.
    pub fn scroll(&mut self, notches: i32, at: Position) -> Result<(), Error> {
        let event = if notches < 0 { MouseEvent::ScrollUp } else { MouseEvent::ScrollDown };
        (0..notches.unsigned_abs()).try_for_each(|_| {
            self.prepare_input()?;
            let screen = self.last_screen();
            let size = screen.size();
            let arrows = screen.encode_wheel(notches < 0, at, Modifiers::NONE).filter(|_| {
                screen.modes().mouse == MouseTracking::Off
                    && at.row < size.rows
                    && at.column < size.columns
            });
            match arrows {
                Some(arrows) => self.send(&arrows),
                None => self.send_mouse(&[(event, at)]),
            }
        })
    }

    /// Presses the left button, moves, and releases it. The move is reported only if the program has asked for that.
    pub fn drag(&mut self, from: Position, to: Position) -> Result<(), Error> {
        self.prepare_input()?;
        let [press, motion, release] = [MouseEvent::Press, MouseEvent::Drag, MouseEvent::Release]
            .map(|event| event(MouseButton::Left));
        self.ensure(
            self.last_screen().modes().mouse != MouseTracking::Presses,
            "the program has asked only for presses",
        )?;
        self.send_mouse(&[(press, from), (motion, to), (release, to)])
    }

    /// The first event must be one that the program has asked for.
    fn send_mouse(&mut self, events: &[(MouseEvent, Position)]) -> Result<(), Error> {
        let (size, modes) = (self.last_screen().size(), self.last_screen().modes());
        let held = self.mouse_modifiers;
        let encode = |event: MouseEvent, at: Position| modes.encode_mouse(event, at, held);
        let mut bytes = Vec::new();
        for &(event, at) in events {
            self.ensure(
                at.row < size.rows && at.column < size.columns,
                "the place is outside the screen",
            )?;
            self.ensure(
                modes.mouse != MouseTracking::Off,
                "the program has not asked for mouse events",
            )?;
            let can_name = !encode(MouseEvent::Press(MouseButton::Left), at).is_empty();
            self.ensure(can_name, "the program's mouse encoding cannot name that place")?;
            bytes.extend_from_slice(&encode(event, at));
            self.ensure(!bytes.is_empty(), "the program has asked only for presses")?;
        }
        if held != Modifiers::NONE && modes.mouse == MouseTracking::Presses {
            self.observe(
                "A click was sent without its modifiers: mode 9 does not tell them.".into(),
            );
        }
        self.send(&bytes)
    }
}
