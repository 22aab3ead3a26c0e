//! The whole `glasstty scan` and `glasstty screen` commands beside the peers, and their peak memory.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use benchmarks::parsers::Digest;
use benchmarks::screens::{Alacritty, Avt, Reads, Rio, run};
use benchmarks::{Corpus, READ, is_wanted, megabytes_per_second, race};
use glasstty::screen::Size;
use glasstty_host::driver::Driver;
use glasstty_host::pty;

/// Each recording is repeated to this size, so that starting the process counts for little.
const FILE_BYTES: usize = 64 << 20;

fn main() {
    let (corpus, file) = (benchmarks::recordings(), tempfile::NamedTempFile::new().unwrap());
    if is_wanted("scan") {
        scan_command(&corpus.files, file.path());
    }
    if is_wanted("screen") {
        screen_command(&corpus, file.path());
    }
    if is_wanted("cast") {
        cast_beside_raw(&corpus, file.path());
    }
    if is_wanted("wait") {
        wait_under_a_flood(&corpus.files, file.path());
    }
    if !is_wanted("memory") {
        return;
    }
    let all = corpus.files.into_iter();
    peak_memory(
        "1 GB of recordings",
        b"",
        &Vec::from_iter(all.flat_map(|recording| recording.bytes)),
    );
    peak_memory("one OSC of 1 GB", b"\x1b]697;", &vec![b'x'; 1 << 20]);
}

fn scan_command(recordings: &[benchmarks::Recording], file: &Path) {
    println!(
        "\n`glasstty scan FILE` on 64 MiB, from start to exit, beside vte on the same file (MB/s)\n"
    );
    println!("| File | vte | reading alone | glasstty scan | x vte |\n|---|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for benchmarks::Recording { name, bytes } in recordings {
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
    benchmarks::summarize("glasstty scan over bare vte", &ratios, 4.0, 2.5);
}

fn screen_command(Corpus { size, files: recordings, .. }: &Corpus, file: &Path) {
    println!(
        "\n`glasstty screen FILE` on 16 MiB, from start to exit, beside the peers in memory (MB/s)\n"
    );
    println!(
        "| File | the fastest peer | glasstty screen | x the fastest peer |\n|---|--:|--:|--:|"
    );
    let mut ratios = Vec::new();
    for benchmarks::Recording { name, bytes } in recordings {
        let bytes = bytes.repeat((FILE_BYTES / 4).div_ceil(bytes.len()));
        let text = String::from_utf8_lossy(&bytes);
        fs::write(file, &bytes).unwrap();
        let mut screen = Command::new(env!("CARGO_BIN_EXE_glasstty-under-benchmark"));
        screen
            .args(["screen", &format!("--rows={}", size.rows), &format!("--cols={}", size.columns)])
            .arg(file)
            .stdout(Stdio::null());
        let reads = &Reads::new(&bytes, &text, READ);
        let [avt, alacritty, rio, ours] = race([
            &mut || _ = black_box(run::<Avt>(reads, *size, 0)),
            &mut || _ = black_box(run::<Alacritty>(reads, *size, 0)),
            &mut || _ = black_box(run::<Rio>(reads, *size, 0)),
            &mut || assert!(screen.status().unwrap().success()),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        let fastest = avt.max(alacritty).max(rio);
        println!("| {name} | {fastest:.0} | {ours:.0} | {:.1} |", ours / fastest);
        ratios.push(ours / fastest);
    }
    println!();
    benchmarks::summarize("glasstty screen over the peers", &ratios, 2.0, 1.3);
}

/// Events hold 1 KiB, as a busy program's reads give. Both runs have a screen, since a cast has a size.
fn cast_beside_raw(Corpus { size, files, .. }: &Corpus, file: &Path) {
    println!(
        "\n`glasstty scan` on 16 MiB of output, as raw bytes and as an asciicast (MB/s of output)\n"
    );
    println!("| File | raw bytes | asciicast | asciicast / raw bytes |\n|---|--:|--:|--:|");
    let (cast_file, mut shares) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
    let flags = [format!("--rows={}", size.rows), format!("--cols={}", size.columns)];
    for benchmarks::Recording { name, bytes } in files {
        let bytes = bytes.repeat((FILE_BYTES / 4).div_ceil(bytes.len()));
        let mut cast = glasstty_host::recording::CastWriter::new(Vec::new(), *size).unwrap();
        for (event, ms) in bytes.chunks(1024).zip(0..) {
            cast.output(std::time::Duration::from_millis(ms), event).unwrap();
        }
        fs::write(file, &bytes).and(fs::write(&cast_file, cast.finish().unwrap())).unwrap();
        let [raw, cast] = race([
            &mut || assert!(scan().args(&flags).arg(file).status().unwrap().success()),
            &mut || assert!(scan().arg(cast_file.path()).status().unwrap().success()),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        println!("| {name} | {raw:.0} | {cast:.0} | {:.2} |", cast / raw);
        shares.push(cast / raw);
    }
    println!();
    benchmarks::at_least(
        "a cast as a share of raw bytes, geometric mean",
        benchmarks::mean(&shares),
        0.7,
    );
}

fn wait_under_a_flood(recordings: &[benchmarks::Recording], file: &Path) {
    println!("\n`cat` of 4 MiB in a PTY of 300 by 120, read by the driver (MB/s)\n");
    println!("| File | no wait | waiting for a text | waiting / no wait |\n|---|--:|--:|--:|");
    let mut shares = Vec::new();
    for benchmarks::Recording { name, bytes } in recordings {
        let bytes =
            [&bytes.repeat((FILE_BYTES / 16).div_ceil(bytes.len()))[..], b"\x1bcflood over"]
                .concat();
        fs::write(file, &bytes).unwrap();
        let cat = || {
            Driver::spawn(pty::Command::new("cat").args([file]).size(Size::new(120, 300))).unwrap()
        };
        let [idle, waiting] = race([&mut || _ = cat().wait_for_exit().unwrap(), &mut || {
            cat().wait_for("flood over").unwrap()
        }])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        println!("| {name} | {idle:.0} | {waiting:.0} | {:.2} |", waiting / idle);
        shares.push(waiting / idle);
    }
    println!();
    benchmarks::summarize("waiting as a share of no wait", &shares, 0.5, 0.5);
}

fn scan() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glasstty-under-benchmark"));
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
    match support::peak_bytes(child.id()) {
        Some(peak) => {
            println!("peak memory on {what}: {:.1} MB (target under 16 MB)", peak as f64 / 1e6)
        }
        None => println!("peak memory on {what}: not measured on this system"),
    }
    assert!(child.wait().unwrap().success());
}
