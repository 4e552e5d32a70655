//! The limits that a valid rule set stays within.

/// A pattern is at most 9×9.
pub const MAX_PATTERN_REACH: i32 = 4;
/// A reserving output has effects up to four times this far away. That and a pattern fill the engine's halo.
pub const MAX_OUTPUT_REACH: i32 = 7;
pub const MAX_PIXEL_OFFSET: i32 = 1024;
pub const MAX_LAYER_OFFSET: i32 = 1 << 20;
/// The limit on a noise's scale, and on a modulo's period and offset.
pub const MAX_PERIOD: i32 = 1024;
pub const MAX_WEIGHT: u32 = 1_000_000;
/// The limit on the rules of a set, and on its lists.
pub const MAX_RULES: usize = 20_000;
/// The limit on a rule's tests, on its outputs, and on an output's variants.
pub const MAX_PARTS: usize = 1000;
