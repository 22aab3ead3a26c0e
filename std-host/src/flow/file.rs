//! A flow file.

use std::path::Path;

use glasstty::screen::Size;

use super::{Runner, launch};
use crate::document::{self, InvalidFile};
use crate::pty::Command;
use crate::steps::{Rules, Step, read_columns, read_rows};

const SET_BY_WINDOW: &str = "cannot be used with native-terminal: the window sets the size";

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
            let target = file.required("target").and_then(|node| node.open_object());
            let command = target.and_then(|target| {
                target.required("command")?.object(&["argv", "cwd", "env", "presentation"])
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
                let viewport = node.object(&["cols", "rows"])?;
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
