use crate::error::{Result, error};

/// The keys held during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key")]
pub struct Keys {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
    pub space: bool,
}

impl Keys {
    /// -1, 0 or 1 on each axis.
    pub fn direction(self) -> [f64; 2] {
        let axis = |less: bool, more: bool| f64::from(i8::from(more) - i8::from(less));
        [axis(self.left, self.right), axis(self.up, self.down)]
    }
}

/// Reads held keys and tick counts, such as `right:30,down+space:1,none:10`.
pub fn parse_script(script: &str) -> Result<Vec<(Keys, u32)>> {
    let step = |step: &str| {
        let bad_shape = || error!("\"{step}\" is not keys and a number of ticks, such as right:30");
        let (names, ticks) = step.split_once(':').ok_or_else(bad_shape)?;
        let mut keys = Keys::default();
        for name in names.split('+') {
            match name.trim().to_lowercase().as_str() {
                "left" | "a" => keys.left = true,
                "right" | "d" => keys.right = true,
                "up" | "w" => keys.up = true,
                "down" | "s" => keys.down = true,
                "space" => keys.space = true,
                "none" => {}
                _ => {
                    return Err(error!(
                        "there is no key \"{name}\"; use left, right, up, down, space or none"
                    ));
                }
            }
        }
        Ok((keys, ticks.trim().parse().map_err(|_| bad_shape())?))
    };
    script.split(',').map(str::trim).filter(|step| !step.is_empty()).map(step).collect()
}

pub fn write_script(input: &[Keys]) -> String {
    let step = |ticks: &[Keys]| {
        let Keys { left, right, up, down, space } = ticks[0];
        let keys = [(left, "left"), (right, "right"), (up, "up"), (down, "down"), (space, "space")];
        let held: Vec<_> = keys.into_iter().filter(|key| key.0).map(|key| key.1).collect();
        format!("{}:{}", if held.is_empty() { "none".into() } else { held.join("+") }, ticks.len())
    };
    input.chunk_by(PartialEq::eq).map(step).collect::<Vec<_>>().join(",")
}
