//! `glasstty endpoint`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use crate::recording::Event;
use glasstty::protocol::{Adapter, ContextSnapshot, Decoder, Diagnostic, Endpoint, Store};
use glasstty::scanner::{Flow, Scanner};
use glasstty::storage::CappedVec;
use serde_json::{Value, json};

use super::check_output;
use super::input::Input;

/// The content that `--json` keeps. Past it, Operations get `resource_exhausted`.
const STORE_BYTES: usize = 1 << 30;
/// More than the JSON of any reply.
const REPLY_BYTES: usize = 4096;

/// Answer the Block protocol as a terminal would: reply frames on stdout, diagnostics on stderr
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    /// Answer "unsupported" to a capability query
    #[arg(long)]
    unsupported: bool,

    /// Print the responses, Contexts and diagnostics as JSON, after the end of input
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.json { report(args) } else { filter(args) }.map(|()| ExitCode::SUCCESS)
}

fn filter(args: &Args) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let mut print = OnDiagnostic(|diagnostic: Diagnostic| {
        let line = format!("{}: {diagnostic}\n", diagnostic.layer());
        let _nowhere_to_say_so = io::stderr().write_all(line.as_bytes());
    });
    serve(args, &mut print, |frames| {
        check_output(stdout.write_all(frames).and_then(|()| stdout.flush()))
    })
}

fn report(args: &Args) -> anyhow::Result<()> {
    let (mut responses, mut diagnostics) = (Vec::new(), Vec::new());
    let mut store = Store::new(CappedVec::new(STORE_BYTES));
    let mut adapter = (&mut store, OnDiagnostic(|diagnostic| diagnostics.push(diagnostic)));
    let mut decoder = Decoder::new([0; REPLY_BYTES]);
    serve(args, &mut adapter, |frames| {
        let mut json = [0; REPLY_BYTES];
        let mut sink = decoder.sink(|reply| {
            let len = reply.ok().and_then(|reply| reply.encode_json(&mut json).ok());
            responses.extend((!responses.is_empty()).then_some(b','));
            responses.extend_from_slice(&json[..len.expect("the endpoint's own reply is valid")]);
            Flow::Continue
        });
        Scanner::new().feed(frames, &mut sink);
        Ok(true)
    })?;

    let mut out = BufWriter::new(io::stdout().lock());
    let mut write = || {
        out.write_all(br#"{"responses":["#)?;
        out.write_all(&responses)?;
        out.write_all(br#"],"contexts":"#)?;
        write_array(&mut out, store.contexts().map(context_json))?;
        out.write_all(br#","diagnostics":"#)?;
        let describe =
            |found: &Diagnostic| json!({"layer": found.layer().as_str(), "reason": found.reason()});
        write_array(&mut out, diagnostics.iter().map(describe))?;
        out.write_all(b"}\n")?;
        out.flush()
    };
    check_output(write()).map(drop)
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

fn context_json(context: ContextSnapshot<'_>) -> Value {
    let blocks = context.blocks().map(|block| {
        let content = json!({"type": "text/plain", "data": block.text().map(|text| text.to_string())});
        json!({"id": block.id().to_string(), "lifecycle": block.lifecycle().as_str(), "content": content})
    });
    json!({"id": context.id().to_string(), "state": context.state().as_str(), "blocks": Value::from_iter(blocks)})
}

fn write_array(out: &mut impl Write, items: impl Iterator<Item = Value>) -> io::Result<()> {
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(out), items)?)
}

struct OnDiagnostic<F>(F);

impl<F: FnMut(Diagnostic)> Adapter for OnDiagnostic<F> {
    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        (self.0)(diagnostic);
    }
}
