//! The device on a Raspberry Pi Pico. It runs in an emulator, and has not run on hardware.
//!
//! | Part | Pins |
//! |---|---|
//! | The host, at 115,200 baud and 3.3 V | GP0 sends, GP1 receives |
//! | The keyboard, through a level shifter if it runs at 5 V | GP2 clock, GP3 data |
//! | A buzzer that makes its own tone | GP4 |
//! | The display, with its reset and its backlight tied high | GP17 CS, GP18 clock, GP19 data, GP20 DC |
#![no_std]
#![no_main]

mod bus;

use core::time::Duration;

use device::{Board, Device, Line, Memory, Scancodes, display};
use embassy_executor::{InterruptExecutor, Spawner};
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::interrupt::{InterruptExt, Priority};
use embassy_rp::peripherals::{DMA_CH0, UART0};
use embassy_rp::uart::{BufferedInterruptHandler, BufferedUart};
use embassy_rp::{bind_interrupts, dma, interrupt, spi, uart};
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::signal::Signal;
use embassy_time::{Delay, Instant, Timer};
use panic_reset as _;
use pc_keyboard::Ps2Decoder;
use static_cell::ConstStaticCell;

use bus::Bus;

const SPI_HERTZ: u32 = 40_000_000;
const BEEP_MILLIS: u64 = 100;
/// A keyboard clocks at 10 kHz or more, so a longer gap lies between two bytes.
const LONGEST_BIT_MICROS: u64 = 1000;

bind_interrupts!(struct Interrupts {
    UART0_IRQ => BufferedInterruptHandler<UART0>;
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>;
});

static LINE: Line = Line::new();
static SCANCODES: Scancodes = Scancodes::new();
static BELL: Signal<CriticalSectionRawMutex, ()> = Signal::new();

/// These run the tasks that cannot wait for a drawing to end. The keyboard's comes first, because a
/// bit is on its wire for only 30 microseconds.
static KEYBOARD_EXECUTOR: InterruptExecutor = InterruptExecutor::new();
static LINE_EXECUTOR: InterruptExecutor = InterruptExecutor::new();

#[interrupt]
fn SWI_IRQ_0() {
    // SAFETY: this is the interrupt that the executor is started with, and nothing raises it before.
    unsafe { KEYBOARD_EXECUTOR.on_interrupt() }
}

#[interrupt]
fn SWI_IRQ_1() {
    // SAFETY: as above.
    unsafe { LINE_EXECUTOR.on_interrupt() }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    static MEMORY: ConstStaticCell<Memory> = ConstStaticCell::new(Memory::EMPTY);
    static UNSENT: ConstStaticCell<[u8; 16]> = ConstStaticCell::new([0; 16]);
    static RECEIVED: ConstStaticCell<[u8; 256]> = ConstStaticCell::new([0; 256]);
    let pico = embassy_rp::init(Default::default());

    interrupt::IO_IRQ_BANK0.set_priority(Priority::P0);
    interrupt::SWI_IRQ_0.set_priority(Priority::P1);
    interrupt::UART0_IRQ.set_priority(Priority::P2);
    interrupt::SWI_IRQ_1.set_priority(Priority::P3);

    let uart = BufferedUart::new(
        pico.UART0,
        pico.PIN_0,
        pico.PIN_1,
        Interrupts,
        UNSENT.take(),
        RECEIVED.take(),
        uart::Config::default(),
    );
    let spawner = LINE_EXECUTOR.start(interrupt::SWI_IRQ_1);
    spawner.spawn(serve_line(uart).expect("it is spawned once"));
    spawner.spawn(beep(Output::new(pico.PIN_4, Level::Low)).expect("it is spawned once"));
    let keyboard =
        read_keyboard(Input::new(pico.PIN_2, Pull::Up), Input::new(pico.PIN_3, Pull::Up));
    KEYBOARD_EXECUTOR.start(interrupt::SWI_IRQ_0).spawn(keyboard.expect("it is spawned once"));

    let mut config = spi::Config::default();
    config.frequency = SPI_HERTZ;
    config.polarity = spi::Polarity::IdleHigh;
    config.phase = spi::Phase::CaptureOnSecondTransition;
    let spi =
        spi::Spi::new_txonly(pico.SPI0, pico.PIN_18, pico.PIN_19, pico.DMA_CH0, Interrupts, config);
    let bus = Bus { spi, chip_select: Output::new(pico.PIN_17, Level::High) };
    let (data_or_command, mut pixels) = (Output::new(pico.PIN_20, Level::Low), [0; 512]);
    let panel = display::start(bus, data_or_command, &mut pixels, &mut Delay, From::from)
        .expect("a bus that only sends cannot fail");

    Device::new(MEMORY.take(), panel, &LINE, &SCANCODES, Pico).run().await
}

#[embassy_executor::task]
async fn serve_line(uart: BufferedUart) {
    let (transmitter, receiver) = uart.split();
    LINE.serve(receiver, transmitter).await;
}

#[embassy_executor::task]
async fn read_keyboard(mut clock: Input<'static>, data: Input<'static>) {
    let (mut decoder, mut last_bit) = (Ps2Decoder::new(), Instant::now());
    loop {
        clock.wait_for_falling_edge().await;
        let (bit, now) = (data.is_high(), Instant::now());
        // After a missed bit, this finds the start of the next byte.
        if (now - core::mem::replace(&mut last_bit, now)).as_micros() > LONGEST_BIT_MICROS {
            decoder.clear();
        }
        if let Ok(Some(byte)) = decoder.add_bit(bit) {
            let _holds_20_keys = SCANCODES.try_send(byte);
        }
    }
}

#[embassy_executor::task]
async fn beep(mut buzzer: Output<'static>) {
    loop {
        BELL.wait().await;
        buzzer.set_high();
        Timer::after_millis(BEEP_MILLIS).await;
        buzzer.set_low();
    }
}

struct Pico;

impl Board for Pico {
    fn now(&self) -> Duration {
        Duration::from_micros(Instant::now().as_micros())
    }

    async fn sleep_until(&self, time: Option<Duration>) {
        Timer::at(time.map_or(Instant::MAX, |time| Instant::from_micros(time.as_micros() as u64)))
            .await;
    }

    fn ring_bell(&self) {
        BELL.signal(());
    }
}
