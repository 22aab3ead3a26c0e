//! `glasstty smooth` inside real tmux, against the same keys without it.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::{GLASSTTY, REPOSITORY};

/// A tmux server of its own, with bash in its one pane. `$S` there is `smooth`, or nothing.
struct Pane(TempDir);

impl Pane {
    fn new(wrapper: &str) -> Self {
        let pane = Self(tempfile::tempdir().unwrap());
        let lines = (1..=200).map(|line| format!("line {line} {}\n", "word ".repeat(line % 20)));
        std::fs::write(pane.0.path().join("text"), String::from_iter(lines)).unwrap();
        let variables = [
            format!("S={wrapper}"),
            format!("HOME={}", pane.0.path().display()),
            format!("R={REPOSITORY}"),
        ];
        let shell = ["env", "-u", "CI", "PS1=$ ", "HISTFILE=", "LANG=C.UTF-8", "LESS="].into_iter();
        let shell = shell.chain(variables.iter().map(String::as_str)).chain(["bash", "--norc"]);
        pane.tmux(&Vec::from_iter(
            ["new-session", "-d", "-x", "60", "-y", "16"].into_iter().chain(shell),
        ));
        pane
    }

    fn tmux(&self, args: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path().join("socket")).args(args);
        String::from_utf8(
            tmux.current_dir(self.0.path()).env_remove("TMUX").output().unwrap().stdout,
        )
        .unwrap()
    }

    /// The scrollback and the screen with wrapped rows joined, and the cursor and the modes.
    fn state(&self) -> String {
        // tmux forgets a wrap when a full-screen program scrolls it, which nobody can see.
        let is_alternate = self.tmux(&["display", "-p", "#{alternate_on}"]) == "1\n";
        let text = self.tmux(&["capture-pane", if is_alternate { "-p" } else { "-pJ" }, "-S", "-"]);
        let modes = "#{cursor_x},#{cursor_y} #{cursor_flag} #{alternate_on} #{mouse_any_flag} #{keypad_cursor_flag}";
        String::from_iter(text.lines().flat_map(|line| [line.trim_end(), "\n"]))
            + &self.tmux(&["display", "-p", modes])
    }

    /// The size that the pane's programs are told.
    fn size(&self) -> String {
        let terminal = self.tmux(&["display", "-p", "#{pane_tty}"]);
        let stty = Command::new("stty").args(["-F", terminal.trim(), "size"]).output().unwrap();
        String::from_utf8(stty.stdout).unwrap()
    }

    fn shows(&self, text: &str) -> bool {
        self.tmux(&["capture-pane", "-p"]).contains(text)
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

/// One pane without `smooth`, and one with it.
struct Panes([Pane; 2]);

impl Panes {
    /// Both start below the output of an earlier command.
    fn start(command: &str) -> Self {
        let panes = Self([Pane::new(""), Pane::new(&format!("{GLASSTTY} smooth --"))]);
        panes.agree_on("$").keys("seq 20; echo was $((6*7))\r").agree_on("was 42\n$");
        panes.keys(&format!("$S {command}\r"));
        panes
    }

    fn keys(&self, keys: &str) -> &Self {
        self.0.iter().for_each(|pane| _ = pane.tmux(&["send-keys", "-l", keys]));
        self
    }

    fn resize(&self, rows: &str, columns: &str) -> &Self {
        self.0.iter().for_each(|pane| _ = pane.tmux(&["resize-window", "-x", columns, "-y", rows]));
        // tmux tells a pane its size up to 250 ms after it has changed.
        self.wait(|panes| panes.iter().all(|pane| pane.size() == format!("{rows} {columns}\n")))
    }

    fn wait(&self, holds: impl Fn(&[Pane; 2]) -> bool) -> &Self {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds(&self.0) {
            assert!(
                Instant::now() < deadline,
                "without:\n{}\nwith:\n{}",
                self.0[0].state(),
                self.0[1].state()
            );
            sleep(Duration::from_millis(50));
        }
        self
    }

    fn show(&self, text: &str) -> &Self {
        self.wait(|panes| panes.iter().all(|pane| pane.shows(text)))
    }

    fn agree_on(&self, text: &str) -> &Self {
        self.show(text).wait(|[plain, smooth]| plain.state() == smooth.state())
    }

    fn suspend_and_resume(&self) -> &Self {
        self.keys("\x1a").agree_on("Stopped").keys("fg\r")
    }

    /// Waits for the shell, and checks that what came before is still there.
    fn end(&self) {
        self.wait(|panes| {
            panes
                .iter()
                .all(|pane| pane.tmux(&["display", "-p", "#{pane_current_command}"]) == "bash\n")
        });
        self.keys("echo code $?\r").agree_on("code 0\n$");
        assert!(self.0[1].state().contains("19\n20\nwas 42\n"));
    }
}

#[test]
#[ignore = "needs tmux and bash"]
fn bash() {
    let panes = Panes::start("env PS1='in> ' bash --norc");
    panes.agree_on("in>\n").keys("cat text\r").agree_on("line 200\nin>");
    panes.keys(&format!("echo {}end", "long ".repeat(14))).agree_on("end").keys(&"\x7f".repeat(33));
    panes.keys("\x01\x1b[3~e\x05cut\r").agree_on("cut\nin>");
    // Keys that overtook the resize would be echoed before bash has drawn its prompt again, or after.
    let wait = "sh -c 'echo wait$((1+1)); until stty size | grep 44; do sleep 0.1; done'\r";
    panes.keys(wait).agree_on("wait2").resize("20", "44").agree_on("20 44\nin>");
    panes.keys("head -12 text\r").agree_on("line 12 ");
    panes.keys("sh -c 'echo go$((1+1)); exec sleep 99'\r").agree_on("go2");
    panes.keys("\x1a").agree_on("Stopped").keys("\x0c").keys("echo top\r").agree_on("top\nin>");
    panes.keys("kill -9 %1; disown 2> /dev/null; exit 0\r").agree_on("exit\n$").end();
}

#[test]
#[ignore = "needs tmux, bash and vim"]
fn vim() {
    let panes = Panes::start("vim -u NONE -N -n -i NONE -c 'set mouse=a ttymouse=sgr ruler' text");
    panes.agree_on("line 1 ").keys("\x04\x04\x19\x05\x05dd").agree_on("line 2");
    panes
        .keys("gg")
        .agree_on("Top")
        .keys("\x1b[<0;4;3M\x1b[<0;4;3miCLICK\x1b")
        .agree_on("linCLICKe 3");
    panes.suspend_and_resume().agree_on("linCLICKe 3").resize("22", "72").agree_on("line 15");
    // At another width, tmux would move some of the alternate screen into its scrollback.
    panes.resize("16", "60").agree_on("linCLICKe 3");
    panes.keys(":q!\r").end();
}

#[test]
#[ignore = "needs tmux, bash and less"]
fn less() {
    let panes = Panes::start("less --mouse text");
    panes.agree_on("line 9 ").keys("  kkk").agree_on("line 2").keys("g").agree_on("line 1 ");
    panes
        .keys(&"\x1b[<65;4;3M".repeat(8))
        .agree_on("line 14")
        .resize("20", "60")
        .agree_on("line 1");
    panes.suspend_and_resume().agree_on("line 1").keys("G").agree_on("(END)").keys("q").end();
}

/// Its meters differ from run to run, so the panes are compared where those are not shown.
#[test]
#[ignore = "needs tmux, bash and htop"]
fn htop() {
    let panes = Panes::start("htop -p $$");
    panes.show("F1Help").suspend_and_resume().show("Tasks:").resize("45", "90").show("F10Quit");
    // A click on Help, in the encoding that the entry for tmux's TERM names.
    panes.keys("\x1b[M $M\x1b[M#$M").agree_on("CPU usage bar");
    panes.keys(" ").show("Tasks:").resize("16", "60").keys("q").end();
}

#[test]
#[ignore = "needs tmux, bash, node, and `npm install` in examples/ink"]
fn ink() {
    let panes = Panes::start("node $R/examples/ink/app.mjs --tasks 10");
    panes.agree_on("10 of 10\n$").end();
    // Now it is taller than the screen, and wipes the scrollback in every frame.
    panes.keys("$S node $R/examples/ink/app.mjs --tasks 40\r").agree_on("40 of 40$");
}
