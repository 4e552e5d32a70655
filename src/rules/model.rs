//! The rule set that a designer writes: terrains, groups, and lists of rules.
//!
//! Rules refer to terrains and slots by id. They refer to layers by name, since a name is what the same layer
//! of different levels has in common.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Gates, LdtkVersion, Slots};
use crate::grid::{Cell, Lattice, PixelOffset};
use crate::id::{RuleId, SlotId, TerrainId};
use crate::tileset::{Flips, Surface, Tile};

/// The terrain layer that generators fill and that lists read unless they say otherwise.
pub const MAIN_TERRAIN: &str = "terrain";
/// The terrain layer whose regions switch rule groups.
pub const BIOME_TERRAIN: &str = "biome";

/// The byte that stands for a terrain in a grid; 0 is nothing. It means something only within one project.
pub type TerrainCode = u8;

#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    pub id: TerrainId,
    pub code: TerrainCode,
    pub name: String,
    pub color: [u8; 3],
    pub walkable: bool,
    /// It counts only for a terrain that is walkable.
    pub surface: Surface,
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
    pub on_in: Vec<TerrainId>,
    /// Biome terrains in which the group does not run although it is on.
    pub off_in: Vec<TerrainId>,
    /// In a level where the group is on, no other rule writes to the layers that its rules write to.
    pub exclusive: bool,
}

impl Group {
    /// A group that is on everywhere.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), on: true, on_in: Vec::new(), off_in: Vec::new(), exclusive: false }
    }
}

/// The grid that a list or a test reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// The terrain layer of this name.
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
        match self {
            Self::Terrain(_) => vec![Value::Walkable],
            Self::Layer(_) => vec![Value::Any],
        }
    }
}

/// What a test can ask a cell to hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Nothing,
    /// Anything but nothing.
    Any,
    Walkable,
    /// Any terrain of a group.
    Group(String),
    /// For a source that is a terrain layer.
    Terrain(TerrainId),
    /// For a source that is a tile layer.
    Slot(SlotId),
}

/// What a list sees beyond the edge of the map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Outside {
    #[default]
    Nothing,
    /// The nearest cell of the map.
    Extend,
    /// This terrain; on a layer, nothing.
    Terrain(TerrainId),
    /// A rule that looks outside does not fire.
    Fail,
}

/// One cell of a pattern: it is one of `values` or, negated, none of them. Patterns and outputs count in
/// [steps](Lattice::step).
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub at: Cell,
    pub values: Vec<Value>,
    pub negated: bool,
    /// The source to read in place of the list's.
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// On an entity layer, the slot stands for the entity kind of the same name. `None` leaves the cell empty.
    pub slot: Option<SlotId>,
    pub weight: u32,
}

/// One tile or entity that a rule places.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub layer: String,
    pub at: Cell,
    /// A rule's outputs share one roll, so that equal weights keep the parts of a stamp together.
    pub variants: Vec<Variant>,
    pub offset: PixelOffset,
    /// The furthest that a tile is moved at random: either way or, in a list from LDtk, right and down.
    pub jitter: PixelOffset,
    pub alpha: u8,
}

impl Output {
    pub fn new(layer: &str, at: Cell, slot: SlotId) -> Self {
        let variants = vec![Variant { slot: Some(slot), weight: 1 }];
        Self {
            layer: layer.into(),
            at,
            variants,
            offset: PixelOffset::zero(),
            jitter: PixelOffset::zero(),
            alpha: u8::MAX,
        }
    }

    /// Whether the tile is shifted or faded, so that a plain grid cannot show it.
    pub fn floats(&self) -> bool {
        self.offset != PixelOffset::zero() || self.jitter != PixelOffset::zero() || self.alpha != u8::MAX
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
    /// The orientations, in the order in which they are tried.
    pub fn orientations(self, lattice: Lattice) -> Vec<Flips> {
        let mut steps = Vec::new();
        if self.mirror_x {
            steps.push(Flips::HORIZONTAL);
        }
        if self.mirror_y {
            steps.push(Flips::VERTICAL);
        }
        if self.rotate {
            match lattice {
                Lattice::Orthogonal => steps.extend([Flips::CLOCKWISE; 3]),
                Lattice::Hexagonal { .. } => steps.extend([Flips::SIXTH; 5]),
                // No flip gives a diamond's picture a quarter turn.
                Lattice::Isometric | Lattice::Staggered(_) => steps.push(Flips::HALF_TURN),
            }
        }
        let mut orientations = vec![Flips::NONE];
        for step in steps {
            for known in orientations.clone() {
                let next = known.then(step);
                if !orientations.contains(&next) {
                    orientations.push(next);
                }
            }
        }
        orientations
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The id seeds the rule's randomness, which therefore survives moving and renaming it.
    pub id: RuleId,
    pub name: String,
    pub enabled: bool,
    pub group: Option<String>,
    /// Which of the 3×3 cells matter; see [`Rule::bit_of`].
    pub mask: u16,
    /// Which of them must be in the list's `on` set.
    pub matches: u16,
    /// The conditions that mask and match cannot express.
    pub tests: Vec<Test>,
    pub symmetry: Symmetry,
    pub gates: Gates,
    pub outputs: Vec<Output>,
    /// Later rules of the list are not tried where this one fires.
    pub stop: bool,
    /// Other firings of this rule, and later rules of the list, may not use the outputs' cells.
    pub reserve: bool,
    /// What the rule sees beyond the map, in place of the list's setting.
    pub outside: Option<Outside>,
    /// Slots that hide all beneath them. In a list from LDtk, later rules are not tried where it places one.
    pub opaque: BTreeSet<SlotId>,
}

impl Rule {
    pub const ALL_BITS: u16 = 511;
    pub const CENTRE_BIT: u16 = 16;

    pub fn new(id: RuleId, name: impl Into<String>) -> Self {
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

    /// The bits of a cell and its neighbours. Two of the 3×3 steps lead to no neighbour of a hexagon.
    pub fn bits_on(lattice: Lattice) -> u16 {
        lattice.within(1).filter_map(Self::bit_of).sum()
    }

    /// Match bits outside the mask. A rule that has any never fires.
    pub fn stray_bits(&self) -> u16 {
        self.matches & !self.mask
    }

    /// The whole pattern as tests, where a set match bit means one of `on`.
    pub fn pattern(&self, on: &[Value]) -> Vec<Test> {
        let mut pattern = Vec::new();
        for (at, bit) in Self::neighbourhood() {
            if self.mask & bit != 0 {
                pattern.push(Test {
                    at,
                    values: on.to_vec(),
                    negated: self.matches & bit == 0,
                    source: None,
                });
            }
        }
        pattern.extend(self.tests.iter().cloned());
        pattern
    }

    pub fn writes_to(&self, layer: &str) -> bool {
        self.outputs.iter().any(|output| output.layer == layer)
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
    /// The list runs as this version of LDtk runs its rules.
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
    pub slots: Slots,
    pub groups: Vec<Group>,
    pub lists: Vec<RuleList>,
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for RuleSet {}

impl RuleSet {
    pub fn terrain(&self, id: TerrainId) -> Option<&Terrain> {
        self.terrains.iter().find(|terrain| terrain.id == id)
    }

    pub fn terrain_coded(&self, code: TerrainCode) -> Option<&Terrain> {
        self.terrains.iter().find(|terrain| terrain.code == code)
    }

    pub fn terrain_named(&self, name: &str) -> Option<&Terrain> {
        self.terrains.iter().find(|terrain| terrain.name == name)
    }

    /// The code of a terrain, or 0 if there is no such terrain.
    pub fn code_of(&self, id: TerrainId) -> TerrainCode {
        self.terrain(id).map_or(0, |terrain| terrain.code)
    }

    pub fn unused_terrain_code(&self) -> Option<TerrainCode> {
        (1..=TerrainCode::MAX).find(|&code| self.terrain_coded(code).is_none())
    }

    /// The tile of the slot with this name.
    pub fn slot_tile(&self, name: &str) -> Option<Tile> {
        self.slots.named(name)?.tile()
    }

    /// A tile's name is that of the first slot that is bound to it.
    pub fn tile_name(&self, tile: Tile) -> Option<&str> {
        let slot =
            self.slots.iter().find(|slot| slot.tile().map(Tile::unflipped) == Some(tile.unflipped()))?;
        Some(&slot.name)
    }

    /// Whether a cell that holds `code` is one of `values`.
    pub fn terrain_is(&self, code: TerrainCode, values: &[Value]) -> bool {
        let terrain = self.terrain_coded(code);
        values.iter().any(|value| match value {
            Value::Nothing => code == 0,
            Value::Any => code != 0,
            Value::Walkable => terrain.is_some_and(|terrain| terrain.walkable),
            Value::Group(group) => terrain.is_some_and(|terrain| terrain.groups.contains(group)),
            Value::Terrain(id) => terrain.is_some_and(|terrain| terrain.id == *id),
            Value::Slot(_) => false,
        })
    }

    /// Every rule of every list.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.lists.iter().flat_map(|list| &list.rules).map(Arc::as_ref)
    }
}
