//! The whole command `explain`, on a recording that mixes output, time, keys and resizes.

use std::fs;
use std::process::ExitCode;

use serde_json::json;

use super::steps::{small_size, spell, steps};
use crate::models::blinks::PIECES;

/// Around the times that the rules for blinks and flashes name, in seconds.
const DELAYS: [f64; 8] = [0.0, 0.001, 0.011, 0.09, 0.11, 0.501, 1.001, 1.6];

/// It must judge every such recording, and neither its verdict nor its picture may depend on the reads.
pub fn explain(data: &[u8]) {
    let Some((&[rows, columns, flags], data)) = data.split_first_chunk() else { return };
    let (height, width) = small_size(rows, columns);
    let mut cast = format!("{}\n", json!({"version": 2, "width": width, "height": height}));
    let mut time = 0.0;
    for ([action], rest) in steps(data, 60) {
        time += DELAYS[usize::from(action % 8)];
        let (code, text) = match (action / 8 % 8, rest) {
            (0, &[rows, columns, ..]) => {
                let (rows, columns) = small_size(rows, columns);
                ("r", format!("{columns}x{rows}"))
            }
            (1, _) => ("i", "k".into()),
            (2 | 3, _) => ("o", String::from_utf8_lossy(rest).into()),
            _ => ("o", spell(rest, PIECES, 30)),
        };
        cast += &format!("{}\n", json!([time, code, text]));
    }

    let folder = tempfile::tempdir().unwrap();
    let [input, picture] =
        ["in.cast", "out.svg"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&input, &cast).unwrap();
    let [whole, bytewise] = ["65536", "1"].map(|read| {
        let mut arguments = vec!["glasstty", "explain", &input, "--check", "--svg", &picture];
        arguments.extend(["--chunk-size", read]);
        arguments.extend((flags % 2 == 1).then_some("--ignore-sync"));
        let code = glasstty_host::cli::main(&Vec::from_iter(arguments.iter().map(Into::into)));
        assert_ne!(code, ExitCode::from(2), "{cast}");
        (code, fs::read_to_string(&picture).unwrap())
    });
    assert_eq!(whole, bytewise, "{cast}");
    roxmltree::Document::parse(&whole.1).unwrap();
}
