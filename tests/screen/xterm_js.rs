//! The screen beside xterm.js, and beside alacritty where the two differ.

use std::io::Write;
use std::process::{Command, Stdio};

use alacritty_terminal::event::VoidListener;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::{Config, Term, test::TermSize};
use alacritty_terminal::vte::ansi::Processor;
use glasstty::screen::{Color, Glyph, MouseTracking};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde::{Deserialize, Serialize};

use crate::screen::Terminal;
use crate::screen::generator;
use support::rigs::screen::Step;

#[derive(Debug, Serialize)]
struct Case {
    rows: u16,
    columns: u16,
    steps: Vec<Step>,
    avoid: bool,
}

#[derive(Debug, Deserialize)]
struct Outcome {
    steps: Vec<Step>,
    snapshot: Snapshot,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Snapshot {
    rows: Vec<Vec<String>>,
    continuations: Vec<bool>,
    history: Vec<Vec<String>>,
    cursor: (u16, u16),
    alternate: bool,
    modes: [bool; 7],
}

impl Snapshot {
    /// A history keeps no blanks after a line's end, and a reflow need not keep their colour.
    fn trimmed(mut self, resized: bool) -> Self {
        for line in self.history.iter_mut().chain(self.rows.iter_mut().filter(|_| resized)) {
            while line.pop_if(|cell| cell.starts_with('_')).is_some() {}
        }
        self
    }
}

fn run_xterm_js(cases: &[Case]) -> Vec<Outcome> {
    let mut node = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/screen/xterm/oracle.js"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("node is installed");
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(cases).unwrap()).unwrap();
    let outcomes: Vec<Outcome> =
        serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(outcomes.len(), cases.len());
    outcomes
}

fn describe(glyph: Glyph) -> String {
    let color = |color| match color {
        Color::Indexed(index) => index.to_string(),
        Color::Rgb(red, green, blue) => format!("#{:x}", u32::from_be_bytes([0, red, green, blue])),
        _ => String::new(),
    };
    let style = glyph.style();
    let flags = [
        style.is_bold(),
        style.is_faint(),
        style.is_italic(),
        style.is_underlined(),
        style.is_blinking(),
        style.is_inverse(),
        style.is_hidden(),
        style.is_struck_through(),
    ];
    let flags: String =
        ('0'..).zip(flags).filter_map(|(digit, set)| set.then_some(digit)).collect();
    let style = format!("<{}/{}/{flags}>", color(style.foreground()), color(style.background()));
    let text = if glyph.chars().next().is_some() { glyph.to_string() } else { "_".into() };
    format!("{text}{}{}", if glyph.width() == 2 { "+" } else { "" }, style.replace("<//>", ""))
}

fn run_ours(case: &Case, steps: &[Step]) -> Snapshot {
    let mut terminal = Terminal::new(case.rows, case.columns);
    steps.iter().for_each(|step| _ = terminal.step(step));
    let (screen, modes) = (&terminal.screen, terminal.screen.modes());
    Snapshot {
        rows: screen
            .rows()
            .map(|row| row.glyphs().map(|(_, glyph)| describe(glyph)).collect())
            .collect(),
        continuations: screen.rows().map(|row| row.is_continuation()).collect(),
        history: terminal
            .history
            .lines()
            .map(|line| line.runs().flat_map(|run| run.glyphs()).map(describe).collect())
            .collect(),
        cursor: terminal.cursor(),
        alternate: screen.is_alternate(),
        modes: [
            modes.cursor_visible,
            modes.application_cursor_keys,
            modes.application_keypad,
            modes.bracketed_paste,
            modes.focus_events,
            modes.synchronized_output,
            modes.mouse != MouseTracking::Off,
        ],
    }
}

/// Returns the steps that were compared.
fn assert_agreement(cases: &[Case]) -> Vec<Step> {
    let (mut failures, mut compared) = (Vec::new(), Vec::new());
    for (case, Outcome { steps, snapshot }) in cases.iter().zip(run_xterm_js(cases)) {
        let resized = steps.iter().any(|step| matches!(step, Step::Resize(..)));
        let (ours, theirs) = (run_ours(case, &steps).trimmed(resized), snapshot.trimmed(resized));
        if ours != theirs {
            let report = format!(
                "{} by {}: {steps:?}\n ours {ours:?}\nxterm {theirs:?}",
                case.rows, case.columns
            );
            failures.push((
                steps.len(),
                report.replace("\", \"", " ").replace("\\u{1b}", "^").replace("Write", ""),
            ));
        }
        compared.extend(steps);
    }
    failures.sort();
    let shortest: Vec<String> =
        failures.iter().take(6).map(|(_, report)| report.chars().take(2000).collect()).collect();
    assert!(failures.is_empty(), "{} cases differ:\n\n{}", failures.len(), shortest.join("\n\n"));
    compared
}

#[test]
#[ignore = "needs node, and `npm install` in tests/screen/xterm"]
fn thousands_of_random_cases_end_as_in_xterm_js() {
    let mut runner = TestRunner::new(support::seeded(1));
    let strategies =
        [false, true].map(|resizes| (generator::size(2), generator::steps(2, resizes)));
    let cases = strategies.iter().cycle().take(10_000).map(|strategy| {
        let ((rows, columns), steps) = strategy.new_tree(&mut runner).unwrap().current();
        Case { rows, columns, steps, avoid: true }
    });
    let cases: Vec<Case> = cases.collect();
    let compared = assert_agreement(&cases);
    let generated: usize = cases.iter().map(|case| case.steps.len()).sum();
    let resizes = compared.iter().filter(|step| matches!(step, Step::Resize(..))).count();
    println!("{} of {generated} steps were compared, {resizes} of them resizes", compared.len());
    assert!(compared.len() > generated * 9 / 10 && resizes > 3000);
}

#[test]
#[ignore = "needs node, and `npm install` in tests/screen/xterm"]
fn each_corpus_file_ends_as_in_xterm_js_and_so_does_its_first_half() {
    let texts = support::corpus().into_iter().map(|bytes| String::from_utf8(bytes).unwrap());
    let case = |text: String| Case {
        rows: 40,
        columns: 120,
        steps: vec![Step::Write(text)],
        avoid: false,
    };
    let halves =
        texts.flat_map(|text| [text.chars().take(text.chars().count() / 2).collect(), text]);
    assert_agreement(&halves.map(case).collect::<Vec<_>>());
}

/// The differences from xterm.js that show in the text, on 4 rows by 6 columns.
fn differences() -> Vec<Case> {
    let write = |text: &str| Step::Write(text.into());
    let steps = [
        vec![write("\x1b[2;4r\x1b[?6h\x1b[Cx")],
        vec![write("\x1b[2;4r\x1b[?6h\x1b#8")],
        vec![write("\x1b[3H\x1b7\n\n\n\x1b8x")],
        vec![write("\x1b7\x1b(0\x1b8\x0fq")],
        vec![write("e\x1b[m\u{301}x\x1b[2Gy")],
        vec![write("\n\n\nabcde"), Step::Resize(4, 3)],
        vec![write("\x1b[?1049habcde\r"), Step::Resize(4, 3), Step::Resize(4, 6)],
        vec![write("\x1b[20h\x1bca\nb")],
        vec![write("\u{1FAE0}\x1b[3Gx")],
    ];
    steps.into_iter().map(|steps| Case { rows: 4, columns: 6, steps, avoid: false }).collect()
}

#[test]
#[ignore = "needs node, and `npm install` in tests/screen/xterm"]
fn each_listed_difference_is_one() {
    let cases = differences();
    for (case, outcome) in cases.iter().zip(run_xterm_js(&cases)) {
        assert_ne!(run_ours(case, &case.steps).rows, outcome.snapshot.rows, "{case:?}");
    }
}

#[test]
fn in_each_listed_difference_alacritty_sides_with_us() {
    for case in differences() {
        let mut ours = Terminal::new(case.rows, case.columns);
        let mut theirs = Term::new(Config::default(), &TermSize::new(6, 4), VoidListener);
        let mut processor: Processor = Processor::new();
        for step in &case.steps {
            ours.step(step);
            match *step {
                Step::Write(ref text) => processor.advance(&mut theirs, text.as_bytes()),
                Step::Resize(rows, columns) => {
                    theirs.resize(TermSize::new(columns.into(), rows.into()))
                }
                Step::Bytes(_) => unreachable!("the cases are JSON"),
            }
        }
        for (line, row) in (0..).zip(ours.screen.rows()) {
            for (column, glyph) in row.glyphs() {
                let cell = &theirs.grid()[Line(line)][Column(column.into())];
                let text: String =
                    [cell.c].iter().chain(cell.zerowidth().unwrap_or_default()).collect();
                assert_eq!(glyph.to_string(), text, "{case:?}");
            }
        }
    }
}
