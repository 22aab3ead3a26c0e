//! A flow file.

use std::path::Path;
use std::time::Duration;

use glasstty::screen::{Key, Modifiers, Position, Size};

use super::strings::read_string;
use super::style::Wanted;
use super::{Runner, launch};
use crate::document::thresholds::Criteria;
use crate::document::{self, InvalidFile, Node, Object};
use crate::driver::keys;
use crate::pty::Command;

const DEFAULT_SETTLE: Duration = Duration::from_millis(150);
const DEFAULT_TIMEOUT_MS: u64 = 15_000;
const SET_BY_WINDOW: &str = "cannot be used with native-terminal: the window sets the size";

/// Each action with its fields, besides `action` and `timeoutMs`.
const ACTIONS: [(&str, &[&str]); 15] = [
    ("waitForStable", &["settleMs"]),
    ("waitForText", &["text", "settleMs"]),
    ("sendText", &["text"]),
    ("sendKeys", &["keys"]),
    ("resize", &["cols", "rows", "settleMs"]),
    ("assertText", &["text"]),
    ("assertNotText", &["text"]),
    ("assertCursor", &["row", "column"]),
    ("assertProcessRunning", &[]),
    ("assertProcessExited", &["exitCode"]),
    ("capture", &["name"]),
    ("paste", &["text"]),
    ("click", &["row", "column"]),
    ("assertStyle", &super::style::KEYS),
    ("assertMetrics", &["thresholds"]),
];

pub(super) struct Flow {
    pub(super) command: Command,
    /// The program's name, if it is looked for in `PATH`.
    pub(super) installed_program: Option<String>,
    pub(super) is_native: bool,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    pub(super) name: &'static str,
    pub(super) timeout: Duration,
    pub(super) action: Action,
}

pub(super) enum Action {
    WaitForStable(Duration),
    WaitForText(String, Option<Duration>),
    SendText(String),
    SendKeys(Vec<(Key, Modifiers)>),
    Resize(Size, Duration),
    AssertText(String),
    AssertNotText(String),
    AssertCursor(Position),
    AssertRunning,
    AssertExited(Option<i32>),
    Capture(String),
    Paste(String),
    Click(Position),
    AssertStyle(String, Wanted),
    AssertMetrics(Box<Criteria>),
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
            let steps =
                file.required("steps")?.list(1..=100, |node| read_step(&node, is_native))?;
            let (mut command, installed_program) = launch?;
            command.size(size.unwrap_or_default());
            Some(Self { command, installed_program, is_native, steps })
        })
    }
}

fn read_step(node: &Node<'_>, is_native: bool) -> Option<Step> {
    let step = node.open_object()?;
    let (name, fields) =
        step.required("action")?.choice(&ACTIONS.map(|action| (action.0, action)))?;
    step.allow_only(&[&["action", "timeoutMs"], fields].concat());
    let timeout_ms = step.optional("timeoutMs").and_then(|node| node.integer(50..=30_000));
    let settle = step
        .optional("settleMs")
        .and_then(|node| node.integer(50..=2000))
        .map(Duration::from_millis);
    let text = || read_string(step.required("text")?);
    let text_without = |is_refused: fn(char) -> bool, rule: &str| {
        let text = text()?;
        if text.contains(is_refused) { step.required("text")?.reject(rule) } else { Some(text) }
    };
    let action = match name {
        "waitForStable" => Action::WaitForStable(settle.unwrap_or(DEFAULT_SETTLE)),
        "waitForText" => Action::WaitForText(text()?, settle),
        "sendText" => Action::SendText(text_without(
            char::is_control,
            "must hold no control character; use sendKeys or paste",
        )?),
        "paste" => Action::Paste(text_without(
            |c| c.is_control() && !"\t\r\n".contains(c),
            "must hold no control character but tabs and line breaks",
        )?),
        "sendKeys" => Action::SendKeys(step.required("keys")?.list(1..=100, read_key)?),
        "resize" if is_native => return node.reject(format_args!("resize {SET_BY_WINDOW}")),
        "resize" => {
            let (columns, rows) = (
                step.required("cols").and_then(read_columns),
                step.required("rows").and_then(read_rows),
            );
            Action::Resize(Size::new(rows?, columns?), settle.unwrap_or(DEFAULT_SETTLE))
        }
        "assertText" => Action::AssertText(text()?),
        "assertNotText" => Action::AssertNotText(text()?),
        "assertCursor" => Action::AssertCursor(read_position(&step)?),
        "click" => Action::Click(read_position(&step)?),
        "assertProcessRunning" => Action::AssertRunning,
        "assertProcessExited" => {
            Action::AssertExited(step.optional("exitCode").and_then(|node| node.integer(0..=255)))
        }
        "capture" => {
            Action::Capture(step.optional("name").map_or(Some("capture".into()), read_name)?)
        }
        "assertStyle" => {
            let wanted = Wanted::read(node, &step);
            Action::AssertStyle(text()?, wanted?)
        }
        _ => Action::AssertMetrics(read_thresholds(&step.required("thresholds")?)?.into()),
    };
    Some(Step {
        name,
        timeout: Duration::from_millis(timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS)),
        action,
    })
}

fn read_columns(node: Node<'_>) -> Option<u16> {
    node.integer(20..=300)
}

fn read_rows(node: Node<'_>) -> Option<u16> {
    node.integer(5..=120)
}

fn read_position(step: &Object<'_>) -> Option<Position> {
    let [row, column] =
        [("row", 120), ("column", 300)].map(|(key, most)| step.required(key)?.integer(1..=most));
    Some(Position::new(row? - 1, column? - 1))
}

fn read_key(node: Node<'_>) -> Option<(Key, Modifiers)> {
    keys::parse(&read_string(node.clone())?).map_or_else(|cause| node.reject(cause), Some)
}

fn read_name(node: Node<'_>) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let is_valid = |name: &str| (1..=80).contains(&name.len()) && name.bytes().all(is_plain);
    node.string_where(is_valid, "must be 1 to 80 of A-Z, a-z, 0-9, _ and -")
}

fn read_thresholds(node: &Node<'_>) -> Option<Criteria> {
    let object = node.open_object()?;
    if object.members().next().is_none() {
        return node.reject("must hold a threshold");
    }
    Some(document::thresholds::read(&object, &[]))
}
