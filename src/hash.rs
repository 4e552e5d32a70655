//! Portable hashes. Saved levels depend on their exact values, so they never change.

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

pub fn text(text: &str) -> u64 {
    text.bytes().fold(0, |hash, byte| combine(hash, byte.into()))
}

/// A number that nobody chose. Under test, each thread gets the same series on every run.
pub fn fresh() -> u64 {
    thread_local!(static COUNT: std::cell::Cell<u64> = std::cell::Cell::new(if cfg!(test) { 0 } else { rand::random() }));
    COUNT.with(|count| combine(count.replace(count.get().wrapping_add(1)), 0))
}
