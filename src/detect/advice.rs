//! What to tell the user, and what to suggest in place of a full-screen command.

use core::fmt;

use super::words::{self, Quoted, Valued};

const VIM: Valued = Valued { short: "cirSsTtUuWwq", long: &["cmd", "startuptime"] };
const NANO: Valued = Valued { short: "CJQTXYfors", long: &["rcfile", "syntax", "tabsize"] };
const LESS: Valued = Valued { short: "#OPTbhjkoptxyz", long: &["pattern", "prompt", "tabs"] };
const MORE: Valued = Valued { short: "n", long: &["lines"] };
const WATCH: Valued = Valued { short: "nq", long: &["equexit", "interval"] };
const GIT: Valued = Valued { short: "Cc", long: &["git-dir", "namespace", "work-tree"] };

/// A command that prints lines in place of the one with these words, if one is known.
///
/// Its arguments are quoted for a shell, and their control characters spelt out.
pub fn suggestion<'a, W>(command: W) -> Option<impl fmt::Display + use<'a, W>>
where
    W: IntoIterator<Item = &'a str, IntoIter: Clone>,
{
    Suggestion::new(command.into_iter())
}

/// The warning that the command needs a full-screen terminal, and any [`suggestion`] on a second
/// line. It has no line break at its end. The alternate form, `{:#}`, is red.
pub fn message<'a, W>(command: W) -> impl fmt::Display + use<'a, W>
where
    W: IntoIterator<Item = &'a str, IntoIter: Clone>,
{
    Message(command.into_iter())
}

struct Message<I>(I);

impl<'a, I: Iterator<Item = &'a str> + Clone> fmt::Display for Message<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (red, plain) = if f.alternate() { ("\x1b[31m", "\x1b[m") } else { ("", "") };
        match words::program(&mut self.0.clone()) {
            Some(program) => write!(f, "{red}⚠ `{}`", Quoted(program)),
            None => write!(f, "{red}⚠ The command"),
        }?;
        write!(f, " needs a full-screen terminal, which is not available here.{plain}")?;
        Suggestion::new(self.0.clone())
            .map_or(Ok(()), |instead| write!(f, "\n{red}→ Try instead: {instead}{plain}"))
    }
}

enum Suggestion<I> {
    Top,
    Cat(I, Valued),
    Man(I),
    Git(I),
    Watched(I),
}

impl<'a, I: Iterator<Item = &'a str> + Clone> Suggestion<I> {
    fn new(mut words: I) -> Option<Self> {
        Some(match words::program(&mut words)? {
            "top" | "htop" => Self::Top,
            "vim" | "vi" | "nvim" => Self::Cat(words, VIM),
            "nano" => Self::Cat(words, NANO),
            "less" => Self::Cat(words, LESS),
            "more" => Self::Cat(words, MORE),
            "man" => Self::Man(words),
            "git" => {
                let mut after_options = words.clone();
                GIT.skip(&mut after_options);
                let pages = matches!(after_options.next()?, "log" | "diff" | "show" | "blame");
                pages.then_some(Self::Git(words))?
            }
            "watch" => {
                WATCH.skip(&mut words);
                words.clone().next().map(|_| Self::Watched(words))?
            }
            _ => return None,
        })
    }
}

impl<'a, I: Iterator<Item = &'a str> + Clone> fmt::Display for Suggestion<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Top => f.write_str("top -b -n 1"),
            Self::Cat(words, valued) => write_cat(f, words.clone(), *valued),
            Self::Man(words) => {
                write_command(f, "man", words.clone())?;
                f.write_str(" | col -b")
            }
            Self::Git(words) => {
                let words = words.clone().skip_while(|&word| matches!(word, "-p" | "--paginate"));
                write_command(f, "git --no-pager", words)
            }
            Self::Watched(words) => write_watched(f, words.clone()),
        }
    }
}

fn write_command<'a>(
    f: &mut fmt::Formatter<'_>,
    start: impl fmt::Display,
    mut words: impl Iterator<Item = &'a str>,
) -> fmt::Result {
    write!(f, "{start}")?;
    words.try_for_each(|word| write!(f, " {}", Quoted(word)))
}

fn write_cat<'a>(
    f: &mut fmt::Formatter<'_>,
    mut words: impl Iterator<Item = &'a str>,
    valued: Valued,
) -> fmt::Result {
    f.write_str("cat")?;
    let (mut in_options, mut has_file) = (true, false);
    while let Some(word) = words.next() {
        if in_options && word.starts_with(['-', '+']) {
            in_options = word != "--";
            if valued.takes_next(word) {
                words.next();
            }
        } else {
            has_file = true;
            write!(f, " {}{}", if word.starts_with('-') { "./" } else { "" }, Quoted(word))?;
        }
    }
    if has_file { Ok(()) } else { f.write_str(" <file>") }
}

/// `watch` gives a lone argument to a shell, so there it is a whole command line.
fn write_watched<'a>(
    f: &mut fmt::Formatter<'_>,
    mut words: impl Iterator<Item = &'a str> + Clone,
) -> fmt::Result {
    let first = words.next().unwrap_or_default();
    if words.clone().next().is_some() {
        write_command(f, Quoted(first), words)
    } else if first.chars().all(|character| character == ' ' || words::needs_no_quotes(character)) {
        f.write_str(first)
    } else {
        write!(f, "sh -c {}", Quoted(first))
    }
}
