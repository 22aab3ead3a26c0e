//! The device on a modelled board.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use device::display::{self, Display};
use device::{Board, Device, FONT, Line, Memory, SIZE, Scancodes};
use embedded_graphics::pixelcolor::{BinaryColor, Rgb565, Rgb888};
use embedded_graphics::prelude::{IntoStorage, RgbColor};
use embedded_hal::spi::Operation;
use embedded_hal::{delay, digital, spi};
use glasstty::graphics::{Painter, Panel};
use support::framebuffer::Framebuffer;

use crate::controller::Controller;
use crate::typist;
use crate::wire::{Uart, Wire};

type Colors = fn(Rgb888) -> Rgb565;

pub fn monochrome(color: Rgb888) -> Rgb565 {
    BinaryColor::from(color).into()
}

struct Parts {
    wire: Rc<RefCell<Wire>>,
    line_task: RefCell<Pin<Box<dyn Future<Output = ()>>>>,
    controller: RefCell<Controller>,
    is_data: Cell<bool>,
    spi_hertz: u32,
    spi_bytes: Cell<usize>,
}

/// The board, its SPI bus, its pin for data or command, and its delay, all in one.
#[derive(Clone)]
pub struct Model(Rc<Parts>);

impl Model {
    /// The line's task runs whenever time passes, as an interrupt would.
    fn pass(&self, time: Duration) {
        self.0.wire.borrow_mut().pass(time);
        let _ =
            self.0.line_task.borrow_mut().as_mut().poll(&mut Context::from_waker(Waker::noop()));
    }

    /// Runs a future until it is done, or until `gives_up` says so when it is not.
    fn block_on<T>(
        &self,
        future: impl Future<Output = T>,
        gives_up: impl Fn() -> bool,
    ) -> Option<T> {
        let mut future = pin!(future);
        loop {
            match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(result) => return Some(result),
                Poll::Pending if gives_up() => return None,
                Poll::Pending => self.pass(Duration::from_micros(50)),
            }
        }
    }
}

impl Board for Model {
    fn now(&self) -> Duration {
        self.0.wire.borrow().now
    }

    async fn sleep_until(&self, time: Option<Duration>) {
        let is_over = || time.is_some_and(|time| time <= self.now());
        poll_fn(|_| if is_over() { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    fn ring_bell(&self) {
        self.0.wire.borrow_mut().bells += 1;
    }
}

impl spi::ErrorType for Model {
    type Error = Infallible;
}

impl spi::SpiDevice for Model {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Infallible> {
        for operation in operations {
            let Operation::Write(bytes) = operation else { panic!("the bus only sends") };
            let take =
                if self.0.is_data.get() { Controller::take_data } else { Controller::take_command };
            let controller = &mut *self.0.controller.borrow_mut();
            bytes.iter().for_each(|&byte| take(controller, byte));
            self.0.spi_bytes.set(self.0.spi_bytes.get() + bytes.len());
            self.pass(Duration::from_secs(8 * bytes.len() as u64) / self.0.spi_hertz);
        }
        Ok(())
    }
}

impl digital::ErrorType for Model {
    type Error = Infallible;
}

impl digital::OutputPin for Model {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0.is_data.set(false);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0.is_data.set(true);
        Ok(())
    }
}

impl delay::DelayNs for Model {
    fn delay_ns(&mut self, nanos: u32) {
        self.pass(Duration::from_nanos(nanos.into()));
    }
}

pub struct Bench {
    pub device: Device<'static, Display<'static, Model, Model>, Model>,
    pub wire: Rc<RefCell<Wire>>,
    model: Model,
    scancodes: &'static Scancodes,
    colors: Colors,
    /// Whether each drawing is compared with a full repaint.
    is_checked: bool,
}

impl Bench {
    pub fn new() -> Self {
        Self::with(From::from, 40_000_000)
    }

    pub fn with(colors: Colors, spi_hertz: u32) -> Self {
        let wire = Rc::new(RefCell::new(Wire::stopped()));
        let (line, scancodes) =
            (&*Box::leak(Box::new(Line::new())), &*Box::leak(Box::new(Scancodes::new())));
        let model = Model(Rc::new(Parts {
            wire: wire.clone(),
            line_task: RefCell::new(Box::pin(line.serve(Uart(wire.clone()), Uart(wire.clone())))),
            controller: RefCell::new(Controller::new()),
            is_data: Cell::new(false),
            spi_hertz,
            spi_bytes: Cell::new(0),
        }));
        let pixels = vec![0; 512].leak();
        let panel =
            display::start(model.clone(), model.clone(), pixels, &mut model.clone(), colors);
        let memory = Box::leak(Box::new(Memory::EMPTY));
        let device = Device::new(memory, panel.unwrap(), line, scancodes, model.clone());
        let mut bench = Self { device, wire, model, scancodes, colors, is_checked: true };
        bench.set_baud_rate(115_200);
        bench.rest(Duration::ZERO);
        bench
    }

    /// For many drawings of a byte each. The last of each call is still checked.
    pub fn unchecked(self) -> Self {
        Self { is_checked: false, ..self }
    }

    pub fn set_baud_rate(&mut self, rate: u32) {
        self.wire.borrow_mut().byte_time = Duration::from_secs(10) / rate;
    }

    pub fn now(&self) -> Duration {
        self.model.now()
    }

    /// Lets the host start to send.
    pub fn queue(&mut self, output: impl AsRef<[u8]>) {
        self.wire.borrow_mut().unsent.extend(output.as_ref());
    }

    /// Runs the device until it has shown the output.
    pub fn receive(&mut self, output: impl AsRef<[u8]>) {
        self.queue(output);
        self.rest(Duration::ZERO);
    }

    pub fn press(&mut self, keys: &str) {
        for stroke in typist::strokes(keys) {
            stroke.into_iter().for_each(|byte| self.scancodes.try_send(byte).unwrap());
            self.model.pass(Duration::from_micros(500));
            self.work();
        }
        self.rest(Duration::ZERO);
    }

    /// Runs the device's loop until the host has sent everything, and for at least this long.
    pub fn rest(&mut self, time: Duration) {
        let (end, wire) = (self.now() + time, self.wire.clone());
        let is_over = || wire.borrow().now >= end && wire.borrow().unsent.is_empty();
        while self.work() || self.model.block_on(self.device.sleep(), is_over).is_some() {}
        self.model.pass(Duration::ZERO);
        self.check();
    }

    pub fn take_sent(&mut self) -> String {
        String::from_utf8(std::mem::take(&mut self.wire.borrow_mut().sent)).unwrap()
    }

    pub fn text(&self) -> String {
        self.device.terminal.screen().to_string()
    }

    pub fn spi_bytes_of(&mut self, action: impl FnOnce(&mut Self)) -> usize {
        self.model.0.spi_bytes.set(0);
        action(self);
        self.model.0.spi_bytes.get()
    }

    /// What the glass shows.
    pub fn picture(&self) -> Vec<u16> {
        self.model.0.controller.borrow().picture()
    }

    fn work(&mut self) -> bool {
        let has_more = self.model.block_on(self.device.work(), || false).unwrap();
        if self.is_checked && has_more {
            self.check();
        }
        has_more
    }

    /// The glass must show what a new painter draws, in one phase of the cursor or in the other.
    fn check(&mut self) {
        if self.device.terminal.screen().modes().synchronized_output {
            return;
        }
        let picture = self.picture();
        let display = Framebuffer::with_pixels(SIZE, FONT, Rgb565::BLACK);
        let (mut painter, mut panel) =
            (Painter::new(FONT), Panel::with_colors(display, self.colors));
        let is_right = [0, 1].into_iter().any(|seconds| {
            painter
                .draw(&mut self.device.terminal, &mut panel, Duration::from_secs(seconds))
                .unwrap();
            panel
                .display()
                .pixels
                .iter()
                .map(|pixel| pixel.into_storage())
                .eq(picture.iter().copied())
        });
        assert!(is_right, "the picture is not that of\n{}", self.text());
    }
}
