//! The image for the RP2040, as it would be flashed, in the emulator rp2040js.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::bench::Bench;
use crate::controller::{self, Controller, HEIGHT, WIDTH};
use crate::{log, typist};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const XON: &str = "\x11";

#[derive(Default)]
struct Step {
    output: String,
    keys: &'static str,
    /// Whether the display's bus takes no time, so that no instruction is spent on waiting for it.
    has_instant_bus: bool,
}

struct Outcome {
    sent: String,
    /// What the display shows afterwards, and how many pixels it has been sent.
    picture: Vec<u16>,
    pixels: usize,
    instructions: f64,
    cycles: f64,
    /// The longest time for which the processor did not sleep.
    longest_wake_millis: f64,
}

/// Starts the device, and runs the steps one after another.
fn emulate<const STEPS: usize>(steps: &[Step; STEPS]) -> [Outcome; STEPS] {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--locked", "--release"]).env_remove("CARGO_TARGET_DIR");
    assert!(cargo.current_dir(format!("{FOLDER}/rp2040")).status().unwrap().success());

    let buses = tempfile::tempdir().unwrap();
    let mut node = Command::new("node");
    node.arg(format!("{FOLDER}/tests/emulator/run.mjs"));
    node.arg(format!("{FOLDER}/rp2040/target/thumbv6m-none-eabi/release/device-rp2040"));
    let mut node =
        node.arg(buses.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let steps = Value::from_iter(steps.iter().map(|step| {
        let scancodes = typist::strokes(step.keys).concat();
        json!({"output": step.output.as_bytes(), "scancodes": scancodes, "isBusTimed": !step.has_instant_bus})
    }));
    write!(node.stdin.take().unwrap(), "{steps}").unwrap();
    let ran = node.wait_with_output().unwrap();
    assert!(ran.status.success());

    let results: Value = serde_json::from_slice(&ran.stdout).unwrap();
    let mut controller = Controller::new();
    std::array::from_fn(|step| {
        let before = controller.pixels;
        for pair in std::fs::read(buses.path().join(step.to_string())).unwrap().chunks(2) {
            let take = if pair[0] == 1 { Controller::take_data } else { Controller::take_command };
            take(&mut controller, pair[1]);
        }
        let figure = |name: &str| results[step][name].as_f64().unwrap();
        let sent = serde_json::from_value(results[step]["sent"].clone()).unwrap();
        Outcome {
            sent: String::from_utf8(sent).unwrap(),
            picture: controller.picture(),
            pixels: controller.pixels - before,
            instructions: figure("instructions"),
            cycles: figure("cycles"),
            longest_wake_millis: figure("longestWakeMicros") / 1000.0,
        }
    })
}

fn output(output: impl Into<String>) -> Step {
    Step { output: output.into(), ..Step::default() }
}

#[test]
#[ignore = "needs node, the target thumbv6m-none-eabi, and what tests/emulator/install fetches"]
fn the_image_answers_takes_keys_in_a_flood_and_shows_what_the_host_draws() {
    let sampler = format!("\x1b[1;32mpico\x1b[m$ cat sampler\n{}", include_str!("sampler.ansi"));
    let steps = [
        Step::default(),
        output("Hello\x1b[6n"),
        Step {
            keys: "Typed in a flood: {1+2}<Up><C-c><F5><Enter>",
            ..output(format!("\r{}", log(200)))
        },
        Step { keys: "<S-PageUp>", ..Step::default() },
        Step { keys: "x", ..output(sampler.replace('\n', "\r\n")) },
    ];
    let outcomes = emulate(&steps);
    // The flood has caused no XOFF.
    let typed = "Typed in a flood: {1+2}\x1b[A\x03\x1b[15~\r";
    assert_eq!(
        outcomes.each_ref().map(|outcome| &*outcome.sent),
        [XON, "\x1b[1;6R", typed, "", "x"]
    );

    let mut bench = Bench::new().unchecked();
    for (number, (step, outcome)) in steps.iter().zip(&outcomes).enumerate() {
        controller::save(&outcome.picture, &format!("rp2040-{number}"));
        bench.press(step.keys);
        bench.receive(&step.output);
        assert!(outcome.picture == bench.picture(), "step {number}:\n{}", bench.text());
    }
}

#[test]
#[ignore = "needs node, the target thumbv6m-none-eabi, and what tests/emulator/install fetches"]
fn a_full_repaint_keeps_its_budgets_of_instructions_and_of_time() {
    let prose = "The quick brown fox jumps over the dog\r\n".repeat(32);
    // The slowest screen has a bold letter in each cell, and in another colour than its neighbours.
    let motley = "\x1b[1;31mW\x1b[32mg".repeat(20 * 32);
    // Reversing the video changes each cell.
    let [on, off] = ["\x1b[?5h", "\x1b[?5l"];
    let instant = |bytes: &str| Step { has_instant_bus: true, ..output(bytes) };
    let [_, _, counted, timed, _, slowest] = emulate(&[
        instant(""),
        instant(&prose),
        instant(on),
        output(off),
        instant(&format!("\x1b[?2026h\x1b[H{motley}\x1b[?2026l")),
        output(on),
    ]);
    assert_eq!([counted.pixels, timed.pixels, slowest.pixels], [WIDTH * HEIGHT; 3]);
    let for_a_pixel = counted.instructions / counted.pixels as f64;
    let cycles = counted.cycles / counted.instructions;
    println!("A full repaint: {for_a_pixel:.1} instructions a pixel, at {cycles:.2} cycles each");
    println!(
        "With the bus: {} ms, and at most {} ms",
        timed.longest_wake_millis, slowest.longest_wake_millis
    );
    assert!(for_a_pixel <= 45.0);
    // docs/firmware.md reckons with two cycles for an instruction.
    assert!(cycles <= 2.0);
    // Half of the line's queue takes this long to fill, and only then is the host stopped.
    assert!(slowest.longest_wake_millis < 2048.0 / 11.52);
}
