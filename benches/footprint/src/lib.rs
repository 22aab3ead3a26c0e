//! What the images share: a loop that feeds them an input, and reports what that took.
#![no_std]

pub mod drawing;
pub mod endpoint;
pub mod manual;
pub mod parts;
pub mod screen;
pub mod terminal;

use core::hint::black_box;
use core::mem::MaybeUninit;

use cortex_m::peripheral::SYST;

/// Where `run` has QEMU put a byte with the size of a read, then the input's length in two, and
/// then the input.
const INPUT: *const u8 = 0x3_0000 as _;
const SYSTICK_MAX: u32 = 0xFF_FFFF;
const APPLICATION_EXIT: usize = 0x2_0026;

/// The size of a read, and the input.
pub fn input() -> (usize, &'static [u8]) {
    // SAFETY: the input has been loaded there.
    unsafe {
        let [read_size, low, high] = INPUT.cast::<[u8; 3]>().read();
        let len = u16::from_le_bytes([low, high]).into();
        (read_size.into(), core::slice::from_raw_parts(INPUT.add(3), len))
    }
}

/// Gives `feed` each read until it has taken all of it, and at the end an empty one. Then it
/// [reports](report) the ticks of the feeding.
#[inline(never)]
pub fn measure(feed: &mut dyn FnMut(&[u8]) -> usize) -> ! {
    let (feed, (read_size, mut input)) = (black_box(feed), input());
    // SAFETY: nothing else uses SysTick.
    let systick = unsafe { &mut cortex_m::Peripherals::steal().SYST };
    systick.set_clock_source(cortex_m::peripheral::syst::SystClkSource::Core);
    systick.set_reload(SYSTICK_MAX);
    systick.clear_current();
    systick.enable_counter();
    let began = SYST::get_current();
    while !input.is_empty() {
        input = input.get(feed(input.get(..read_size).unwrap_or(input))..).unwrap_or_default();
    }
    let ticks = began.wrapping_sub(SYST::get_current()) & SYSTICK_MAX;
    let ticks = if systick.has_wrapped() { SYSTICK_MAX } else { ticks };
    feed(&[]);
    report(ticks)
}

/// Prints a number of SysTick's ticks and the peak of the stack, in hexadecimal, and ends QEMU.
#[inline]
pub fn report(ticks: u32) -> ! {
    for number in [ticks, peak_stack()] {
        for shift in (0..6).rev() {
            print(b"0123456789abcdef"[(number >> (4 * shift)) as usize & 0xF]);
        }
        print(b' ');
    }
    loop {
        // SAFETY: QEMU serves semihosting.
        unsafe { cortex_m_semihosting::syscall1!(REPORT_EXCEPTION, APPLICATION_EXIT) };
    }
}

fn print(byte: u8) {
    // SAFETY: QEMU serves semihosting, and reads one byte there.
    unsafe { cortex_m_semihosting::syscall1!(WRITEC, &raw const byte) };
}

fn peak_stack() -> u32 {
    unsafe extern "C" {
        static _stack_start: u32;
        static _stack_end: u32;
    }
    let mut word = &raw const _stack_end;
    // SAFETY: the stack starts there, and the search ends at this function's frame at the latest.
    while unsafe { word.read_volatile() } == cortex_m_rt::STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    ((&raw const _stack_start).addr() - word.addr()) as u32
}

/// Builds a value in its place, in a call of its own, so that no copy stays on the stack.
#[inline(never)]
pub fn build<T>(place: &mut MaybeUninit<T>, value: impl FnOnce() -> T) -> &mut T {
    black_box(place.write(value()))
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

/// Builds a value that is not constant in a `static`, and gives the one reference to it.
#[macro_export]
macro_rules! built_in_static {
    ($type:ty = $value:expr) => {{
        use core::mem::MaybeUninit;
        $crate::build($crate::in_static!(MaybeUninit<$type> = MaybeUninit::uninit()), || $value)
    }};
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    #[cfg(feature = "no-panic")]
    unsafe extern "Rust" {
        safe fn something_can_panic() -> !;
    }
    #[cfg(feature = "no-panic")]
    something_can_panic();
    #[cfg(not(feature = "no-panic"))]
    cortex_m::asm::udf()
}
