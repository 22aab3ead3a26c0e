//! The scanner and a screen of 12 by 40 that answers queries, and the reading of its rows.

use core::hint::black_box;
use core::mem::MaybeUninit;

use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Options, Screen, Scrollback, Size};
use glasstty::storage::FixedStorage;

use crate::{build, in_static, measure};

pub const SIZE: Size = Size::new(12, 40);
pub const OPTIONS: Options = Options::FIRMWARE.with_query_answers();

/// The entry point of an image whose screen has these options.
#[macro_export]
macro_rules! screen_image {
    ($options:expr) => {
        #[cortex_m_rt::entry]
        fn main() -> ! {
            use core::mem::MaybeUninit;

            use glasstty::screen::{Cell, Options, Screen};

            const CHOSEN: Options = $options;
            const CELLS: usize = CHOSEN.cells($crate::screen::SIZE);
            let place = $crate::in_static!(MaybeUninit<Screen<&mut [Cell; CELLS]>> = MaybeUninit::uninit());
            $crate::screen::run(place, || $crate::screen!($crate::screen::SIZE, CHOSEN))
        }
    };
}

#[inline(always)]
pub fn run<C: FixedStorage<Cell>>(
    place: &'static mut MaybeUninit<Screen<C>>,
    make: impl FnOnce() -> Screen<C>,
) -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let screen = build(place, make);
    measure(&mut |input| {
        if input.is_empty() {
            for row in screen.rows().filter(|row| row.has_changed()) {
                row.glyphs().for_each(|glyph| _ = black_box(&glyph));
            }
            screen.forget_changes();
        }
        screen.consume_replies(black_box(screen.replies()).len());
        let mut nothing = ();
        let Ok(mut sink) = screen.sink(black_box::<&mut dyn Scrollback>(&mut nothing)) else {
            return 0;
        };
        if input.is_empty() {
            scanner.finish(&mut sink);
        }
        scanner.feed(input, &mut sink)
    })
}
