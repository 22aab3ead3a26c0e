//! `glasstty endpoint`.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use support::rigs::endpoint::{messages, normalized};
use support::vectors;

use crate::{command, glasstty, wait};

fn frame(id: u32, json: &str) -> String {
    format!("\x1b]9002;1;{id};0;0;{}\x1b\\", STANDARD.encode(json))
}

fn query() -> String {
    frame(9, r#"{"version":1,"kind":"capability.query","request_id":"r","body":{}}"#)
}

fn answer(id: u32, body: &str) -> String {
    frame(
        id,
        &format!(r#"{{"version":1,"kind":"capability.response","request_id":"r","body":{body}}}"#),
    )
}

#[test]
fn the_json_report_matches_every_vector() {
    for (case, input) in [vectors("protocol"), vectors("content")].concat() {
        let types = case["optionalContentTypes"].as_array().into_iter().flatten();
        let types = Vec::from_iter(types.filter_map(Value::as_str)).join(",");
        let mut args = vec!["endpoint", "--json", "--chunk-size=7"];
        args.extend((case["supported"] == false).then_some("--unsupported"));
        args.extend(["--content-types", &types].into_iter().filter(|_| !types.is_empty()));
        let ran = glasstty(&args, &input);
        if !types.is_empty() {
            args.remove(1);
            assert_eq!(
                Value::from(messages(glasstty(&args, &input).stdout.as_bytes())),
                case["responses"]
            );
        }
        let report = ran.json();
        let layers =
            report["diagnostics"].as_array().unwrap().iter().map(|found| found["layer"].clone());
        assert_eq!(ran.code, Some(0));
        assert_eq!(
            [&report["responses"], &report["contexts"], &layers.collect()],
            [&case["responses"], &normalized(&case["contexts"]), &case["diagnostics"]],
            "{}",
            case["name"]
        );
    }
}

#[test]
fn the_filter_answers_before_its_input_ends_and_passes_nothing_else_on() {
    let mut child = command(&["endpoint"]).spawn().unwrap();
    for id in 1..=2 {
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{{ \x1b[2Jtext{}", query()).as_bytes())
            .unwrap();
        let expected = answer(id, r#"{"outcome":"supported","optional_content_types":[]}"#);
        let mut reply = vec![0; expected.len()];
        child.stdout.as_mut().unwrap().read_exact(&mut reply).unwrap();
        assert_eq!(reply, expected.as_bytes());
    }
    let ran = wait(child);
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (Some(0), "", ""));
}

#[test]
fn diagnostics_go_to_stderr_or_into_the_report_and_the_exit_code_stays_0() {
    let input = frame(1, r#"{"a":1,"a":2}"#) + &query();
    let ran = glasstty(&["endpoint", "--unsupported"], &input);
    assert_eq!((ran.code, ran.stdout), (Some(0), answer(1, r#"{"outcome":"unsupported"}"#)));
    assert_eq!(ran.stderr, "message: a JSON object has two members of one name\n");
    let report = glasstty(&["endpoint", "--json"], &input).json();
    assert_eq!(report["diagnostics"], json!([{"layer": "message", "reason": "duplicate_member"}]));
}

#[test]
fn a_flood_of_requests_is_answered_in_full_and_a_closed_pipe_ends_quietly() {
    let flood = query().repeat(5000);
    assert_eq!(glasstty(&["endpoint"], &flood).stdout.matches("\x1b\\").count(), 5000);

    let mut child = command(&["endpoint"]).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.stdin.as_mut().unwrap().write_all(flood.as_bytes()).is_err());
    let ran = wait(child);
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
}
