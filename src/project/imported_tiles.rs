//! An import shows the tiles that its file had stored. After an edit, the rules take over the cells that the
//! edit can reach, and no others.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::layer::{Layer, TileLayer};
use super::level::Level;
use super::model::Project;
use super::strata::TerrainLayer;
use crate::grid::{Cell, Grid, PixelOffset, Rect};
use crate::id::RuleId;
use crate::rules::{
    Gates, ImportedTiles, Output, Outside, Rule, RuleList, RuleSet, Source, Symmetry, TerrainCode, Value,
};
use crate::tileset::Tile;

impl Level {
    /// Hands every imported tile that a rule had placed back to the rules.
    pub(super) fn retile(&mut self) {
        for tiles in self.layers.iter_mut().filter_map(Layer::tiles_mut) {
            let anchors = all_anchors(&tiles.imported);
            tiles.imported.release(anchors);
        }
    }
}

impl Project {
    /// Whether re-tiling would hand anything back to the rules.
    pub fn has_imported_tiles(&self) -> bool {
        let layers = self.levels_in_memory().flat_map(Level::tile_layers);
        layers.flat_map(|tiles| tiles.imported.iter()).any(|(_, stack)| ImportedTiles::is_by_rule(stack))
    }

    pub fn retile(&mut self) {
        self.change_levels(Level::retile);
    }

    /// Hands back the tiles that an edit which began from `before` can have changed.
    pub(super) fn release_imported_tiles(&mut self, before: &Self) {
        let has_same_rules = Arc::ptr_eq(&self.rules, &before.rules);
        for (index, level) in self.levels.iter_mut().enumerate() {
            let is_same_level = before.levels.get(index).is_some_and(|old| Arc::ptr_eq(old, level));
            if has_same_rules && is_same_level || level.tile_layers().all(|tiles| tiles.imported.is_empty()) {
                continue;
            }
            let Some(old_level) = before.level(level.id) else { continue };
            let rules = self.rules.with_switches(&level.switches);
            let old_rules = before.rules.with_switches(&old_level.switches);
            for layer_index in 0..level.layers.len() {
                let layer = &level.layers[layer_index];
                let after = LayerState::new(&rules, level, layer);
                let before =
                    old_level.layer(layer.id).and_then(|old| LayerState::new(&old_rules, old_level, old));
                let (Some(after), Some(before)) = (after, before) else { continue };
                // If the edit replaced the imported tiles itself, they stay as it left them.
                if after.tiles.imported.is_empty() || !after.tiles.imported.is_same(&before.tiles.imported) {
                    continue;
                }
                let reached = after.anchors_reached_since(before);
                if !reached.is_empty()
                    && let Some(tiles) = Arc::make_mut(level).layers[layer_index].tiles_mut()
                {
                    tiles.imported.release(reached);
                }
            }
        }
    }
}

fn all_anchors(imported: &ImportedTiles) -> Vec<Cell> {
    imported.iter().map(|(anchor, _)| anchor).collect()
}

/// A tile layer with its level and rules, either before an edit or after it.
#[derive(Clone, Copy)]
struct LayerState<'a> {
    rules: &'a Arc<RuleSet>,
    level: &'a Level,
    name: &'a str,
    tiles: &'a TileLayer,
}

#[derive(Clone, Copy)]
struct ListedRule<'a> {
    list: &'a RuleList,
    rule: &'a Rule,
}

/// Everything that decides what a rule does. Names are left out, so that a rename changes no tile.
#[derive(PartialEq)]
struct Behaviour {
    tests: Vec<TestBehaviour>,
    outputs: Vec<OutputBehaviour>,
    outside: Outside,
    symmetry: Symmetry,
    gates: Gates,
    stop: bool,
    reserve: bool,
}

#[derive(PartialEq)]
struct TestBehaviour {
    at: Cell,
    negated: bool,
    terrains: Vec<TerrainCode>,
}

#[derive(PartialEq)]
struct OutputBehaviour {
    at: Cell,
    offset: PixelOffset,
    jitter: PixelOffset,
    alpha: u8,
    variants: Vec<VariantBehaviour>,
}

#[derive(PartialEq)]
struct VariantBehaviour {
    has_slot: bool,
    tile: Option<Tile>,
    weight: u32,
}

impl<'a> LayerState<'a> {
    fn new(rules: &'a Arc<RuleSet>, level: &'a Level, layer: &'a Layer) -> Option<Self> {
        Some(Self { rules, level, name: &layer.name, tiles: layer.tiles()? })
    }

    fn anchors_reached_since(self, before: Self) -> Vec<Cell> {
        if self.level.seed != before.level.seed || self.tiles.grid.seed != before.tiles.grid.seed {
            return all_anchors(&self.tiles.imported);
        }
        let running = self.running_rules();
        let mut reached = self.anchors_near_changed_cells(before, &running);
        if !Arc::ptr_eq(self.rules, before.rules) || self.level.switches != before.level.switches {
            reached.extend(self.anchors_under_changed_rules(before, &running));
        }
        reached
    }

    /// The rules that write the layer and run in the level.
    fn running_rules(self) -> Vec<ListedRule<'a>> {
        let mut running = Vec::new();
        for list in &self.rules.lists {
            for rule in list.enabled_rules() {
                if rule.writes_to(self.name) && rule.group.as_ref().is_none_or(|group| self.may_run(group)) {
                    running.push(ListedRule { list, rule });
                }
            }
        }
        running
    }

    fn may_run(self, group_name: &str) -> bool {
        if let Some(&is_on) = self.level.switches.get(group_name) {
            return is_on;
        }
        self.rules
            .groups
            .iter()
            .any(|group| group.name == group_name && (group.on || !group.on_in.is_empty()))
    }

    fn anchors_near_changed_cells(self, before: Self, running: &[ListedRule<'a>]) -> Vec<Cell> {
        let mut anchors = Vec::new();
        for (source, reach) in reach_by_source(running) {
            for changed in self.changed_cells_of(source, before) {
                let near = Rect::of(changed).grown(reach).cells();
                anchors.extend(near.filter(|&anchor| self.tiles.imported.get(anchor).is_some()));
            }
        }
        anchors
    }

    fn changed_cells_of(self, source: &Source, before: Self) -> Vec<Cell> {
        match source {
            Source::Terrain(name) => changed_cells(
                self.level.terrain(name).map(TerrainLayer::cells),
                before.level.terrain(name).map(TerrainLayer::cells),
            ),
            Source::Layer(name) => {
                let new = self.level.layer_named(name);
                let old = new.and_then(|layer| before.level.layer(layer.id));
                changed_cells(
                    new.and_then(Layer::tiles).map(|tiles| tiles.strata.merged()),
                    old.and_then(Layer::tiles).map(|tiles| tiles.strata.merged()),
                )
            }
        }
    }

    /// The anchors where a rule that is new, changed, moved or gone had placed a tile, or may place one.
    fn anchors_under_changed_rules(self, before: Self, running: &[ListedRule<'a>]) -> Vec<Cell> {
        let ran = before.running_rules();
        let unmoved = unmoved_rules(running, &ran);
        let has_same_definitions =
            self.rules.slots == before.rules.slots && self.rules.terrains == before.rules.terrains;
        let is_same = |new: ListedRule, old: ListedRule| {
            let is_untouched = std::ptr::eq(new.rule, old.rule)
                && new.list.on == old.list.on
                && new.list.outside == old.list.outside;
            has_same_definitions && is_untouched || self.behaviour(new, before) == before.behaviour(old, self)
        };
        let mut stale: HashSet<_> = ran.iter().map(|old| old.rule.id).collect();
        let mut changed = Vec::new();
        for &new in running {
            let id = new.rule.id;
            if unmoved.contains(&id) && ran.iter().any(|&old| old.rule.id == id && is_same(new, old)) {
                stale.remove(&id);
            } else {
                changed.push(new);
            }
        }
        if stale.is_empty() && changed.is_empty() {
            return Vec::new();
        }
        let input = self.level.rule_input(self.rules);
        let mut anchors = Vec::new();
        for (anchor, stack) in self.tiles.imported.iter() {
            let has_stale_tile = stack.iter().any(|tile| tile.rule.is_some_and(|rule| stale.contains(&rule)));
            if has_stale_tile || changed.iter().any(|new| input.may_fire(new.list, new.rule, anchor)) {
                anchors.push(anchor);
            }
        }
        anchors
    }

    /// A terrain that the `other` state lacks does not count: painting it, and not defining it, changes tiles.
    fn behaviour(self, ListedRule { list, rule }: ListedRule, other: Self) -> Behaviour {
        let mut tests = Vec::new();
        for test in rule.pattern(&list.on) {
            tests.push(TestBehaviour {
                at: test.at,
                negated: test.negated,
                terrains: self.codes_of(&test.values, other),
            });
        }
        Behaviour {
            tests,
            outputs: rule.outputs.iter().map(|output| self.output_behaviour(output)).collect(),
            outside: list.outside_for(rule).clone(),
            symmetry: rule.symmetry,
            gates: rule.gates,
            stop: rule.stop,
            reserve: rule.reserve,
        }
    }

    fn codes_of(self, values: &[Value], other: Self) -> Vec<TerrainCode> {
        let own = self.rules.terrains.iter().map(|terrain| terrain.code);
        let codes = own.filter(|&code| other.rules.terrain_coded(code).is_some()).chain([0]);
        codes.filter(|&code| self.rules.terrain_is(code, values)).collect()
    }

    fn output_behaviour(self, output: &Output) -> OutputBehaviour {
        let variants = output.variants.iter().map(|variant| VariantBehaviour {
            has_slot: variant.slot.is_some(),
            tile: variant.slot.and_then(|slot| self.rules.slots.tile_of(slot)),
            weight: variant.weight,
        });
        let Output { at, offset, jitter, alpha, .. } = *output;
        OutputBehaviour { at, offset, jitter, alpha, variants: variants.collect() }
    }
}

/// How many cells from its anchor any of the rules looks, on each source.
fn reach_by_source<'a>(rules: &[ListedRule<'a>]) -> BTreeMap<&'a Source, i32> {
    let mut reaches = BTreeMap::new();
    let mut widen = |source: &'a Source, reach: i32| {
        let furthest = reaches.entry(source).or_insert(0);
        *furthest = reach.max(*furthest);
    };
    for ListedRule { list, rule } in rules {
        widen(&list.source, i32::from(rule.mask != 0));
        for test in &rule.tests {
            widen(test.source.as_ref().unwrap_or(&list.source), test.at.reach());
        }
    }
    reaches
}

/// The rules that are in both lists, and have the same place among those that are.
fn unmoved_rules(new: &[ListedRule], old: &[ListedRule]) -> HashSet<RuleId> {
    let new_order = ids_also_in(new, old);
    let old_order = ids_also_in(old, new);
    new_order.into_iter().zip(old_order).filter(|(new, old)| new == old).map(|(id, _)| id).collect()
}

fn ids_also_in(rules: &[ListedRule], others: &[ListedRule]) -> Vec<RuleId> {
    let other_ids: HashSet<_> = others.iter().map(|other| other.rule.id).collect();
    rules.iter().map(|listed| listed.rule.id).filter(|id| other_ids.contains(id)).collect()
}

fn changed_cells<T: Copy + Default + PartialEq>(new: Option<&Grid<T>>, old: Option<&Grid<T>>) -> Vec<Cell> {
    match (new, old) {
        (Some(new), Some(old)) if new.size() == old.size() => {
            let candidates = new.changes(old).into_iter().flat_map(Rect::cells);
            candidates.filter(|&cell| new.get(cell) != old.get(cell)).collect()
        }
        _ => new.into_iter().chain(old).flat_map(Grid::filled).map(|(cell, _)| cell).collect(),
    }
}
