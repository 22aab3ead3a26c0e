//! A flag for each row of the table of thresholds.

use clap::{Arg, ArgAction, ArgMatches, Command, Error, value_parser};

use crate::script::thresholds::{Field, TABLE, Thresholds};

const HEADING: &str = "Thresholds (with any of them there must be output, all of it, and a command must exit with code 0 in time)";

impl clap::Args for Thresholds {
    fn augment_args(command: Command) -> Command {
        command.args(TABLE.map(|(key, field, help)| {
            let flag = Arg::new(key).long(kebab_case(key)).help(help).help_heading(HEADING);
            match field {
                Field::Maximum(_) => flag.value_name("N").value_parser(value_parser!(u64)),
                Field::Requirement(_) => flag.action(ArgAction::SetTrue),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Thresholds {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut thresholds = Self::default();
        thresholds.update_from_arg_matches(matches).map(|()| thresholds)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for (key, field, _) in TABLE {
            match field {
                Field::Maximum(field) => *field(self) = matches.get_one(key).copied(),
                Field::Requirement(field) => *field(self) = matches.get_flag(key),
            }
        }
        Ok(())
    }
}

/// The result is leaked, since clap keeps the names of flags for as long as the process runs.
fn kebab_case(key: &str) -> &'static str {
    let dash = |letter: char| letter.is_ascii_uppercase().then_some('-');
    let letters = key.chars().flat_map(|letter| [dash(letter), Some(letter.to_ascii_lowercase())]);
    String::from_iter(letters.flatten()).leak()
}
