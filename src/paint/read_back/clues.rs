//! Works out the terrain that best explains the tiles, by turning the rules round.

use std::collections::{BTreeMap, HashMap};

use crate::error::{Result, ensure};
use crate::grid::{Cell, Grid, Lattice};
use crate::project::TiledLevel;
use crate::rules::{Gates, Rule, RuleList, RuleSet, Source, TerrainCode, Test, Value};
use crate::tileset::Tile;

/// The most that a level's cells times the terrains on one terrain layer may be.
const MAX_COSTS: usize = 1 << 27;

/// How much a terrain goes against a test: one that it asks for by name, one that passes, and one that fails.
const NAMED: u16 = 0;
const ALLOWED: u16 = 1;
const RULED_OUT: u16 = 8;

/// The cost of each candidate terrain, by its offset from a tile or an anchor.
type Clue = BTreeMap<Cell, Vec<u16>>;

struct Candidates<'a> {
    rules: &'a RuleSet,
    lattice: Lattice,
    source: Source,
    /// No terrain comes first.
    codes: Vec<TerrainCode>,
}

/// The terrain layer `name`, as the tiles show it. Where they do not tell, it stays as it is.
pub fn terrain_from_tiles(tiles: &TiledLevel, name: &str) -> Result<Grid<TerrainCode>> {
    let rules = tiles.tiler().rules();
    let level = tiles.level();
    let own = rules.terrains.iter().filter(|terrain| terrain.layer == name).map(|terrain| terrain.code);
    let candidates = Candidates {
        rules,
        lattice: level.lattice,
        source: Source::Terrain(name.into()),
        codes: [0].into_iter().chain(own).collect(),
    };
    let mut terrain =
        level.terrain(name).map_or_else(|| Grid::new(level.size), |layer| layer.cells().clone());
    let area = terrain.size().rect();
    let count = candidates.codes.len();
    ensure!(area.size().area() * count <= MAX_COSTS, "the level is too large to read its terrain back");

    let mut costs = vec![0_u16; area.size().area() * count];
    for (layer_name, clues) in candidates.clues() {
        let Some(layer) = tiles.tiler().layer(layer_name) else { continue };
        let clue_of_mark: Vec<_> = layer.marks.iter().map(|mark| clues.get(&mark.tile(rules)?)).collect();
        for (cell, mark) in layer.cells.filled() {
            let Some(clue) = clue_of_mark[usize::from(mark)] else { continue };
            let clued = clue.iter().map(|(&steps, added)| (level.lattice.step(cell, steps), added));
            for (at, added) in clued.filter(|&(at, _)| area.contains(at)) {
                let first = (at.y * area.size().width + at.x) as usize * count;
                for (total, &cost) in costs[first..].iter_mut().zip(added) {
                    *total = total.saturating_add(cost);
                }
            }
        }
    }
    for (cell, costs) in area.cells().zip(costs.chunks(count)) {
        let present = terrain.get(cell);
        let options = candidates.codes.iter().zip(costs);
        if let Some((&code, _)) = options.min_by_key(|&(&code, &cost)| (cost, code != present)) {
            terrain.set(cell, code);
        }
    }
    Ok(terrain)
}

impl<'a> Candidates<'a> {
    /// For each layer, what each tile that rules place on it says.
    fn clues(&self) -> BTreeMap<&'a str, HashMap<Tile, Clue>> {
        let mut by_layer = BTreeMap::<&str, HashMap<Tile, Clue>>::new();
        for list in &self.rules.lists {
            // That a rule fired also says that these did not.
            let mut passed_over = Vec::new();
            for rule in list.enabled_rules() {
                let mut tests = rule.pattern(&list.on);
                let opposite = opposite_of_only_test(rule, &tests);
                tests.extend(passed_over.iter().cloned());
                passed_over.extend(opposite);
                self.add_clues(rule, &self.clue_of(list, &tests), &mut by_layer);
            }
        }
        by_layer
    }

    fn add_clues(
        &self,
        rule: &'a Rule,
        from_anchor: &Clue,
        by_layer: &mut BTreeMap<&'a str, HashMap<Tile, Clue>>,
    ) {
        for flips in rule.symmetry.orientations(self.lattice) {
            for output in &rule.outputs {
                let from_tile: Clue = from_anchor
                    .iter()
                    .map(|(&at, costs)| (flips.turn_steps(self.lattice, at - output.at), costs.clone()))
                    .collect();
                let clues = by_layer.entry(&output.layer).or_default();
                for tile in
                    output.variants.iter().filter_map(|variant| self.rules.slots.tile_of(variant.slot?))
                {
                    let known = clues.entry(tile.flipped(flips)).or_insert_with(|| from_tile.clone());
                    keep_common(known, &from_tile);
                }
            }
        }
    }

    fn clue_of(&self, list: &RuleList, tests: &[Test]) -> Clue {
        let mut clue = Clue::new();
        for test in tests.iter().filter(|test| *test.source.as_ref().unwrap_or(&list.source) == self.source) {
            let costs = clue.entry(test.at).or_insert_with(|| vec![ALLOWED; self.codes.len()]);
            for (cost, &code) in costs.iter_mut().zip(&self.codes) {
                let is_named =
                    |value: &Value| matches!(value, Value::Terrain(id) if self.rules.code_of(*id) == code);
                if self.rules.terrain_is(code, &test.values) == test.negated {
                    *cost = RULED_OUT;
                } else if *cost == ALLOWED && test.values.iter().any(is_named) {
                    *cost = NAMED;
                }
            }
        }
        clue
    }
}

/// What is true wherever a later rule fires, if this one always fires on a single test of its anchor.
fn opposite_of_only_test(rule: &Rule, tests: &[Test]) -> Option<Test> {
    let [test] = tests else { return None };
    let always_fires = rule.stop && !rule.reserve && rule.group.is_none() && rule.gates == Gates::default();
    (always_fires && test.at == Cell::ZERO).then(|| Test { negated: !test.negated, ..test.clone() })
}

/// A tile that either of two rules may have placed says only what both agree on.
fn keep_common(known: &mut Clue, other: &Clue) {
    known.retain(|at, costs| {
        let Some(other_costs) = other.get(at) else { return false };
        for (cost, &other_cost) in costs.iter_mut().zip(other_costs) {
            *cost = other_cost.min(*cost);
        }
        true
    });
}
