//! A console and a terminal in statics, with buffers sized as for the microbit.

use glasstty::screen::Options;

pub const TERMINAL_OPTIONS: Options = {
    let mut options = Options::FIRMWARE.with_query_answers();
    options.marks = 8;
    options
};

#[macro_export]
macro_rules! bytes {
    ($len:expr) => {
        $crate::in_static!([u8; $len] = [0; $len])
    };
}

#[macro_export]
macro_rules! screen {
    ($size:expr, $options:expr) => {{
        use glasstty::screen::{Cell, Screen};
        const LEN: usize = $options.cells($size);
        let cells = $crate::in_static!([Cell; LEN] = [Cell::BLANK; LEN]);
        Screen::new(cells, $size, $options)
    }};
}

#[macro_export]
macro_rules! console {
    ($size:expr, $options:expr) => {{
        use glasstty::{console::Console, history::History, screen::Cell};
        $crate::built_in_static!(
            Console<&mut [Cell; $options.cells($size)], &mut [u8]> = Console::new(
                $crate::screen!($size, $options),
                History::new($crate::bytes!(2048), usize::MAX),
            )
        )
    }};
}

#[macro_export]
macro_rules! terminal {
    ($size:expr $(, $support:expr)?) => {{
        use glasstty::protocol::{Buffers, Endpoint, Limits};
        use glasstty::{history::History, screen::Cell, terminal::Terminal};
        use $crate::bytes;
        const SESSION: usize = Limits::FIRMWARE.session_bytes(4);
        $crate::built_in_static!(
            Terminal<&mut [Cell; $crate::parts::TERMINAL_OPTIONS.cells($size)], &mut [u8]> = Terminal::<_, &mut [u8]>::with_blocks(
                $crate::screen!($size, $crate::parts::TERMINAL_OPTIONS),
                History::new(bytes!(768), usize::MAX),
                Endpoint::new(Buffers { message: bytes!(1024), session: bytes!(SESSION), replies: bytes!(400) }, Limits::FIRMWARE),
                bytes!(1024),
            )
            $(.with_content_support($support))?
        )
    }};
}
