//! Files that releases have stored, which every later one must read. They are never edited: a new
//! version of a format gets a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::lab::Lab;
use crate::{command, glasstty, wait};

fn stored(name: &str) -> PathBuf {
    stored_in("1", name)
}

fn stored_in(format: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(format).join(name)
}

fn json(path: &Path) -> Value {
    text(path).parse().unwrap()
}

/// Blink cells have replaced the count `flickerCells`, so it and its reasons and notes are not compared.
fn without_flicker_cells(value: &Value) -> Value {
    let is_kept = |text: &str| {
        !["flickerCells", "blinkCells=", "maxFlickerCells"]
            .iter()
            .any(|start| text.starts_with(start))
    };
    match value {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| is_kept(key));
            kept.map(|(key, value)| (key.clone(), without_flicker_cells(value))).collect()
        }
        Value::Array(items) => items
            .iter()
            .filter(|item| item.as_str().is_none_or(is_kept))
            .map(without_flicker_cells)
            .collect(),
        _ => value.clone(),
    }
}

/// New fields may have come, and times and paths differ.
fn assert_keeps(new: &Value, old: &Value, place: &str) {
    let varies = ["generatedAt", "durationMs", "command/0", "commands/base/0", "commands/fixed/0"];
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old.iter().for_each(|(key, old)| {
            let new = new.get(key).unwrap_or_else(|| panic!("{place}/{key} is gone"));
            assert_keeps(new, old, &format!("{place}/{key}"));
        }),
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            (0..old.len()).for_each(|index| {
                assert_keeps(&new[index], &old[index], &format!("{place}/{index}"))
            });
        }
        _ if varies.iter().any(|end| place.ends_with(end)) => {
            assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{place}");
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

/// The header, and the output and resizes in their order, however the output was cut into reads.
/// The second value is the number of inputs.
fn cast_content(path: &Path) -> (Vec<(String, String)>, usize) {
    let text = text(path);
    let (header, events) = text.split_once('\n').unwrap();
    let mut content = vec![("header".to_owned(), header.to_owned())];
    let mut inputs = 0;
    for event in events.lines() {
        let (_, code, data): (f64, String, String) = serde_json::from_str(event).unwrap();
        match content.last_mut().unwrap() {
            _ if code == "i" => inputs += 1,
            (last, output) if code == "o" && last == "o" => output.push_str(&data),
            _ => content.push((code, data)),
        }
    }
    (content, inputs)
}

/// Each line of the stored report is there in its order, but for times, paths and the wording
/// that named the measure of flicker.
fn assert_report_keeps(new: &str, old: &str) {
    let reworded = ["flicker", "No text blinks", "## Blinks", "They are counted", " side blinks"];
    let varies = [&reworded[..], &[" ms\n", "Generated", "glasstty emit"]].concat();
    let mut new_lines = new.lines();
    for line in old.split_inclusive('\n').filter(|line| !varies.iter().any(|it| line.contains(it)))
    {
        let is_kept = new_lines.any(|new| new == line.trim_end());
        assert!(is_kept, "{line:?} is gone from:\n{new}");
    }
}

/// The part of a picture that depends neither on times nor on the wording of its heading.
fn picture_content(path: &Path) -> Vec<String> {
    let pattern = match path.file_name().unwrap().to_str().unwrap() {
        "timeline.svg" => r#"bold">\w+<|▼ \d+ clears"#,
        "blinks.svg" => r"(?s)<svg x=.*?</svg>",
        _ => r"(?s).+",
    };
    let (text, pattern) = (text(path), regex::Regex::new(pattern).unwrap());
    let parts = Vec::from_iter(pattern.find_iter(&text).map(|part| part.as_str().to_owned()));
    assert!(!parts.is_empty(), "{path:?}");
    parts
}

/// Returns how many files there are.
fn assert_folder_keeps(new: &Path, old: &Path) -> usize {
    let compare = |name| {
        let (new, old) = (new.join(&name), old.join(&name));
        match old.extension().and_then(|extension| extension.to_str()) {
            None => return assert_folder_keeps(&new, &old),
            Some("json") => {
                let [fresh, kept] = [&new, &old].map(|file| without_flicker_cells(&json(file)));
                assert_keeps(&fresh, &kept, old.to_str().unwrap());
            }
            Some("txt" | "ansi") => {
                assert_eq!(fs::read(&new).unwrap(), fs::read(&old).unwrap(), "{old:?}")
            }
            Some("cast") => {
                let ((fresh, fresh_inputs), (kept, inputs)) =
                    (cast_content(&new), cast_content(&old));
                assert_eq!(fresh, kept, "{old:?}");
                // The first format did not record the moments of input, and a report of the focus is no longer one.
                assert!(inputs == 0 || (1..=inputs).contains(&fresh_inputs), "{old:?}");
            }
            Some("md") => assert_report_keeps(&text(&new), &text(&old)),
            Some("svg") => assert_eq!(picture_content(&new), picture_content(&old), "{old:?}"),
            Some(other) => panic!("nothing compares files that end in .{other}"),
        }
        1
    };
    fs::read_dir(old).unwrap().map(|entry| compare(entry.unwrap().file_name())).sum()
}

#[test]
fn the_stored_scenario_and_flow_give_the_stored_artifacts() {
    for (format, args, artifacts, files) in [
        ("1", &["parity", "--scenario", "every-field.scenario.json"][..], "parity", 16),
        ("1", &["flow", "every-action.flow.json"], "flow", 9),
        ("1-additions", &["parity", "--scenario", "steps.scenario.json"], "parity", 24),
        ("1-additions", &["flow", "new-actions.flow.json", "--allow-env=GREETING"], "flow", 6),
    ] {
        let lab = Lab::new();
        let ran = wait(
            command(args)
                .arg("--out")
                .arg(lab.path("out"))
                .current_dir(stored_in(format, ""))
                .spawn()
                .unwrap(),
        );
        assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
        assert_eq!(assert_folder_keeps(&lab.path("out"), &stored_in(format, artifacts)), files);
    }
}

#[test]
fn the_stored_recordings_give_the_stored_screens_and_metrics() {
    let read = |args: &[&str], name| glasstty(args, fs::read(stored(name)).unwrap()).json();
    let mut screen = json(&stored("flow/final.screen.json"));
    screen.as_object_mut().unwrap().remove("exit");
    assert_keeps(&read(&["screen", "--json"], "flow/terminal-recording.cast"), &screen, "screen");

    let summary = json(&stored("parity/every-field/base/summary.json"));
    for name in ["parity/every-field/base/recording.cast", "parity/every-field/base/raw.ansi"] {
        let scan = read(&["scan", "--json", "--rows=4", "--cols=20"], name);
        assert_keeps(&scan["metrics"], &summary["metrics"], name);
    }
}

#[test]
fn a_stored_maximum_of_flicker_cells_is_read_as_one_of_blink_cells_with_a_note() {
    const NOTE: &str = "maxFlickerCells is read as maxBlinkCells";
    let run = |args: &[&str]| {
        let lab = Lab::new();
        let mut command = command(args);
        let ran = wait(
            command.arg("--out").arg(lab.path("out")).current_dir(stored("")).spawn().unwrap(),
        );
        (ran, lab)
    };
    let (ran, lab) = run(&["parity", "--scenario", "every-field.scenario.json"]);
    assert!(ran.stderr.contains(NOTE) && lab.text("every-field/report.md").contains(NOTE));
    let base = lab.json("every-field/base/summary.json");
    assert!(base["blinkCells"].as_u64() > Some(0));
    let reason = format!("blinkCells={} is above the maximum of 0", base["blinkCells"]);
    assert!(base["reasons"].as_array().unwrap().contains(&reason.into()), "{base}");

    let (ran, lab) = run(&["flow", "every-action.flow.json"]);
    assert!(ran.stdout.contains(NOTE), "{}", ran.stdout);
    assert!(lab.json("result.json")["observations"].to_string().contains(NOTE));
}
