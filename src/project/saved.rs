//! Handing an import's saved tiles back to the rules, as far as an edit reaches and no further.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Layer, Level, Project};
use crate::grid::{Cell, Grid, Rect};
use crate::id::Id;
use crate::rules::{MAX_PATTERN_REACH, Rule, RuleList, RuleSet, Saved, Source};

impl Project {
    pub fn has_saved_tiles(&self) -> bool {
        let layers = self.levels.iter().flat_map(|level| &level.layers);
        layers.flat_map(|layer| layer.saved.iter()).any(|(_, tiles)| Saved::is_by_rule(tiles))
    }

    pub fn retile(&mut self) {
        let release = |layer: &mut Layer| layer.saved.release(layer.saved.clone().iter().map(|it| it.0));
        self.change_levels(|level| level.layers.iter_mut().for_each(release));
    }

    /// After an edit that began from `before`.
    pub(super) fn release_saved(&mut self, before: &Self) {
        let same_rules = Arc::ptr_eq(&self.rules, &before.rules);
        for (index, level) in self.levels.iter_mut().enumerate() {
            if same_rules && before.levels.get(index).is_some_and(|old| Arc::ptr_eq(old, level)) {
                continue;
            }
            for index in 0..level.layers.len() {
                let layer = &level.layers[index];
                let Some(old) =
                    Some(&layer.saved).filter(|it| !it.is_empty()).and_then(|_| before.level(level.id))
                else {
                    continue;
                };
                let Some(old_layer) = old.layer(layer.id).filter(|it| it.saved.is_same(&layer.saved)) else {
                    continue;
                };
                let (now, then) = (
                    Side { rules: &self.rules, level, layer },
                    Side { rules: &before.rules, level: old, layer: old_layer },
                );
                let reached = now.reached_since(then);
                if !reached.is_empty() {
                    Arc::make_mut(level).layers[index].saved.release(reached);
                }
            }
        }
    }
}

impl Layer {
    /// For a layer that was `old` cells large and has been moved `by` into its present size. Rules look again at a new edge.
    pub(super) fn crop_saved(&mut self, old: Rect, by: Cell) {
        let (old, new) = (old.moved(by), self.tiles.painted().size().rect());
        let stays = |&(anchor, tiles): &(Cell, &[_])| {
            let seen = Rect::of(anchor).grown(MAX_PATTERN_REACH);
            new.contains(anchor)
                && (!Saved::is_by_rule(tiles) || seen.intersection(old) == seen.intersection(new))
        };
        if old != new && !self.saved.is_empty() {
            let moved = self.saved.iter().map(|(anchor, tiles)| (anchor + by, tiles));
            self.saved = moved.filter(stays).map(|(anchor, tiles)| (anchor, tiles.to_vec())).collect();
        }
    }
}

/// A layer on one side of an edit.
#[derive(Clone, Copy)]
struct Side<'a> {
    rules: &'a Arc<RuleSet>,
    level: &'a Level,
    layer: &'a Layer,
}

fn changed_cells<T: Copy + Default + PartialEq>(new: Option<&Grid<T>>, old: Option<&Grid<T>>) -> Vec<Cell> {
    match (new, old) {
        (Some(new), Some(old)) if new.size() == old.size() => new
            .changes(old)
            .into_iter()
            .flat_map(Rect::cells)
            .filter(|&cell| new.get(cell) != old.get(cell))
            .collect(),
        _ => new.into_iter().chain(old).flat_map(Grid::filled).map(|it| it.0).collect(),
    }
}

impl<'a> Side<'a> {
    /// The rules that write the layer and run in the level.
    fn running(self) -> Vec<(&'a RuleList, &'a Rule)> {
        let is_on = |name: &String| {
            let usual = || {
                self.rules
                    .groups
                    .iter()
                    .any(|group| group.name == *name && (group.on || !group.on_in.is_empty()))
            };
            self.level.switches.get(name).copied().unwrap_or_else(usual)
        };
        let rules =
            self.rules.lists.iter().flat_map(|list| list.enabled_rules().map(move |rule| (list, rule)));
        let writes = |rule: &Rule| rule.outputs.iter().any(|output| output.layer == self.layer.name());
        rules.filter(|(_, rule)| writes(rule) && rule.group.as_ref().is_none_or(is_on)).collect()
    }

    /// All that decides what a rule does, free of the names that can change without changing that.
    fn meaning(self, (list, rule): (&RuleList, &Rule)) -> impl PartialEq + use<'a> {
        let terrains = |values: &[_]| -> Vec<_> {
            let ids = self.rules.terrains.iter().map(|terrain| terrain.id).chain([0]);
            ids.filter(|&id| self.rules.terrain_is(id, values)).collect()
        };
        let tests: Vec<_> = rule
            .pattern(&list.on)
            .iter()
            .map(|test| (test.at, test.negated, terrains(&test.values)))
            .collect();
        let output = |output: &crate::rules::Output| {
            let tiles = output
                .variants
                .iter()
                .map(|it| (it.slot.as_ref().map(|slot| self.rules.slot_tile(slot)), it.weight));
            (output.at, output.offset, output.jitter, output.alpha, tiles.collect::<Vec<_>>())
        };
        let outside = match list.outside_for(rule) {
            crate::rules::Outside::Terrain(name) => Ok(self.rules.terrain_named(name).map(|it| it.id)),
            other => Err(other.clone()),
        };
        (
            tests,
            rule.outputs.iter().map(output).collect::<Vec<_>>(),
            outside,
            rule.symmetry,
            rule.gates,
            rule.stop,
            rule.reserve,
        )
    }

    fn reached_since(self, then: Self) -> Vec<Cell> {
        if (self.level.seed, self.layer.seed) != (then.level.seed, then.layer.seed) {
            return self.layer.saved.iter().map(|it| it.0).collect();
        }
        let running = self.running();
        let mut reached = self.near_changed_cells(then, &running);
        if !Arc::ptr_eq(self.rules, then.rules) || self.level.switches != then.level.switches {
            reached.extend(self.under_changed_rules(then, &running));
        }
        reached
    }

    fn near_changed_cells(self, then: Self, running: &[(&'a RuleList, &'a Rule)]) -> Vec<Cell> {
        let mut reaches = std::collections::BTreeMap::<&Source, i32>::new();
        for (list, rule) in running {
            let tests =
                rule.tests.iter().map(|test| (test.source.as_ref().unwrap_or(&list.source), test.at.reach()));
            for (source, reach) in tests.chain([(&list.source, i32::from(rule.mask != 0))]) {
                reaches.entry(source).and_modify(|most| *most = reach.max(*most)).or_insert(reach);
            }
        }
        let changed = |source: &Source| match source {
            Source::Terrain(name) => {
                let [new, old] =
                    [self, then].map(|side| side.level.terrain(name).map(super::TerrainLayer::cells));
                changed_cells(new, old)
            }
            Source::Layer(name) => {
                let new = self.level.layer_named(name);
                let [new, old] =
                    [new, new.and_then(|it| then.level.layer(it.id))].map(|it| Some(it?.tiles.merged()));
                changed_cells(new, old)
            }
        };
        let near = |(source, reach)| {
            changed(source).into_iter().flat_map(move |cell| Rect::of(cell).grown(reach).cells())
        };
        reaches.into_iter().flat_map(near).filter(|&anchor| self.layer.saved.get(anchor).is_some()).collect()
    }

    /// Where a rule that is new, changed, moved or gone had placed a tile, or may now place one.
    fn under_changed_rules(self, then: Self, running: &[(&RuleList, &Rule)]) -> Vec<Cell> {
        let earlier = then.running();
        let shared = |these: &[(&RuleList, &Rule)], those: &[(&RuleList, &Rule)]| -> Vec<Id> {
            let ids: HashSet<_> = those.iter().map(|it| it.1.id).collect();
            these.iter().map(|it| it.1.id).filter(|id| ids.contains(id)).collect()
        };
        let in_place: HashSet<_> = shared(running, &earlier)
            .into_iter()
            .zip(shared(&earlier, running))
            .filter(|(a, b)| a == b)
            .map(|it| it.0)
            .collect();
        let same_names =
            (&self.rules.slots, &self.rules.terrains) == (&then.rules.slots, &then.rules.terrains);
        let is_same = |new: (&RuleList, &Rule), old: (&RuleList, &Rule)| {
            same_names
                && std::ptr::eq(new.1, old.1)
                && (&new.0.on, &new.0.outside) == (&old.0.on, &old.0.outside)
                || self.meaning(new) == then.meaning(old)
        };
        let (unchanged, changed): (Vec<_>, Vec<_>) = running.iter().copied().partition(|&new| {
            in_place.contains(&new.1.id)
                && earlier.iter().any(|&old| old.1.id == new.1.id && is_same(new, old))
        });
        let stale: HashSet<_> =
            earlier.iter().map(|it| it.1.id).filter(|&id| unchanged.iter().all(|it| it.1.id != id)).collect();
        let input = self.level.rule_input(self.rules);
        let is_reached = |(anchor, tiles): &(Cell, &[crate::rules::Placement])| {
            tiles.iter().any(|tile| tile.rule.is_some_and(|rule| stale.contains(&rule)))
                || changed.iter().any(|(list, rule)| input.may_fire(list, rule, *anchor))
        };
        self.layer.saved.iter().filter(is_reached).map(|it| it.0).collect()
    }
}
