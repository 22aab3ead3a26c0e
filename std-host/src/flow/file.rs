//! A flow file.

use std::path::Path;

use glasstty::screen::Size;

use super::{Runner, launch};
use crate::pty::Command;
use crate::script::{InvalidFile, Thresholds, document};
use crate::script::{Rules, Step, read_columns, read_rows};

const SET_BY_WINDOW: &str = "cannot be used with native-terminal: the window sets the size";
const TOP_KEYS: [&str; 3] = ["target", "viewport", "steps"];
const COMMAND_KEYS: [&str; 4] = ["argv", "cwd", "env", "presentation"];
const VIEWPORT_KEYS: [&str; 2] = ["cols", "rows"];

pub(super) struct Flow {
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
            let target = file.required("target").and_then(|node| node.open_object());
            let command = target.and_then(|target| {
                target.allow_foreign(&["command"], &homes);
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
            let launch = command.and_then(|command| launch::read(&command, runner));
            let find_snapshot = &|name: &str| launch::find_snapshot(&runner.root, path, name);
            let rules = Rules { fixed_size: is_native.then_some(SET_BY_WINDOW), find_snapshot };
            let steps = Step::read_all(&file.required("steps")?, &rules)?;
            let (mut command, installed_program) = launch?;
            command.size(size.unwrap_or_default());
            Some(Self { command, installed_program, is_native, steps })
        })
    }
}

/// Each key of a flow, with where it belongs. Anywhere else, its writer would wrongly take it to count.
fn homes_of_keys() -> Vec<(&'static str, &'static str)> {
    // A capture has a `name`, but it is also what people call a flow by.
    let of_steps = Vec::from_iter(Step::words().filter(|word| *word != "name"));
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
