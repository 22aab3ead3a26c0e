//! The tests of the host crate's library, in one program, since each further one would link it again.

mod connection;
mod driver;
mod driver_verdicts;
mod fuzz_seeds;
mod programs;
mod pty;
mod recording;
