//! Scripts that write down the keys which a player holds.

use crate::error::{Result, error};
use crate::motion::Keys;

/// Reads held keys and numbers of ticks, such as `right:30,down+space:1,none:10`.
pub fn parse_script(script: &str) -> Result<Vec<(Keys, u32)>> {
    script.split(',').map(str::trim).filter(|step| !step.is_empty()).map(parse_step).collect()
}

fn parse_step(step: &str) -> Result<(Keys, u32)> {
    let malformed = || error!("\"{step}\" is not keys and a number of ticks, such as right:30");
    let (names, ticks) = step.split_once(':').ok_or_else(malformed)?;
    let keys = parse_keys(names)?;
    let ticks = ticks.trim().parse().map_err(|_| malformed())?;
    Ok((keys, ticks))
}

fn parse_keys(names: &str) -> Result<Keys> {
    let mut keys = Keys::default();
    for name in names.split('+') {
        match name.trim().to_lowercase().as_str() {
            "left" | "a" => keys.left = true,
            "right" | "d" => keys.right = true,
            "up" | "w" => keys.up = true,
            "down" | "s" => keys.down = true,
            "space" => keys.space = true,
            "none" => {}
            _ => return Err(error!("there is no key \"{name}\"; use left, right, up, down, space or none")),
        }
    }
    Ok(keys)
}

/// Writes the keys of each tick as [`parse_script`] reads them.
pub fn write_script(input: &[Keys]) -> String {
    let stretches = input.chunk_by(PartialEq::eq);
    let steps: Vec<_> = stretches.map(|ticks| format!("{}:{}", key_names(ticks[0]), ticks.len())).collect();
    steps.join(",")
}

fn key_names(keys: Keys) -> String {
    let Keys { left, right, up, down, space } = keys;
    let all = [(left, "left"), (right, "right"), (up, "up"), (down, "down"), (space, "space")];
    let held: Vec<_> = all.into_iter().filter(|&(is_held, _)| is_held).map(|(_, name)| name).collect();
    if held.is_empty() { "none".into() } else { held.join("+") }
}
