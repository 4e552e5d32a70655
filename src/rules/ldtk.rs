//! LDtk's versions and its randomness. Rules that came from LDtk keep both, so that they place the same tiles.

use crate::grid::{Cell, PixelOffset};
use crate::id::RuleId;
use crate::tileset::Flips;

/// LDtk's own seeds are below this.
const SEED_LIMIT: u64 = 9_999_991;
const UID_LIMIT: u32 = 1 << 30;

/// The versions of LDtk in which rules began to run differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LdtkVersion {
    /// Of the orientations of a rule that match, only the first fires.
    Oldest,
    V1_3,
    /// Each orientation has rolls of its own.
    V1_3_4,
    /// What lies outside the level stands for a value only near a real cell that has it.
    V1_5,
}

impl LdtkVersion {
    const NEWEST_FIRST: [Self; 4] = [Self::V1_5, Self::V1_3_4, Self::V1_3, Self::Oldest];

    fn numbers(self) -> [u32; 3] {
        match self {
            Self::Oldest => [0, 9, 3],
            Self::V1_3 => [1, 3, 0],
            Self::V1_3_4 => [1, 3, 4],
            Self::V1_5 => [1, 5, 0],
        }
    }

    /// The version that a release such as `1.2.5` behaves as.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(['.', '-']).map(|part| part.parse().ok());
        let major = parts.next()??;
        let minor = parts.next()??;
        let patch = parts.next().flatten().unwrap_or(0);
        let found = Self::NEWEST_FIRST.into_iter().find(|version| version.numbers() <= [major, minor, patch]);
        Some(found.unwrap_or(Self::Oldest))
    }

    pub fn text(self) -> String {
        let [major, minor, patch] = self.numbers();
        format!("{major}.{minor}.{patch}")
    }
}

/// A number below `range`. LDtk runs as JavaScript, whose product is rounded to a double before it wraps.
#[inline]
fn roll(seed: i64, cell: Cell, range: u32) -> u32 {
    let sum = (seed + 374_761_393 * i64::from(cell.x) + 668_265_263 * i64::from(cell.y)) as i32;
    let product = (f64::from(sum ^ (sum >> 13)) * 1_274_126_177.0) as i64 as i32;
    (product ^ (product >> 16)) as u32 % range
}

/// The rolls of one rule in one orientation.
#[derive(Clone, Copy, Debug)]
pub struct LdtkDice {
    rule_seed: i64,
    orientation_seed: i64,
    flips: Flips,
}

impl LdtkDice {
    /// Combines a layer's seed with the level's. A level's seed of 0 leaves the layer's as it is.
    pub fn seed(layer: u32, level: u64) -> u32 {
        layer.wrapping_add((level % SEED_LIMIT) as u32)
    }

    /// A rule made in Warren has a random id, which must fit LDtk's numbers.
    pub fn uid(rule: RuleId) -> u32 {
        rule.0 % UID_LIMIT
    }

    pub fn new(version: LdtkVersion, seed: u32, rule: RuleId, flips: Flips) -> Self {
        let rule_seed = i64::from(seed) + i64::from(Self::uid(rule));
        let salt = if version >= LdtkVersion::V1_3_4 { flips.bits() } else { 0 };
        Self { rule_seed, orientation_seed: rule_seed + i64::from(salt), flips }
    }

    /// A number below 100.
    #[inline]
    pub fn percentile(&self, anchor: Cell) -> u32 {
        roll(self.rule_seed, anchor, 100)
    }

    /// A number below `count`.
    #[inline]
    pub fn pick(&self, count: u32, anchor: Cell) -> u32 {
        roll(self.orientation_seed, anchor, count)
    }

    pub fn jitter(&self, most: PixelOffset, anchor: Cell) -> PixelOffset {
        let x = roll(self.orientation_seed, anchor, most.x as u32 + 1);
        // For y, LDtk adds 1 to the seed whatever the orientation.
        let y = roll(self.rule_seed + 1, anchor, most.y as u32 + 1);
        self.flips.turn_offset(PixelOffset::new(x as i32, y as i32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roll_rounds_as_javascript_does() {
        for (seed, x, y, range, expected) in [
            (0, 1, 0, 100, 0),
            (12_345, 7, 3, 100, 28),
            (9_999_999, 255, 255, 4, 3),
            (4_242_424, 31, 17, 7, 6),
            (5_000_000, 1000, 2000, 100, 88),
        ] {
            assert_eq!(roll(seed, Cell::new(x, y), range), expected);
        }
    }

    #[test]
    fn a_version_behaves_as_the_last_change_before_it() {
        let behaviours = ["0.8.1", "1.2.5", "1.3.3", "1.4.1", "1.5.3", "1.10", "x"].map(LdtkVersion::parse);
        let texts = behaviours.map(|version| version.map(LdtkVersion::text).unwrap_or_default());
        assert_eq!(texts, ["0.9.3", "0.9.3", "1.3.0", "1.3.4", "1.5.0", "1.5.0", ""]);
    }
}
