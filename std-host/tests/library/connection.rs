//! A connection whose Context the terminal gives up. Each test runs itself in a PTY, as the application.
#![cfg(unix)]

use std::io::Write;
use std::time::Duration;

use glasstty::protocol::{Content, Edit, Line, Message, Operation};
use glasstty::screen::Size;
use glasstty::terminal::TextPosition;
use glasstty_host::client::Connection;
use glasstty_host::driver::Driver;
use glasstty_host::pty::Command;

/// Types a key at `prompt`, if there is one, and gives the lines that start with `>`.
fn shown(test: &str, prompt: Option<&str>, application: impl FnOnce(Connection)) -> Vec<String> {
    if std::env::var_os("AS_APPLICATION").is_some() {
        println!();
        application(Connection::open().unwrap().unwrap());
        println!("The end");
        std::process::exit(0);
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    let name = format!("connection::{test}");
    command.args(["--nocapture", "--exact", &name]).env("AS_APPLICATION", "1");
    let mut app = Driver::spawn(command.size(Size::new(20, 60))).unwrap();
    app.set_timeout(Duration::from_secs(60));
    if let Some(prompt) = prompt {
        app.wait_for(prompt).unwrap();
        app.press(["space"]).unwrap();
    }
    app.wait_for("The end").unwrap();
    let text = app.meter().terminal().text(TextPosition::START, TextPosition::END).to_string();
    text.lines().filter(|line| line.starts_with('>')).map(String::from).collect()
}

fn print(output: &str) {
    print!("{output}");
    std::io::stdout().flush().unwrap();
}

#[test]
fn only_blocks_that_change_are_appended_again() {
    let lines = shown("only_blocks_that_change_are_appended_again", None, |mut terminal| {
        let [still, early, late] =
            [">still", ">early", ">late"].map(|text| terminal.append(text).unwrap());
        terminal.append("overwritten").unwrap();
        print("\x1b[A\x1b[2K");
        terminal.extend(early, " 1").unwrap();
        terminal.append_lines(&[Line::new(&[">new".into()])]).unwrap();
        terminal.sync().unwrap();
        terminal.extend(early, " 2").unwrap();
        terminal.set_text(late, ">later").unwrap();
        terminal.set_text(still, ">still").unwrap();
        terminal.seal(still).unwrap();
        terminal.seal(late).unwrap();
        terminal.close().unwrap();
    });
    assert_eq!(lines, [">still", ">early", ">late", ">early 1 2", ">new", ">later"]);
}

#[test]
fn text_after_a_reset_shows_by_the_drop() {
    let lines = shown("text_after_a_reset_shows_by_the_drop", None, |mut terminal| {
        print("\x1bc");
        terminal.append(">last words").unwrap();
    });
    assert_eq!(lines, [">last words"]);
}

#[test]
fn a_lost_prompt_shows_while_keys_are_awaited() {
    let lines =
        shown("a_lost_prompt_shows_while_keys_are_awaited", Some(">sure?"), |mut terminal| {
            print("\x1bc");
            terminal.append(">sure?").unwrap();
            assert_eq!(terminal.read_keys(Duration::MAX).unwrap(), b" ");
            print("\x1bc>closing loses nothing\n");
            terminal.close().unwrap();
        });
    assert_eq!(lines, [">closing loses nothing"]);
}

#[test]
fn seal_and_close_mend_blocks_whose_last_edit_the_terminal_lacks() {
    let test = "seal_and_close_mend_blocks_whose_last_edit_the_terminal_lacks";
    let lines = shown(test, None, |mut terminal| {
        // This leaves a Block as a lost frame would: with other text, from another Operation.
        let undo_last_edit = |block_id: &str| {
            let edit = Edit::Update { content: Content::plain(">stale") };
            let operation_id = &format!("undo-{block_id}");
            let update = Operation { operation_id, context_id: "context-1", block_id, edit };
            let mut frames = [0; 512];
            let len = Message::Operation(update).encode(1, &mut frames).unwrap();
            print(str::from_utf8(&frames[..len]).unwrap());
        };
        let sealed = terminal.append(">fresh").unwrap();
        undo_last_edit("1");
        terminal.seal(sealed).unwrap();
        // One sync checks only 16 Blocks.
        for _ in 0..17 {
            terminal.append(">fresh").unwrap();
        }
        undo_last_edit("18");
        terminal.close().unwrap();
    });
    assert_eq!(lines, [">fresh"; 18]);
}
