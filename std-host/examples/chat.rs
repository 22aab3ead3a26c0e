//! Streams a styled, word-wrapped answer, and then revises a Block that has scrolled away.
//!
//! In a terminal without the Block protocol it prints plain text. To see the Blocks at work:
//!
//! ```sh
//! cargo build --example chat
//! cargo run -- flow examples/flows/chat.flow.json --out target/chat
//! ```

use std::io::{self, Write};
use std::thread::sleep;
use std::time::Duration;

use glasstty::protocol::{Line, Span};
use glasstty::screen::{Color, Style};
use glasstty_host::client::{Connection, Error};

const QUESTION: &str = "> Why do terminal programs flicker?";
/// In a little of Markdown: stars, a numbered list and a rule.
const ANSWER: &str =
    "A terminal can only *add* text at its end, or *draw over* what is still on the screen.
To change an earlier line, a program erases everything from there on and prints it again:
1. The erase reaches the display, often a whole frame before the text that follows it.
2. For a moment the rows are blank.
3. The same text comes back.
---
With *Blocks*, the program names the text to change, and the terminal moves the rest.";
const WORD_TIME: Duration = Duration::from_millis(10);

const STRONG: Style = Style::new().bold().with_foreground(Color::Indexed(6));
const RULE: Span<'_> = Span::new("─", Style::new().faint());
const INDENT: [Span<'_>; 1] = [Span::new("   ", Style::new())];

fn main() -> Result<(), Error> {
    println!("{QUESTION}");
    match Connection::open()? {
        Some(terminal) => answer_in_blocks(terminal),
        None => Ok(answer_in_plain_text()?),
    }
}

fn words() -> impl Iterator<Item = &'static str> {
    ANSWER.split_inclusive([' ', '\n']).inspect(|_| sleep(WORD_TIME))
}

fn summary() -> String {
    format!("[answered in {} words]", ANSWER.split_whitespace().count())
}

/// It renders all that it has after each word. The client sends only what has changed.
fn answer_in_blocks(mut terminal: Connection) -> Result<(), Error> {
    let status = terminal.append("[thinking]")?;
    let (answer, mut markdown) = (terminal.append_lines(&[])?, String::new());
    for word in words() {
        markdown += word;
        let spans = Vec::from_iter(markdown.lines().map(spans_of));
        terminal.set_lines(answer, &Vec::from_iter(spans.iter().map(|spans| line_of(spans))))?;
    }
    terminal.seal(answer)?;
    terminal.set_text(status, &summary())?;
    terminal.close()
}

fn spans_of(line: &str) -> Vec<Span<'_>> {
    let styles = [Style::new(), STRONG].into_iter().cycle();
    line.split('*').zip(styles).map(|(text, style)| Span::new(text, style)).collect()
}

fn line_of<'a>(spans: &'a [Span<'a>]) -> Line<'a> {
    match spans[0].text.as_bytes() {
        b"---" => Line::fill(&RULE),
        [b'1'..=b'9', b'.', ..] => Line::new(spans).with_continuation(&INDENT),
        _ => Line::new(spans),
    }
}

/// Here nothing can be revised, so the status comes last.
fn answer_in_plain_text() -> io::Result<()> {
    let mut stdout = io::stdout();
    words().try_for_each(|word| write!(stdout, "{word}").and_then(|()| stdout.flush()))?;
    writeln!(stdout, "\n{}", summary())
}
