//! The inputs, and how the command must end on each.

use serde_json::{Value, json};

use crate::frames::{Application, frames, request};

const MB: usize = 1_000_000;
const SCAN: &str = "scan --json input";
const METER: &str = "scan --json --rows 40 --cols 120 input";
const SCREEN: &str = "screen --rows 40 --cols 120 input";
const LARGE: &str = "screen --rows 1000 --cols 1000 input";
const HISTORY: &str = "screen --history --rows 40 --cols 120 input";
const EXPLAIN: &str = "explain --json --rows 40 --cols 120 input";
const ENDPOINT: &str = "endpoint --json input";
const PARITY: &str = "parity --scenario input --out out";
/// `smooth` needs a terminal, so `drive` gives it one. `$0` is the command itself.
const SMOOTH: &str = r#"drive -- "$0" smooth -- cat input << END
{"action": "assertProcessExited", "timeoutMs": 30000}
END"#;
const CLIPBOARD: &str = r#"drive -- cat input << END
{"action": "assertProcessExited"}
{"action": "assertClipboard", "text": "a"}
END"#;

pub struct Case {
    pub name: &'static str,
    /// For a shell, with the input in the file `input`.
    pub args: &'static str,
    pub code: i32,
    /// A part of the output.
    pub prints: &'static str,
    /// Takes 1 or 10.
    pub input: fn(usize) -> Vec<u8>,
}

pub fn all() -> Vec<Case> {
    [streams(), screens(), large_screens(), blinks(), messages(), blocks()]
        .into_iter()
        .chain([styled_blocks(), files(), programs(), smoothing()])
        .flatten()
        .collect()
}

fn case(
    name: &'static str,
    args: &'static str,
    prints: &'static str,
    input: fn(usize) -> Vec<u8>,
) -> Case {
    Case { name, args, code: 0, prints, input }
}

fn refused(
    name: &'static str,
    args: &'static str,
    prints: &'static str,
    input: fn(usize) -> Vec<u8>,
) -> Case {
    Case { code: 2, ..case(name, args, prints, input) }
}

/// `unit` over and over for this many megabytes, between a start and an end.
fn fill(start: &str, unit: &str, megabytes: usize, end: &str) -> Vec<u8> {
    [start, &unit.repeat(megabytes * MB / unit.len()), end].concat().into()
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

pub fn scrambled(n: usize) -> u128 {
    let bits = (n as u128 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835);
    (bits ^ bits >> 67).wrapping_mul(0x2545_F491_4F6C_DD1D_9E37_79B9_7F4A_7C15)
}

fn cast(rows: usize, columns: usize, output: &str, events: &str) -> Vec<u8> {
    let header = json!({"version": 2, "width": columns, "height": rows});
    format!("{header}\n{}\n{events}", json!([0, "o", output])).into()
}

/// Lines that all differ.
fn log(lines: usize) -> String {
    each(lines, |n| format!("line {n} of a log\r\n"))
}

fn resizes(count: usize) -> String {
    each(count, |n| format!("[1,\"r\",\"{}\"]\n", ["60x20", "121x40", "90x60"][n % 3]))
}

fn streams() -> Vec<Case> {
    vec![
        case("Ordinary output", METER, r#""lf""#, |n| {
            fill("", "\x1b[32mok\x1b[m a line of a log\r\n", n, "")
        }),
        case("Random bytes", METER, r#""lf""#, |n| {
            (0..n * MB / 8).flat_map(|n| ((scrambled(n) >> 64) as u64).to_le_bytes()).collect()
        }),
        case("One sequence of endless values", SCAN, r#""csi":1,"#, |n| {
            fill("\x1b[", "999999;", n, "m")
        }),
        case("One endless title", SCREEN, "end", |n| fill("\x1b]0;", "x", n, "\x07end")),
        case("One endless marker", SCAN, r#""duplicatesExact":false"#, |n| {
            fill("\x1b]697;a;", "x", n, "\x07")
        }),
        case("Markers, descending with gaps", SCAN, r#""duplicates":0,"#, |n| {
            each(n * 60_000, |n| format!("\x1b]697;a;{}\x07", 9_000_000 - 2 * n)).into()
        }),
        case("Markers past their storage", SCAN, r#""duplicatesExact":false"#, |n| {
            each(n * 100_000, |n| format!("\x1b]697;a;{:x}\x07", scrambled(n))).into()
        }),
        case("Clears for the detector", "detect --heuristics input", "Not full", |n| {
            fill("", "\x1b[H\x1b[J", n, "")
        }),
        case("A cast of one event", SCAN, r#""lf":0"#, |n| {
            cast(40, 120, &"é\x1b[m".repeat(n * MB / 10), "")
        }),
        case("gzip that unpacks to 100 MB", SCAN, r#""lf":0"#, |n| {
            let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
            std::io::Write::write_all(&mut member, &[b'x'; MB]).unwrap();
            member.finish().unwrap().repeat(n * 100)
        }),
        case("zstd that unpacks to 100 MB, with the largest window", SCAN, r#""lf":0"#, |n| {
            // A header, then blocks that each repeat one byte 128 Ki times, and an empty last one.
            let blocks = b"\x02\0\x10x".repeat(n * 763);
            [&b"\x28\xB5\x2F\xFD\0\x88"[..], &blocks, b"\x01\0\0"].concat()
        }),
    ]
}

fn screens() -> Vec<Case> {
    vec![
        case("Huge counts in edits and moves", METER, r#""csi""#, |n| {
            fill("", &each(9, |n| format!("x\x1b[65535{}", &"@PLMSTXIZ"[n..=n])), n, "")
        }),
        case("`CSI 65535 b`", METER, r#""csi""#, |n| "x\x1b[65535b".repeat(n * 11_111).into()),
        case("Clears in a colour", METER, r#""csi""#, |n| {
            format!("\x1b[44m{}", "\x1b[2J".repeat(n * 25_000)).into()
        }),
        case("Erases on a screen of spaces", METER, r#""csi""#, |n| {
            fill(&format!("\x1b#8\x1b[2J\x1b[H{}", " ".repeat(4799)), "\rx\x1b[K", n, "")
        }),
        case("Combining marks past the pool", SCREEN, "e\u{301}", |n| {
            fill("", &format!("e{}", "\u{301}".repeat(9)), n, "")
        }),
        case("Links past their storage", HISTORY, "end", |n| {
            (each(n * 30_000, |n| format!("\x1b]8;;https://example.com/{n}\x07x")) + "end").into()
        }),
        case("Underline colours past their storage", SCREEN, "x", |n| {
            each(n * 50_000, |n| format!("\x1b[58;2;{};{};0mx", n / 256 % 256, n % 256)).into()
        }),
        case("Clusters without an end", SCREEN, "👩", |n| {
            fill("\x1b[?2027h", "👩\u{200D}", n, "")
        }),
        case("`CSI 65535 b` between margins", SCREEN, "x", |n| {
            format!("\x1b[?69h\x1b[2;119s{}", "x\x1b[65535b".repeat(n * 111)).into()
        }),
        case("Copies of the whole screen", SCREEN, "E", |n| {
            format!("\x1b#8{}", "\x1b[;;;;;2;2$v".repeat(n * 8000)).into()
        }),
        case("Queries", SCREEN, "é", |n| fill("", "\ré\x1b[6n", n, "")),
        case("Many rows of history", HISTORY, "end", |n| fill("", "a row\r\n", n, "end")),
        case("One long line of history", HISTORY, "end", |n| fill("", "x", 6 * n, "end")),
        case("100 resizes of one long line", "screen input", "end", |n| {
            cast(40, 120, &("x".repeat(n * MB) + "\r\nend"), &resizes(n * 100))
        }),
        case("10 resizes at 1,000 by 1,000", "screen input", "end", |n| {
            let sizes =
                each(n * 10, |n| format!("[1,\"r\",\"{}\"]\n", ["999x9", "1000x1000"][n % 2]));
            cast(1000, 1000, &("x".repeat(2 * MB) + "\r\nend"), &sizes)
        }),
        refused("A cast of too many columns", "screen input", "from 1 to 1000", |n| {
            cast(1000, n * 1001, "", "")
        }),
    ]
}

fn large_screens() -> Vec<Case> {
    vec![
        case("100 fills and copies at 1,000 by 1,000", LARGE, "xxx", |n| {
            "\x1b[120$x\x1b[;;;;;2;2$v".repeat(n * 100).into()
        }),
        case("100 reversals of a rectangle at that size", LARGE, "EEE", |n| {
            format!("\x1b#8{}", "\x1b[;;;;7$t".repeat(n * 100)).into()
        }),
        case("100 scrolls between margins at that size", LARGE, "E   ", |n| {
            format!("\x1b#8\x1b[?69h\x1b[2;999s\x1b[1000;2H{}", "\n".repeat(n * 100)).into()
        }),
        case("100 inserted columns at that size", LARGE, "EEE", |n| {
            format!("\x1b#8{}", "\x1b['}\x1b['~".repeat(n * 50)).into()
        }),
    ]
}

fn operations(count: usize, id_of: fn(usize) -> String) -> Vec<u8> {
    let mut app = Application::new();
    app.id_of = id_of;
    app.append(0, "");
    (0..count).for_each(|_| app.extend(0, "x"));
    app.stream.into()
}

fn messages() -> Vec<Case> {
    vec![
        case("A Message past 1 MiB", ENDPOINT, "message_too_large", |n| {
            frames(&" ".repeat(n * 1_100_000)).into()
        }),
        case("JSON too deep", ENDPOINT, "json_too_deep", |n| {
            request("context.open", 0, &"[".repeat(MB)).repeat(n).into()
        }),
        case("JSON too wide", ENDPOINT, "json_too_wide", |n| {
            request(
                "context.open",
                0,
                &format!("{{{}\"\":0}}", each(90_000, |n| format!("\"{n}\":0,"))),
            )
            .repeat(n)
            .into()
        }),
        case("Wide objects of alike names", ENDPOINT, "invalid_message", |n| {
            let members = each(120, |n| format!(r#""\n{}{n:03}a":0,"#, "a".repeat(8000)));
            request("context.open", 0, &format!("{{{members}\"\":0}}")).repeat(n).into()
        }),
        case("Ids too long", ENDPOINT, "id_too_long", |n| {
            operations(n * 1000, |n| format!("{n:0257}"))
        }),
        case("Ids, descending with gaps", ENDPOINT, "xxx", |n| {
            operations(n * 5000, |n| (9_000_000 - 2 * n).to_string())
        }),
        case("Ids of 256 bytes that end alike", ENDPOINT, "xxx", |n| {
            operations(n * 1000, |n| format!("{:0255x}x", scrambled(n)))
        }),
        case("Contexts past the limit", ENDPOINT, "invalidated", |n| {
            each(n * 10_000, |n| request("context.open", n, "{}")).into()
        }),
        case("Operations that all get a reply", ENDPOINT, "block_not_found", |n| {
            let mut app = Application::new();
            (0..n * 5000).for_each(|_| app.update(0, ""));
            app.stream.into()
        }),
        case("Small Blocks in the store", ENDPOINT, r#""4999""#, |n| {
            let mut app = Application::new();
            (0..n * 5000).for_each(|block| app.append(block, "x"));
            app.stream.into()
        }),
    ]
}

/// A Block of one line, with this many times 500,000 characters.
fn long_line(times: usize) -> Application {
    let mut app = Application::new();
    app.append(0, "");
    (0..2 * times).for_each(|_| app.extend(0, "é世".repeat(125_000)));
    app
}

fn blocks() -> Vec<Case> {
    vec![
        case("Updates at the far end of the history", HISTORY, "last\na row", |n| {
            let mut app = Application::new();
            app.append(0, "first");
            app.stream += &"a row\r\n".repeat(99_000);
            (0..n * 5000).for_each(|n| app.update(0, &"a row\n".repeat(n % 5)));
            app.update(0, "last");
            app.stream.into()
        }),
        case("ReplaceSuffix by rows in one long line", SCREEN, "end", |n| {
            let mut app = long_line(n);
            (1..=n * 2000).for_each(|step| app.replace_suffix(0, n * 500_000 - step * 200, "end"));
            app.stream.into()
        }),
        case("A Block that comes and goes below that line", SCREEN, "世\nend", |n| {
            let mut app = long_line(n);
            app.append(1, "");
            (0..n * 2000).for_each(|n| app.update(1, &("\n".repeat(45 * (1 - n % 2)) + "end")));
            app.stream.into()
        }),
        case("10 resizes with that line", "screen input", "世", |n| {
            cast(40, 120, &long_line(n).stream, &resizes(10))
        }),
        case("Extends on a row of combining marks", SCREEN, "e\u{301}", |n| {
            let mut app = Application::new();
            app.append(0, "");
            (0..n * 5000).for_each(|_| app.extend(0, format!("e{}", "\u{301}".repeat(8))));
            app.stream.into()
        }),
        case("Blocks past their storage", METER, r#""osc""#, |n| {
            let mut app = Application::new();
            (0..n * 7000).for_each(|block| app.append(block, &"a word ".repeat(150)));
            app.stream.into()
        }),
    ]
}

/// Spans of this text, of which no two neighbours can be merged.
fn spans(count: usize, text: &str) -> Value {
    Value::from_iter((0..count).map(|n| json!({"text": text, "style": {"bold": n % 2 == 0}})))
}

fn styled_blocks() -> Vec<Case> {
    vec![
        case("A span for each character", HISTORY, "xxx", |n| {
            let mut app = Application::new();
            app.append_as(0, "text/styled", json!([]));
            (0..n * 200).for_each(|_| app.extend(0, spans(100, "x")));
            app.stream.into()
        }),
        case("ReplaceSuffix among those spans", SCREEN, "end", |n| {
            let mut app = Application::new();
            app.append_as(0, "text/styled", json!([]));
            (0..n).for_each(|_| app.extend(0, spans(20_000, "x")));
            for step in 1..=n * 2000 {
                app.replace_suffix(0, n * 20_000 - step * 5, spans(1, "end"));
            }
            app.stream.into()
        }),
        case("Extends of one word without an end", SCREEN, "xxx", |n| {
            let mut app = Application::new();
            app.append_as(0, "text/lines", json!([{"spans": []}]));
            (0..n * 4000).for_each(|_| app.extend(0, json!([{"spans": spans(1, "xxxxxxx")}])));
            app.stream.into()
        }),
        case("Extends of spaces without an end", HISTORY, "x", |n| {
            let mut app = Application::new();
            app.append_as(0, "text/lines", json!([{"spans": spans(1, "x")}]));
            (0..n * 4000).for_each(|_| app.extend(0, json!([{"spans": spans(1, " ")}])));
            app.stream.into()
        }),
        case("A long line under a continuation of marks", SCREEN, "word", |n| {
            let (mut app, marks) = (Application::new(), "\u{301}".repeat(n * 20_000));
            let (text, continuation) = (spans(1, &"word ".repeat(n * 10_000)), spans(1, &marks));
            app.append_as(0, "text/lines", json!([{"spans": text, "continuation": continuation}]));
            app.stream.into()
        }),
        case("A long line under a continuation that leaves one column", SCREEN, ">>w", |n| {
            let (text, continuation) =
                (spans(1, &"word ".repeat(n * 10_000)), spans(1, &">".repeat(119)));
            let mut app = Application::new();
            app.append_as(0, "text/lines", json!([{"spans": text, "continuation": continuation}]));
            app.stream.into()
        }),
        case("Fills", SCREEN, "---", |n| {
            let (mut app, fill) =
                (Application::new(), json!({"spans": [{"text": "-"}], "fill": true}));
            (0..n).for_each(|block| {
                app.append_as(block, "text/lines", vec![fill.clone(); 20_000].into())
            });
            app.stream.into()
        }),
    ]
}

fn scenario(changes: Value) -> Vec<u8> {
    let mut file = json!({
        "id": "a", "description": "a", "proves": "a", "doesNotProve": "a",
        "terminal": {"rows": 40, "columns": 120}, "commands": {"base": ["true"], "fixed": ["true"]},
    });
    file.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    file.to_string().into()
}

fn files() -> Vec<Case> {
    vec![
        refused("A scenario past 1 MiB", PARITY, "larger than 1 MiB", |n| {
            scenario(json!({"proves": "a".repeat(n * 1_100_000)}))
        }),
        refused("A scenario of unknown keys", PARITY, "unknown key", |n| {
            scenario(Value::from_iter((0..n * 8000).map(|n| (format!("k{n}"), 0))))
        }),
        refused("A scenario of nested arrays", PARITY, "must be an object", |n| {
            ["[", "]"].map(|bracket| bracket.repeat(n * 50_000)).concat().into()
        }),
        refused("256 compared flags, in long commands", PARITY, "parameter binding", |n| {
            let commands = json!({"base": vec!["-a"; n * 20_000], "fixed": ["true", "-a"]});
            scenario(json!({"compareParams": vec!["-a"; 256], "commands": commands}))
        }),
        refused("A cast's header past 1 MiB", SCAN, "longer than 1 MiB", |n| {
            let header = json!({"version": 2, "width": 9, "height": 9});
            fill(
                &format!(r#"{},"title":""#, header.to_string().trim_end_matches('}')),
                "a",
                2 * n,
                "\"}\n",
            )
        }),
        Case {
            code: 1,
            ..case("A step past 1 MiB", "drive -- sleep 60 < input", "longer than 1 MiB", |n| {
                fill(r#"{"action": "waitForText", "text": ""#, "a", 2 * n, "\"}\n")
            })
        },
        refused("A flow of too many steps", "flow input --out out", "at most 100", |n| {
            let steps = vec![json!({"action": "capture"}); n * 4000];
            json!({"target": {"command": {"argv": ["glasstty", "emit"]}}, "steps": steps})
                .to_string()
                .into()
        }),
    ]
}

fn blinks() -> Vec<Case> {
    /// A tenth of a megabyte of it, or ten times that.
    fn some(unit: &str, times: usize) -> Vec<u8> {
        unit.repeat(times * MB / 10 / unit.len()).into()
    }
    vec![
        case("A line that blinks", EXPLAIN, "erase-line", |n| {
            fill("", "\r\x1b[Kthe same line", n, "")
        }),
        case("A whole screen that blinks", EXPLAIN, "erase-display", |n| some("\x1b#8\x1b[2J", n)),
        case("Switches between full screens", EXPLAIN, "buffer-switch", |n| {
            some("\x1b#8\x1b[?47h\x1b[?47l", n)
        }),
        case("Screens of repeated spaces", EXPLAIN, "spaces", |n| some("\x1b#8 \x1b[4700b", n)),
        case("A blink of more output than is quoted", EXPLAIN, "erase-line", |n| {
            fill("the same line\r\x1b[K", "\x1b[m", n, "the same line")
        }),
        case("Reprints of more lines than are remembered", EXPLAIN, "cleared-scrollback", |n| {
            format!("\x1b[2J\x1b[3J\x1b[H{}", log(n * 20_000)).repeat(3).into()
        }),
    ]
}

fn programs() -> Vec<Case> {
    vec![
        case(
            "A program that never reads its replies",
            "scan --json -- sh -c 'stty raw -echo; cat input'",
            r#""exitCode":0"#,
            |n| fill("", "\x1b[>q", n, ""),
        ),
        case(
            "A program that keeps the guard in doubt",
            "guard -- sh -c 'stty raw; cat input'",
            "end",
            |n| fill("", "\x1b[2Jsome text", n, "end"),
        ),
        Case {
            code: 1,
            ..case(
                "A side past its output limit",
                "parity --scenario input --out out --max-output-bytes 1000000",
                "output limit",
                |n| {
                    let flood = json!(["glasstty", "emit", "--frames", (n * 2000).to_string()]);
                    scenario(json!({"commands": {"base": flood, "fixed": ["true"]}}))
                },
            )
        },
        Case {
            code: 1,
            ..case("The longest pattern, on a flood for 1 s", "flow input --out out", "[ab]", |n| {
                let argv = json!(["glasstty", "emit", "--frames", (n * 20_000).to_string()]);
                let wait = json!({"action": "waitForText", "regex": true, "text": "[ab].{490}\\d!", "timeoutMs": 1000});
                let target = json!({"command": {"argv": argv}});
                json!({"target": target, "viewport": {"rows": 120, "cols": 300}, "steps": [wait]})
                    .to_string()
                    .into()
            })
        },
        Case {
            code: 1,
            ..case("A write to the clipboard past 16 MiB", CLIPBOARD, "16 MiB", |n| {
                fill("\x1b]52;c;", "AAAA", 24 * n, "\x07")
            })
        },
        case("A flow past its transcript", "flow input --out out", "keep only the first", |n| {
            let argv = json!(["glasstty", "emit", "--frames", (n * 2000).to_string()]);
            json!({"target": {"command": {"argv": argv}}, "steps": [{"action": "assertProcessExited"}]}).to_string().into()
        }),
    ]
}

fn smoothing() -> Vec<Case> {
    vec![
        case("A reprint past what `smooth` holds back", SMOOTH, r#""end"]"#, |n| {
            format!("{}\x1b[2J\x1b[3J\x1b[H{}end", log(100), log(n * 400_000)).into()
        }),
        case("One update past a frame of `smooth`", SMOOTH, r#""end"]"#, |n| {
            format!("\x1b[?2026h{}end", log(n * 20_000)).into()
        }),
        case("An OSC past what `smooth` passes on", SMOOTH, r#""end"]"#, |n| {
            fill("\x1b]52;c;", "AAAA", 17 * n, "\x07end")
        }),
    ]
}
