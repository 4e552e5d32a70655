//! What a designer writes. Everything refers by name, so a rule set moves between projects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Gates, LdtkVersion};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::tileset::{Flips, Tile, Tileset};

/// The terrain layer that generators fill and that lists read unless they say otherwise.
pub const MAIN_TERRAIN: &str = "terrain";
/// The terrain layer whose regions switch rule groups.
pub const BIOME_TERRAIN: &str = "biome";

/// The number that stands for a terrain in a grid; 0 is nothing.
pub type TerrainId = u8;

#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub id: TerrainId,
    pub name: String,
    pub color: [u8; 3],
    pub walkable: bool,
    pub groups: Vec<String>,
    /// The terrain layer that it is painted on.
    pub layer: String,
}

/// Rules that are switched together: by a level, and within it by painted biomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub on: bool,
    /// Biome terrains in which the group runs although it is off.
    pub on_in: Vec<String>,
    /// Biome terrains in which the group rests although it is on.
    pub off_in: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    Terrain(String),
    /// The finished tiles of a layer, painted ones included.
    Layer(String),
}

impl Source {
    pub fn main() -> Self {
        Self::Terrain(MAIN_TERRAIN.into())
    }

    pub fn name(&self) -> &str {
        let (Self::Terrain(name) | Self::Layer(name)) = self;
        name
    }

    /// What a set bit of a mask means unless the list says otherwise.
    pub fn usual_on(&self) -> Vec<Value> {
        vec![if matches!(self, Self::Terrain(_)) { Value::Walkable } else { Value::Any }]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Nothing,
    /// Anything but nothing.
    Any,
    Walkable,
    /// Any terrain of a group.
    Group(String),
    /// A terrain or a slot, according to the source.
    Named(String),
}

/// What a list sees beyond the edge of the map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Outside {
    #[default]
    Nothing,
    /// The nearest cell of the map.
    Extend,
    /// This terrain; on a layer, nothing.
    Terrain(String),
    /// A rule that looks outside does not fire.
    Fail,
}

/// One cell of a pattern: it is one of `values` or, negated, none of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub at: Cell,
    pub values: Vec<Value>,
    pub negated: bool,
    /// In place of the list's source.
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// A slot or, on an entity layer, an entity kind. `None` leaves the cell empty.
    pub slot: Option<String>,
    pub weight: u32,
}

/// One tile or entity that a rule places.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub layer: String,
    pub at: Cell,
    /// A rule's outputs share one roll, so that equal weights keep the parts of a stamp together.
    pub variants: Vec<Variant>,
    /// In pixels.
    pub offset: Cell,
    /// The most pixels that a tile strays: either way or, in a list from LDtk, right and down.
    pub jitter: Cell,
    pub alpha: u8,
}

impl Output {
    pub fn new(layer: &str, at: Cell, slot: &str) -> Self {
        let variants = vec![Variant { slot: Some(slot.into()), weight: 1 }];
        Self { layer: layer.into(), at, variants, offset: Cell::ZERO, jitter: Cell::ZERO, alpha: u8::MAX }
    }

    /// Whether a plain grid cannot show it.
    pub fn floats(&self) -> bool {
        self.offset != Cell::ZERO || self.jitter != Cell::ZERO || self.alpha != u8::MAX
    }
}

/// The other ways round in which a rule is tried.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Symmetry {
    pub mirror_x: bool,
    pub mirror_y: bool,
    pub rotate: bool,
}

impl Symmetry {
    /// In the order in which they are tried.
    pub fn orientations(self) -> Vec<Flips> {
        let mut all = vec![Flips::NONE];
        let mut widen = |flips: Flips| {
            for next in all.clone().into_iter().map(|known| known.then(flips)) {
                if !all.contains(&next) {
                    all.push(next);
                }
            }
        };
        if self.mirror_x {
            widen(Flips::HORIZONTAL);
        }
        if self.mirror_y {
            widen(Flips::VERTICAL);
        }
        if self.rotate {
            (0..3).for_each(|_| widen(Flips::CLOCKWISE));
        }
        all
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Seeds the rule's randomness, which therefore survives moving and renaming it.
    pub id: Id,
    pub name: String,
    pub enabled: bool,
    pub group: Option<String>,
    /// Which of the 3×3 cells matter; see [`Rule::bit_of`].
    pub mask: u16,
    /// Which of them must be in the list's `on` set.
    pub matches: u16,
    /// What mask and match cannot say.
    pub tests: Vec<Test>,
    pub symmetry: Symmetry,
    pub gates: Gates,
    pub outputs: Vec<Output>,
    /// Later rules of the list are not tried where this one fires.
    pub stop: bool,
    /// The outputs' cells are kept from other stamps and from later rules of the list.
    pub reserve: bool,
    /// In place of the list's.
    pub outside: Option<Outside>,
    /// Slots that hide all beneath them. In a list from LDtk, later rules are not tried where it places one.
    pub opaque: BTreeSet<String>,
}

impl Rule {
    pub const ALL_BITS: u16 = 511;
    pub const CENTRE_BIT: u16 = 16;

    pub fn new(id: Id, name: impl Into<String>) -> Self {
        Self {
            id,
            name: name.into(),
            enabled: true,
            group: None,
            mask: 0,
            matches: 0,
            tests: Vec::new(),
            symmetry: Symmetry::default(),
            gates: Gates::default(),
            outputs: Vec::new(),
            stop: true,
            reserve: false,
            outside: None,
            opaque: BTreeSet::new(),
        }
    }

    /// The mask bit of a neighbour: 256 for the north-west one, down to 1 in reading order.
    pub fn bit_of(at: Cell) -> Option<u16> {
        (at.reach() <= 1).then(|| 256 >> ((at.y + 1) * 3 + at.x + 1))
    }

    /// The 3×3 cells with their bits.
    pub fn neighbourhood() -> impl Iterator<Item = (Cell, u16)> {
        (0..9).map(|index| (Cell::new(index % 3 - 1, index / 3 - 1), 256 >> index))
    }

    /// Match bits outside the mask. A rule that has any never fires.
    pub fn stray_bits(&self) -> u16 {
        self.matches & !self.mask
    }

    /// The whole pattern as tests, where a set match bit means one of `on`.
    pub fn pattern(&self, on: &[Value]) -> Vec<Test> {
        let masked = Self::neighbourhood().filter(|(_, bit)| self.mask & bit != 0);
        let test =
            |(at, bit)| Test { at, values: on.to_vec(), negated: self.matches & bit == 0, source: None };
        masked.map(test).chain(self.tests.iter().cloned()).collect()
    }
}

/// Rules that are tried in order at every cell.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleList {
    pub name: String,
    pub source: Source,
    /// What a set bit of a mask means.
    pub on: Vec<Value>,
    pub outside: Outside,
    /// It runs as this version of LDtk runs its rules.
    pub ldtk: Option<LdtkVersion>,
    pub rules: Vec<Arc<Rule>>,
}

impl RuleList {
    pub fn new(name: impl Into<String>, source: Source) -> Self {
        Self {
            name: name.into(),
            on: source.usual_on(),
            source,
            outside: Outside::Nothing,
            ldtk: None,
            rules: Vec::new(),
        }
    }

    pub fn outside_for<'a>(&'a self, rule: &'a Rule) -> &'a Outside {
        rule.outside.as_ref().unwrap_or(&self.outside)
    }

    pub fn enabled_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().map(Arc::as_ref).filter(|rule| rule.enabled)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleSet {
    pub name: String,
    pub terrains: Vec<Terrain>,
    /// The names that rules read and write, and the tile that shows for each.
    pub slots: BTreeMap<String, Option<Tile>>,
    pub groups: Vec<Group>,
    pub lists: Vec<RuleList>,
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for RuleSet {}

impl RuleSet {
    pub fn terrain(&self, id: TerrainId) -> Option<&Terrain> {
        self.terrains.iter().find(|terrain| terrain.id == id)
    }

    pub fn terrain_named(&self, name: &str) -> Option<&Terrain> {
        self.terrains.iter().find(|terrain| terrain.name == name)
    }

    pub fn unused_terrain_id(&self) -> Option<TerrainId> {
        (1..=TerrainId::MAX).find(|&id| self.terrain(id).is_none())
    }

    pub fn slot_tile(&self, name: &str) -> Option<Tile> {
        *self.slots.get(name)?
    }

    /// A tile's name is that of the first slot bound to it.
    pub fn tile_name(&self, tile: Tile) -> Option<&str> {
        let slot = self.slots.iter().find(|slot| slot.1.map(Tile::unflipped) == Some(tile.unflipped()));
        slot.map(|slot| slot.0.as_str())
    }

    /// Whether a cell of terrain is one of `values`.
    pub fn terrain_is(&self, id: TerrainId, values: &[Value]) -> bool {
        let terrain = self.terrain(id);
        values.iter().any(|value| match value {
            Value::Nothing => id == 0,
            Value::Any => id != 0,
            Value::Walkable => terrain.is_some_and(|terrain| terrain.walkable),
            Value::Group(group) => terrain.is_some_and(|terrain| terrain.groups.contains(group)),
            Value::Named(name) => terrain.is_some_and(|terrain| terrain.name == *name),
        })
    }
}

/// A layer that a look needs.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSpec {
    pub name: String,
    pub role: Role,
    pub opacity: f64,
    /// In pixels.
    pub offset: Cell,
    /// One cell larger than the level each way, as a dual grid is.
    pub overhang: bool,
}

impl LayerSpec {
    pub fn new(name: impl Into<String>, role: Role) -> Self {
        Self { name: name.into(), role, opacity: 1.0, offset: Cell::ZERO, overhang: false }
    }
}

/// What a layer holds, and what happens where two outputs land on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One tile survives: the later list's, then that of the greater anchor y, then x, then the earlier rule's.
    Replace,
    /// All tiles are kept: later lists, and within a list earlier rules, on top.
    Stack,
    Entities,
}

/// A rule set with all that it needs to be seen: what a rule file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub description: String,
    pub cell_size: Size,
    pub tilesets: Vec<Tileset>,
    /// Bottom to top.
    pub layers: Vec<LayerSpec>,
    pub rules: RuleSet,
}
