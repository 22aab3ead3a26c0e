//! The whole `glasstty scan` and `glasstty screen` commands beside the peers, and their peak memory.

#[path = "../tests/support/mod.rs"]
mod process;
#[path = "../../benches/support/mod.rs"]
mod support;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use support::screens::{COLUMNS, ROWS, run_alacritty, run_avt, run_vt100};
use support::{Digest, READ, megabytes_per_second, race};

/// Each recording is repeated to this size, so that starting the process counts for little.
const FILE_BYTES: usize = 64 << 20;

fn main() {
    let corpora =
        support::corpora(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/corpus"));
    let file = tempfile::NamedTempFile::new().unwrap();
    for (corpus, recordings) in &corpora {
        println!("\nOn {corpus}:");
        scan_command(recordings, file.path());
        screen_command(recordings, file.path());
    }
    let all = corpora.into_iter().flat_map(|(_, recordings)| recordings);
    peak_memory(
        "1 GB of recordings",
        b"",
        &Vec::from_iter(all.flat_map(|recording| recording.bytes)),
    );
    peak_memory("one OSC of 1 GB", b"\x1b]697;", &vec![b'x'; 1 << 20]);
}

fn scan_command(recordings: &[support::Recording], file: &Path) {
    println!(
        "\n`glasstty scan FILE` on 64 MiB, from start to exit, beside vte on the same file (MB/s)\n"
    );
    println!("| File | vte | reading alone | glasstty scan | x vte |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for support::Recording { name, bytes } in recordings {
        let bytes = bytes.repeat(FILE_BYTES.div_ceil(bytes.len()));
        fs::write(file, &bytes).unwrap();
        let [vte, reading, ours] = race([
            &mut || {
                let (mut parser, mut digest) = (vte::Parser::new(), Digest::default());
                read(file, |bytes| {
                    bytes.chunks(READ).for_each(|read| parser.advance(&mut digest, read))
                });
                black_box(digest);
            },
            &mut || read(file, |bytes| _ = black_box(bytes)),
            &mut || assert!(scan().arg(file).status().unwrap().success()),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        println!("| {name} | {vte:.0} | {reading:.0} | {ours:.0} | {:.1} |", ours / vte);
        ratios.push(ours / vte);
    }
    println!();
    support::summarize("glasstty scan over bare vte", &ratios, 4.0, 2.5);
}

fn screen_command(recordings: &[support::Recording], file: &Path) {
    println!(
        "\n`glasstty screen FILE` on 16 MiB, from start to exit, beside the peers in memory (MB/s)\n"
    );
    println!("| File | the fastest peer | glasstty screen | x the fastest |\n|---|--:|--:|--:|");
    let mut ratios = Vec::new();
    for support::Recording { name, bytes } in recordings {
        let bytes = bytes.repeat((FILE_BYTES / 4).div_ceil(bytes.len()));
        let text = String::from_utf8_lossy(&bytes);
        fs::write(file, &bytes).unwrap();
        let mut screen = Command::new(env!("CARGO_BIN_EXE_glasstty"));
        screen
            .args(["screen", &format!("--rows={ROWS}"), &format!("--cols={COLUMNS}")])
            .arg(file)
            .stdout(Stdio::null());
        let [avt, alacritty, vt100, ours] = race([
            &mut || _ = black_box(run_avt(&text, 0)),
            &mut || _ = black_box(run_alacritty(&bytes, 0)),
            &mut || _ = black_box(run_vt100(&bytes, 0)),
            &mut || assert!(screen.status().unwrap().success()),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        let fastest = avt.max(alacritty).max(vt100);
        println!("| {name} | {fastest:.0} | {ours:.0} | {:.1} |", ours / fastest);
        ratios.push(ours / fastest);
    }
    println!();
    support::summarize("glasstty screen over the peers", &ratios, 2.0, 1.3);
}

fn scan() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glasstty"));
    command.arg("scan").stdout(Stdio::null());
    command
}

fn read(path: &Path, mut take: impl FnMut(&[u8])) {
    let (mut file, mut buffer) = (File::open(path).unwrap(), vec![0; 64 << 10]);
    while let len @ 1.. = file.read(&mut buffer).unwrap() {
        take(&buffer[..len]);
    }
}

fn peak_memory(what: &str, start: &[u8], repeated: &[u8]) {
    let mut child = scan().stdin(Stdio::piped()).spawn().unwrap();
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(start).unwrap();
    for _ in 0..1_000_000_000_usize.div_ceil(repeated.len()) {
        stdin.write_all(repeated).unwrap();
    }
    match process::peak_bytes(child.id()) {
        Some(peak) => {
            println!("peak memory on {what}: {:.1} MB (target under 16 MB)", peak as f64 / 1e6)
        }
        None => println!("peak memory on {what}: not measured on this system"),
    }
    assert!(child.wait().unwrap().success());
}
