//! The targets that follow a list of steps. A bar ends each, and its first bytes say what it is.

use glasstty::screen::{Options, Size};

use crate::models::{blinks, c_interface, chaos, document, dump, mirror, screen, session};
use crate::rigs::screen::{Step, TIGHT, Terminal};

/// The first `N` bytes of each step, with zeros for those that it lacks, and the rest.
pub(super) fn steps<const N: usize>(
    data: &[u8],
    most: usize,
) -> impl Iterator<Item = ([u8; N], &[u8])> {
    data.split(|&byte| byte == b'|').take(most).map(|step| {
        let head = std::array::from_fn(|index| step.get(index).copied().unwrap_or(0));
        (head, step.get(N..).unwrap_or_default())
    })
}

pub(super) fn spell(choices: &[u8], pieces: &[&str], most: usize) -> String {
    choices.iter().take(most).map(|&choice| pieces[usize::from(choice) % pieces.len()]).collect()
}

/// The rows and columns of a screen that is small enough for output to fill it.
pub(super) fn small_size(rows: u8, columns: u8) -> (u16, u16) {
    (1 + u16::from(rows % 8), 1 + u16::from(columns % 24))
}

/// A step of `R` and two bytes is a resize, and any other is output.
fn bytes_and_resizes(data: &[u8]) -> Vec<Step> {
    let step = |(_, step): ([u8; 0], &[u8])| match *step {
        [b'R', rows, columns] => {
            let (rows, columns) = small_size(rows, columns);
            Step::Resize(rows, columns)
        }
        _ => Step::Bytes(step.into()),
    };
    steps(data, 60).map(step).collect()
}

/// Operations against a naive session. Half of the cases have tiny storage.
pub fn session(data: &[u8]) {
    let Some((&[blocks, store], data)) = data.split_first_chunk() else { return };
    let step = |([kind, context, retain], strings): ([u8; 3], &[u8])| {
        let strings = String::from_utf8_lossy(strings);
        let mut strings = strings.splitn(3, ',');
        let [id, block, text] = [15, 15, 100].map(|most| {
            String::from_iter(
                strings.next().filter(|text| !text.is_empty()).unwrap_or("1").chars().take(most),
            )
        });
        let (stale, context) = (context >= 240, usize::from(context % 3));
        // The model takes this for a base that never matches.
        let id = id.replace("stale", "fresh");
        session::Step {
            kind: kind % 40,
            context,
            id,
            block,
            stale,
            retain: usize::from(retain % 48),
            content_kind: usize::from(kind / 40),
            text,
        }
    };
    let tight = (blocks % 2 == 1).then_some((usize::from(blocks / 8), usize::from(store) * 32));
    session::check(steps(data, 100).map(step).collect(), tight);
}

/// The screen's invariants under any bytes and resizes, with little room for marks, links and history.
pub fn screen(data: &[u8]) {
    let Some((&[rows, columns, marks, history], data)) = data.split_first_chunk() else { return };
    let mut options = if marks < 224 {
        crate::rigs::screen::PLAIN.with_extensions(TIGHT)
    } else {
        crate::rigs::screen::PLAIN
    };
    (options.alternate_buffer, options.marks) = (marks % 2 == 0, u32::from(marks / 2 % 16));
    let (rows, columns) = small_size(rows, columns);
    let terminal = Terminal::with(Size::new(rows, columns), options, usize::from(history) * 8);
    let steps = bytes_and_resizes(data);
    screen::check_reads(&terminal, &steps);
    let copy = dump::restored(&screen::run(terminal, &steps));
    screen::run(copy, &[Step::Write(String::new())]);
}

/// A screen that was restored from a dump, against the original. Each byte 0xFE ends some output
/// and two bytes that choose a new size. After the last, the first bar is where the screens part.
pub fn dump(data: &[u8]) {
    let Some((&[rows, columns, preset], stream)) = data.split_first_chunk() else { return };
    let mut options = if preset < 192 { Options::XTERM } else { crate::rigs::screen::PLAIN };
    options.alternate_buffer = preset < 224;
    // A wide character that was printed in a single column stays narrow, which no dump can spell.
    let narrowest = 1 + u16::from(stream.contains(&0xFE));
    let size = |rows: u8, columns: u8| {
        Size::new(1 + u16::from(rows % 8), narrowest + u16::from(columns % 24))
    };
    let mut terminal = Terminal::with(size(rows, columns), options, 1 << 24);
    let mut pieces = stream.split(|&byte| byte == 0xFE);
    let stream = pieces.next_back().unwrap_or_default();
    for (output, &[rows, columns]) in pieces.filter_map(<[u8]>::split_last_chunk) {
        let size = size(rows, columns);
        terminal.feed(output).resize(size.rows, size.columns);
    }
    let cut = stream.iter().take_while(|&&byte| byte != b'|').count();
    dump::check(terminal, stream, cut);
}

/// A terminal that gets only a mirror's diffs, against the original. A frame ends with each step.
pub fn mirror(data: &[u8]) {
    let Some((&[rows, columns, preset], data)) = data.split_first_chunk() else { return };
    mirror::check(small_size(rows, columns), preset, &bytes_and_resizes(data), u64::MAX);
}

/// The terminal's invariants under any bytes, Operations, scrolling and resizes.
pub fn terminal(data: &[u8]) {
    let Some((&[choice, history_rows, slots], data)) = data.split_first_chunk() else { return };
    let step = |([action, a, b], rest): ([u8; 3], &[u8])| {
        let mut ordinary = if action % 16 == 0 {
            rest.into()
        } else {
            spell(rest, chaos::ORDINARY, 8).into_bytes()
        };
        // CAN closes what is left open, which would otherwise take the next frame's place.
        ordinary.push(0x18);
        let text = if rest.is_empty() { "A".into() } else { spell(rest, chaos::TEXT, 30) };
        chaos::Step {
            action: action % 16,
            a: u16::from(a % 6),
            b: u16::from(b % 9),
            ordinary,
            text,
        }
    };
    let options = if choice % 2 == 0 { crate::rigs::screen::PLAIN } else { Options::FIRMWARE };
    let options = if choice % 8 < 6 { options.with_extensions(TIGHT) } else { options };
    let steps = Vec::from_iter(steps(data, 40).map(step));
    chaos::check(&steps, options, usize::from(history_rows % 32), usize::from(slots) * 32);
}

/// The terminal against the model that lays out the whole document.
pub fn document(data: &[u8]) {
    use document::{BLOCK_PIECES, ORDINARY_PIECES, STYLED_PIECES, Step};

    let Some((&[room], data)) = data.split_first_chunk() else { return };
    let (pieces, kinds, tight_slots) = if room < 120 {
        (BLOCK_PIECES, 1, 42)
    } else {
        (STYLED_PIECES, 3, document::TIGHT_STYLED_SLOTS)
    };
    let step = |([action, a, b], rest): ([u8; 3], &[u8])| {
        let (first, second, block) =
            (usize::from(a), usize::from(b), |most| spell(rest, pieces, most));
        let third = usize::from(rest.first().copied().unwrap_or(0));
        match action % 12 {
            0 => Step::Print(spell(rest, ORDINARY_PIECES, 6)),
            1 => Step::Append(second % kinds, block(8)),
            2 => Step::Update(first, second % kinds, block(13)),
            3 => Step::Extend(first, block(4)),
            4 => Step::Replace(first, second, block(3)),
            5 => Step::Scroll(isize::from(a % 16) - 9),
            6 => Step::Anchor(first, second, rest.len()),
            7 => Step::Resize(1 + u16::from(a % 6), 2 + u16::from(b % 11)),
            8 => Step::Alternate,
            9 => Step::Select(first, second, third),
            10 => Step::Drag(first, second),
            _ => Step::Find(first, second, third, rest.len()),
        }
    };
    let (history_rows, block_bytes) = match room % 10 {
        rows @ ..8 => (rows.into(), 1 << 20),
        8 => (10_000, tight_slots * 32),
        _ => (10_000, 1 << 20),
    };
    let mut options = crate::rigs::screen::PLAIN;
    options.alternate_buffer = room % 20 != 19;
    document::check(steps(data, 40).map(step).collect(), options, history_rows, block_bytes);
}

/// The C interface against the Rust one, with any arguments.
pub fn c_interface(data: &[u8]) {
    let Some((&[preset], data)) = data.split_first_chunk() else { return };
    let step = |([action, a, b], rest): ([u8; 3], &[u8])| {
        let bytes =
            if action < 128 { spell(rest, chaos::ORDINARY, 8).into_bytes() } else { rest.into() };
        c_interface::Step { action: action % 20, a, b, bytes }
    };
    c_interface::check(&Vec::from_iter(steps(data, 40).map(step)), preset >= 224);
}

/// The counter of blinks against the model that compares whole screens.
pub fn blinks(data: &[u8]) {
    let Some((&[rows, columns], data)) = data.split_first_chunk() else { return };
    let step = |([action], rest): ([u8; 1], &[u8])| {
        let pieces = rest
            .iter()
            .take(20)
            .map(|&byte| blinks::PIECES[usize::from(byte) % blinks::PIECES.len()]);
        blinks::Step { action: action % 16, pieces: pieces.collect() }
    };
    let size = Size::new(2 + u16::from(rows % 4), 6 + u16::from(columns % 6));
    blinks::check(&Vec::from_iter(steps(data, 20).map(step)), size, rows < 224);
}
