//! Reads a step from JSON.

use std::path::PathBuf;
use std::time::Duration;

use glasstty::screen::{Modifiers, MouseButton, Size};

use super::fields::*;
use super::style::{self, Wanted};
use super::{Action, Exit, Step, Stored};
use super::{Node, Object};
use crate::driver::SETTLE;

const MAX_STEPS: usize = 100;
const MAX_MASKS: usize = 10;
const SOUGHT: &[&str] = &["text", "regex", "region", "history"];
/// The fields of every step.
const COMMON: [&str; 3] = ["action", "timeoutMs", "check"];

/// Each action with its own fields.
const ACTIONS: [(&str, &[&str]); 33] = [
    ("waitForStable", &["settleMs"]),
    ("waitForText", &["text", "regex", "region", "history", "settleMs"]),
    ("waitForNoText", SOUGHT),
    ("wait", &["ms"]),
    ("sendText", &["text"]),
    ("sendKeys", &["keys"]),
    ("sendBytes", &["hex"]),
    ("paste", &["text"]),
    ("click", &["row", "column", "text", "regex", "region", "button", "modifiers"]),
    ("hover", &["row", "column", "text", "regex", "region", "modifiers"]),
    ("scroll", &["direction", "row", "column", "count", "modifiers"]),
    ("drag", &["from", "to", "modifiers"]),
    ("focus", &["focused"]),
    ("signal", &["name"]),
    ("resize", &["cols", "rows", "settleMs"]),
    ("assertText", SOUGHT),
    ("assertNotText", SOUGHT),
    ("assertStyle", &style::KEYS),
    ("assertTitle", &["text", "regex"]),
    ("assertCursor", &["row", "column"]),
    ("assertMode", &["mode", "set"]),
    ("assertSnapshot", &["file", "styles", "mask", "region"]),
    ("assertClipboard", &["text", "regex"]),
    ("assertTerminalRestored", &[]),
    ("assertProcessRunning", &[]),
    ("assertProcessExited", &["exitCode", "signal"]),
    ("assertMetrics", &["thresholds"]),
    ("resetMetrics", &[]),
    ("getScreen", &[]),
    ("getCell", &["row", "column"]),
    ("getMetrics", &[]),
    ("capture", &["name"]),
    ("fail", &["reason"]),
];

/// What the steps of one file may do.
pub(crate) struct Rules<'a> {
    /// Why they cannot resize, if they cannot.
    pub(crate) fixed_size: Option<&'a str>,
    /// Where the snapshot of this name is, or why it cannot be there.
    pub(crate) find_snapshot: &'a dyn Fn(&str) -> Result<PathBuf, String>,
}

impl Step {
    /// Every action, and every key that a step can have.
    pub(crate) fn words() -> impl Iterator<Item = &'static str> {
        let of_actions = ACTIONS.iter().flat_map(|(name, fields)| fields.iter().chain([name]));
        of_actions.copied().chain(COMMON)
    }

    pub(crate) fn read_all(node: &Node<'_>, rules: &Rules<'_>) -> Option<Vec<Self>> {
        node.list(1..=MAX_STEPS, |node| Self::read(&node, rules))
    }

    pub(crate) fn read(node: &Node<'_>, rules: &Rules<'_>) -> Option<Self> {
        let step = node.open_object()?;
        let (name, fields) =
            step.required("action")?.choice(&ACTIONS.map(|action| (action.0, action)))?;
        step.allow_only(&[&COMMON, fields].concat());
        let timeout_ms = step.optional("timeoutMs").and_then(|node| node.integer(50..=30_000));
        Some(Self {
            name,
            timeout: timeout_ms.map(Duration::from_millis),
            is_checked: step.optional("check").and_then(|node| node.boolean()).unwrap_or(true),
            modifiers: step
                .optional("modifiers")
                .and_then(read_modifiers)
                .unwrap_or(Modifiers::NONE),
            action: read_action(name, node, &step, rules)?,
            fields: describe_fields(name, &step),
        })
    }
}

/// What is typed is left out, since it may be a password, and a report is passed around.
fn describe_fields(name: &str, step: &Object<'_>) -> String {
    let describe = |(key, node): (&str, &Node<'_>)| match (name, key) {
        (_, "action")
        | ("sendText" | "paste", "text")
        | ("sendBytes", "hex")
        | ("fail", "reason") => None,
        _ => Some(format!("{key}: {}", node.compact())),
    };
    Vec::from_iter(step.members().filter_map(describe)).join(", ")
}

fn read_action(
    name: &str,
    node: &Node<'_>,
    step: &Object<'_>,
    rules: &Rules<'_>,
) -> Option<Action> {
    let settle = step
        .optional("settleMs")
        .and_then(|node| node.integer(50..=2000))
        .map(Duration::from_millis);
    let text_without = |is_refused: fn(char) -> bool, rule: &str| {
        let node = step.required("text")?;
        let text = read_string(node.clone())?;
        if text.contains(is_refused) { node.reject(rule) } else { Some(text) }
    };
    let boolean = |key: &str| step.required(key)?.boolean();
    Some(match name {
        "waitForStable" => Action::WaitForStable(settle.unwrap_or(SETTLE)),
        "waitForText" => Action::WaitForText(read_sought(step)?, settle),
        "waitForNoText" => Action::WaitForNoText(read_sought(step)?),
        "wait" => Action::Wait(Duration::from_millis(step.required("ms")?.integer(1..=30_000)?)),
        "sendText" => Action::SendText(text_without(
            char::is_control,
            "must hold no control character; use sendKeys or paste",
        )?),
        "sendKeys" => Action::SendKeys(step.required("keys")?.list(1..=100, read_key)?),
        "sendBytes" => Action::SendBytes(read_hex(step.required("hex")?)?),
        "paste" => Action::Paste(text_without(
            |c| c.is_control() && !"\t\r\n".contains(c),
            "must hold no control character but tabs and line breaks",
        )?),
        "click" => read_click(step)?,
        "hover" => Action::Hover(read_aim(step)?),
        "scroll" => {
            let sign =
                step.required("direction").and_then(|node| node.choice(&[("up", -1), ("down", 1)]));
            let count = step.optional("count").and_then(|node| node.integer(1..=100)).unwrap_or(1);
            let at = read_position(step);
            Action::Scroll(sign? * count, at?)
        }
        "drag" => {
            let [from, to] = ["from", "to"]
                .map(|key| read_position(&step.required(key)?.object(&["row", "column"])?));
            Action::Drag(from?, to?)
        }
        "focus" => Action::Focus(boolean("focused")?),
        "signal" => Action::Signal(read_signal(step.required("name")?)?),
        "resize" => {
            if let Some(cause) = rules.fixed_size {
                return node.reject(format_args!("resize {cause}"));
            }
            let (columns, rows) = (
                step.required("cols").and_then(read_columns),
                step.required("rows").and_then(read_rows),
            );
            Action::Resize(Size::new(rows?, columns?), settle.unwrap_or(SETTLE))
        }
        "assertText" => Action::AssertText(read_sought(step)?),
        "assertNotText" => Action::AssertNotText(read_sought(step)?),
        "assertStyle" => {
            let wanted = Wanted::read(node, step);
            Action::AssertStyle(read_sought(step)?, wanted?)
        }
        "assertTitle" => Action::AssertTitle(read_sought(step)?),
        "assertCursor" => Action::AssertCursor(read_position(step)?),
        "assertMode" => {
            let (mode, is_set) = (step.required("mode").and_then(read_mode), boolean("set"));
            Action::AssertMode(mode?, is_set?)
        }
        "assertSnapshot" => Action::AssertSnapshot(read_stored(step, rules)?.into()),
        "assertClipboard" => read_clipboard(step)?,
        "assertTerminalRestored" => Action::AssertRestored,
        "assertProcessRunning" => Action::AssertRunning,
        "assertProcessExited" => Action::AssertExited(read_exit(step)?),
        "assertMetrics" => {
            Action::AssertMetrics(read_thresholds(&step.required("thresholds")?)?.into())
        }
        "resetMetrics" => Action::ResetMetrics,
        "getScreen" => Action::GetScreen,
        "getCell" => Action::GetCell(read_position(step)?),
        "getMetrics" => Action::GetMetrics,
        "fail" => Action::Fail(read_string(step.required("reason")?)?),
        _ => Action::Capture(step.optional("name").map_or(Some("capture".into()), read_name)?),
    })
}

fn read_exit(step: &Object<'_>) -> Option<Exit> {
    match (step.optional("exitCode"), step.optional("signal")) {
        (None, None) => Some(Exit::Fine),
        (Some(code), None) => code.integer(0..=255).map(Exit::Code),
        (None, Some(signal)) => read_signal(signal).map(Exit::Signal),
        (Some(_), Some(signal)) => signal.reject("cannot be used with `exitCode`"),
    }
}

fn read_click(step: &Object<'_>) -> Option<Action> {
    let buttons = [
        ("left", MouseButton::Left),
        ("middle", MouseButton::Middle),
        ("right", MouseButton::Right),
    ];
    let button =
        step.optional("button").and_then(|node| node.choice(&buttons)).unwrap_or(MouseButton::Left);
    Some(Action::Click(button, read_aim(step)?))
}

fn read_stored(step: &Object<'_>, rules: &Rules<'_>) -> Option<Stored> {
    let has_styles = read_flag(step, "styles");
    let masks = step
        .optional("mask")
        .and_then(|node| node.list(0..=MAX_MASKS, read_pattern))
        .unwrap_or_default();
    let region = step.optional("region").and_then(read_region);
    let node = step.required("file")?;
    let name = read_string(node.clone())?;
    let file = (rules.find_snapshot)(&name).map_or_else(|cause| node.reject(cause), Some)?;
    Some(Stored { name, file, has_styles, masks, region })
}
