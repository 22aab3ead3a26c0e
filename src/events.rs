//! What a program asks of its host besides drawing: the bell, the title, the clipboard and so on.
//!
//! [`Terminal::process`](crate::terminal::Terminal::process) hands them over. Behind a pump or a bare
//! scanner, the sink [`Events`] finds them. The library only reports events, and never acts on them.
//!
//! ```
//! use glasstty::events::{Event, Events};
//! use glasstty::scanner::{Flow, Scanner};
//!
//! let (mut events, mut copied) = (Events::new([0; 1024]), Vec::new());
//! Scanner::new().feed(b"\x1b]52;c;aGVsbG8=\x07", &mut events.sink(|event| {
//!     if let Event::Clipboard { data, .. } = event {
//!         copied = data.to_vec();
//!     }
//!     Flow::Continue
//! }));
//! assert_eq!(copied, b"hello");
//! ```

use crate::scanner::{Flow, Sink, StringEnd, StringStart};
use crate::storage::{Storage, grown};
use crate::util::base64::Base64Decoder;

/// One request. Its texts have no control characters, and end where they stop being UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Event<'a> {
    /// Bytes to send to the program: the answer to a query, or a reply of the protocol. They come
    /// only from [`Terminal::process`](crate::terminal::Terminal::process).
    Reply(&'a [u8]),
    /// BEL.
    Bell,
    /// OSC 0 or 2. [`Terminal::process`](crate::terminal::Terminal::process) also sends it when a
    /// program brings an earlier title back, which the sink [`Events`] cannot know.
    Title(&'a str),
    /// OSC 52 writes to the clipboard. A request to read it is an [`Other`](Self::Other).
    #[non_exhaustive]
    Clipboard {
        /// A letter for each, such as `c` for the clipboard and `p` for X11's primary selection. It may be empty.
        selections: &'a str,
        /// The bytes, decoded.
        data: &'a [u8],
    },
    /// OSC 7: the working directory, as a `file:` URI.
    Directory(&'a str),
    /// OSC 133 A: a shell's prompt starts.
    PromptStart,
    /// OSC 133 B: it ends, and the command that the user types starts.
    CommandStart,
    /// OSC 133 C: the command's output starts.
    OutputStart,
    /// OSC 133 D: the command has ended, with this exit status if the shell gave one.
    CommandEnd(Option<i32>),
    /// OSC 9, or OSC 777 with `notify`.
    #[non_exhaustive]
    Notification {
        /// It is empty for OSC 9.
        title: &'a str,
        /// The message.
        body: &'a str,
    },
    /// OSC 9;4.
    #[non_exhaustive]
    Progress {
        /// How the work stands.
        state: ProgressState,
        /// From 0 to 100, if the program said.
        percent: Option<u8>,
    },
    /// Any other OSC: all between its introducer and its terminator, unchecked.
    Other(&'a [u8]),
    /// An OSC that did not fit the buffer, or a clipboard write that was not Base64.
    Dropped,
}

/// How the work stands that a program reports progress on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ProgressState {
    /// There is none to show any longer.
    Hidden,
    /// It goes on.
    Running,
    /// It has failed.
    Failed,
    /// It goes on, but nobody knows how far it is.
    Indeterminate,
    /// It waits.
    Paused,
}

impl ProgressState {
    /// Its name in lower case.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Hidden => "hidden",
            Self::Running => "running",
            Self::Failed => "failed",
            Self::Indeterminate => "indeterminate",
            Self::Paused => "paused",
        }
    }
}

/// Finds the [`Event`]s among the scanner's.
#[derive(Clone, Debug)]
pub struct Events<S> {
    /// The length so far of the open OSC, which may be more than the buffer has kept.
    open: Option<usize>,
    buffer: S,
}

impl<S: Storage> Events<S> {
    /// `buffer` holds one OSC.
    pub const fn new(buffer: S) -> Self {
        Self { open: None, buffer }
    }

    /// A sink that shows `receive` each event. If that pauses, the screen is as it was at the event.
    pub fn sink(&mut self, receive: impl FnMut(Event<'_>) -> Flow) -> impl Sink {
        EventSink { events: self, receive }
    }
}

/// Where a terminal collects an OSC.
#[derive(Clone, Debug)]
pub(crate) enum OscBuffer {
    /// Enough for the longest title that a screen keeps.
    Fixed([u8; 130]),
    #[cfg(feature = "alloc")]
    OnHeap(crate::storage::CappedVec),
}

impl OscBuffer {
    pub(crate) const FIXED: Self = Self::Fixed([0; 130]);
    /// A write to the clipboard can be long.
    #[cfg(feature = "alloc")]
    pub(crate) const ON_HEAP: Self = Self::OnHeap(crate::storage::CappedVec::new(16 << 20));
}

impl Storage for OscBuffer {
    fn slice(&self) -> &[u8] {
        match self {
            Self::Fixed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Self::OnHeap(bytes) => bytes.slice(),
        }
    }

    fn slice_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Fixed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Self::OnHeap(bytes) => bytes.slice_mut(),
        }
    }

    #[cfg(feature = "alloc")]
    fn try_grow(&mut self, len: usize) {
        if let Self::OnHeap(bytes) = self {
            bytes.try_grow(len);
        }
    }
}

struct EventSink<'a, S, F> {
    events: &'a mut Events<S>,
    receive: F,
}

impl<S: Storage, F: FnMut(Event<'_>) -> Flow> Sink for EventSink<'_, S, F> {
    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        if code == 0x07 { (self.receive)(Event::Bell) } else { Flow::Continue }
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.events.open = matches!(start, StringStart::Osc).then_some(0);
        Flow::Continue
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        if let Some(len) = &mut self.events.open {
            let end = len.saturating_add(data.len());
            if let Some(room) = grown(&mut self.events.buffer, end).get_mut(*len..end) {
                room.copy_from_slice(data);
            }
            *len = end;
        }
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        let Some(len) = self.events.open.take().filter(|_| end.is_complete()) else {
            return Flow::Continue;
        };
        (self.receive)(self.events.buffer.slice_mut().get_mut(..len).map_or(Event::Dropped, read))
    }
}

/// Texts are cleaned and data is decoded where they stand.
fn read(osc: &mut [u8]) -> Event<'_> {
    let mut fields = osc.split(|&byte| byte == b';');
    let [number, first, second] = [(); 3].map(|()| fields.next());
    let percent = fields.next().and_then(parse::<u32>).map(|percent| percent.min(100) as u8);
    let progress = |state: ProgressState| Event::Progress { state, percent };
    match (number.unwrap_or_default(), first, second) {
        (b"0" | b"2", Some(_), _) => Event::Title(text(split(osc).1)),
        (b"7", Some(_), _) => Event::Directory(text(split(osc).1)),
        (b"52", _, Some(data)) if data != b"?" => {
            let (selections, data) = split(split(osc).1);
            decode(data).map_or(Event::Dropped, |data| Event::Clipboard {
                selections: text(selections),
                data,
            })
        }
        (b"133", Some(b"A"), _) => Event::PromptStart,
        (b"133", Some(b"B"), _) => Event::CommandStart,
        (b"133", Some(b"C"), _) => Event::OutputStart,
        (b"133", Some(b"D"), status) => Event::CommandEnd(status.and_then(parse)),
        (b"9", Some(b"4"), None | Some(b"" | b"0")) => progress(ProgressState::Hidden),
        (b"9", Some(b"4"), Some(b"1")) => progress(ProgressState::Running),
        (b"9", Some(b"4"), Some(b"2")) => progress(ProgressState::Failed),
        (b"9", Some(b"4"), Some(b"3")) => progress(ProgressState::Indeterminate),
        (b"9", Some(b"4"), Some(b"4")) => progress(ProgressState::Paused),
        // ConEmu has numbered these, and they are no messages.
        (b"9", Some(command), _) if matches!(parse::<u8>(command), Some(1..=12)) => {
            Event::Other(osc)
        }
        (b"9", Some(_), _) => Event::Notification { title: "", body: text(split(osc).1) },
        (b"777", Some(b"notify"), Some(_)) => {
            let (title, body) = split(split(split(osc).1).1);
            Event::Notification { title: text(title), body: text(body) }
        }
        _ => Event::Other(osc),
    }
}

fn parse<T: core::str::FromStr>(digits: &[u8]) -> Option<T> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// What is before the first semicolon, and what is after it.
fn split(bytes: &mut [u8]) -> (&mut [u8], &mut [u8]) {
    let len = bytes.iter().take_while(|&&byte| byte != b';').count();
    let (before, rest) = bytes.split_at_mut(len);
    (before, rest.get_mut(1..).unwrap_or_default())
}

fn text(bytes: &mut [u8]) -> &str {
    let valid = str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
    let (mut read, mut len) = (0, 0);
    while read < valid {
        read += match bytes[read..valid] {
            [..b' ' | 0x7F, ..] => 1,
            [0xC2, ..0xA0, ..] => 2,
            _ => {
                bytes[len] = bytes[read];
                len += 1;
                1
            }
        };
    }
    str::from_utf8(&bytes[..len]).unwrap_or_default()
}

/// Scripts send the line breaks of `base64` along, and some programs leave out the padding.
fn decode(bytes: &mut [u8]) -> Option<&[u8]> {
    let mut decoder = Base64Decoder::new();
    for index in 0..bytes.len() {
        if !bytes[index].is_ascii_whitespace() {
            decoder.push(&[bytes[index]], bytes)?;
        }
    }
    while decoder.decoded_len().is_none() {
        decoder.push(b"=", bytes)?;
    }
    bytes.get(..decoder.decoded_len()?)
}
