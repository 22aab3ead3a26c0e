//! What the images share. They are linked and measured, never run.
#![no_std]

use core::hint::black_box;

/// Bytes that the compiler knows nothing about.
pub fn input() -> &'static [u8] {
    black_box(&[])
}

/// Puts a value in a `static`, where it counts as RAM, and gives the one reference to it.
#[macro_export]
macro_rules! in_static {
    ($type:ty = $value:expr) => {{
        static mut STATE: $type = $value;
        let state = &raw mut STATE;
        // SAFETY: each use of the macro has its own static, and `main` runs once.
        core::hint::black_box(unsafe { &mut *state })
    }};
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
