//! XON and XOFF.

const XON: u8 = 0x11;
const XOFF: u8 = 0x13;

/// Decides when to stop the host and when to let it go on, from how full the receive queue is.
///
/// It belongs where the queue is filled, in the UART's interrupt or a task of higher priority,
/// because the queue fills while the main loop is busy. Send its bytes at once, ahead of all that
/// waits: the host's terminal driver takes them out, even from the middle of a reply.
///
/// ```
/// use glasstty::io::FlowControl;
///
/// let mut flow = FlowControl::new(1024);
/// assert_eq!(flow.update(0), Some(0x11));
/// assert_eq!(flow.update(100), None);
/// assert_eq!(flow.update(512), Some(0x13));
/// assert_eq!(flow.update(400), None);
/// assert_eq!(flow.update(256), Some(0x11));
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct FlowControl {
    capacity: usize,
    /// How many times XOFF has been sent since the last XON. Nothing is known of the host at first.
    stops: Option<u8>,
}

impl FlowControl {
    /// For a queue of `capacity` bytes. Half of it must hold what the host sends before it stops.
    pub const fn new(capacity: usize) -> Self {
        Self { capacity, stops: None }
    }

    /// The byte to send now that `queued` bytes wait: XOFF at half of the capacity, once more at
    /// three quarters in case the first was lost, and XON when a quarter is left.
    ///
    /// The first call gives XON too, since the device may have restarted after it stopped the host.
    ///
    /// Call it once at the start, and then both after bytes come and after bytes are taken, or the
    /// host is never let go on.
    #[must_use]
    pub fn update(&mut self, queued: usize) -> Option<u8> {
        let quarter = self.capacity / 4;
        let (stops, byte) = match self.stops {
            None | Some(0) if queued >= (2 * quarter).max(1) => (1, XOFF),
            None => (0, XON),
            Some(1..) if queued <= quarter => (0, XON),
            Some(1) if queued >= 3 * quarter => (2, XOFF),
            _ => return None,
        };
        self.stops = Some(stops);
        Some(byte)
    }
}
