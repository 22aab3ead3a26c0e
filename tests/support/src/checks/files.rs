//! The readers of scenarios and flows, against serde_json and against other spellings of the same
//! file. Nothing is run.

use std::path::Path;

use glasstty_host::{InvalidFile, flow, parity};
use serde_json::Value;

pub fn scenario(data: &[u8]) {
    let Some(file) = read(data, |path| parity::Runner::new().check(&[path])) else { return };
    for key in ["id", "description", "proves", "doesNotProve"] {
        assert!(file[key].as_str().is_some_and(|text| !text.trim().is_empty()), "{key}");
    }
    // It names a folder.
    assert!(!file["id"].as_str().unwrap().contains(['/', '\\', '.']));
    for key in ["rows", "columns"] {
        assert!(is_whole(&file["terminal"][key], 1.0, 1000.0), "{key}");
    }
    for command in ["base", "fixed"].map(|side| &file["commands"][side]) {
        assert!(is_argv(command) || is_argv(&command["argv"]), "{command}");
    }
}

pub fn flow(data: &[u8]) {
    let check =
        |path: &Path| flow::Runner::new().root(path.parent().unwrap()).allow("vim").check(path);
    let Some(file) = read(data, check) else { return };
    let argv = &file["target"]["command"]["argv"];
    assert!(
        is_argv(argv) && !["sh", "bash", "/bin/sh"].contains(&argv[0].as_str().unwrap()),
        "{argv}"
    );
    let steps = file["steps"].as_array().unwrap();
    assert!((1..=100).contains(&steps.len()));
    for step in steps {
        assert!(step["action"].is_string());
        assert!(step.get("timeoutMs").is_none_or(|ms| is_whole(ms, 50.0, 30_000.0)), "{step}");
        let is_typed = step["action"] == "sendText";
        assert!(!is_typed || !step["text"].as_str().unwrap().contains(char::is_control));
    }
}

/// Gives the file's value, if it is valid and serde_json can hold it.
fn read(data: &[u8], check: impl Fn(&Path) -> Result<(), InvalidFile>) -> Option<Value> {
    thread_local!(static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap());
    let path = FOLDER.with(|folder| folder.path().join("file.json"));
    let problems = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        check(&path).map_or_else(|invalid| invalid.problems, |()| Vec::new())
    };
    let found = problems(data);
    assert!(found.len() <= 100);
    for problem in &found {
        assert!(
            problem.starts_with(path.to_str().unwrap()) && !problem.contains(char::is_control),
            "{problem:?}"
        );
    }

    let text = str::from_utf8(data).ok().filter(|text| !text.contains(['\0', '\u{FEFF}']))?;
    let utf16 = Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes));
    assert_eq!(problems(&utf16), found);
    let may_be_lenient = text.contains(['/', '#'])
        || text.split(',').skip(1).any(|rest| rest.trim_start().starts_with(['}', ']']));
    assert!(
        !found.is_empty()
            || may_be_lenient
            || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
    );
    let value: Value = serde_json::from_str(text).ok()?;
    let has_repeats = found.iter().any(|problem| problem.contains("twice")) || found.len() == 100;
    let respelt = problems(format!("{value:#}").replace('\n', "\r\n").as_bytes());
    assert!(has_repeats || respelt.is_empty() == found.is_empty(), "{found:?}, then {respelt:?}");
    found.is_empty().then_some(value)
}

fn is_whole(value: &Value, least: f64, most: f64) -> bool {
    value.as_f64().is_some_and(|number| number.fract() == 0.0 && (least..=most).contains(&number))
}

fn is_argv(value: &Value) -> bool {
    let is_word = |word: &Value| word.as_str().is_some_and(|word| !word.contains('\0'));
    value.as_array().is_some_and(|words| {
        words.iter().all(is_word) && words.first().is_some_and(|first| first != "")
    })
}
