//! What to run, checked beforehand: portable-pty falls back silently, or fails without a cause.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::process::{self, Stdio};
use std::{env, fs};

use portable_pty::CommandBuilder;

use super::{Error, Session, interrupts, platform};
use glasstty::screen::Size;

/// Programs choose their rendering by these, and they describe the terminal that we run in.
const OUTER_TERMINAL_NAMES: [&str; 15] = [
    "COLORFGBG",
    "COLORTERM",
    "COLUMNS",
    "LINES",
    "SSH_CLIENT",
    "SSH_CONNECTION",
    "SSH_TTY",
    "STY",
    "TERMCAP",
    "TERMINAL_EMULATOR",
    "TMUX",
    "TMUX_PANE",
    "VTE_VERSION",
    "WINDOWID",
    "XTERM_VERSION",
];
const OUTER_TERMINAL_PREFIXES: [&str; 11] = [
    "ALACRITTY_",
    "GHOSTTY_",
    "GNOME_TERMINAL_",
    "ITERM_",
    "KITTY_",
    "KONSOLE_",
    "LC_TERMINAL",
    "TERM_",
    "WEZTERM_",
    "WT_",
    "ZELLIJ",
];

/// Programs that find one of these stop redrawing. Ink draws only its last frame, which cannot flicker.
const CI_NAMES: [&str; 12] = [
    "BUILDKITE",
    "BUILD_ID",
    "BUILD_NUMBER",
    "CI",
    "CIRCLECI",
    "CONTINUOUS_INTEGRATION",
    "GITHUB_ACTIONS",
    "GITLAB_CI",
    "JENKINS_URL",
    "TEAMCITY_VERSION",
    "TF_BUILD",
    "TRAVIS",
];
const CI_PREFIX: &str = "CI_";

/// A program to run in a new pseudo-terminal.
///
/// By default it runs in the current directory, on 24 rows by 80 columns, with
/// `TERM=xterm-256color` and our environment, less the variables that describe our own terminal
/// and those that announce a CI service, such as `CI`.
#[derive(Clone, Debug)]
pub struct Command {
    program: OsString,
    args: Vec<OsString>,
    directory: PathBuf,
    inherits_env: bool,
    env: Vec<(OsString, OsString)>,
    pub(crate) size: Size,
    /// Whether the terminal starts out showing what is typed.
    pub(crate) echoes: bool,
    /// Whether the program may learn that it runs in a CI service.
    pub(crate) inherits_ci: bool,
    /// Whether it reads our standard input in place of its terminal. Only Unix can do that.
    pub(crate) inherits_stdin: bool,
}

impl Command {
    /// A bare name is looked for in `PATH`; any other path is taken from the program's directory.
    pub fn new(program: impl Into<OsString>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            directory: ".".into(),
            inherits_env: true,
            env: Vec::new(),
            size: Size::default(),
            echoes: true,
            inherits_ci: false,
            inherits_stdin: false,
        }
    }

    /// Adds arguments.
    pub fn args(&mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> &mut Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets the directory to run in, which must exist.
    pub fn current_dir(&mut self, directory: impl Into<PathBuf>) -> &mut Self {
        self.directory = directory.into();
        self
    }

    /// Sets a variable.
    pub fn env(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> &mut Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Drops the inherited variables and those set so far. `TERM` and `SHELL` are always set.
    pub fn env_clear(&mut self) -> &mut Self {
        self.inherits_env = false;
        self.env.clear();
        self
    }

    /// Sets the terminal's size.
    pub fn size(&mut self, size: Size) -> &mut Self {
        self.size = size;
        self
    }

    /// Says what a spawn would, of a program or a directory that is not there.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.locate().map(drop)
    }

    /// Runs the program in place of this process, with its terminal and its whole environment.
    /// It returns only if that fails.
    pub(crate) fn replace_this_process(&self) -> Error {
        self.with_our_streams().map_or_else(std::convert::identity, |mut command| {
            self.cannot_run(platform::replace_this_process(&mut command).to_string())
        })
    }

    /// Starts the program in our own process group, waits for its first byte, and gives its pid.
    /// Nothing ends it. With `lets_go` it holds none of our streams.
    pub(crate) fn leave_behind(&self, lets_go: bool) -> Result<u32, Error> {
        let mut command = self.with_our_streams()?;
        if lets_go {
            command.stdin(Stdio::null()).stderr(Stdio::null());
        }
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(Error::Io)?;
        let read = child.stdout.take().map_or(Ok(()), |mut stdout| stdout.read_exact(&mut [0]));
        read.map(|()| child.id()).map_err(Error::Io)
    }

    /// Starts the program, as the leader of a new session and process group.
    ///
    /// If this process ignores SIGCHLD, it gets a handler instead, or no exit status would reach it.
    pub fn spawn(&self) -> Result<Session, Error> {
        interrupts::keep_exit_statuses().map_err(Error::Io)?;
        let (program, directory) = self.locate()?;
        let mut builder = CommandBuilder::new(program);
        builder.args(&self.args);
        builder.cwd(directory);
        builder.env_clear();
        // Left unset, it would be the user's login shell even in a cleared environment.
        #[cfg(unix)]
        builder.env("SHELL", "/bin/sh");
        self.variables().for_each(|(name, value)| builder.env(name, value));
        #[cfg(unix)]
        if self.inherits_stdin {
            let process = self.to_process()?;
            return Session::start(self.name(), self.size, self.echoes, |pair| {
                platform::spawn_keeping(&*pair.master, process, [true, false])
            });
        }
        Session::start(self.name(), self.size, self.echoes, |pair| {
            pair.slave.spawn_command(builder)
        })
    }

    /// Starts the program in a terminal that stands in for ours. It gets that terminal's settings, our whole
    /// environment, and those of our streams that are redirected. A key then ends a [read](Session::read) early.
    #[cfg(unix)]
    pub(crate) fn spawn_on_our_terminal(&self) -> Result<Session, Error> {
        use std::io::{self, IsTerminal};

        interrupts::keep_exit_statuses().map_err(Error::Io)?;
        let process = self.with_our_streams()?;
        let redirected = [!io::stdin().is_terminal(), !io::stderr().is_terminal()];
        let mut session = Session::start(self.name(), self.size, true, |pair| {
            platform::copy_our_settings(&*pair.master)?;
            platform::spawn_keeping(&*pair.master, process, redirected)
        })?;
        session.channel.wakes_for_keys = true;
        Ok(session)
    }

    /// Starts the program with pipes in place of a terminal, as the leader of a new process group.
    pub(crate) fn spawn_piped(&self) -> Result<Session, Error> {
        self.spawn_with_stdin(Stdio::piped())
    }

    pub(crate) fn spawn_with_stdin(&self, stdin: Stdio) -> Result<Session, Error> {
        interrupts::keep_exit_statuses().map_err(Error::Io)?;
        let mut command = self.to_process()?;
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        platform::lead_new_group(&mut command);
        let child = command.spawn().map_err(|error| self.cannot_run(error.to_string()))?;
        Session::start_piped(self.name(), child)
    }

    /// With this process's streams and the program's own environment.
    pub(super) fn to_process(&self) -> Result<process::Command, Error> {
        let mut command = self.with_our_streams()?;
        command.env_clear().envs(self.variables());
        Ok(command)
    }

    /// With this process's streams and its whole environment.
    pub(super) fn with_our_streams(&self) -> Result<process::Command, Error> {
        let (program, directory) = self.locate()?;
        let mut command = process::Command::new(program);
        command.args(&self.args).current_dir(directory).envs(self.env.iter().cloned());
        Ok(command)
    }

    fn name(&self) -> String {
        self.program.to_string_lossy().into_owned()
    }

    pub(super) fn cannot_run(&self, reason: String) -> Error {
        Error::Spawn { program: self.name(), reason }
    }

    /// Of two with one name, the later counts.
    fn variables(&self) -> impl Iterator<Item = (OsString, OsString)> {
        let inherited = env::vars_os().filter(|(name, _)| {
            self.inherits_env
                && !describes_outer_terminal(name)
                && (self.inherits_ci || !announces_ci(name))
        });
        let terminal = ("TERM".into(), "xterm-256color".into());
        inherited.chain([terminal]).chain(self.env.iter().cloned())
    }

    /// The program and its directory, as absolute paths.
    fn locate(&self) -> Result<(PathBuf, PathBuf), Error> {
        // Given a missing directory, portable-pty runs the program in the home directory.
        let directory = path::absolute(&self.directory).ok().filter(|path| path.is_dir());
        let directory = directory.ok_or_else(|| {
            self.cannot_run(format!("{} is not a directory", self.directory.display()))
        })?;
        let search_path = self.env.iter().rfind(|(name, _)| name == "PATH");
        let search_path = search_path.map(|(_, path)| path.clone()).or_else(|| env::var_os("PATH"));
        let program = resolve(Path::new(&self.program), search_path, &directory)
            .and_then(|program| platform::check_interpreter(&program, &directory).map(|()| program))
            .map_err(|reason| self.cannot_run(reason))?;
        Ok((without_verbatim_prefix(program), without_verbatim_prefix(directory)))
    }
}

/// An absolute path, because portable-pty would look for `sub/program` in `PATH`.
fn resolve(
    program: &Path,
    search_path: Option<OsString>,
    directory: &Path,
) -> Result<PathBuf, String> {
    if let Ok(found) = which::which_in(program, search_path, directory) {
        return path::absolute(found).map_err(|error| error.to_string());
    }
    Err(match fs::metadata(directory.join(program)) {
        _ if program.components().count() < 2 => "no such program in PATH".into(),
        Ok(metadata) if metadata.is_dir() => "it is a directory".into(),
        Ok(_) => "it is not executable".into(),
        Err(error) => error.to_string(),
    })
}

fn describes_outer_terminal(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| {
        OUTER_TERMINAL_NAMES.contains(&name)
            || OUTER_TERMINAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    })
}

fn announces_ci(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| CI_NAMES.contains(&name) || name.starts_with(CI_PREFIX))
}

/// On Windows a canonical path starts with `\\?\`. Given such a directory, cmd.exe runs in another.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) else { return path };
    match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}").into(),
        None if rest.get(1..3) == Some(r":\") => rest.into(),
        None => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_path_gets_its_usual_form_if_it_has_one() {
        for (path, usual) in [
            (r"\\?\C:\work\app", r"C:\work\app"),
            (r"\\?\UNC\host\share", r"\\host\share"),
            (r"\\?\Volume{1}\app", r"\\?\Volume{1}\app"),
            ("/work/app", "/work/app"),
        ] {
            assert_eq!(without_verbatim_prefix(path.into()).as_os_str(), usual);
        }
    }
}
