//! A scenario file.

use std::path::Path;
use std::time::Duration;

use glasstty::screen::Size;

use super::commands::{self, Launch, SIDES};
use crate::run::Mode;
use crate::script::Thresholds;
use crate::script::{InvalidFile, Node, document};
use crate::script::{Rules, Step};

const DEFAULT_TIMEOUT_MS: u64 = 10_000;
const KEYS: [&str; 16] = [
    "id",
    "description",
    "proves",
    "doesNotProve",
    "terminal",
    "timeoutMs",
    "input",
    "steps",
    "env",
    "compareParams",
    "commands",
    "thresholds",
    "expectBaseFailure",
    "answerQueries",
    "ignoreSync",
    "$schema",
];

pub(super) struct Scenario {
    pub(super) id: String,
    pub(super) description: String,
    pub(super) proves: String,
    pub(super) does_not_prove: String,
    pub(super) size: Size,
    pub(super) timeout_ms: u64,
    pub(super) input: Vec<(Duration, String)>,
    /// In place of `input`, if there are any.
    pub(super) steps: Vec<Step>,
    pub(super) env: Vec<(String, String)>,
    pub(super) compare_params: Vec<String>,
    pub(super) commands: [Launch; 2],
    pub(super) thresholds: Thresholds,
    pub(super) requires_exit_code_zero: bool,
    pub(super) expects_base_failure: bool,
    pub(super) answers_queries: bool,
    pub(super) ignores_updates: bool,
}

impl Scenario {
    /// Whether it has any threshold on the output, and not only on the exit code.
    pub(super) fn judges_output(&self) -> bool {
        !self.thresholds.is_empty()
    }

    pub(super) fn read(path: &Path) -> Result<Self, InvalidFile> {
        document::read(path, |root| {
            let file = root.object(&KEYS)?;
            let id = file.required("id").and_then(|node| {
                node.string_where(is_id, "must match [a-z0-9][a-z0-9-]*, in at most 255 characters")
            });
            let [description, proves, does_not_prove] = ["description", "proves", "doesNotProve"]
                .map(|key| {
                    file.required(key)?
                        .string_where(|text| !text.trim().is_empty(), "must not be empty")
                });
            let size = file.required("terminal").and_then(read_size);
            let timeout_ms = file.optional("timeoutMs").and_then(|node| node.positive());
            let input =
                file.optional("input").and_then(|node| node.list(0..=usize::MAX, read_step));
            let env = file.optional("env").and_then(read_env);
            let compare_params =
                file.optional("compareParams").and_then(|node| node.list(0..=256, read_flag));
            let compare_params = compare_params.unwrap_or_default();
            let commands = file.required("commands").and_then(|node| {
                let sides = node.object(&SIDES)?;
                let [base, fixed] = SIDES.map(|side| sides.required(side).and_then(read_launch));
                let commands = [base?, fixed?];
                for problem in commands::problems(&commands, &compare_params, size?) {
                    node.reject::<()>(problem);
                }
                Some(commands)
            });
            let steps = file.optional("steps").and_then(|node| {
                let needs_pty = commands.iter().flatten().any(|launch| launch.mode != Mode::Native);
                if file.optional("input").is_some() {
                    node.reject::<()>("cannot be used with `input`");
                } else if needs_pty {
                    node.reject::<()>("cannot be used with a command that has `pty`");
                }
                let find_snapshot = &|name: &str| Ok(path.with_file_name("").join(name));
                Step::read_all(&node, &Rules { fixed_size: None, find_snapshot })
            });
            let limits = file.optional("thresholds").and_then(|node| node.open_object());
            let thresholds =
                limits.as_ref().map(|limits| Thresholds::read(limits, &["requireExitCodeZero"]));
            let flag = |node: Option<Node<'_>>, default| {
                node.and_then(|node| node.boolean()).unwrap_or(default)
            };
            Some(Self {
                requires_exit_code_zero: flag(
                    limits.and_then(|limits| limits.optional("requireExitCodeZero")),
                    true,
                ),
                expects_base_failure: flag(file.optional("expectBaseFailure"), false),
                answers_queries: flag(file.optional("answerQueries"), true),
                ignores_updates: flag(file.optional("ignoreSync"), false),
                timeout_ms: timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS),
                input: input.unwrap_or_default(),
                steps: steps.unwrap_or_default(),
                env: env.unwrap_or_default(),
                thresholds: thresholds.unwrap_or_default(),
                compare_params,
                id: id?,
                description: description?,
                proves: proves?,
                does_not_prove: does_not_prove?,
                size: size?,
                commands: commands?,
            })
        })
    }
}

/// It names a folder.
fn is_id(id: &str) -> bool {
    (1..=255).contains(&id.len())
        && !id.starts_with('-')
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn read_size(node: Node<'_>) -> Option<Size> {
    let terminal = node.object(&["rows", "columns"])?;
    let [rows, columns] = ["rows", "columns"].map(|key| terminal.required(key)?.integer(1..=1000));
    Some(Size::new(rows?, columns?))
}

fn read_step(node: Node<'_>) -> Option<(Duration, String)> {
    let step = node.object(&["data", "delayMs"])?;
    let delay = step.optional("delayMs").and_then(|node| node.count()).unwrap_or(0);
    Some((Duration::from_millis(delay), step.required("data")?.string()?))
}

fn read_flag(node: Node<'_>) -> Option<String> {
    let is_flag = |flag: &str| flag.starts_with('-') && !flag.contains(['=', ' ']);
    node.string_where(is_flag, "must be a flag without its value, such as --frames")
}

fn read_word(node: Node<'_>) -> Option<String> {
    node.string_where(|word| !word.contains('\0'), "must not hold NUL")
}

fn read_env(node: Node<'_>) -> Option<Vec<(String, String)>> {
    let read = |(name, value): (&str, &Node<'_>)| {
        if name.is_empty() || name.contains(['=', '\0']) {
            return value.reject("is not the name of a variable");
        }
        Some((name.to_owned(), read_word(value.clone())?))
    };
    Some(node.open_object()?.members().filter_map(read).collect())
}

fn read_launch(node: Node<'_>) -> Option<Launch> {
    let read_argv = |node: Node<'_>| {
        let argv = node.list(1..=usize::MAX, read_word)?;
        if argv[0].is_empty() { node.reject("the program's name is empty") } else { Some(argv) }
    };
    if node.is_array() {
        return Some(Launch { argv: read_argv(node)?, mode: Mode::Native });
    } else if !node.is_object() {
        return node.reject(
            r#"must be an array of words, such as ["./app", "--demo"], or an object with `argv`"#,
        );
    }
    let command = node.open_object()?;
    let mut keys = vec!["argv", "pty"];
    for (key, value) in command.members() {
        if KEYS.contains(&key) || ["rows", "columns"].contains(&key) {
            value.reject::<()>("cannot be set for one side: both sides share every parameter");
            keys.push(key);
        }
    }
    command.allow_only(&keys);
    let modes = [("fixture", Mode::Fixture), ("wrapped", Mode::Wrapped)];
    let mode = command.optional("pty").and_then(|node| node.choice(&modes));
    Some(Launch { argv: read_argv(command.required("argv")?)?, mode: mode.unwrap_or(Mode::Native) })
}
