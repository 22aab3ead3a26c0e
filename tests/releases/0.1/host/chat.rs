//! Streams a chat-like answer, and then revises a Block that has scrolled away.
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

use glasstty_host::client::{Connection, Error};

const QUESTION: &str = "> Why do terminal programs flicker?";
const ANSWER: &str =
    "A terminal can only add text at its end, or draw over what is still on the screen.
To change an earlier line, a program erases everything from there on and prints it again:
1. The erase reaches the display.
2. For a moment the rows are blank.
3. The same text comes back.
Once the line has scrolled away, the only way left is to clear the whole history.
With Blocks, the program names the text to change, and the terminal moves the rest.";
const WORD_TIME: Duration = Duration::from_millis(10);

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

fn answer_in_blocks(mut terminal: Connection) -> Result<(), Error> {
    let status = terminal.append("[thinking]")?;
    let answer = terminal.append("")?;
    words().try_for_each(|word| terminal.extend(answer, word))?;
    terminal.seal(answer)?;
    terminal.set_text(status, &summary())?;
    terminal.close()
}

/// Here nothing can be revised, so the status comes last.
fn answer_in_plain_text() -> io::Result<()> {
    let mut stdout = io::stdout();
    words().try_for_each(|word| write!(stdout, "{word}").and_then(|()| stdout.flush()))?;
    writeln!(stdout, "\n{}", summary())
}
