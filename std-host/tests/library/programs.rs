//! Real programs, and our examples, on a screen with all of xterm.
#![cfg(unix)]

use glasstty::screen::{Color, CursorShape, MouseButton, Position, Screen, Size};
use glasstty_host::driver::Driver;
use glasstty_host::pty::Command;

fn sh(script: &str) -> Driver {
    Driver::spawn(Command::new("sh").args(["-c", script]).size(Size::new(10, 60))).unwrap()
}

#[test]
fn crossterm_tells_shift_enter_from_enter() {
    let mut app = Driver::spawn(&Command::new(support::example("keys"))).unwrap();
    app.wait_for("Kitty keys: yes").unwrap();
    app.press(["enter", "shift+enter", "ctrl+]", "ctrl+i", "tab", "escape"]).unwrap();
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    let names = app.screen().to_string().replace("Return", "Enter").replace("Control", "Ctrl");
    assert_eq!(names, "Kitty keys: yes\nEnter\nShift+Enter\nCtrl+]\nCtrl+i\nTab");
}

#[test]
#[ignore = "needs vim"]
fn the_title_comes_back_after_vim() {
    let mut app =
        sh(r"printf '\033]2;my shell\007'; vim --clean -n -c 'set title titleold=' notes.txt");
    app.wait_until("vim's title", |screen| screen.title().starts_with("notes.txt")).unwrap();
    app.send_text(":q").unwrap();
    app.press(["enter"]).unwrap();
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    assert_eq!(app.screen().title(), "my shell");
}

#[test]
#[ignore = "needs GNU ls"]
fn ls_gives_links() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a b.txt"), "").unwrap();
    let mut app =
        Driver::spawn(Command::new("ls").args(["-N", "--hyperlink"]).current_dir(folder.path()))
            .unwrap();
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    let screen = app.screen();
    let run = screen.row(0).unwrap().runs().next().unwrap();
    let uri = screen.uri(run.link().unwrap()).unwrap().to_string();
    assert!(
        run.to_string() == "a b.txt" && uri.starts_with("file://") && uri.ends_with("/a%20b.txt"),
        "{uri}"
    );
}

#[test]
#[ignore = "needs tput"]
fn a_reset_for_the_linux_console_leaves_a_working_screen() {
    let mut app = sh("echo before; export TERM=linux; tput reset; tput initc 1 0 0 0; echo after");
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    assert_eq!(app.screen().to_string(), "after");
}

#[test]
fn the_pane_example_is_a_usable_terminal() {
    let mut command = Command::new(support::example("pane"));
    let mut app =
        Driver::spawn(command.args(["sh"]).env("PS1", "> ").env("ENV", "").size(Size::new(8, 40)))
            .unwrap();
    let run = |app: &mut Driver, line: &str, then: &str| {
        app.send_text(line).unwrap();
        app.press(["enter"]).unwrap();
        app.wait_for(then).unwrap();
    };
    app.wait_for("│> ").unwrap();
    run(&mut app, r"printf '\033]2;%s\a\a\033[6 q\033[41m世%s\033[m\n' work red", "│世red ");
    app.wait_for("┌work─").unwrap();
    app.wait_for("bells: 1┐").unwrap();
    assert_eq!(app.find("世red").unwrap()[0].styles[0].background(), Color::Rgb(205, 0, 0));
    app.wait_until("a bar", |screen| screen.modes().cursor_shape == CursorShape::Bar).unwrap();

    app.drag(Position::new(3, 3), Position::new(3, 5)).unwrap();
    let is_inverse = |screen: &Screen<_>, column| {
        screen.row(3).unwrap().glyph(column).unwrap().style().is_inverse()
    };
    app.wait_until("a selection", |screen| {
        [3, 4, 5].map(|column| is_inverse(screen, column)) == [true, true, false]
    })
    .unwrap();

    run(&mut app, "seq 101 130", "│130 ");
    app.press(["shift+pageup"]).unwrap();
    app.wait_for("│120 ").unwrap();
    app.assert_lacks("130").unwrap();

    app.scroll(-1, Position::new(2, 5)).unwrap();
    app.wait_for("│117 ").unwrap();

    app.press(["alt+/", "1", "0", "enter"]).unwrap();
    app.wait_for("search: 10").unwrap();
    app.wait_until("every match in yellow", |screen| {
        let paper = |row| screen.row(row).unwrap().glyph(2).unwrap().style().background();
        (1..5).all(|row| paper(row) == Color::Indexed(3))
    })
    .unwrap();
    app.press(["tab"]).unwrap();
    run(&mut app, r"printf '\033]133;A\a%s\n' marked; seq 201 220", "│220 ");
    app.press(["shift+up"]).unwrap();
    app.wait_for("│marked ").unwrap();

    app.resize(Size::new(7, 30)).unwrap();
    app.wait_for("bells: 1┐\n").unwrap();
    run(&mut app, "stty size", "│5 28 ");
    run(&mut app, r"printf '\033[H\033[J\033[?1000;1006h%s' $((6*7)); cat -v", "│42 ");
    app.click(MouseButton::Left, Position::new(2, 5)).unwrap();
    app.press(["up"]).unwrap();
    app.wait_for("│42^[[<0;5;2M^[[<0;5;2m^[[A").unwrap();
    app.press(["ctrl+c"]).unwrap();
    app.wait_for("> ").unwrap();
    app.press(["ctrl+d"]).unwrap();
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    assert!(!app.screen().is_alternate());
}
