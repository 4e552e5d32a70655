//! Portable hashes. Saved files depend on their exact values, so they never change.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};

/// The `SplitMix64` finaliser.
#[inline]
pub const fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub const fn combine(first: u64, second: u64) -> u64 {
    mix(mix(first.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ second)
}

/// A uniform roll for one cell. `key` must be well mixed already.
#[inline]
pub const fn roll(key: u64, x: i32, y: i32) -> u32 {
    let place = (x as u32 as u64) | ((y as u32 as u64) << 16);
    let value = (key ^ place).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((value ^ (value >> 32)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
}

/// The hash of a name.
pub const fn text(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let mut hash = 0;
    let mut index = 0;
    // A `const fn` cannot use `for`.
    while index < bytes.len() {
        hash = combine(hash, bytes[index] as u64);
        index += 1;
    }
    hash
}

/// The fingerprint of a file's contents.
pub fn bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let mut hash = bytes.len() as u64;
    for &word in words {
        hash = combine(hash, u64::from_le_bytes(word));
    }
    for &byte in rest {
        hash = combine(hash, byte.into());
    }
    hash
}

/// A number from the system's randomness. The web has none without JavaScript, so there each run gets the same series.
pub fn unpredictable() -> u64 {
    RandomState::new().hash_one(())
}

/// A random number. Under test, each thread gets the same series on every run.
pub fn fresh() -> u64 {
    thread_local! {
        static COUNTER: Cell<u64> = Cell::new(if cfg!(test) { 0 } else { unpredictable() });
    }
    let count = COUNTER.get();
    COUNTER.set(count.wrapping_add(1));
    combine(count, 0)
}
