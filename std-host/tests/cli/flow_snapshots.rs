//! `glasstty flow`: snapshots.

use std::fs;

use serde_json::{Value, json};

use crate::Ran;
use crate::flow::assert_passed;
use crate::lab::Lab;

const MENU: &str = r"\033[7mcafé\033[m 世界\nother  12:30\n";

/// Prints `output`, and compares it with `menu.snap`.
fn compare(lab: &Lab, output: &str, mut step: Value, args: &[&str]) -> Ran {
    (step["action"], step["file"]) = ("assertSnapshot".into(), "menu.snap".into());
    let steps = json!([{"action": "assertProcessExited"}, step]);
    lab.script(&format!("printf '{output}'"), steps, &[args, &["--replace"]].concat())
}

fn assert_fails(ran: &Ran, cause: &str) {
    assert!(ran.code == Some(1) && ran.stdout.contains(cause), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_snapshot_is_written_only_on_request() {
    let lab = Lab::new();
    assert_fails(&compare(&lab, MENU, json!({}), &[]), "does not exist; --update-snapshots");
    assert!(!lab.path("menu.snap").exists());
    assert_passed(&compare(&lab, MENU, json!({}), &["--update-snapshots"]));
    assert_eq!(lab.text("../menu.snap"), "café 世界\nother  12:30\n");
    assert_passed(&compare(&lab, MENU, json!({}), &[]));

    let changed = MENU.replace("other", "OTHER");
    assert_fails(
        &compare(&lab, &changed, json!({}), &[]),
        " café 世界\n-other  12:30\n+OTHER  12:30\n",
    );
    assert_eq!(lab.text("../menu.snap"), "café 世界\nother  12:30\n");
    assert!(
        compare(&lab, &changed, json!({}), &["--update-snapshots"]).stdout.contains("was written")
    );
    assert_passed(&compare(&lab, &changed, json!({}), &[]));
}

#[test]
fn each_field_decides_what_is_a_difference() {
    let region = json!({"region": {"row": 1, "column": 3, "rows": 2, "columns": 6}});
    let moved_highlight = r"café 世界\n\033[7mother\033[m  12:30\n";
    for (step, stored, same, different) in [
        (
            json!({"styles": false}),
            "café 世界\nother  12:30\n",
            moved_highlight,
            r"\ncafé 世界\nother  12:30",
        ),
        (
            json!({"styles": true}),
            "café 世界\nother  12:30\n--- styles\n1:1 |café| inverse\n",
            r"\033[7mca\033[0;7mfé\033[0;1m \033[m世界\nother  12:30",
            moved_highlight,
        ),
        (
            json!({"mask": [r"\d+:\d\d"]}),
            "café 世界\nother  <mask>\n",
            r"café 世界\nother  9:05",
            r"café 世界\nother  noon",
        ),
        (region, "fé 世界\nher  1\n", r"  fé 世界\n  her  1...\nmore", r"café 世界\nother  22:30"),
    ] {
        let lab = Lab::new();
        assert_passed(&compare(&lab, MENU, step.clone(), &["--update-snapshots"]));
        assert_eq!(lab.text("../menu.snap"), stored);
        assert_passed(&compare(&lab, same, step.clone(), &[]));
        assert_fails(&compare(&lab, different, step, &[]), "differs from the snapshot");
    }
}

#[test]
fn a_coloured_bar_without_text_is_part_of_the_styles() {
    let (lab, step) = (Lab::new(), json!({"styles": true}));
    assert_passed(&compare(&lab, r"\033[44m   \033[m", step.clone(), &["--update-snapshots"]));
    assert_passed(&compare(&lab, r"\033[44m   \033[m", step.clone(), &[]));
    assert_fails(&compare(&lab, r"\033[44m    \033[m", step, &[]), "+1:1 |    | background=blue");
}

#[test]
fn a_snapshot_is_read_as_editors_save_it_and_then_left_alone() {
    let text = "café 世界\nother  12:30\n";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    let saved = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.trim_end().into(),
        text.replace('\n', "  \n") + "\n\n",
        text.replace('é', "e\u{301}"),
    ];
    for bytes in saved.map(String::into_bytes).into_iter().chain([utf16.collect()]) {
        let lab = Lab::new();
        lab.write("menu.snap", &bytes);
        assert_passed(&compare(&lab, MENU, json!({}), &[]));
        assert_passed(&compare(&lab, MENU, json!({}), &["--update-snapshots"]));
        assert_eq!(fs::read(lab.path("menu.snap")).unwrap(), bytes);
    }
    let lab = Lab::new();
    lab.write("menu.snap", b"caf\xe9");
    assert_fails(&compare(&lab, MENU, json!({}), &[]), "UTF-8");
    lab.write("menu.snap", "\x1b[2J");
    assert!(!compare(&lab, MENU, json!({}), &[]).stdout.contains('\x1b'));
}
