//! Several flows, which are all checked before any runs.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::evidence::Evidence;
use super::file::Flow;
use super::report::{Index, REPORT, START};
use super::{Error, Run, Runner, playing};
use crate::driver::SeenSnapshots;
use crate::files::{self, at};
use crate::pty;
use crate::script::InvalidFile;
use crate::text::visible;

pub(crate) const FLOW_ENDING: &str = ".flow.json";
const INDEX: &str = "index.html";

pub(crate) struct Suite<'a> {
    runner: &'a Runner,
    members: Vec<Member>,
    /// The page that shows all the flows. A single flow has none.
    index: Option<PathBuf>,
    snapshots: SeenSnapshots,
}

struct Member {
    name: String,
    flow: Flow,
    evidence: Evidence,
}

/// What one flow has come to.
pub(crate) struct Ended {
    pub(crate) name: String,
    /// An error if it has left no result, or has never begun.
    pub(crate) run: io::Result<Run>,
    pub(crate) duration: Duration,
}

impl<'a> Suite<'a> {
    /// With `is_single` the evidence goes into `out` itself, and otherwise into a folder for each flow.
    pub(crate) fn prepare(
        runner: &'a Runner,
        paths: &[PathBuf],
        out: &Path,
        is_single: bool,
    ) -> Result<Self, Error> {
        let (mut flows, mut problems, mut file_of_name) = (Vec::new(), Vec::new(), HashMap::new());
        let mut problem = |path: &Path, cause: String| {
            problems.push(visible(&format!("{}: {cause}", path.display())))
        };
        let mut invalid = Vec::new();
        for path in paths {
            for (name, file) in files::find(path, FLOW_ENDING)
                .inspect_err(|error| problem(path, error.to_string()))
                .unwrap_or_default()
            {
                // On macOS and Windows, names that differ only in case are one folder.
                if let Some(first) = file_of_name.insert(name.to_lowercase(), file.clone()) {
                    problem(&file, format!("its name is also that of {}", first.display()));
                } else if !is_single
                    && (name.chars().all(|character| character == '.') || name == INDEX)
                {
                    problem(&file, "its name cannot be that of a folder".into());
                }
                match Flow::read(&file, runner) {
                    Ok(flow) => flows.push((name, flow)),
                    Err(file) => invalid.extend(file.problems),
                }
            }
        }
        problems.extend(invalid);
        if !problems.is_empty() {
            return Err(InvalidFile { problems }.into());
        }
        let folder = |name: &str| if is_single { out.to_owned() } else { out.join(name) };
        let checked = flows
            .iter()
            .map(|(name, flow)| Evidence::check(&folder(name), flow.plan(), runner.replaces));
        let checked: Vec<_> = checked.collect::<io::Result<_>>()?;
        let index = (!is_single).then(|| out.join(INDEX));
        index.as_deref().map_or(Ok(()), check_index)?;
        // All at once, so that an interrupt leaves no old verdict among the new.
        let members = flows
            .into_iter()
            .zip(checked)
            .map(|((name, flow), checked)| Ok(Member { name, flow, evidence: checked.open()? }));
        let members = members.collect::<io::Result<_>>()?;
        let suite = Self { runner, members, index, snapshots: SeenSnapshots::default() };
        let unfinished =
            suite.members.iter().map(|member| (&*member.name, Err("the run has not ended".into())));
        suite.write_page(&Index(unfinished.collect()))?;
        Ok(suite)
    }

    /// Writes the index, if the suite has one.
    pub(crate) fn write_index(&self, all: &[Ended]) -> io::Result<()> {
        let flows = all
            .iter()
            .map(|ended| (&*ended.name, ended.run.as_ref().map_err(io::Error::to_string)));
        self.write_page(&Index(flows.collect()))
    }

    /// The page to open first.
    pub(crate) fn first_page(&self) -> PathBuf {
        self.index.clone().unwrap_or_else(|| self.members[0].evidence.path(REPORT))
    }

    fn write_page(&self, index: &Index<'_>) -> io::Result<()> {
        let Some(path) = &self.index else { return Ok(()) };
        let written = files::create_private(path)
            .and_then(|mut file| file.write_all(index.to_string().as_bytes()));
        written.map_err(at(path))
    }

    /// Runs so many at a time, and shows `each` every flow as it ends. Returns them in their own order.
    pub(crate) fn run(&self, jobs: usize, mut each: impl FnMut(&Ended)) -> Vec<Ended> {
        let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
        let mut all = Vec::new();
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, jobs.min(self.members.len())) {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut ended = indices
                    .map_while(|index| Some((index, self.run_one(self.members.get(index)?))));
                scope.spawn(move || ended.try_for_each(|ended| sender.send(ended).ok()));
            }
            all.extend(receiver.into_iter().map(|(index, ended)| {
                each(&ended);
                (index, ended)
            }));
        });
        all.sort_by_key(|(index, _)| *index);
        all.into_iter().map(|(_, ended)| ended).collect()
    }

    fn run_one(&self, Member { name, flow, evidence }: &Member) -> Ended {
        let began = Instant::now();
        let run = match pty::caught_signal() {
            Some(_) => {
                Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted before it began"))
            }
            None => playing::play(self.runner, flow, evidence, &self.snapshots),
        };
        Ended { name: name.clone(), run, duration: began.elapsed() }
    }
}

/// An index replaces only an earlier index.
fn check_index(path: &Path) -> io::Result<()> {
    let Ok(found) = path.symlink_metadata() else { return Ok(()) };
    let mut start = Vec::new();
    if found.is_file() {
        let read = fs::File::open(path)
            .and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
        read.map_err(at(path))?;
    }
    if found.is_file() && (start.is_empty() || start == START.as_bytes()) {
        return Ok(());
    }
    let cause = "this is not the index of an earlier run; move it, or choose another folder";
    Err(at(path)(io::Error::new(io::ErrorKind::AlreadyExists, cause)))
}
