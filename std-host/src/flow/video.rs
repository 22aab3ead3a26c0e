//! Films the window with ffmpeg, where that is installed. A failure here is only noted.

use std::fs;
use std::time::{Duration, Instant};

use super::Missing;
use super::evidence::{Evidence, VIDEO};
use super::run::Run;
use crate::pty::{self, Command, Output, Session};

const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Video(Session);

pub(super) fn missing() -> Option<Missing> {
    let remediation = "Install ffmpeg to keep videos of native-terminal flows.";
    which::which("ffmpeg").err().map(|_| Missing::new("ffmpeg is not installed", remediation))
}

impl Video {
    pub(super) fn start(window: u32, evidence: &Evidence, run: &mut Run) -> Option<Self> {
        if missing().is_some() {
            return None;
        }
        let start = || -> anyhow::Result<Self> {
            evidence.create(VIDEO)?;
            let path = std::path::absolute(evidence.path(VIDEO))?;
            let mut ffmpeg = Command::new("ffmpeg");
            ffmpeg.args("-loglevel fatal -y -probesize 32 -f x11grab -draw_mouse 0 -framerate 15 -window_id".split(' '));
            ffmpeg.args([window.to_string(), "-i".into(), std::env::var("DISPLAY")?]);
            // Players want an even width and height.
            ffmpeg.args(
                "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -flush_packets 1".split(' '),
            );
            let mut session = ffmpeg.args([&path]).spawn_piped()?;
            // The file's header comes with the first frame.
            let deadline = Instant::now() + PATIENCE;
            while fs::metadata(&path)?.len() == 0 {
                let output = session.read(Some(Instant::now() + Duration::from_millis(5)))?;
                let is_over = matches!(output, Output::End | Output::Interrupted);
                anyhow::ensure!(
                    !is_over && Instant::now() < deadline,
                    "ffmpeg did not start to film"
                );
            }
            Ok(Self(session))
        };
        start().map_err(|error| give_up(&error, evidence, run)).ok()
    }

    pub(super) fn finish(self, evidence: &Evidence, run: &mut Run) {
        match self.stop() {
            Ok(status) if status.code() == Some(0) => run.artifacts.video = Some(VIDEO),
            Ok(status) => give_up(&format_args!("ffmpeg failed ({status})"), evidence, run),
            Err(error) => give_up(&error, evidence, run),
        }
    }

    fn stop(mut self) -> Result<pty::ExitStatus, pty::Error> {
        self.0.write(b"q")?;
        let deadline = Instant::now() + PATIENCE;
        while let Output::Bytes(_) | Output::Stderr(_) = self.0.read(Some(deadline))? {}
        self.0.finish(|_| {})
    }
}

fn give_up(cause: &dyn std::fmt::Display, evidence: &Evidence, run: &mut Run) {
    let _may_never_have_been_made = fs::remove_file(evidence.path(VIDEO));
    run.observations.push(format!("There is no video: {cause}."));
}
