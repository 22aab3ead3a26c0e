//! One finding, as it is reported.

use std::time::Duration;

use serde::Serialize;

use super::advice::Fault;
use super::moment::Excerpt;
use super::recent::{Quote, Recent};

/// All the flicker of one kind and one cause.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    #[serde(skip)]
    pub(super) fault: Fault,
    pub(super) kind: &'static str,
    pub(super) cause: String,
    /// The blinks, the flashes, or the erases or redraws that have harmed the history.
    pub(super) count: u64,
    pub(super) blinks: u64,
    pub(super) cells: u64,
    /// Counted from 1.
    pub(super) rows: Vec<u16>,
    /// The rows that the history has lost, or has got again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) history_rows: Option<u64>,
    /// `None` without times.
    pub(super) longest_ms: Option<u64>,
    pub(super) text: String,
    pub(super) first: First,
    pub(super) advice: &'static str,
    #[serde(skip)]
    pub(super) excerpt: Excerpt,
    #[serde(skip)]
    pub(super) quote: Option<Quote>,
}

/// When flicker began, and where in the stream.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct First {
    /// `None` without times.
    pub(super) ms: Option<u64>,
    pub(super) offset: u64,
}

impl First {
    pub(super) fn new(time: Option<Duration>, offset: u64) -> Self {
        Self { ms: time.map(millis), offset }
    }

    /// Its place on a timeline.
    pub(super) fn position(self) -> u64 {
        self.ms.unwrap_or(self.offset)
    }
}

pub(super) fn millis(time: Duration) -> u64 {
    time.as_secs().saturating_mul(1000).saturating_add(((time.subsec_micros() + 500) / 1000).into())
}

impl Finding {
    pub(super) fn new(fault: Fault, first: First) -> Self {
        Self {
            fault,
            kind: fault.kind(),
            cause: fault.cause(),
            count: 0,
            blinks: 0,
            cells: 0,
            rows: Vec::new(),
            history_rows: None,
            longest_ms: None,
            text: String::new(),
            first,
            advice: fault.advice(),
            excerpt: Excerpt::default(),
            quote: None,
        }
    }

    /// Takes the bytes around its start once they are all there, or at the end those that are.
    pub(super) fn quote_from(&mut self, recent: &Recent, is_end: bool) {
        if self.quote.is_none() && (is_end || recent.has_all_after(self.first.offset)) {
            self.quote = recent.quote(self.first.offset);
        }
    }
}
