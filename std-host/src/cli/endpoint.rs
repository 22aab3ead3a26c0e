//! `glasstty endpoint`.

use std::io::{self, BufWriter, Read, Seek, Write};
use std::process::ExitCode;

use crate::recording::Event;
use anyhow::Context;
use glasstty::protocol::{
    Adapter, ContentSupport, ContextSnapshot, Decoder, Diagnostic, Endpoint, Store,
};
use glasstty::scanner::{Flow, Scanner};
use glasstty::storage::CappedVec;
use serde_json::json;
use tempfile::SpooledTempFile;

use super::check_output;
use super::input::Input;

const STYLED: &str = "text/styled";
const LINES: &str = "text/lines";
/// The content that `--json` and `--content-types` keep. Past it, Operations get `resource_exhausted`.
const STORE_BYTES: usize = 1 << 30;
/// More than the JSON of any reply.
const REPLY_BYTES: usize = 4096;
/// How much of each list `--json` keeps in memory.
const LIST_BYTES: usize = 1 << 20;

/// Answer the Block protocol as a terminal would: reply frames on stdout, diagnostics on stderr
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    /// Answer "unsupported" to a capability query
    #[arg(long)]
    unsupported: bool,

    /// List and take these optional content types, besides plain text
    #[arg(long, value_name = "TYPES", value_delimiter = ',', value_parser = [STYLED, LINES])]
    content_types: Vec<String>,

    /// Print the responses, Contexts and diagnostics as JSON, after the end of input
    #[arg(long)]
    json: bool,
}

impl Args {
    fn content_support(&self) -> ContentSupport {
        match [STYLED, LINES].map(|name| self.content_types.iter().any(|named| named == name)) {
            [true, true] => ContentSupport::ALL,
            [true, false] => ContentSupport::STYLED,
            [false, true] => ContentSupport::LINES,
            [false, false] => ContentSupport::NONE,
        }
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.json { report(args) } else { filter(args) }.map(|()| ExitCode::SUCCESS)
}

fn filter(args: &Args) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let print = |diagnostic: Diagnostic| {
        let line = format!("{}: {diagnostic}\n", diagnostic.layer());
        let _nowhere_to_say_so = io::stderr().write_all(line.as_bytes());
    };
    // Whether spans may join a Block's last line depends on that line, so these types need a store.
    let mut with_store = (store(args), OnDiagnostic(print));
    let adapter: &mut dyn Adapter = if args.content_types.is_empty() {
        &mut ((), OnDiagnostic(print))
    } else {
        &mut with_store
    };
    serve(args, adapter, |frames| {
        check_output(stdout.write_all(frames).and_then(|()| stdout.flush()))
    })
}

/// The two lists wait in files once they are long, and only the store grows with the input.
fn report(args: &Args) -> anyhow::Result<()> {
    let (mut responses, mut diagnostics) = (List::new(), List::new());
    let mut store = store(args);
    let note = |found: Diagnostic| {
        diagnostics.push(
            format!(r#"{{"layer":"{}","reason":"{}"}}"#, found.layer(), found.reason()).as_bytes(),
        );
    };
    let mut decoder = Decoder::new([0; REPLY_BYTES]);
    serve(args, &mut (&mut store, OnDiagnostic(note)), |frames| {
        let mut json = [0; REPLY_BYTES];
        let mut sink = decoder.sink(|reply| {
            let len = reply.ok().and_then(|reply| reply.encode_json(&mut json).ok());
            responses.push(&json[..len.expect("the endpoint's own reply is valid")]);
            Flow::Continue
        });
        Scanner::new().feed(frames, &mut sink);
        Ok(true)
    })?;

    let [responses, diagnostics] =
        [responses, diagnostics].map(|list| list.items().context("a temporary file"));
    let (mut responses, mut diagnostics) = (responses?, diagnostics?);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut write = || {
        out.write_all(br#"{"responses":["#)?;
        io::copy(&mut responses, &mut out)?;
        out.write_all(br#"],"contexts":["#)?;
        for (index, context) in store.contexts().enumerate() {
            out.write_all(if index > 0 { b"," } else { b"" })?;
            write_context(&mut out, context)?;
        }
        out.write_all(br#"],"diagnostics":["#)?;
        io::copy(&mut diagnostics, &mut out)?;
        out.write_all(b"]}\n")?;
        out.flush()
    };
    check_output(write()).map(drop)
}

fn store(args: &Args) -> Store<CappedVec> {
    Store::new(CappedVec::new(STORE_BYTES)).with_content_support(args.content_support())
}

/// Runs an endpoint over the input. `send` gets whole frames, and says whether to go on.
fn serve(
    args: &Args,
    adapter: &mut dyn Adapter,
    mut send: impl FnMut(&[u8]) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let (mut scanner, endpoint) = (Scanner::new(), Endpoint::on_heap());
    let mut endpoint = if args.unsupported { endpoint } else { endpoint.with_support() };
    let mut wanted = true;
    args.input.open()?.play(|event| {
        let Event::Output(mut bytes) = event else { return Ok(Flow::Continue) };
        while wanted && !bytes.is_empty() {
            bytes = &bytes[scanner.feed(bytes, &mut endpoint.sink(adapter)?)..];
            let replies = endpoint.replies();
            wanted = replies.is_empty() || send(replies)?;
            endpoint.consume_replies(replies.len());
        }
        Ok(if wanted { Flow::Continue } else { Flow::Pause })
    })?;
    if wanted {
        scanner.finish(&mut endpoint.sink(adapter)?);
    }
    Ok(())
}

fn write_context(out: &mut impl Write, context: ContextSnapshot<'_>) -> io::Result<()> {
    write!(out, r#"{{"id":"{}","state":"{}","blocks":["#, context.id(), context.state())?;
    for (index, block) in context.blocks().enumerate() {
        out.write_all(if index > 0 { b"," } else { b"" })?;
        write!(
            out,
            r#"{{"content":{{"data":{},"type":"{}"}},"#,
            block.json(),
            block.content_type()
        )?;
        write!(
            out,
            r#""id":{},"lifecycle":"{}"}}"#,
            json!(block.id().to_string()),
            block.lifecycle().as_str()
        )?;
    }
    out.write_all(b"]}")
}

/// The items of a JSON array, with their commas.
struct List {
    file: BufWriter<SpooledTempFile>,
    is_empty: bool,
    written: io::Result<()>,
}

impl List {
    fn new() -> Self {
        Self {
            file: BufWriter::new(SpooledTempFile::new(LIST_BYTES)),
            is_empty: true,
            written: Ok(()),
        }
    }

    fn push(&mut self, item: &[u8]) {
        let comma: &[u8] = if std::mem::take(&mut self.is_empty) { b"" } else { b"," };
        if self.written.is_ok() {
            self.written = self.file.write_all(comma).and_then(|()| self.file.write_all(item));
        }
    }

    fn items(self) -> io::Result<impl Read> {
        self.written?;
        let mut file = self.file.into_inner()?;
        file.rewind().map(|()| file)
    }
}

struct OnDiagnostic<F>(F);

impl<F: FnMut(Diagnostic)> Adapter for OnDiagnostic<F> {
    fn content_support(&self) -> ContentSupport {
        ContentSupport::ALL
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        (self.0)(diagnostic);
    }
}
