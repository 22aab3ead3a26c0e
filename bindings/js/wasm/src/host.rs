//! What stands behind one terminal of JavaScript's.

use alloc::vec::Vec;

use glasstty::detect::Detector;
use glasstty::events::Events;
use glasstty::metrics::Metrics;
use glasstty::storage::CappedVec;
use glasstty::terminal::HeapTerminal;

use crate::answer::Answer;

pub struct Host {
    pub terminal: HeapTerminal,
    pub metrics: Metrics<CappedVec>,
    pub detector: Detector,
    pub events: Events<CappedVec>,
    pub input: Vec<u8>,
    pub replies: Vec<u8>,
    pub answer: Answer,
}
