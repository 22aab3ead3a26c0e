//! What a flow file may start. These rules guard against accidents, and are no sandbox.

use std::path::{self, Component, Path, PathBuf};
use std::{env, fmt};

use super::{Runner, fixture};
use crate::pty::Command;
use crate::script::read_string;
use crate::script::{Node, Object};

const SHELLS: [&str; 12] = [
    "sh",
    "bash",
    "zsh",
    "fish",
    "dash",
    "ksh",
    "cmd",
    "powershell",
    "pwsh",
    "osascript",
    "wscript",
    "cscript",
];
const INTERPRETERS: [&str; 6] = ["node", "bun", "python", "python3", "ruby", "perl"];
const INLINE_FLAGS: [&str; 8] =
    ["-c", "-e", "--eval", "-p", "--print", "-command", "--command", "/c"];
const INHERITED: [&str; 9] =
    ["PATH", "HOME", "TMPDIR", "TEMP", "TMP", "SystemRoot", "WINDIR", "USERPROFILE", "ComSpec"];
const SETTABLE: [&str; 7] = ["CI", "NO_COLOR", "FORCE_COLOR", "LANG", "LC_ALL", "TERM", "TZ"];
const SETTABLE_PREFIXES: [&str; 2] = ["PI_UI_QA_", "GLASSTTY_"];

/// Why a flow cannot use a file.
enum Refusal {
    /// There is nothing at this path.
    Missing(String),
    /// A rule forbids it, as this says.
    Rule(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(path) => write!(f, "`{path}` does not exist"),
            Self::Rule(cause) => f.write_str(cause),
        }
    }
}

/// The command, and its program's name if that is to be found in `PATH`.
pub(super) fn read(
    target: &Object<'_>,
    runner: &Runner,
    has_fixture: bool,
) -> Option<(Command, Option<String>)> {
    let variables = target.optional("env").and_then(|node| read_env(&node, runner, has_fixture));
    let argv_node = target.required("argv")?;
    let argv = argv_node.list(1..=64, read_string);
    let mut folders = match Folders::new(&runner.root) {
        Ok(folders) => folders,
        Err(cause) => return argv_node.reject(cause),
    };
    if let Some(node) = target.optional("cwd") {
        let directory = folders.find(&read_string(node.clone())?, Path::is_dir, "a directory");
        folders.cwd = directory.map_or_else(|cause| node.reject(cause), Some)?;
    }
    let argv = argv?;
    let program = match admit(&argv, &folders, runner) {
        Ok(program) => program,
        // Admitting a file that is not there would not help.
        Err(missing @ Refusal::Missing(_)) => return argv_node.reject(missing),
        Err(Refusal::Rule(cause)) => {
            let name = name_of(&argv[0]);
            return argv_node.reject(format_args!("{cause}; to admit it, pass --allow {name}"));
        }
    };
    let installed = (program.components().count() == 1).then(|| argv[0].clone());
    let mut words =
        Vec::from_iter([program].into_iter().chain(argv[1..].iter().map(PathBuf::from)));
    if has_fixture {
        pin_paths(&argv, &mut words, &folders.cwd)
            .map_or_else(|cause| argv_node.reject(cause), Some)?;
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(folders.cwd).env_clear().env("PI_UI_QA", "1");
    let inherited =
        INHERITED.into_iter().filter_map(|name| Some((name.to_owned(), env::var_os(name)?)));
    let set = variables.into_iter().flatten().map(|(name, value)| (name, value.into()));
    for (name, value) in inherited.chain(set) {
        command.env(name, value);
    }
    Some((command, installed))
}

/// A program that runs in a fixture's copy is still found from `cwd`, and so is an interpreter's script.
fn pin_paths(argv: &[String], words: &mut [PathBuf], cwd: &Path) -> Result<(), String> {
    let name = name_of(&argv[0]);
    if words[0].components().count() > 1 {
        words[0] = cwd.join(&words[0]);
    }
    let task = argv.get(1).map_or("", String::as_str);
    let is_task = matches!(task, "run" | "start" | "test");
    let runs_scripts = [&INTERPRETERS[..], &SHELLS, &["deno", "java"]].concat().contains(&&*name);
    let skipped = if is_task && ["bun", "deno"].contains(&&*name) { 2 } else { 1 };
    let script = (skipped..argv.len()).find(|&index| !argv[index].starts_with('-'));
    match script.filter(|&index| runs_scripts && cwd.join(&argv[index]).is_file()) {
        Some(index) => words[index] = cwd.join(&argv[index]),
        None if is_task
            && ["npm", "pnpm", "yarn", "bun", "cargo", "go", "dotnet"].contains(&&*name) =>
        {
            return Err(format!(
                "`{name} {task}` would look for its project in the copy of the fixture; build the program first, and name its file"
            ));
        }
        None => {}
    }
    Ok(())
}

fn read_env(node: &Node<'_>, runner: &Runner, has_fixture: bool) -> Option<Vec<(String, String)>> {
    let read = |(name, value): (&str, &Node<'_>)| {
        if has_fixture && fixture::HOME.contains(&name) {
            return value.reject("cannot be used with `fixture`, whose copy is the home folder");
        }
        let has_prefix = SETTABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let is_allowed =
            has_prefix || runner.allowed_variables.iter().any(|allowed| allowed == name);
        if !SETTABLE.contains(&name)
            && (!is_allowed || name.is_empty() || name.contains(['=', '\0']))
        {
            let (names, prefixes) = (SETTABLE.join(", "), SETTABLE_PREFIXES.join(" or "));
            return value.reject(format_args!(
                "a flow may set only {names}, and names that start with {prefixes}; to admit it, pass --allow-env {name}"
            ));
        }
        Some((name.to_owned(), read_string(value.clone())?))
    };
    Some(node.open_object()?.members().filter_map(read).collect())
}

/// A snapshot is beside its flow, and like a program inside the root. It need not exist.
pub(super) fn find_snapshot(root: &Path, flow: &Path, name: &str) -> Result<PathBuf, String> {
    let file = Folders::beside(root, flow, name)?.follow(name)?;
    let is_other = file.exists() && !file.is_file();
    if is_other { Err(format!("`{name}` is not a file")) } else { Ok(file) }
}

/// A fixture is found as a snapshot is, but it must exist.
pub(super) fn find_fixture(root: &Path, flow: &Path, name: &str) -> Result<PathBuf, String> {
    Folders::beside(root, flow, name)?
        .find(name, Path::is_dir, "a directory")
        .map_err(|refusal| refusal.to_string())
}

/// A program's name without its directory, its case and a Windows ending.
fn name_of(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    [".exe", ".cmd"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).to_owned()
}

/// The program to run, or the rule that forbids it.
fn admit(argv: &[String], folders: &Folders, runner: &Runner) -> Result<PathBuf, Refusal> {
    let (program, name) = (argv[0].as_str(), name_of(&argv[0]));
    let args = Vec::from_iter(argv[1..].iter().map(String::as_str));
    let as_named =
        runner.glasstty.clone().filter(|_| program == "glasstty").unwrap_or(program.into());
    let first_flag =
        args.first().and_then(|arg| arg.split('=').next()).unwrap_or_default().to_lowercase();
    if runner.allowed.iter().any(|allowed| name_of(allowed) == name) {
        return Ok(as_named);
    } else if SHELLS.contains(&&*name) {
        return Err(Refusal::Rule(format!("`{program}` is a shell or a scripting host")));
    } else if INTERPRETERS.contains(&&*name) && INLINE_FLAGS.contains(&&*first_flag) {
        return Err(Refusal::Rule(format!("`{program} {}` runs inline code", args[0])));
    }
    let is_executable = |path: &Path| path.is_file() && which::which(path).is_ok();
    let own_program = folders.find(program, is_executable, "an executable file");
    if program.contains(['/', '\\']) {
        return own_program;
    }
    let script = |path: &str| folders.find(path, Path::is_file, "a script file").map(drop);
    let is_task = |task: &str| {
        !task.starts_with('-')
            && task.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_-".contains(&byte))
    };
    match (&*name, &args[..]) {
        ("npm" | "pnpm" | "yarn", ["start" | "test", ..])
        | ("cargo" | "go" | "dotnet", ["run", ..]) => Ok(()),
        ("npm" | "pnpm" | "yarn" | "bun", ["run", task, ..]) if is_task(task) => Ok(()),
        ("java", ["-jar", file, ..]) | ("bun", ["run", file, ..]) => script(file),
        ("deno", ["run", rest @ ..]) => {
            script(rest.iter().find(|arg| !arg.starts_with('-')).unwrap_or(&""))
        }
        (_, [file, ..]) if INTERPRETERS.contains(&&*name) && !file.starts_with('-') => script(file),
        // Its other commands start programs of their own.
        ("glasstty", ["emit" | "screen" | "detect" | "endpoint" | "--help" | "--version", ..]) => {
            Ok(())
        }
        ("glasstty", ["scan", rest @ ..]) if !rest.contains(&"--") => Ok(()),
        _ => {
            return own_program.map_err(|_| {
                Refusal::Rule(format!(
                    "`{program}` with these arguments is not a program of the project"
                ))
            });
        }
    }
    .map(|()| as_named)
}

/// The project's folder, and the folder in it that the program runs in.
struct Folders {
    root: PathBuf,
    /// The root as it was given, which may itself lead through a symlink.
    given_root: PathBuf,
    cwd: PathBuf,
}

impl Folders {
    fn new(root: &Path) -> Result<Self, String> {
        let real =
            root.canonicalize().ok().filter(|root| root.is_dir()).zip(path::absolute(root).ok());
        let (root, given_root) =
            real.ok_or_else(|| format!("the root {} is not a directory", root.display()))?;
        Ok(Self { cwd: root.clone(), root, given_root })
    }

    /// The flow's own folder, in which `name` is to be looked for.
    fn beside(root: &Path, flow: &Path, name: &str) -> Result<Self, String> {
        let mut folders = Self::new(root)?;
        let folder = path::absolute(flow).ok().and_then(|flow| flow.parent()?.canonicalize().ok());
        let outside = || {
            format!("`{name}` is outside the root {}, since the flow is", folders.root.display())
        };
        folders.cwd =
            folder.filter(|folder| folder.starts_with(&folders.root)).ok_or_else(outside)?;
        Ok(folders)
    }

    fn find(
        &self,
        path: &str,
        is_wanted: impl Fn(&Path) -> bool,
        what: &str,
    ) -> Result<PathBuf, Refusal> {
        match self.follow(path).map_err(Refusal::Rule)? {
            found if !found.exists() => Err(Refusal::Missing(path.into())),
            found if is_wanted(&found) => Ok(found),
            _ => Err(Refusal::Rule(format!("`{path}` is not {what}"))),
        }
    }

    /// Follows `path` a step at a time, so that it can neither leave the root nor pass a symlink.
    fn follow(&self, path: &str) -> Result<PathBuf, String> {
        let from_root = [&self.root, &self.given_root]
            .into_iter()
            .find_map(|root| Path::new(path).strip_prefix(root).ok());
        let mut found = if from_root.is_some() { &self.root } else { &self.cwd }.clone();
        for part in from_root.unwrap_or(Path::new(path)).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if found != self.root => _ = found.pop(),
                Component::Normal(name) => found.push(name),
                _ => return Err(format!("`{path}` is outside the root {}", self.root.display())),
            }
            if found.is_symlink() {
                return Err(format!("`{path}` leads through a symlink"));
            }
        }
        Ok(found)
    }
}
