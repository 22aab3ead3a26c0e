//! A user's terminal for `glasstty smooth`, which answers queries and keeps all that it gets.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use glasstty::events::Event;
use glasstty::screen::Size;
use glasstty::terminal::{HeapTerminal, Terminal, TextPosition};
use glasstty_host::pty::{Command, Output, Session};
use glasstty_host::recording::CastWriter;
use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct UserTerminal {
    pub session: Session,
    pub terminal: HeapTerminal,
    pub received: Vec<u8>,
    pub answers: bool,
    cast: CastWriter<Vec<u8>>,
    began: Instant,
}

impl UserTerminal {
    /// Runs a line of `sh`, in which `$G` is the `glasstty` command, and `$1` and so on are the `words`.
    pub fn new(size: Size, line: &str, words: &[&str]) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", line, "sh"]).args(words).env("G", env!("CARGO_BIN_EXE_glasstty"));
        Self {
            session: command.size(size).spawn().unwrap(),
            terminal: Terminal::on_heap(size, 100_000),
            received: Vec::new(),
            answers: true,
            cast: CastWriter::new(Vec::new(), size).unwrap(),
            began: Instant::now(),
        }
    }

    /// Takes one read, and returns whether there was one by the deadline.
    pub fn read(&mut self, deadline: Instant) -> bool {
        let Output::Bytes(bytes) = self.session.read(Some(deadline)).unwrap() else { return false };
        let mut replies = Vec::new();
        self.received.extend_from_slice(bytes);
        self.cast.output(self.began.elapsed(), bytes).unwrap();
        let answer = |event: Event<'_>| match event {
            Event::Reply(reply) if self.answers => replies.extend_from_slice(reply),
            _ => {}
        };
        self.terminal.process(bytes, answer).unwrap();
        self.session.write(&replies).unwrap();
        true
    }

    /// The history and the normal buffer.
    pub fn text(&self) -> String {
        self.terminal.text(TextPosition::START, TextPosition::END).to_string().trim_end().to_owned()
    }

    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(self.read(deadline), "it never happened:\n{}", self.terminal.screen());
        }
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(|user| user.terminal.screen().to_string().contains(text));
    }

    pub fn read_to_end(&mut self) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline) {}
        assert!(Instant::now() < deadline, "it never ended:\n{}", self.terminal.screen());
        self
    }

    pub fn resize(&mut self, size: Size) {
        self.terminal.resize(size).unwrap();
        self.cast.resize(self.began.elapsed(), size).unwrap();
        self.session.resize(size).unwrap();
    }

    /// An asciicast of all that it has got.
    pub fn into_cast(self) -> Vec<u8> {
        self.cast.finish().unwrap()
    }
}

/// One of the recordings of flicker.
pub fn recording(name: &str) -> String {
    let cases = include_str!("../../../tests/vectors/flicker.jsonl").lines();
    let case = cases.map(|line| line.parse::<Value>().unwrap()).find(|case| case["name"] == name);
    case.unwrap()["files"]["r.cast"].as_str().unwrap().to_owned()
}

/// Plays an asciicast with its timing, through `smooth`.
pub fn play(cast: &str) -> UserTerminal {
    let mut lines = cast.lines().map(|line| line.parse::<Value>().unwrap());
    let header = lines.next().unwrap();
    let [rows, columns] = ["height", "width"].map(|key| header[key].as_u64().unwrap() as u16);
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe").display().to_string();
    let player = r#"stty -opost -echo; mkfifo "$1"; printf '\a'; cat "$1""#;
    let line = r#"exec "$G" smooth -- sh -c "$1" sh "$2""#;
    let mut user = UserTerminal::new(Size::new(rows, columns), line, &[player, &pipe]);
    user.wait_until(|user| user.received.contains(&7));
    let mut pipe = File::options().write(true).open(pipe).unwrap();
    let (began, mut first) = (Instant::now(), None);
    for event in lines {
        let (time, data) = (event[0].as_f64().unwrap(), event[2].as_str().unwrap());
        let time = time - *first.get_or_insert(time);
        while user.read(began + Duration::from_secs_f64(time)) {}
        if event[1] == "o" {
            pipe.write_all(data.as_bytes()).unwrap();
        } else if event[1] == "r" {
            let (columns, rows) = data.split_once('x').unwrap();
            user.resize(Size::new(rows.parse().unwrap(), columns.parse().unwrap()));
        }
    }
    drop(pipe);
    user.read_to_end();
    user
}
