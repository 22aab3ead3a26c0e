//! What each board has room for.

#[cfg(board = "microbit")]
pub mod chosen {
    pub const ROWS: u16 = 12;
    pub const COLUMNS: u16 = 40;
    pub const MARKS: u32 = 8;
    pub const HISTORY_BYTES: usize = 768;
    pub const BLOCK_BYTES: usize = 1344;
    pub const MUTABLE_BLOCKS: usize = 4;
}

#[cfg(board = "mps2")]
pub mod chosen {
    pub const ROWS: u16 = 24;
    pub const COLUMNS: u16 = 80;
    pub const MARKS: u32 = 64;
    pub const HISTORY_BYTES: usize = 16 << 10;
    pub const BLOCK_BYTES: usize = 8 << 10;
    pub const MUTABLE_BLOCKS: usize = 32;
}
