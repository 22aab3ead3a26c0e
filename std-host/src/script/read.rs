//! Reads a step from JSON.

use std::path::PathBuf;
use std::time::Duration;

use glasstty::screen::{MouseButton, Size};

use super::fields::*;
use super::style::{self, Wanted};
use super::{Action, Exit, Step, Stored};
use super::{Node, Object};

const DEFAULT_SETTLE: Duration = Duration::from_millis(150);
const DEFAULT_TIMEOUT_MS: u64 = 15_000;
const MAX_STEPS: usize = 100;
const MAX_MASKS: usize = 10;
const SOUGHT: &[&str] = &["text", "regex", "region"];

/// Each action with its fields, besides `action` and `timeoutMs`.
const ACTIONS: [(&str, &[&str]); 26] = [
    ("waitForStable", &["settleMs"]),
    ("waitForText", &["text", "regex", "region", "settleMs"]),
    ("waitForNoText", SOUGHT),
    ("wait", &["ms"]),
    ("sendText", &["text"]),
    ("sendKeys", &["keys"]),
    ("sendBytes", &["hex"]),
    ("paste", &["text"]),
    ("click", &["row", "column", "text", "regex", "region", "button"]),
    ("scroll", &["direction", "row", "column", "count"]),
    ("drag", &["from", "to"]),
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
    ("assertProcessRunning", &[]),
    ("assertProcessExited", &["exitCode", "signal"]),
    ("assertMetrics", &["thresholds"]),
    ("resetMetrics", &[]),
    ("capture", &["name"]),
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
        of_actions.copied().chain(["action", "timeoutMs"])
    }

    pub(crate) fn read_all(node: &Node<'_>, rules: &Rules<'_>) -> Option<Vec<Self>> {
        node.list(1..=MAX_STEPS, |node| Self::read(&node, rules))
    }

    pub(crate) fn read(node: &Node<'_>, rules: &Rules<'_>) -> Option<Self> {
        let step = node.open_object()?;
        let (name, fields) =
            step.required("action")?.choice(&ACTIONS.map(|action| (action.0, action)))?;
        step.allow_only(&[&["action", "timeoutMs"], fields].concat());
        let timeout_ms = step.optional("timeoutMs").and_then(|node| node.integer(50..=30_000));
        let timeout = Duration::from_millis(timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS));
        Some(Self { name, timeout, action: read_action(name, node, &step, rules)? })
    }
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
        "waitForStable" => Action::WaitForStable(settle.unwrap_or(DEFAULT_SETTLE)),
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
            Action::Resize(Size::new(rows?, columns?), settle.unwrap_or(DEFAULT_SETTLE))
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
        "assertProcessRunning" => Action::AssertRunning,
        "assertProcessExited" => Action::AssertExited(read_exit(step)?),
        "assertMetrics" => {
            Action::AssertMetrics(read_thresholds(&step.required("thresholds")?)?.into())
        }
        "resetMetrics" => Action::ResetMetrics,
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
    let has_text = step.optional("text").is_some();
    let (misplaced, rule) = match has_text {
        true => (["row", "column"], "cannot be used with `text`"),
        false => (["regex", "region"], "needs `text`"),
    };
    misplaced
        .iter()
        .filter_map(|key| step.optional(key))
        .for_each(|node| _ = node.reject::<()>(rule));
    Some(match has_text {
        true => Action::ClickOn(button, read_sought(step)?),
        false => Action::ClickAt(button, read_position(step)?),
    })
}

fn read_stored(step: &Object<'_>, rules: &Rules<'_>) -> Option<Stored> {
    let has_styles = step.optional("styles").and_then(|node| node.boolean()).unwrap_or(false);
    let masks = step
        .optional("mask")
        .and_then(|node| node.list(0..=MAX_MASKS, read_mask))
        .unwrap_or_default();
    let region = step.optional("region").and_then(read_region);
    let node = step.required("file")?;
    let name = read_string(node.clone())?;
    let file = (rules.find_snapshot)(&name).map_or_else(|cause| node.reject(cause), Some)?;
    Some(Stored { name, file, has_styles, masks, region })
}
