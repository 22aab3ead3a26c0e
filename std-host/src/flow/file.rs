//! A flow file.

use std::path::{Path, PathBuf};

use glasstty::screen::Size;

use super::evidence::Plan;
use super::{Runner, launch};
use crate::pty::Command;
use crate::script::{Action, InvalidFile, Object, Rules, Step, Thresholds};
use crate::script::{distance, document, read_columns, read_rows, read_string};

const SET_BY_WINDOW: &str = "cannot be used with native-terminal: the window sets the size";
const TOP_KEYS: [&str; 3] = ["target", "viewport", "steps"];
const COMMAND_KEYS: [&str; 4] = ["argv", "cwd", "env", "presentation"];
const VIEWPORT_KEYS: [&str; 2] = ["cols", "rows"];
const FIXTURE: &str = "fixture";
/// Words of steps that people also use to describe a flow, and that stored flows may have at their top.
const EVERYDAY_WORDS: [&str; 6] = ["name", "check", "history", "hover", "fail", "reason"];

pub(super) struct Flow {
    /// The file, as it was named.
    name: String,
    pub(super) fixture: Option<PathBuf>,
    pub(super) command: Command,
    /// The program's name, if it is looked for in `PATH`.
    pub(super) installed_program: Option<String>,
    pub(super) is_native: bool,
    pub(super) steps: Vec<Step>,
}

impl Flow {
    pub(super) fn read(path: &Path, runner: &Runner) -> Result<Self, InvalidFile> {
        document::read(path, |root| {
            let file = root.open_object()?;
            let homes = homes_of_keys();
            file.allow_foreign(&TOP_KEYS, &homes);
            let find_fixture = &|name: &str| launch::find_fixture(&runner.root, path, name);
            refuse_stray_fixture(&file, true, find_fixture);
            let fixture = file.optional(FIXTURE).map(|node| {
                find_fixture(&read_string(node.clone())?)
                    .map_or_else(|cause| node.reject(cause), Some)
            });
            let target = file.required("target").and_then(|node| node.open_object());
            let command = target.and_then(|target| {
                target.allow_foreign(&["command"], &homes);
                refuse_stray_fixture(&target, false, find_fixture);
                target.required("command")?.object(&COMMAND_KEYS)
            });
            let presentation =
                command.as_ref().and_then(|command| command.optional("presentation"));
            let is_native = presentation
                .and_then(|node| node.choice(&[("pty", false), ("native-terminal", true)]));
            let is_native = is_native.unwrap_or(false);
            let size = file.optional("viewport").and_then(|node| {
                if is_native {
                    return node.reject(SET_BY_WINDOW);
                }
                let viewport = node.object(&VIEWPORT_KEYS)?;
                let columns = viewport.optional("cols").and_then(read_columns).unwrap_or(80);
                Some(Size::new(
                    viewport.optional("rows").and_then(read_rows).unwrap_or(24),
                    columns,
                ))
            });
            let launch =
                command.and_then(|command| launch::read(&command, runner, fixture.is_some()));
            let find_snapshot = &|name: &str| launch::find_snapshot(&runner.root, path, name);
            let rules = Rules { fixed_size: is_native.then_some(SET_BY_WINDOW), find_snapshot };
            let steps = Step::read_all(&file.required("steps")?, &rules)?;
            let (mut command, installed_program) = launch?;
            command.size(size.unwrap_or_default());
            let (name, fixture) = (path.display().to_string(), fixture.flatten());
            Some(Self { name, fixture, command, installed_program, is_native, steps })
        })
    }

    pub(super) fn plan(&self) -> Plan {
        let captures = (1..).zip(&self.steps).filter_map(|(number, step)| match &step.action {
            Action::Capture(name) => Some(format!("{number}-{name}")),
            _ => None,
        });
        Plan { name: self.name.clone(), captures: captures.collect(), has_window: self.is_native }
    }
}

/// With its key misspelt or misplaced, a fixture would leave the program in the user's own home. Other
/// tools' keys are near that word too, so it is a slip only if it names a folder beside the flow.
fn refuse_stray_fixture(
    object: &Object<'_>,
    is_top: bool,
    find_fixture: &dyn Fn(&str) -> Result<PathBuf, String>,
) {
    for (key, node) in object.members().filter(|(key, _)| !is_top || *key != FIXTURE) {
        let is_near = key.len().abs_diff(FIXTURE.len()) <= 1 && distance(key, FIXTURE) <= 1;
        if is_near
            && node.is_string()
            && node.string().is_some_and(|name| find_fixture(&name).is_ok())
        {
            node.reject::<()>("has no effect; did you mean `fixture`, at the top of the flow?");
        }
    }
}

/// Each key of a flow, with where it belongs. Anywhere else, its writer would wrongly take it to count.
fn homes_of_keys() -> Vec<(&'static str, &'static str)> {
    let of_steps = Vec::from_iter(Step::words().filter(|word| !EVERYDAY_WORDS.contains(word)));
    let homes: [(&[&str], &str); 6] = [
        (&TOP_KEYS, "at the top of the flow"),
        (&["command"], "in `target`"),
        (&COMMAND_KEYS, "in `target.command`"),
        (&VIEWPORT_KEYS, "in `viewport`"),
        (&of_steps, "in a step"),
        (&Thresholds::keys(), "in the `thresholds` of an assertMetrics step"),
    ];
    homes.iter().flat_map(|&(keys, home)| keys.iter().map(move |&key| (key, home))).collect()
}
