//! One pass over a program's output that gives its screen, its metrics and its flicker.

use std::time::Duration;

use glasstty::Error;
use glasstty::blinks::{Blinks, Receiver};
use glasstty::history::History;
use glasstty::metrics::{Metrics, Report};
use glasstty::protocol::{Buffers, ContentSupport, Endpoint, Limits, MAX_MESSAGE_BYTES};
use glasstty::scanner::{Flow, Sink, Text};
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{HeapTerminal, Terminal};

use crate::explain::{Explainer, Explanation, Picture};
use crate::recording::is_by_a_person;
use crate::report::HeapScreen;

/// The reason why no bytes at all fail any threshold.
pub(crate) const NO_OUTPUT: &str = "no output: there is nothing to judge";

/// The rows that are kept once a program speaks the protocol, since its Blocks last only as long.
const ROWS_FOR_BLOCKS: usize = 10_000;
const HISTORY_BYTES: usize = 2 << 20;
const BLOCK_BYTES: usize = 8 << 20;
const SESSION_BYTES: usize = 4 << 20;
const REPLY_BYTES: usize = 64 << 10;
/// A few bytes can repaint the whole screen. This many bytes times cells take some 50 ms at worst.
const MAX_WORK: usize = 1 << 23;

/// A program's terminal, with the metrics and the flicker of its output, in bounded memory.
#[derive(Debug)]
pub struct Meter {
    pub(crate) terminal: HeapTerminal,
    metrics: Metrics<CappedVec>,
    blinks: Blinks<CappedVec<u32>>,
    /// The time of the latest read.
    now: Duration,
    first_text: FirstText,
    /// Unlike the count of bytes, this outlasts a reset.
    pub(crate) has_had_output: bool,
    /// The most bytes that the scanner gets at a time.
    pub(crate) chunk_size: usize,
    /// `None` if the flicker is only counted.
    explainer: Option<Box<Explainer>>,
    skips_metrics: bool,
    /// False where a real terminal answers, or the user wants no answers.
    answers_queries: bool,
}

impl Meter {
    /// The storage for markers: enough for any number with counted seqs, or some 60,000 UUIDs.
    pub(crate) const MARKER_BYTES: usize = 8 << 20;

    /// A blank terminal that keeps this many rows of history.
    pub(crate) fn new(size: Size, options: Options, rows: usize) -> Result<Self, Error> {
        let [message, session, replies, history, blocks] =
            [MAX_MESSAGE_BYTES, SESSION_BYTES, REPLY_BYTES, HISTORY_BYTES, BLOCK_BYTES]
                .map(CappedVec::new);
        let endpoint = Endpoint::new(Buffers { message, session, replies }, Limits::HOST);
        let screen = Screen::on_heap(size, options);
        let mut terminal =
            Terminal::with_blocks(screen, History::new(history, rows), endpoint, blocks)
                .with_rows_for_blocks(ROWS_FOR_BLOCKS)
                .with_content_support(ContentSupport::ALL);
        if terminal.screen().size() != size {
            return Err(Error::InvalidSize);
        }
        terminal.feed(&[])?;
        Ok(Self {
            explainer: Some(Explainer::new(terminal.screen()).into()),
            terminal,
            metrics: Metrics::new(CappedVec::new(Self::MARKER_BYTES)),
            blinks: Blinks::new(CappedVec::new(usize::MAX)),
            now: Duration::ZERO,
            first_text: FirstText::default(),
            has_had_output: false,
            chunk_size: usize::MAX,
            skips_metrics: false,
            answers_queries: options.answers_queries,
        })
    }

    /// Saves the time that it takes to explain the flicker, and to follow the history.
    pub(crate) fn only_counting(self) -> Self {
        Self { explainer: None, ..self }
    }

    /// Explains the flicker, and saves the time that the metrics would take.
    pub(crate) fn only_explaining(self) -> Self {
        Self { skips_metrics: true, ..self }
    }

    /// The terminal, with its history.
    pub fn terminal(&self) -> &HeapTerminal {
        &self.terminal
    }

    /// The metrics so far.
    pub fn report(&self) -> Report {
        self.metrics.report()
    }

    /// The [blink cells](glasstty::blinks) so far, with the cells of flashes.
    pub fn blink_cells(&self) -> u64 {
        self.blinks.cells()
    }

    /// The findings and the notes so far. The meter must not be [only counting](Self::only_counting).
    pub(crate) fn explanation(&self) -> Explanation {
        self.explainer().explanation(&self.blinks, self.screen())
    }

    /// The [explanation](Self::explanation) as a picture, which displays as an SVG document.
    pub(crate) fn picture(&self) -> Picture<'_> {
        self.explainer().picture(&self.blinks, self.screen())
    }

    fn explainer(&self) -> &Explainer {
        self.explainer.as_ref().expect("the meter explains")
    }

    pub(crate) fn screen(&self) -> &HeapScreen {
        self.terminal.screen()
    }

    /// Whether the output ends inside a synchronized update, whose blinks are not counted yet.
    pub(crate) fn has_unjudged_update(&self) -> bool {
        self.blinks.is_in_update()
    }

    /// Whether the program has shown any character but a space. A Block is text too.
    pub(crate) fn has_drawn(&self) -> bool {
        self.first_text.has_come || !self.screen().to_string().is_empty()
    }

    /// The output from here on came in one read, this long after the start.
    pub(crate) fn begin_read(&mut self, time: Duration) {
        self.end_read();
        self.now = time;
        self.explainer.iter_mut().for_each(|explainer| explainer.begin_read(time));
        self.with_receiver(|blinks, screen, receive| blinks.begin_read(time, screen, receive));
    }

    /// Calls the counter with what is to be shown its findings.
    fn with_receiver(
        &mut self,
        call: impl FnOnce(&mut Blinks<CappedVec<u32>>, &HeapScreen, &mut dyn Receiver),
    ) {
        let screen = self.terminal.screen();
        match &mut self.explainer {
            Some(explainer) => call(&mut self.blinks, screen, &mut explainer.parts().1),
            None => call(&mut self.blinks, screen, &mut ()),
        }
    }

    /// Takes the start of `output`, adds the terminal's replies to `replies`, and returns how much it took.
    ///
    /// It takes no more than a moment's work, and nothing after the end of a synchronized update.
    pub(crate) fn feed_some(
        &mut self,
        output: &[u8],
        replies: &mut Vec<u8>,
    ) -> Result<usize, Error> {
        let Size { rows, columns, .. } = self.screen().size();
        let most =
            (MAX_WORK / (usize::from(rows) * usize::from(columns))).clamp(1, self.chunk_size);
        let output = &output[..output.len().min(most)];
        self.has_had_output |= !output.is_empty();
        let counters = &mut (&mut self.metrics, &mut self.first_text);
        let len = match self.explainer.as_deref_mut() {
            None => {
                let receive = &mut ();
                let blinks = self.blinks.watch(self.terminal.screen(), output, receive)?;
                self.terminal.feed_with(output, &mut (counters, blinks))?
            }
            Some(explainer) => {
                let (habits, receive) = &mut explainer.parts();
                let blinks = self.blinks.watch(self.terminal.screen(), output, receive)?;
                match self.skips_metrics {
                    true => self.terminal.feed_with(output, &mut (habits, blinks))?,
                    false => self.terminal.feed_with(output, &mut ((counters, habits), blinks))?,
                }
            }
        };
        self.explainer.iter_mut().for_each(|explainer| explainer.remember(&output[..len]));
        self.take_replies(replies);
        Ok(len)
    }

    fn take_replies(&mut self, replies: &mut Vec<u8>) {
        while let reply @ [_, ..] = self.terminal.replies() {
            if self.answers_queries {
                replies.extend_from_slice(reply);
            }
            self.terminal.consume_replies(usize::MAX);
        }
    }

    /// All of the read has been fed. A second call does nothing.
    pub(crate) fn end_read(&mut self) {
        self.with_receiver(|blinks, screen, receive| blinks.end_read(screen, receive));
        if let Some(explainer) = self.explainer.as_mut().filter(|_| !self.skips_metrics) {
            explainer.note_clears(self.metrics.report().full_screen_clears.total);
        }
    }

    /// Whether a person has sent any of this input. The rest is the terminal's own.
    pub(crate) fn is_by_a_person(&self, input: &[u8]) -> bool {
        is_by_a_person(input, self.screen().cursor())
    }

    /// A person has typed or used the mouse, this long after the start. The page that follows is no flicker.
    pub(crate) fn note_key(&mut self, time: Duration) {
        self.end_read();
        self.with_receiver(|blinks, screen, receive| blinks.note_input(time, screen, receive));
        self.explainer.iter_mut().for_each(|explainer| explainer.note_input(time));
    }

    /// The window is resized at the time of the latest read, which may have been empty.
    /// Returns the report of the new size, if the program has asked for those.
    pub(crate) fn resize(&mut self, size: Size) -> Result<Vec<u8>, Error> {
        self.note_key(self.now);
        self.explainer
            .iter_mut()
            .for_each(|explainer| explainer.begin_resize(self.terminal.screen()));
        let resized = self.terminal.resize(size);
        self.explainer
            .iter_mut()
            .for_each(|explainer| explainer.end_resize(self.terminal.screen()));
        let mut report = Vec::new();
        self.take_replies(&mut report);
        resized.map(|()| report)
    }

    /// Every count starts again from zero.
    pub(crate) fn reset_counts(&mut self) {
        self.end_read();
        self.metrics.reset_counts();
        self.blinks.reset_counts(self.terminal.screen());
        let size = self.screen().size();
        self.explainer.iter_mut().for_each(|explainer| explainer.reset_counts(size));
    }

    /// Ends the output.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.end_read();
        self.terminal.finish(&mut self.metrics)
    }
}

/// Notes the first character that is not a space.
#[derive(Debug, Default)]
struct FirstText {
    has_come: bool,
}

impl Sink for FirstText {
    #[inline]
    fn text(&mut self, text: Text<'_>) -> Flow {
        if !self.has_come {
            self.has_come = !text.as_str().trim_start().is_empty();
        }
        Flow::Continue
    }
}
