//! Reads and writes the words of a command line.

use core::fmt::{self, Write};

/// The options of a program that take the next word as their value.
#[derive(Clone, Copy)]
pub(super) struct Valued {
    pub(super) short: &'static str,
    pub(super) long: &'static [&'static str],
}

impl Valued {
    /// Whether `word` is an option whose value is the next word, as in `-n` or `-xn` but not `-n2`.
    pub(super) fn takes_next(self, word: &str) -> bool {
        match (word.strip_prefix("--"), word.strip_prefix('-')) {
            (Some(name), _) => self.long.contains(&name),
            (_, Some(letters)) => {
                letters.find(|letter| self.short.contains(letter)).map(|at| at + 1)
                    == Some(letters.len())
            }
            _ => false,
        }
    }

    /// Drops the options that `words` start with.
    pub(super) fn skip<'a>(self, words: &mut (impl Iterator<Item = &'a str> + Clone)) {
        while let Some(word) = words.clone().next().filter(|word| word.starts_with('-')) {
            words.nth(self.takes_next(word).into());
            if word == "--" {
                break;
            }
        }
    }
}

const SUDO: Valued = Valued { short: "CDghpRTUu", long: &["chdir", "group", "prompt", "user"] };
const ENV: Valued = Valued { short: "Cu", long: &["chdir", "unset"] };

/// Takes the words up to the program's, and gives its name without the directory.
pub(super) fn program<'a>(words: &mut (impl Iterator<Item = &'a str> + Clone)) -> Option<&'a str> {
    loop {
        let word = words.next()?;
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        match word.rsplit('/').next()? {
            _ if word.split_once('=').is_some_and(|(name, _)| is_name(name)) => {}
            "sudo" => SUDO.skip(words),
            "env" => ENV.skip(words),
            name => return Some(name),
        }
    }
}

pub(super) fn needs_no_quotes(character: char) -> bool {
    character.is_alphanumeric() || "%+,-./:=@_".contains(character)
}

/// Displays as one word of a shell. Controls are spelt out, in the `$'…'` of bash and zsh.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() && self.0.chars().all(needs_no_quotes) {
            return f.write_str(self.0);
        }
        let has_controls = self.0.chars().any(char::is_control);
        f.write_str(if has_controls { "$'" } else { "'" })?;
        for character in self.0.chars() {
            match character {
                '\'' | '\\' if has_controls => write!(f, "\\{character}"),
                '\'' => f.write_str(r"'\''"),
                _ if character.is_ascii_control() => write!(f, "\\x{:02x}", u32::from(character)),
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character)),
                _ => f.write_char(character),
            }?;
        }
        f.write_char('\'')
    }
}
