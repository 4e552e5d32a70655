//! The blend modes other than the normal one, by the formulas of SVG's compositing, which Qt follows.

use crate::project::BlendMode;

/// Lays `over` on `under`, both with straight alpha. As in Qt, `opacity` fades the whole result, and not `over` alone.
pub fn mixed(mode: BlendMode, under: [u8; 4], over: [u8; 4], opacity: f64) -> [u8; 4] {
    let [under_colour @ .., under_alpha] = under.map(|channel| f64::from(channel) / 255.0);
    let [over_colour @ .., over_alpha] = over.map(|channel| f64::from(channel) / 255.0);
    let faded = |before: f64, after: f64| before + (after.min(1.0) - before) * opacity;
    let shared = if mode == BlendMode::Add { 0.0 } else { under_alpha * over_alpha };
    let alpha = faded(under_alpha, under_alpha + over_alpha - shared);
    if alpha == 0.0 {
        return [0; 4];
    }
    let channel = |index: usize| {
        let under = under_colour[index];
        let over = over_colour[index];
        let apart = under * (under_alpha - shared) + over * (over_alpha - shared);
        faded(under * under_alpha, apart + shared * mixed_channel(mode, under, over)) / alpha
    };
    [channel(0), channel(1), channel(2), alpha].map(|channel| (channel * 255.0).round() as u8)
}

/// The colour where both are opaque. All values are from 0 to 1.
fn mixed_channel(mode: BlendMode, under: f64, over: f64) -> f64 {
    match mode {
        BlendMode::Normal => over,
        BlendMode::Add => under + over,
        BlendMode::Multiply => under * over,
        BlendMode::Screen => under + over - under * over,
        BlendMode::Overlay => hard_light(over, under),
        BlendMode::Darken => under.min(over),
        BlendMode::Lighten => under.max(over),
        BlendMode::ColourDodge => colour_dodge(under, over),
        BlendMode::ColourBurn => 1.0 - colour_dodge(1.0 - under, 1.0 - over),
        BlendMode::HardLight => hard_light(under, over),
        BlendMode::SoftLight => soft_light(under, over),
        BlendMode::Difference => (under - over).abs(),
        BlendMode::Exclusion => under + over - 2.0 * under * over,
    }
}

fn hard_light(under: f64, over: f64) -> f64 {
    if over < 0.5 { 2.0 * under * over } else { 1.0 - 2.0 * (1.0 - under) * (1.0 - over) }
}

fn colour_dodge(under: f64, over: f64) -> f64 {
    if under == 0.0 { 0.0 } else { (under / (1.0 - over)).min(1.0) }
}

fn soft_light(under: f64, over: f64) -> f64 {
    if over <= 0.5 {
        return under - (1.0 - 2.0 * over) * under * (1.0 - under);
    }
    let lightened = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    under + (2.0 * over - 1.0) * (lightened - under)
}
