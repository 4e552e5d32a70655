//! The simulation's fixed step of time.

pub const TICKS_PER_SECOND: u32 = 60;
