//! An X server of a test's own, with no screen attached.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct XServer {
    process: Child,
    /// The value for `DISPLAY`.
    pub display: String,
}

impl XServer {
    pub fn start() -> Self {
        let mut process = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1280x800x24",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap();
        Self { process, display: format!(":{}", number.unwrap()) }
    }
}

impl Drop for XServer {
    /// Unlike `Child::kill`, this lets it remove its socket.
    fn drop(&mut self) {
        Command::new("kill").arg(self.process.id().to_string()).status().unwrap();
        self.process.wait().unwrap();
    }
}
