//! LDtk's randomness and lattices, which rules that came from it keep, so that they place the same tiles.

use super::{Checker, Modulo};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::tileset::Flips;

/// The versions of LDtk in which rules began to run differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LdtkVersion {
    /// Only the first orientation of a rule that matches fires.
    Oldest,
    V1_3,
    /// Each orientation has rolls of its own.
    V1_3_4,
    /// What lies outside the level stands for a value only near a real cell that has it.
    V1_5,
}

impl LdtkVersion {
    const ALL: [(Self, [u32; 3]); 4] = [
        (Self::Oldest, [0, 9, 3]),
        (Self::V1_3, [1, 3, 0]),
        (Self::V1_3_4, [1, 3, 4]),
        (Self::V1_5, [1, 5, 0]),
    ];

    /// That which a version such as `1.2.5` behaves as.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(['.', '-']).map(|part| part.parse().ok());
        let numbers = [parts.next()??, parts.next()??, parts.next().flatten().unwrap_or(0)];
        Some(Self::ALL.iter().rfind(|version| version.1 <= numbers).map_or(Self::Oldest, |version| version.0))
    }

    pub fn text(self) -> String {
        Self::ALL[self as usize].1.map(|number| number.to_string()).join(".")
    }
}

/// A number below `range`. LDtk runs as JavaScript, whose product is rounded to a double before it wraps.
fn roll(seed: i64, cell: Cell, range: u32) -> u32 {
    let sum = (seed + 374_761_393 * i64::from(cell.x) + 668_265_263 * i64::from(cell.y)) as i32;
    let product = (f64::from(sum ^ (sum >> 13)) * 1_274_126_177.0) as i64 as i32;
    (product ^ (product >> 16)) as u32 % range
}

/// The rolls of one rule in one orientation.
#[derive(Clone, Copy, Debug)]
pub struct LdtkDice {
    seed: i64,
    /// With the orientation in it.
    own_seed: i64,
    flips: Flips,
}

impl LdtkDice {
    /// The seed of a layer, which a level's seed of 0 leaves as it is.
    pub fn seed(layer: u32, level: u64) -> u32 {
        layer.wrapping_add((level % 9_999_991) as u32)
    }

    /// A rule made in Warren has a random id, which must fit LDtk's numbers.
    pub fn uid(rule: Id) -> u32 {
        rule.0 % (1 << 30)
    }

    pub fn new(version: LdtkVersion, seed: u32, rule: Id, flips: Flips) -> Self {
        let seed = i64::from(seed) + i64::from(Self::uid(rule));
        let salt = if version >= LdtkVersion::V1_3_4 { flips.bits() } else { 0 };
        Self { seed, own_seed: seed + i64::from(salt), flips }
    }

    pub fn percentile(&self, anchor: Cell) -> u32 {
        roll(self.seed, anchor, 100)
    }

    pub fn pick(&self, count: u32, anchor: Cell) -> u32 {
        roll(self.own_seed, anchor, count)
    }

    pub fn jitter(&self, most: Cell, anchor: Cell) -> Cell {
        let stray = |seed, most: i32| roll(seed, anchor, most as u32 + 1) as i32;
        // LDtk adds 1 for y, whatever the orientation.
        self.flips.turn(Cell::new(stray(self.own_seed, most.x), stray(self.seed + 1, most.y)))
    }
}

/// A checker shifts by one cell, and takes the place of the offset on its axis.
pub fn is_on_lattice(modulo: Modulo, cell: Cell) -> bool {
    let (Size { width, height }, Cell { mut x, mut y }) = (modulo.every, cell - modulo.offset);
    match modulo.checker {
        Checker::None => {}
        Checker::Rows => x = cell.x + cell.y / height % 2,
        Checker::Columns => y = cell.y + cell.x / width % 2,
    }
    x % width == 0 && y % height == 0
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
