//! examples/firmware on both boards under QEMU, over the UART, with its log decoded.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use glasstty::console::Console;
use glasstty::detect::{Detector, Rules};
use glasstty::events::Event;
use glasstty::history::History;
use glasstty::metrics::Metrics;
use glasstty::protocol::{BlockRecord, Client, ClientEvent, Decoder, ErrorCode};
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{BlockPart, Terminal, TextPosition};
use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(60);
/// As in examples/firmware/memory/microbit.x.
const STACK_BYTES: usize = 2752;
const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/firmware");

#[derive(Clone, Copy)]
struct Model {
    target: &'static str,
    machine: &'static str,
    size: Size,
    marks: u32,
}

const M0: Model =
    Model { target: "thumbv6m-none-eabi", machine: "microbit", size: Size::new(12, 40), marks: 8 };
const M4: Model = Model {
    target: "thumbv7em-none-eabihf",
    machine: "mps2-an386",
    size: Size::new(24, 80),
    marks: 64,
};

impl Model {
    fn cargo(self, action: &str, binary: &str) -> Command {
        let mut cargo = Command::new("cargo");
        cargo.args([
            action,
            "--quiet",
            "--locked",
            "--release",
            "--bin",
            binary,
            "--target",
            self.target,
        ]);
        cargo.current_dir(EXAMPLE).env_remove("CARGO_TARGET_DIR");
        cargo
    }

    fn build(self, binary: &str) -> PathBuf {
        assert!(self.cargo("build", binary).status().unwrap().success());
        format!("{EXAMPLE}/target/{}/release/{binary}", self.target).into()
    }
}

struct Board {
    processes: Vec<Child>,
    uart: UnixStream,
    sent: usize,
    log: Receiver<String>,
    lines: Vec<String>,
}

impl Board {
    fn boot(model: Model, image: &PathBuf, decodes_log: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("uart");
        let listener = UnixListener::bind(&socket).unwrap();
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args([
            "-M",
            model.machine,
            "-display",
            "none",
            "-monitor",
            "none",
            "-serial",
            "chardev:uart",
        ]);
        qemu.args(["-chardev", &format!("socket,id=uart,path={}", socket.display())]);
        qemu.args(["-semihosting-config", "enable=on,target=native", "-kernel"])
            .arg(image)
            .stdin(Stdio::null());
        let mut processes = vec![
            qemu.stdout(if decodes_log { Stdio::piped() } else { Stdio::null() }).spawn().unwrap(),
        ];
        let (lines, log) = mpsc::channel();
        if let Some(encoded) = processes[0].stdout.take() {
            let mut decoder = Command::new("defmt-print");
            decoder.args(["--log-format", "{L} {s}", "-e"]).arg(image).env("NO_COLOR", "1");
            processes.push(decoder.stdin(encoded).stdout(Stdio::piped()).spawn().unwrap());
            let decoded = BufReader::new(processes[1].stdout.take().unwrap());
            std::thread::spawn(move || {
                decoded.lines().try_for_each(|line| lines.send(line.unwrap()))
            });
        }
        let uart = listener.accept().unwrap().0;
        uart.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { processes, uart, sent: 0, log, lines: Vec::new() }
    }

    /// Returns the replies. A last query, for a mode that nothing else names, marks their end.
    fn exchange(&mut self, input: &[u8]) -> Vec<u8> {
        let input = with_end_mark(input);
        self.uart.write_all(&input).unwrap();
        self.sent += input.len();
        let mut replies = Vec::new();
        loop {
            let mut byte = [0];
            self.uart.read_exact(&mut byte).unwrap();
            replies.extend(byte);
            if let Some(before) = replies.strip_suffix(b"\x1b[?4711;0$y") {
                return before.to_vec();
            }
        }
    }

    /// Is the board's terminal until its text passes a test, and returns that text. The board
    /// asks again at a key, so one is pressed after each plain line: our answer may have been late.
    fn host<B: BlockPart>(
        &mut self,
        terminal: &mut Terminal<CappedVec<Cell>, CappedVec, B>,
        is_done: impl Fn(&str) -> bool,
    ) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let mut byte = [0];
            self.uart.read_exact(&mut byte).unwrap();
            let reply = |event: Event<'_>| {
                if let Event::Reply(reply) = event {
                    self.uart.write_all(reply).unwrap();
                }
            };
            terminal.process(&byte, reply).unwrap();
            if byte == *b"\n" {
                self.uart.write_all(b" ").unwrap();
            }
            let text = terminal.text(TextPosition::START, TextPosition::END).to_string();
            if terminal.is_idle() && is_done(&text) {
                return text;
            }
            assert!(Instant::now() < deadline, "{text}");
        }
    }

    /// Reads the log up to the metrics of all that was sent, and returns those.
    fn metrics(&mut self) -> Value {
        loop {
            self.lines.push(self.log.recv_timeout(PATIENCE).unwrap());
            let metrics = self
                .lines
                .last()
                .unwrap()
                .strip_prefix("INFO  metrics: ")
                .map(|json| json.parse::<Value>().unwrap());
            if let Some(metrics) = metrics.filter(|metrics| metrics["bytes"] == self.sent) {
                return metrics;
            }
        }
    }

    fn last_logged(&self, start: &str) -> &str {
        self.lines
            .iter()
            .rev()
            .find_map(|line| line.strip_prefix(start))
            .unwrap_or_else(|| panic!("{start}: {:#?}", self.lines))
    }

    fn rows(&self, model: Model) -> Vec<&str> {
        (0..model.size.rows)
            .map(|row| self.last_logged(&format!("INFO  row {row}: |")).strip_suffix('|').unwrap())
            .collect()
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        for process in &mut self.processes {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }
}

fn with_end_mark(input: &[u8]) -> Vec<u8> {
    [input, b"\x18\x1b[?4711$p"].concat()
}

/// Sends the client's output and then `more`, and returns the events.
fn talk(
    board: &mut Board,
    client: &mut Client<CappedVec, CappedVec<BlockRecord>>,
    more: &str,
) -> Vec<String> {
    let (replies, mut events) =
        (board.exchange(&[client.output(), more.as_bytes()].concat()), Vec::new());
    client.consume_output(usize::MAX);
    client.feed(&replies, Duration::ZERO, |event| {
        events.push(match event {
            ClientEvent::Failed { code, .. } => code.to_string(),
            ClientEvent::Keys(keys) => String::from_utf8_lossy(keys).into(),
            _ => format!("{event:?}").split('(').next().unwrap().into(),
        })
    });
    events
}

#[test]
#[ignore = "needs qemu-system-arm, defmt-print and the thumb targets"]
fn our_client_talks_to_both_boards() {
    for model in [M0, M4] {
        let (board, client) =
            (&mut Board::boot(model, &model.build("terminal"), true), &mut Client::on_heap());
        client.negotiate("test-", PATIENCE).unwrap();
        assert_eq!(talk(board, client, "ordinary\r\n"), ["Supported"]);
        let context = client.open().unwrap();
        assert_eq!(talk(board, client, ""), ["Opened"]);

        let [first, second] =
            ["first", "second"].map(|text| client.append(context, text).unwrap().0);
        client.update(first, "a Block that is long enough").unwrap();
        client.set_text(first, "a Block that is long enough", "a Block that is long 界").unwrap();
        client.extend(first, "\nand grows").unwrap();
        client.seal(first).unwrap();
        assert_eq!(talk(board, client, "$ \x1b[6n").concat(), "\x1b[5;3R");

        client.extend(second, &"x".repeat(1100)).unwrap();
        client.extend(second, "y").unwrap();
        let errors = [ErrorCode::ResourceExhausted, ErrorCode::ContentStateMismatch];
        assert_eq!(talk(board, client, "\x1b]9002;bad\x07"), errors.map(|code| code.to_string()));
        client.set_text(second, "", "mended").unwrap();
        client.close(context).unwrap();
        assert_eq!(talk(board, client, ""), ["Closed"]);

        assert_eq!(board.metrics()["controlChars"]["lf"], 1);
        assert_eq!(
            board.rows(model)[..5],
            ["ordinary", "a Block that is long 界", "and grows", "mended", "$"]
        );
        assert!(
            board.lines[0]
                .contains(&format!("rows: {}, columns: {}", model.size.rows, model.size.columns))
        );
        assert_eq!(board.last_logged("WARN  diagnostic: "), "InvalidHeader");
        assert_eq!(board.last_logged("INFO  full-screen: "), "None");
    }
}

#[test]
#[ignore = "needs qemu-system-arm and the thumb targets"]
fn the_small_protocol_vectors_pass_on_the_m0() {
    let (image, mut vectors) = (M0.build("terminal"), support::vectors("protocol"));
    vectors.retain(|(case, input)| {
        case["supported"] == true
            && input.len() < 1400
            && case["contexts"].as_array().unwrap().len() <= 4
    });
    assert!(vectors.len() > 100);
    let check = |(case, input): &(Value, Vec<u8>)| {
        let (replies, mut responses) =
            (Board::boot(M0, &image, false).exchange(input), Vec::<Value>::new());
        let mut decoder = Decoder::new([0; 1024]);
        Scanner::new().feed(
            &replies,
            &mut decoder.sink(|reply| {
                let mut json = [0; 1024];
                let len = reply.unwrap().encode_json(&mut json).unwrap();
                responses.push(serde_json::from_slice(&json[..len]).unwrap());
                Flow::Continue
            }),
        );
        assert_eq!(Value::from(responses), case["responses"], "{}", case["name"]);
    };
    // Each needs a fresh board, and QEMU is slow to notice the first byte.
    std::thread::scope(|scope| {
        for share in vectors.chunks(vectors.len().div_ceil(3)) {
            scope.spawn(|| share.iter().for_each(check));
        }
    });
}

#[test]
#[ignore = "needs qemu-system-arm, defmt-print and the thumb targets"]
fn screen_and_metrics_on_the_boards_equal_the_hosts() {
    for (model, image) in [M0, M4].map(|model| (model, model.build("terminal"))) {
        for recording in support::corpus() {
            let (input, mut board) = (&recording[..6000], Board::boot(model, &image, true));
            board.exchange(input);
            let mut options = Options::FIRMWARE;
            options.marks = model.marks;
            // A screen on the heap would keep the combining marks that the board has no room for.
            let mut cells = vec![Cell::BLANK; options.cells(model.size)];
            let (mut screen, mut metrics) = (
                Screen::try_new(&mut cells[..], model.size, options).unwrap(),
                Metrics::new([0; 64]),
            );
            Scanner::new()
                .feed(&with_end_mark(input), &mut (&mut metrics, screen.sink(&mut ()).unwrap()));
            assert_eq!(board.metrics(), serde_json::to_value(metrics.report()).unwrap());
            assert_eq!(board.rows(model), Vec::from_iter(screen.rows().map(|row| row.to_string())));
            let mut detector = Detector::new(Rules::EXACT);
            Scanner::new().feed(input, &mut detector);
            assert_eq!(
                board.last_logged("INFO  full-screen: ") != "None",
                detector.finding().is_some()
            );
        }
    }
}

#[test]
#[ignore = "needs qemu-system-arm, defmt-print and the thumb targets"]
fn the_deepest_json_leaves_a_tenth_of_the_stack_unused() {
    use base64::Engine;
    let mut board = Board::boot(M0, &M0.build("terminal"), true);
    // Escapes in names that must be told apart take the longest chain of calls.
    let level = r#"{"\ud83d\ude00":0,"\ud83d\ude01":"#;
    let body = format!("{level}{}1{}", r#"{"a":"#.repeat(30), "}".repeat(31));
    let json = format!(r#"{{"version":1,"kind":"context.open","request_id":"r","body":{body}}}"#);
    let frame = format!(
        "\x1b]9002;1;1;0;0;{}\x1b\\",
        base64::engine::general_purpose::STANDARD.encode(json)
    );
    // More would have been a fault. The second report takes in the stack that the first one used.
    for _ in 0..2 {
        assert!(board.exchange(frame.as_bytes()).starts_with(b"\x1b]9002;"));
        board.metrics();
    }
    let stack: usize = board.last_logged("INFO  stack: ").parse().unwrap();
    assert!((1500..STACK_BYTES * 9 / 10).contains(&stack), "{stack}");
}

#[test]
#[ignore = "needs qemu-system-arm and the thumb targets"]
fn cargo_run_puts_the_uart_on_standard_input_and_output() {
    use std::os::unix::process::CommandExt;
    let mut run = M0.cargo("run", "terminal");
    let mut run = run
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    run.stdin.as_mut().unwrap().write_all(b"hi\x1b[6n").unwrap();
    let mut reply = [0; 6];
    let read = run.stdout.as_mut().unwrap().read_exact(&mut reply);
    Command::new("kill")
        .args(["--", &format!("-{}", run.id())])
        .status()
        .and_then(|_| run.wait())
        .unwrap();
    assert_eq!((read.ok(), &reply), (Some(()), b"\x1b[1;3R"));
}

#[test]
#[ignore = "needs qemu-system-arm and the thumb targets"]
fn the_status_is_a_live_block_on_a_terminal_and_plain_lines_on_a_console() {
    let size = Size::new(24, 80);
    for model in [M0, M4] {
        let mut board = Board::boot(model, &model.build("status"), false);
        // The second terminal has never heard of the board, as after a restart.
        for _ in 0..2 {
            let mut terminal = Terminal::on_heap(size, 100);
            let mut text = board.host(&mut terminal, |text| text.ends_with(" s"));
            loop {
                let before = text;
                text = board.host(&mut terminal, |text| text.ends_with(" s") && text != before);
                // Only a Block can change where it stands.
                if text.lines().count() == before.lines().count() {
                    assert!(text.lines().all(|line| line.starts_with("Up for ")), "{text}");
                    break;
                }
                assert!(text.lines().count() < 30, "{text}");
            }
        }

        let mut board = Board::boot(model, &model.build("status"), false);
        let history = History::new(CappedVec::new(4096), 100);
        let mut console = Console::new(Screen::on_heap(size, Options::XTERM), history);
        let text = board.host(&mut console, |text| text.matches(" s").count() == 3);
        let seconds = text.lines().map(|line| line.strip_prefix("Up for ")?.strip_suffix(" s"));
        let seconds = Vec::from_iter(seconds.map(|number| number.unwrap().parse::<u32>().unwrap()));
        assert!(seconds.len() == 3 && seconds.is_sorted_by(|one, next| one < next), "{text}");
    }
}

#[test]
#[ignore = "needs qemu-system-arm, defmt-print and the thumb targets"]
fn a_console_of_80_by_24_runs_in_the_16_kib_of_a_microbit() {
    let (model, image) = (Model { size: Size::new(24, 80), ..M0 }, M0.build("console"));
    for recording in support::corpus() {
        // The lines at the end scroll the recording's last rows into the history.
        let input =
            [&recording[..6000], b"\x18\x1b[?1049l\x1b[r\x1b[24H\n\n\n\x1b[6n\x07"].concat();
        let mut cells = vec![Cell::BLANK; Options::FIRMWARE.cells(model.size)];
        let screen = Screen::try_new(&mut cells[..], model.size, Options::FIRMWARE).unwrap();
        let (mut host, mut replies) =
            (Console::new(screen, History::new([0; 1 << 16], usize::MAX)), Vec::new());
        let receive = |event: Event<'_>| {
            if let Event::Reply(reply) = event {
                replies.extend_from_slice(reply);
            }
        };
        host.process(&input, receive).unwrap();

        let mut board = Board::boot(model, &image, true);
        assert_eq!(board.exchange(&input), replies);
        while !board.lines.last().is_some_and(|line| line.starts_with("INFO  stack: ")) {
            board.lines.push(board.log.recv_timeout(PATIENCE).unwrap());
        }
        assert_eq!(
            board.rows(model),
            Vec::from_iter(host.screen().rows().map(|row| row.to_string()))
        );
        // The board's history is small, so it has only the end of the host's.
        let lines = board.lines.iter().filter_map(|line| line.strip_prefix("INFO  line: |"));
        let kept = String::from_iter(lines);
        let all = String::from_iter(host.history().lines().map(|line| format!("{line}|")));
        assert!(!kept.is_empty() && all.ends_with(&kept), "{kept}\n{all}");
        let stack: usize = board.last_logged("INFO  stack: ").parse().unwrap();
        assert!(stack < STACK_BYTES * 9 / 10, "{stack}");
    }
}
