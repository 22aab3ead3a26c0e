//! The keys extension: the modes that change what keys and the mouse send, and xterm's modifyOtherKeys.

mod kitty;

use core::ops::Range;

use crate::input::{EncodedInput, control_character};
use crate::scanner::{Csi, Flow};
use crate::screen::Interpreter;
use crate::screen::dispatch::parameter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::extensions::words::Words;
use crate::screen::{Cell, Key, KeyAction, Modes, Modifiers};
use crate::util::Code;

/// The five flags that the kitty protocol has.
const ALL_FLAGS: u16 = 31;
/// Each buffer has a cell: the flags in force, and eight that lie below them on the stack.
const STACK_LEN: usize = 8;
const DEPTH: usize = 1;

impl Extension {
    /// The kitty keyboard protocol, modifyOtherKeys, DECBKM, and the mouse modes 1007, 1015 and 1016.
    /// It takes 24 bytes of storage.
    pub const KEYS: Self = Self { group: Group::Keys, cells: 2, table: 0, scratch: 0, handle };
}

/// A buffer's stack of kitty flags, from the bottom to those in force.
pub(in crate::screen) fn flag_stack(
    words: Words<&[Cell]>,
    is_alternate: bool,
) -> impl Iterator<Item = u8> {
    let start = 3 * usize::from(is_alternate);
    let below = (0..words.byte(start, DEPTH).into()).map(move |index| words.byte(start + 1, index));
    below.chain([words.byte(start, 0)])
}

fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>, place: Range<usize>) -> Option<Flow> {
    let (mut flow, modes) = (None, &mut screen.state.modes);
    match *event {
        Event::Csi(csi) => flow = Some(control_sequence(screen, csi, place.clone())?),
        // Each encoding of the mouse displaces the others.
        Event::Mode(number @ (1006 | 1015 | 1016), true) => {
            modes.sgr_mouse = number == 1006;
            modes.decimal_mouse = number == 1015;
            modes.pixel_mouse = number == 1016;
        }
        // As in kitty, this empties the stacks of both buffers.
        Event::SoftReset => {
            modes.other_keys = 0;
            screen.pool[place.clone()].fill(Cell::BLANK);
        }
        Event::BufferSwitch => {}
        _ => return None,
    }
    let state = &mut *screen.state;
    state.modes.key_flags = Words(&screen.pool[place]).byte(3 * usize::from(state.in_alternate), 0);
    state.modes.key_encoder = Code(Some(encode));
    flow
}

fn control_sequence(
    screen: &mut Interpreter<'_>,
    csi: Csi<'_>,
    place: Range<usize>,
) -> Option<Flow> {
    let (mut words, start) =
        (Words(&mut screen.pool[place]), 3 * usize::from(screen.state.in_alternate));
    let (first, flags, depth) =
        (parameter(csi, 0), words.byte(start, 0), usize::from(words.byte(start, DEPTH)));
    let given = (first & ALL_FLAGS) as u8;
    let flags = match (csi.private_marker()?, csi.intermediates(), csi.final_byte()) {
        (b'?', [], b'u') => return Some(screen.answer(b"\x1b[?#u", &[flags.into()])),
        (b'=', [], b'u') => match parameter(csi, 1) {
            0 | 1 => given,
            2 => flags | given,
            3 => flags & !given,
            _ => flags,
        },
        (b'>', [], b'u') => {
            // A full stack loses its oldest.
            if depth == STACK_LEN {
                (1..STACK_LEN).for_each(|index| {
                    words.set_byte(start + 1, index - 1, words.byte(start + 1, index))
                });
            }
            let top = depth.min(STACK_LEN - 1);
            words.set_byte(start + 1, top, flags);
            words.set_byte(start, DEPTH, top as u8 + 1);
            given
        }
        (b'<', [], b'u') => {
            let left = depth.checked_sub(first.max(1).into());
            words.set_byte(start, DEPTH, left.unwrap_or(0) as u8);
            left.map_or(0, |top| words.byte(start + 1, top))
        }
        (b'?', [], b'm') if first == 4 => {
            return Some(screen.answer(b"\x1b[>4;#m", &[screen.state.modes.other_keys.into()]));
        }
        (b'>', [], kind @ (b'm' | b'n'))
            if first == 4 || (kind == b'm' && csi.values().is_empty()) =>
        {
            screen.state.modes.other_keys =
                if kind == b'm' { parameter(csi, 1).min(2) as u8 } else { 0 };
            flags
        }
        _ => return None,
    };
    words.set_byte(start, 0, flags);
    Some(Flow::Continue)
}

fn encode(
    modes: &Modes,
    key: Key,
    base: Option<char>,
    modifiers: Modifiers,
    action: KeyAction,
) -> Option<EncodedInput> {
    if modes.key_flags != 0 {
        return kitty::encode(modes.key_flags, key, base, modifiers, action);
    }
    let character = match key {
        _ if action == KeyAction::Release || modifiers == Modifiers::NONE => return None,
        Key::Char(character) => character,
        Key::Enter => '\r',
        Key::Tab => '\t',
        Key::Escape => '\x1b',
        Key::Backspace if modifiers.has(Modifiers::CONTROL) => '\x08',
        Key::Backspace => '\x7f',
        _ => return None,
    };
    let is_spelt_out = match modes.other_keys {
        0 => false,
        // Only what would otherwise lose a modifier.
        1 => match key {
            Key::Char(character) => {
                modifiers.has(Modifiers::CONTROL)
                    && (character == '?' || control_character(character).is_none())
            }
            Key::Enter => modifiers.has(Modifiers::CONTROL | Modifiers::SHIFT),
            Key::Tab => modifiers.has(Modifiers::CONTROL) && !modifiers.has(Modifiers::SHIFT),
            _ => false,
        },
        _ => match key {
            Key::Char(character) => {
                modifiers != Modifiers::SHIFT || matches!(character, ' ' | '@'..='~')
            }
            Key::Tab => modifiers != Modifiers::SHIFT,
            Key::Backspace => modifiers != Modifiers::CONTROL,
            _ => true,
        },
    };
    is_spelt_out.then(|| {
        EncodedInput::format(b"\x1b[27;#;#~", &[u32::from(modifiers.0) + 1, character.into()])
    })
}
