//! The two commands of a scenario, and the check that they agree on what they must.

use glasstty::screen::Size;

use crate::run::Mode;

pub(super) const SIDES: [&str; 2] = ["base", "fixed"];
const LISTED_VALUES: usize = 10;

pub(super) struct Launch {
    /// Never empty.
    pub(super) argv: Vec<String>,
    pub(super) mode: Mode,
}

/// Each flag of `compared` must have equal values in both commands, and a flag for a size must give the terminal's.
pub(super) fn problems(commands: &[Launch; 2], compared: &[String], size: Size) -> Vec<String> {
    let mut problems = Vec::new();
    for flag in compared {
        let [base, fixed] = commands.each_ref().map(|command| values(&command.argv, flag));
        for (values, side) in [&base, &fixed].into_iter().zip(SIDES) {
            if values.is_empty() {
                problems.push(format!("{flag} is in compareParams, but not in the {side} command"));
            }
        }
        if base != fixed && !base.is_empty() && !fixed.is_empty() {
            problems.push(format!(
                "{flag} is {} for base, but {} for fixed",
                list(&base),
                list(&fixed)
            ));
        }
    }
    let (rows, columns) = ((size.rows, "rows"), (size.columns, "columns"));
    let size_flags =
        [("--rows", rows), ("--lines", rows), ("--columns", columns), ("--cols", columns)];
    for (command, side) in commands.iter().zip(SIDES) {
        for (flag, (cells, unit)) in size_flags {
            let values = values(&command.argv, flag);
            if values.iter().any(|value| value.and_then(|value| value.parse().ok()) != Some(cells))
            {
                let values = list(&values);
                problems.push(format!(
                    "{flag} is {values} for {side}, but the terminal has {cells} {unit}"
                ));
            }
        }
    }
    problems.iter().map(|problem| format!("parameter binding: {problem}")).collect()
}

/// The value of each use of `flag`, in order; `None` where it is a bare switch.
fn values<'a>(argv: &'a [String], flag: &str) -> Vec<Option<&'a str>> {
    let is_flag = |word: &str| word.starts_with('-') && word != "-" && word.parse::<f64>().is_err();
    let value = |(index, word): (usize, &'a String)| match word.strip_prefix(flag)? {
        "" => Some(argv.get(index + 1).map(String::as_str).filter(|next| !is_flag(next))),
        rest => rest.strip_prefix('=').map(Some),
    };
    argv.iter().enumerate().skip(1).filter_map(value).collect()
}

/// The first few, and the start of each.
fn list(values: &[Option<&str>]) -> String {
    let show = |value: &Option<&str>| {
        value.map_or("without a value".into(), |value| format!("`{value:.200}`"))
    };
    let more = values.len().checked_sub(LISTED_VALUES).filter(|&more| more > 0);
    let listed = values.iter().take(LISTED_VALUES).map(show);
    Vec::from_iter(listed.chain(more.map(|more| format!("{more} more")))).join(" then ")
}
