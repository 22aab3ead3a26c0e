//! Counts over time, in a fixed number of bars. Two bars merge into one whenever the time outgrows them.

const BARS: usize = 256;

/// Its unit is the millisecond, or the byte for output that has no times.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// Each bar stands for two to the power of this many units.
    shift: u32,
    bars: [u64; BARS],
    pub(crate) total: u64,
}

impl Timeline {
    pub(crate) fn new() -> Self {
        Self { shift: 0, bars: [0; BARS], total: 0 }
    }

    pub(crate) fn add(&mut self, at: u64, count: u64) {
        while at >> self.shift >= BARS as u64 {
            let merged = |bar: usize| {
                self.bars.get(2 * bar..2 * bar + 2).map_or(0, |pair| pair[0] + pair[1])
            };
            self.bars = std::array::from_fn(merged);
            self.shift += 1;
        }
        self.bars[(at >> self.shift) as usize] += count;
        self.total += count;
    }

    /// The bars from the start to `end`, and how many units each stands for.
    pub(crate) fn until(&self, end: u64) -> (Vec<u64>, u64) {
        let mut whole = self.clone();
        whole.add(end, 0);
        let last = whole.bars.iter().rposition(|&count| count > 0).unwrap_or(0);
        (whole.bars[..=last.max((end >> whole.shift) as usize)].to_vec(), 1 << whole.shift)
    }
}
