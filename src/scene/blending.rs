//! Pixel arithmetic that rounds as Qt does, so that a composed picture equals Tiled's.

use super::modes::mixed;
use crate::grid::{Pixel, PixelExtent, PixelPoint, PixelSize};
use crate::project::{BlendMode, Style};

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];
const ALPHA: usize = 3;
pub const NO_TINT: Rgba = [u8::MAX; 4];

/// The greatest value of a 16-bit channel.
const FULL: u32 = u16::MAX as u32;
/// Qt reads this many pixels of a row at a time.
const RUN_LENGTH: usize = 8;
const RUN_CHANNELS: usize = RUN_LENGTH * size_of::<Rgba>();

/// How the pixels of one tile are laid over the picture.
#[derive(Clone, Copy)]
pub struct Blend {
    /// From 0 to 255.
    opacity: u32,
    /// What each 16-bit channel loses on the way.
    filter_loss: u32,
    mode: BlendMode,
}

/// What lies under a run of pixels. Qt rounds differently over a whole run that is opaque.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backdrop {
    OpaqueRun,
    Mixed,
}

impl Backdrop {
    #[inline]
    fn of(run: &[Rgba]) -> Self {
        let is_opaque = run.len() == RUN_LENGTH && run.iter().all(|pixel| pixel[ALPHA] == u8::MAX);
        if is_opaque { Self::OpaqueRun } else { Self::Mixed }
    }
}

impl Blend {
    pub fn new(style: Style) -> Self {
        Self { opacity: (((style.opacity * 256.0) as u32) * 255) >> 8, filter_loss: 0, mode: style.blend }
    }

    /// A flipped tile goes through a bilinear filter, each of whose two passes loses one step in 65,535.
    pub fn flipped(self) -> Self {
        Self { filter_loss: 2, ..self }
    }

    #[inline]
    pub fn apply_to_row(self, under: &mut [Rgba], over: &[Rgba]) {
        let (under_runs, under_rest) = under.as_chunks_mut::<RUN_LENGTH>();
        let (over_runs, over_rest) = over.as_chunks::<RUN_LENGTH>();
        for (under, over) in under_runs.iter_mut().zip(over_runs) {
            // Most runs of most tiles are all clear or all opaque.
            let alpha_sum: u32 = over.iter().map(|&pixel| u32::from_le_bytes(pixel) >> 24).sum();
            match self.mode {
                BlendMode::Normal if alpha_sum == 0 => {}
                BlendMode::Normal if alpha_sum == 255 * RUN_LENGTH as u32 && self.opacity == 255 => {
                    *under = *over
                }
                _ => self.apply_to_run(under, over),
            }
        }
        if !over_rest.is_empty() {
            self.apply_to_run(under_rest, over_rest);
        }
    }

    fn apply_to_run(self, under: &mut [Rgba], over: &[Rgba]) {
        let backdrop = Backdrop::of(under);
        if backdrop == Backdrop::OpaqueRun
            && self.mode == BlendMode::Normal
            && let (Ok(under), Ok(over)) =
                (under.as_flattened_mut().try_into(), over.as_flattened().try_into())
        {
            return self.apply_to_opaque_run(under, over);
        }
        for (under, &over) in under.iter_mut().zip(over) {
            *under = self.apply(*under, over, backdrop);
        }
    }

    /// Does what [`Self::apply`] would, but with no branch and within 16 bits, so that it compiles to vector
    /// instructions. Shadows and lights are mostly such runs.
    fn apply_to_opaque_run(self, under: &mut [u8; RUN_CHANNELS], over: &[u8; RUN_CHANNELS]) {
        let opacity = widened(self.opacity) as u16;
        let loss = self.filter_loss as u16;
        let faded = |channel: u16| times_within_16_bits((channel * 257).saturating_sub(loss), opacity);
        let alphas: [u8; RUN_CHANNELS] = std::array::from_fn(|index| over[index | ALPHA]);
        for ((under, &over), alpha) in under.iter_mut().zip(over).zip(alphas) {
            let product = u16::from(over) * u16::from(alpha);
            let premultiplied = (product + (product >> 8) + 128) >> 8;
            let beneath = times_within_16_bits(u16::from(*under) * 257, u16::MAX - faded(alpha.into()));
            let rounded = faded(premultiplied).saturating_add(beneath).saturating_add(128);
            *under = ((rounded - (rounded >> 8)) >> 8) as u8;
        }
        for pixel in under.as_chunks_mut::<4>().0 {
            pixel[ALPHA] = u8::MAX;
        }
    }

    /// Lays `over` on `under`. Qt premultiplies a tile in 8 bits, and blends in 16.
    #[expect(
        clippy::inline_always,
        reason = "a call for each pixel would take a quarter of a picture's time"
    )]
    #[inline(always)]
    pub fn apply(self, under: Rgba, over: Rgba, backdrop: Backdrop) -> Rgba {
        if self.mode != BlendMode::Normal {
            return mixed(self.mode, under, over, f64::from(self.opacity) / 255.0);
        }
        if over[ALPHA] == u8::MAX && self.opacity == 255 {
            return over;
        }
        if over[ALPHA] == 0 {
            return under;
        }
        let over = premultiplied(over, |channel, alpha| widened(times::<8>(channel, alpha)));
        let over =
            over.map(|channel| times::<16>(channel.saturating_sub(self.filter_loss), widened(self.opacity)));
        let under = match backdrop {
            Backdrop::OpaqueRun => under.map(|channel| widened(channel.into())),
            Backdrop::Mixed => premultiplied(under, wide_product),
        };
        let sum = std::array::from_fn(|index| over[index] + times::<16>(under[index], FULL - over[ALPHA]));
        match backdrop {
            _ if sum[ALPHA] == 0 => [0; 4],
            Backdrop::OpaqueRun => sum.map(narrowed),
            Backdrop::Mixed => unpremultiplied(sum),
        }
    }
}

/// Tiled multiplies a tile that lies on white, so its translucent pixels come out lighter.
#[inline]
pub fn tinted(pixel: Rgba, tint: Rgba) -> Rgba {
    if tint == NO_TINT {
        return pixel;
    }
    let alpha = u32::from(pixel[ALPHA]);
    let mut tinted = pixel;
    for (channel, tint) in tinted[..ALPHA].iter_mut().zip(tint) {
        let on_white = times::<8>((*channel).into(), alpha) + 255 - alpha;
        *channel = times::<8>(on_white, tint.into()) as u8;
    }
    tinted[ALPHA] = times::<8>(alpha, tint[ALPHA].into()) as u8;
    tinted
}

/// The colour at a point of a picture of `size` that is stretched to `shown`. As in Tiled, the filter is bilinear.
pub fn resampled(at: PixelPoint, shown: PixelExtent, size: PixelSize, pixel: impl Fn(Pixel) -> Rgba) -> Rgba {
    let mut sums = [0.0; 4];
    for (y, row_weight) in taps(at.y, shown.height, size.height) {
        for (x, column_weight) in taps(at.x, shown.width, size.width) {
            let [red, green, blue, alpha] = pixel(Pixel::new(x, y)).map(f64::from);
            for (sum, channel) in sums.iter_mut().zip([red, green, blue, 1.0]) {
                *sum += channel * alpha * row_weight * column_weight;
            }
        }
    }
    let [red, green, blue, alpha] = sums;
    [red / alpha, green / alpha, blue / alpha, alpha].map(|channel| channel.round() as u8)
}

/// The two pixels either side of a position on one axis, each with its weight.
fn taps(at: f64, shown: f64, size: i32) -> [(i32, f64); 2] {
    let source = (at * f64::from(size) / shown - 0.5).clamp(0.0, f64::from(size - 1));
    let before = source as i32;
    let after = (before + 1).min(size - 1);
    [(before, 1.0 - source.fract()), (after, source.fract())]
}

/// `multiply` makes a 16-bit channel from an 8-bit channel and its alpha.
#[inline]
fn premultiplied(pixel: Rgba, multiply: impl Fn(u32, u32) -> u32) -> [u32; 4] {
    let [red, green, blue, alpha] = pixel.map(u32::from);
    [multiply(red, alpha), multiply(green, alpha), multiply(blue, alpha), widened(alpha)]
}

/// Qt settles an exact half by the processor's approximate reciprocal, which mostly falls short.
#[inline]
fn unpremultiplied([red, green, blue, alpha]: [u32; 4]) -> Rgba {
    let straight = |channel: u32| ((2 * 255 * channel + alpha - 1) / (2 * alpha)) as u8;
    [straight(red), straight(green), straight(blue), narrowed(alpha)]
}

/// The product of two 8-bit fractions, in 16 bits.
#[inline]
fn wide_product(first: u32, second: u32) -> u32 {
    let high = (widened(first) * widened(second)) >> 16;
    high + (high >> 15)
}

/// From 8 bits to 16.
#[inline]
fn widened(channel: u32) -> u32 {
    channel * 257
}

/// From 16 bits to 8.
#[inline]
fn narrowed(channel: u32) -> u8 {
    ((channel + 128 - ((channel + 128) >> 8)) >> 8) as u8
}

/// The product of two fractions of `BITS` bits.
#[inline]
fn times<const BITS: u32>(first: u32, second: u32) -> u32 {
    let product = first * second;
    (product + (product >> BITS) + (1 << (BITS - 1))) >> BITS
}

/// The same as `times::<16>`, with no sum that needs more than 16 bits.
#[inline]
fn times_within_16_bits(first: u16, second: u16) -> u16 {
    let high = ((u32::from(first) * u32::from(second)) >> 16) as u16;
    let low = first.wrapping_mul(second);
    let mean = (high & low) + ((high ^ low) >> 1);
    high + (((mean >> 14) + 1) >> 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::roll;

    #[test]
    fn an_opaque_run_is_blended_as_its_pixels_would_be_one_by_one() {
        for index in 0..60_000 {
            let random = |which: usize| roll(5, index, which as i32).to_le_bytes();
            let [opacity, choice, ..] = random(99);
            let opacity = if choice & 1 == 0 { 255 } else { opacity.into() };
            let blend = Blend { opacity, filter_loss: u32::from(choice & 2), mode: BlendMode::Normal };
            let over: [Rgba; RUN_LENGTH] = std::array::from_fn(random);
            let mut under: [Rgba; RUN_LENGTH] = std::array::from_fn(|pixel| random(pixel + RUN_LENGTH));
            for pixel in &mut under {
                pixel[ALPHA] = u8::MAX;
            }
            let expected =
                std::array::from_fn(|pixel| blend.apply(under[pixel], over[pixel], Backdrop::OpaqueRun));
            blend.apply_to_run(&mut under, &over);
            assert_eq!(under, expected, "{over:?} at {opacity}");
        }
    }
}
