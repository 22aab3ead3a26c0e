//! The C interface, called as C would call it.
//!
//! Every pointer here is to a local or to the rig's own memory, which is the reason for each `unsafe` block.

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use glasstty_c_api::*;

pub type TextFunction =
    unsafe extern "C" fn(*const Terminal, *mut c_char, usize, *mut usize) -> Status;

/// An event's kind, its text, its name and its number.
pub type OwnedEvent = (EventKind, Vec<u8>, String, Option<i32>);

pub struct CTerminal {
    pub handle: *mut Terminal,
    pub events: Vec<OwnedEvent>,
    /// No longer than the library asks for, and full of garbage to begin with. A terminal on the heap has none.
    memory: Vec<u64>,
}

impl Drop for CTerminal {
    fn drop(&mut self) {
        if self.memory.is_empty() {
            assert_eq!(unsafe { glasstty_terminal_free(self.handle) }, Status::Ok);
        }
    }
}

/// The value that a function stores.
pub fn stored<T: Default>(call: impl FnOnce(*mut T) -> Status) -> T {
    let mut value = T::default();
    assert_eq!(call(&mut value), Status::Ok);
    value
}

impl CTerminal {
    pub fn new(config: &Config) -> Self {
        let size = stored(|size| unsafe { glasstty_terminal_size(config, size) });
        let mut memory = vec![0xA5A5_A5A5_A5A5_A5A5_u64; size.div_ceil(8)];
        let handle = stored(|handle| unsafe {
            glasstty_terminal_init(memory.as_mut_ptr().cast(), size, config, handle)
        });
        Self { handle, events: Vec::new(), memory }
    }

    pub fn on_heap(rows: u16, columns: u16, history_rows: usize) -> Self {
        let handle =
            stored(|handle| unsafe { glasstty_terminal_new(rows, columns, history_rows, handle) });
        Self { handle, events: Vec::new(), memory: Vec::new() }
    }

    /// Gives the replies, which it reads this many bytes at a time.
    pub fn feed(&mut self, mut input: &[u8], capacity: usize) -> Vec<u8> {
        unsafe extern "C" fn note(events: *mut c_void, event: *const Event) {
            let (events, event) = unsafe { (&mut *events.cast::<Vec<OwnedEvent>>(), &*event) };
            let [text, name] =
                [(event.text, event.text_len), (event.name, event.name_len)].map(|(start, len)| {
                    unsafe { slice::from_raw_parts(start.cast::<u8>(), len) }.to_vec()
                });
            events.push((
                event.kind,
                text,
                String::from_utf8(name).unwrap(),
                event.has_number.then_some(event.number),
            ));
        }
        let (mut replies, mut buffer, events) =
            (Vec::new(), vec![0; capacity], ptr::from_mut(&mut self.events).cast());
        while !input.is_empty() {
            let (start, len) = (input.as_ptr(), input.len());
            input = &input[stored::<usize>(|consumed| unsafe {
                glasstty_terminal_feed_with_events(
                    self.handle,
                    start,
                    len,
                    consumed,
                    Some(note),
                    events,
                )
            })..];
            while let len @ 1.. = stored(|len| unsafe {
                glasstty_terminal_read_replies(self.handle, buffer.as_mut_ptr(), capacity, len)
            }) {
                replies.extend(&buffer[..len]);
            }
        }
        replies
    }

    /// It asks for the length first, and also tries a buffer that is a byte short.
    pub fn text(&self, function: TextFunction) -> String {
        let mut len = usize::MAX;
        assert_eq!(
            unsafe { function(self.handle, ptr::null_mut(), 0, &mut len) },
            Status::BufferTooSmall
        );
        let [mut short, mut buffer] = [len, len + 1].map(|len| vec![0xA5_u8; len]);
        assert_eq!(
            unsafe { function(self.handle, short.as_mut_ptr().cast(), len, &mut 0) },
            Status::BufferTooSmall
        );
        assert!(short.first().is_none_or(|&first| first == 0));
        assert_eq!(
            stored(|stored| unsafe {
                function(self.handle, buffer.as_mut_ptr().cast(), len + 1, stored)
            }),
            len
        );
        CStr::from_bytes_with_nul(&buffer).unwrap().to_str().unwrap().into()
    }

    pub fn state(&self) -> State {
        stored(|state| unsafe { glasstty_terminal_state(self.handle, state) })
    }

    /// Each with its text.
    pub fn runs(&self, row: u16) -> Vec<(Run, String)> {
        unsafe extern "C" fn note(runs: *mut c_void, run: *const Run) {
            let (runs, run) = unsafe { (&mut *runs.cast::<Vec<(Run, String)>>(), *run) };
            runs.push((run, unsafe { CStr::from_ptr(run.text) }.to_str().unwrap().into()));
        }
        let mut runs = Vec::new();
        assert_eq!(
            unsafe {
                glasstty_terminal_runs(
                    self.handle,
                    row,
                    1,
                    Some(note),
                    ptr::from_mut(&mut runs).cast(),
                )
            },
            Status::Ok
        );
        runs
    }
}
