//! Blink cells over time, or over the bytes of output that has no times, in a fixed number of bars.

const BARS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Timeline {
    /// Each bar stands for two to the power of this many milliseconds or bytes.
    shift: u32,
    bars: [u64; BARS],
}

impl Timeline {
    pub(super) fn new() -> Self {
        Self { shift: 0, bars: [0; BARS] }
    }

    pub(super) fn add(&mut self, at: u64, cells: u32) {
        while at >> self.shift >= BARS as u64 {
            let merged = |bar: usize| {
                self.bars.get(2 * bar..2 * bar + 2).map_or(0, |pair| pair[0] + pair[1])
            };
            (self.bars, self.shift) = (std::array::from_fn(merged), self.shift + 1);
        }
        self.bars[(at >> self.shift) as usize] += u64::from(cells);
    }

    /// The bars from the start to `end`, and what each stands for.
    pub(super) fn until(&self, end: u64) -> (Vec<u64>, u64) {
        let mut whole = self.clone();
        whole.add(end, 0);
        let last = whole.bars.iter().rposition(|&cells| cells > 0).unwrap_or(0);
        (whole.bars[..=last.max((end >> whole.shift) as usize)].to_vec(), 1 << whole.shift)
    }
}
