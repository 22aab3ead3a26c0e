//! Real programs on the other end of the line.

use std::time::{Duration, Instant};

use device::{KEYS, SIZE};
use glasstty_host::pty::{Command, Output, Session};

use crate::bench::{Bench, monochrome};
use crate::controller;

struct Host {
    bench: Bench,
    session: Session,
}

impl Host {
    fn start(bench: Bench, folder: &tempfile::TempDir) -> Self {
        let session = Command::new("bash")
            .args(["--norc", "--noprofile"])
            .env("TERM", KEYS.term())
            .env("LC_ALL", "C.UTF-8")
            .env("HOME", folder.path())
            .env("PS1", r"\[\e[1;32m\]pico\[\e[m\]$ ")
            .size(SIZE)
            .spawn();
        let mut host = Self { bench, session: session.unwrap() };
        host.type_until("", "pico$");
        host
    }

    fn type_until(&mut self, keys: &str, text: &str) {
        self.bench.press(keys);
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.bench.text().contains(text) {
            self.session.write(self.bench.take_sent().as_bytes()).unwrap();
            match self.session.read(Some(deadline)).unwrap() {
                Output::Bytes(output) => self.bench.receive(output),
                other => panic!("{other:?} without {text:?} in\n{}", self.bench.text()),
            }
        }
    }
}

#[test]
#[ignore = "needs bash and vim"]
fn bash_and_vim_are_usable_in_colour_and_in_monochrome() {
    for (name, mut bench) in
        [("colour", Bench::new()), ("monochrome", Bench::with(monochrome, 40_000_000))]
    {
        bench.set_baud_rate(1_000_000);
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("line.rs");
        std::fs::write(&file, include_str!("../../src/line.rs")).unwrap();
        std::fs::write(folder.path().join("sampler"), include_str!("sampler.ansi")).unwrap();
        let mut host = Host::start(bench, &folder);

        host.type_until("cd; seq 40; echo $((6*8<Backspace>7))x<Enter>", "42x\npico$");
        host.type_until("<Up><C-a>#<Enter>cat sam<Tab><Enter>", "the end\npico$");
        controller::save(&host.bench.picture(), &format!("bash-{name}"));

        host.type_until("vim --clean -n +'set nu cul' line.rs<Enter>", "The serial line");
        host.type_until("12<C-e><Down><PageDown>3<C-y>/fn transmit<Enter>", "fn transmit");
        host.type_until("O// Typed on PS/2: {}[]|~<Esc>:w<Enter>", "written");
        controller::save(&host.bench.picture(), &format!("vim-{name}"));
        host.type_until(":q<Enter>", "rs\npico$");
        host.type_until("echo $?!<Enter>", "0!\npico$");
        assert!(std::fs::read_to_string(file).unwrap().contains("    // Typed on PS/2: {}[]|~\n"));
    }
}
