//! Everything that a level's tiles depend on, and how a rule's names and settings resolve against it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::surroundings::Surroundings;
use crate::grid::{Cell, Grid, Lattice, PixelSize, Rect, Size};
use crate::rules::dice::Dice;
use crate::rules::{
    BIOME_TERRAIN, ImportedTiles, LdtkDice, Outside, Role, Rule, RuleList, RuleSet, Source, TerrainCode,
    Test, Value,
};
use crate::tileset::{Flips, Paint};

/// A layer that rules may read and write.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub role: Role,
    /// The hand work that overrides the rules. The grid is as large as the layer.
    pub painted: Grid<Paint>,
    pub cell_size: PixelSize,
    /// The seed that lists from LDtk use.
    pub seed: u32,
    pub imported: ImportedTiles,
}

impl Target {
    pub(super) fn size(&self) -> Size {
        self.painted.size()
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        self.name == other.name
            && self.role == other.role
            && self.size() == other.size()
            && self.cell_size == other.cell_size
            && self.seed == other.seed
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub rules: Arc<RuleSet>,
    pub seed: u64,
    pub lattice: Lattice,
    pub size: Size,
    /// The groups that the level switches on or off, whatever their default.
    pub switches: BTreeMap<String, bool>,
    /// Each terrain layer, with its name.
    pub terrains: Vec<(String, Grid<TerrainCode>)>,
    pub targets: Vec<Target>,
    /// It is there if the world is seamless.
    pub surroundings: Option<Surroundings>,
}

/// A [`Source`], as an index into the input's terrains or targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SourceIndex {
    Terrain(usize),
    Layer(usize),
    /// The level has no such layer, so it reads as nothing.
    Missing,
}

/// What a source holds beyond its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    /// This value everywhere. On a tile layer it is always 0, which is nothing.
    Value(TerrainCode),
    /// The value of the nearest cell.
    Edge,
}

impl Input {
    /// Whether the two can differ only in the contents of their grids, so that one program fits both.
    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        let has_same_targets = self.targets.len() == other.targets.len()
            && self.targets.iter().zip(&other.targets).all(|(own, other)| own.has_shape_of(other));
        let has_same_surroundings = match (&self.surroundings, &other.surroundings) {
            (Some(own), Some(other)) => own.has_shape_of(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        has_same_targets
            && has_same_surroundings
            && self.seed == other.seed
            && self.lattice == other.lattice
            && self.size == other.size
            && self.switches == other.switches
            && self.terrain_shapes().eq(other.terrain_shapes())
            && (Arc::ptr_eq(&self.rules, &other.rules) || self.rules == other.rules)
    }

    fn terrain_shapes(&self) -> impl Iterator<Item = (&String, Size)> {
        self.terrains.iter().map(|(name, grid)| (name, grid.size()))
    }

    /// Every anchor, overhang included.
    pub(super) fn area(&self) -> Rect {
        self.targets.iter().map(Target::size).fold(self.size, Size::max).rect()
    }

    pub(super) fn terrain(&self, index: usize) -> &Grid<TerrainCode> {
        let (_, grid) = &self.terrains[index];
        grid
    }

    pub(super) fn terrain_grids(&self) -> impl Iterator<Item = &Grid<TerrainCode>> {
        self.terrains.iter().map(|(_, grid)| grid)
    }

    pub(super) fn target_index(&self, name: &str) -> Option<usize> {
        self.targets.iter().position(|target| target.name == name)
    }

    pub(super) fn index_of(&self, source: &Source) -> SourceIndex {
        let found = match source {
            Source::Terrain(wanted) => {
                self.terrains.iter().position(|(name, _)| name == wanted).map(SourceIndex::Terrain)
            }
            Source::Layer(wanted) => self.target_index(wanted).map(SourceIndex::Layer),
        };
        found.unwrap_or(SourceIndex::Missing)
    }

    pub(super) fn size_of(&self, source: SourceIndex) -> Size {
        match source {
            SourceIndex::Terrain(index) => self.terrain(index).size(),
            SourceIndex::Layer(index) => self.targets[index].size(),
            SourceIndex::Missing => self.size,
        }
    }

    pub(super) fn beyond(&self, outside: &Outside, source: SourceIndex) -> Beyond {
        match (outside, source) {
            (Outside::Extend, _) => Beyond::Edge,
            (Outside::Terrain(id), SourceIndex::Terrain(_)) => Beyond::Value(self.rules.code_of(*id)),
            _ => Beyond::Value(0),
        }
    }

    /// A list from LDtk is seeded by the layer that it writes. The level's seed still reshuffles it.
    pub(super) fn dice(&self, list: &RuleList, rule: &Rule, flips: Flips) -> Dice {
        let Some(version) = list.ldtk else {
            return match &self.surroundings {
                Some(world) => Dice::new(world.seed, rule.id, None).counting_from(world.origin),
                None => Dice::new(self.seed, rule.id, None),
            };
        };
        let target = rule.outputs.first().and_then(|output| self.target_index(&output.layer));
        let layer_seed = target.map_or(0, |index| self.targets[index].seed);
        let seed = LdtkDice::seed(layer_seed, self.seed);
        Dice::new(seed.into(), rule.id, Some(LdtkDice::new(version, seed, rule.id, flips)))
    }

    /// The test on the biome layer that decides where a rule's group runs. `None` if it runs everywhere.
    pub(super) fn group_test(&self, rule: &Rule) -> Option<Test> {
        let name = rule.group.as_ref()?;
        let group = self.rules.groups.iter().find(|group| group.name == *name)?;
        let is_on = self.switches.get(name).copied().unwrap_or(group.on);
        if is_on && group.off_in.is_empty() {
            return None;
        }
        let exceptions = if is_on { &group.off_in } else { &group.on_in };
        Some(Test {
            at: Cell::ZERO,
            values: exceptions.iter().copied().map(Value::Terrain).collect(),
            negated: is_on,
            source: Some(Source::Terrain(BIOME_TERRAIN.into())),
        })
    }

    /// All that a rule asks of the map: its pattern, and the test for its group.
    pub(super) fn tests_of(&self, list: &RuleList, rule: &Rule) -> Vec<Test> {
        let mut tests = rule.pattern(&list.on);
        tests.extend(self.group_test(rule));
        tests
    }
}
