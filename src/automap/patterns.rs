//! What a rule asks of each cell, worked out from the tiles on its `input` and `inputnot` layers.

use crate::field::Field;
use crate::grid::{Cell, Grid};
use crate::project::Project;
use crate::tileset::{Flips, Paint, Tile};

/// What a tile means in a rule map. All but a plain one have the property `MatchType`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Blank,
    Tile(Tile),
    Empty,
    NonEmpty,
    Other,
    Negate,
    Ignore,
}

impl Meaning {
    pub fn of(paint: Paint, rule_map: &Project) -> Self {
        let Some(tile) = paint.tile() else { return Self::Blank };
        let fields = rule_map.fields_of_tile(tile);
        let Some(Field::Text(word) | Field::Enum { value: word, .. }) = fields.get("MatchType") else {
            return Self::Tile(tile);
        };
        match word.as_str() {
            "Empty" => Self::Empty,
            "NonEmpty" => Self::NonEmpty,
            "Other" => Self::Other,
            "Negate" => Self::Negate,
            "Ignore" => Self::Ignore,
            _ => Self::Tile(tile),
        }
    }
}

/// The four bits of a tile's flips in a map: horizontal, vertical, diagonal or a sixth of a turn, and a third of one.
fn flip_bits(flips: Flips) -> u8 {
    flips.without_sixths().bits() | flips.sixths() << 2
}

/// A tile to look for, or with `None` an empty cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wanted {
    pub tile: Option<Tile>,
    /// The bits of the flips that do not count.
    pub ignored_flips: u8,
}

impl Wanted {
    const EMPTY: Self = Self { tile: None, ignored_flips: 0 };

    fn is(self, found: Option<Tile>) -> bool {
        match (self.tile, found) {
            (Some(wanted), Some(found)) => {
                let other_flips = flip_bits(wanted.flips) ^ flip_bits(found.flips);
                wanted.unflipped() == found.unflipped() && other_flips & !self.ignored_flips == 0
            }
            (wanted, found) => wanted == found,
        }
    }
}

/// A cell must be one of `tiles` or, if they are `forbidden`, none of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub tiles: Vec<Wanted>,
    pub forbidden: bool,
}

impl Condition {
    pub fn holds_for(&self, found: Option<Tile>) -> bool {
        self.tiles.iter().any(|wanted| wanted.is(found)) != self.forbidden
    }
}

pub struct InputLayer<'a> {
    pub tiles: &'a Grid<Paint>,
    /// It is an `inputnot` layer.
    pub is_negated: bool,
    /// A blank cell of it asks for an empty one.
    pub blank_is_empty: bool,
    pub ignored_flips: u8,
}

/// The input layers of one index that look at the same layer of the map.
pub struct Inputs<'a> {
    pub rule_map: &'a Project,
    pub layers: &'a [InputLayer<'a>],
    /// Whether `regions` layers mark the rules out, as they had to before Tiled 1.9.
    pub has_regions: bool,
}

impl Inputs<'_> {
    /// The conditions on the cells of a rule's input. A cell that may be anything has none.
    pub fn conditions(&self, cells: &[Cell]) -> Vec<(Cell, Condition)> {
        let used = self.used_tiles(cells);
        cells.iter().filter_map(|&cell| Some((cell, self.condition(cell, &used)?))).collect()
    }

    pub fn ignores_any(&self, cells: &[Cell]) -> bool {
        let paints = self.layers.iter().flat_map(|layer| cells.iter().map(|&cell| layer.tiles.get(cell)));
        paints.into_iter().any(|paint| Meaning::of(paint, self.rule_map) == Meaning::Ignore)
    }

    fn used_tiles(&self, cells: &[Cell]) -> Vec<Wanted> {
        let mut used = Vec::new();
        for layer in self.layers.iter().filter(|layer| !layer.is_negated) {
            for &cell in cells {
                match Meaning::of(layer.tiles.get(cell), self.rule_map) {
                    Meaning::Tile(tile) => {
                        used.push(Wanted { tile: Some(tile), ignored_flips: layer.ignored_flips })
                    }
                    Meaning::Empty => used.push(Wanted::EMPTY),
                    _ => {}
                }
            }
        }
        used
    }

    fn condition(&self, cell: Cell, used: &[Wanted]) -> Option<Condition> {
        let mut allowed = Vec::new();
        let mut forbidden = Vec::new();
        let mut is_negated = false;
        for layer in self.layers {
            let (asked, refused) = if layer.is_negated {
                (&mut forbidden, &mut allowed)
            } else {
                (&mut allowed, &mut forbidden)
            };
            let ignored_flips = layer.ignored_flips;
            match Meaning::of(layer.tiles.get(cell), self.rule_map) {
                Meaning::Blank if layer.blank_is_empty => asked.push(Wanted { tile: None, ignored_flips }),
                Meaning::Tile(tile) => asked.push(Wanted { tile: Some(tile), ignored_flips }),
                Meaning::Empty => asked.push(Wanted::EMPTY),
                Meaning::NonEmpty => refused.push(Wanted::EMPTY),
                Meaning::Other => refused.extend(used),
                Meaning::Negate => is_negated = true,
                Meaning::Blank | Meaning::Ignore => {}
            }
        }
        // In a marked region, a cell that names no tile asks for any other than those of the rule.
        if self.has_regions && allowed.is_empty() && self.layers.iter().all(|layer| !layer.is_negated) {
            forbidden.extend(used.iter().chain([&Wanted::EMPTY]));
        }
        if is_negated {
            std::mem::swap(&mut allowed, &mut forbidden);
        }
        let mut condition = if allowed.is_empty() {
            Condition { tiles: Some(forbidden).filter(|tiles| !tiles.is_empty())?, forbidden: true }
        } else {
            allowed.retain(|wanted| !forbidden.contains(wanted));
            Condition { tiles: allowed, forbidden: false }
        };
        condition.tiles.sort_unstable();
        condition.tiles.dedup();
        Some(condition)
    }
}
