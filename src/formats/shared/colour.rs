//! Colours as text.

use crate::error::{Result, error};

/// `#`, then two hex digits for each channel.
pub fn colour_text(channels: &[u8]) -> String {
    let digits: Vec<_> = channels.iter().map(|channel| format!("{channel:02x}")).collect();
    format!("#{}", digits.concat())
}

/// Reads `#rrggbb`, which is opaque, or `#rrggbbaa`.
pub fn parse_colour(text: &str) -> Result<[u8; 4]> {
    channels_in(text).ok_or_else(|| error!("the colour \"{text}\" is not #rrggbb"))
}

fn channels_in(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#')?;
    // `from_str_radix` would accept a sign.
    if !matches!(digits.len(), 6 | 8) || digits.starts_with('+') {
        return None;
    }
    let with_alpha = format!("{digits:f<8}");
    u32::from_str_radix(&with_alpha, 16).ok().map(u32::to_be_bytes)
}
