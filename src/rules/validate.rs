//! What a rule set must hold to before the engine sees it.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use super::{LayerSpec, Output, Outside, Rule, RuleList, RuleSet, Source, Value};
use crate::error::{Context, Result, ensure};
use crate::names::ensure_distinct;

/// A pattern is at most 9×9.
pub const MAX_PATTERN_REACH: i32 = 4;
/// With reserving, an output's effects reach four times this far; that and a pattern fill the engine's halo.
pub const MAX_OUTPUT_REACH: i32 = 7;
pub const MAX_PIXEL_OFFSET: i32 = 1024;
pub const MAX_LAYER_OFFSET: i32 = 1 << 20;
pub const MAX_PERIOD: i32 = 1024;
pub const MAX_WEIGHT: u32 = 1_000_000;
const MAX_RULES: usize = 20_000;
const MAX_PARTS: usize = 1000;

impl RuleSet {
    pub fn validate(&self) -> Result<()> {
        let count: usize = self.lists.iter().map(|list| list.rules.len()).sum();
        ensure!(
            count.max(self.lists.len()) <= MAX_RULES,
            "there are more rules than the limit of {MAX_RULES}"
        );
        ensure_distinct("terrain", self.terrains.iter().map(|terrain| &terrain.name))?;
        ensure_distinct("terrain id", self.terrains.iter().map(|terrain| terrain.id.to_string()))?;
        ensure!(self.terrain(0).is_none(), "terrain id 0 is kept for nothing");
        ensure_distinct("slot", self.slots.keys())?;
        ensure_distinct("rule group", self.groups.iter().map(|group| &group.name))?;
        ensure_distinct("rule list", self.lists.iter().map(|list| &list.name))?;
        for group in &self.groups {
            for biome in group.on_in.iter().chain(&group.off_in) {
                self.validate_terrain(biome).within(|| format!("group \"{}\"", group.name))?;
            }
        }
        for list in &self.lists {
            self.validate_list(list).within(|| format!("list \"{}\"", list.name))?;
        }
        self.layer_depths().map(drop)
    }

    fn validate_terrain(&self, name: &str) -> Result<()> {
        ensure!(self.terrain_named(name).is_some(), "there is no terrain \"{name}\"");
        Ok(())
    }

    fn validate_values(&self, source: &Source, values: &[Value]) -> Result<()> {
        for value in values {
            if let (Source::Terrain(_), Value::Named(name)) = (source, value) {
                self.validate_terrain(name)?;
            }
        }
        Ok(())
    }

    fn validate_list(&self, list: &RuleList) -> Result<()> {
        self.validate_values(&list.source, &list.on)?;
        for outside in list.rules.iter().filter_map(|rule| rule.outside.as_ref()).chain([&list.outside]) {
            if let Outside::Terrain(name) = outside {
                self.validate_terrain(name)?;
            }
        }
        for rule in &list.rules {
            self.validate_rule(list, rule).within(|| format!("rule \"{}\"", rule.name))?;
        }
        Ok(())
    }

    fn validate_rule(&self, list: &RuleList, rule: &Rule) -> Result<()> {
        ensure!(rule.mask.max(rule.matches) <= Rule::ALL_BITS, "mask and match must be from 0 to 511");
        ensure!(
            rule.tests.len().max(rule.outputs.len()) <= MAX_PARTS,
            "it has more tests or outputs than the limit of {MAX_PARTS}"
        );
        for test in &rule.tests {
            ensure!(test.at.reach() <= MAX_PATTERN_REACH, "the test at {} is outside a 9×9 pattern", test.at);
            self.validate_values(test.source.as_ref().unwrap_or(&list.source), &test.values)?;
        }
        if let Some(name) = &rule.group {
            ensure!(self.groups.iter().any(|group| group.name == *name), "there is no group \"{name}\"");
        }
        ensure!((0.0..=1.0).contains(&rule.gates.chance), "chance must be from 0 to 1");
        if let Some(noise) = rule.gates.noise {
            ensure!((1..=MAX_PERIOD).contains(&noise.scale), "noise scale must be from 1 to {MAX_PERIOD}");
            ensure!((0.0..=1.0).contains(&noise.above), "the noise threshold must be from 0 to 1");
        }
        if let Some(modulo) = rule.gates.modulo {
            let periods = [modulo.every.width, modulo.every.height];
            ensure!(
                periods.iter().all(|period| (1..=MAX_PERIOD).contains(period))
                    && modulo.offset.reach() <= MAX_PERIOD,
                "a modulo must be from 1 to {MAX_PERIOD}, and its offset within that"
            );
        }
        rule.outputs.iter().try_for_each(validate_output)
    }

    /// For each layer that rules write, how many such layers must be finished before it, one after another.
    pub(super) fn layer_depths(&self) -> Result<BTreeMap<&str, usize>> {
        let mut reads = DiGraphMap::<&str, ()>::new();
        for list in &self.lists {
            let own_sources =
                list.enabled_rules().flat_map(|rule| &rule.tests).filter_map(|test| test.source.as_ref());
            let layers =
                own_sources.chain([&list.source]).filter(|source| matches!(source, Source::Layer(_)));
            let read: BTreeSet<_> = layers.map(Source::name).collect();
            for output in list.enabled_rules().flat_map(|rule| &rule.outputs) {
                reads.add_node(&output.layer);
                for layer in &read {
                    reads.add_edge(&output.layer, layer, ());
                }
            }
        }
        let mut depths = BTreeMap::new();
        // Components come out with what a layer reads before the layer.
        for mut cycle in tarjan_scc(&reads) {
            cycle.sort_unstable();
            let layer = cycle[0];
            ensure!(cycle.len() == 1, "layers \"{}\" read each other in a cycle", cycle.join("\" and \""));
            ensure!(!reads.contains_edge(layer, layer), "layer \"{layer}\" is read by a list that writes it");
            let depth = reads.neighbors(layer).map(|read| depths[read] + 1).max().unwrap_or(0);
            depths.insert(layer, depth);
        }
        Ok(depths)
    }
}

impl LayerSpec {
    pub fn validate(&self) -> Result<()> {
        let name = &self.name;
        ensure!((0.0..=1.0).contains(&self.opacity), "the opacity of layer \"{name}\" must be from 0 to 1");
        ensure!(
            self.offset.reach() <= MAX_LAYER_OFFSET,
            "the offset of layer \"{name}\" must be within {MAX_LAYER_OFFSET} pixels"
        );
        Ok(())
    }
}

fn validate_output(output: &Output) -> Result<()> {
    ensure!(
        output.at.reach() <= MAX_OUTPUT_REACH,
        "the output at {} is more than {MAX_OUTPUT_REACH} cells away",
        output.at
    );
    ensure!(
        output.offset.reach().max(output.jitter.reach()) <= MAX_PIXEL_OFFSET,
        "offset and jitter must be within {MAX_PIXEL_OFFSET} pixels"
    );
    ensure!(output.jitter.x >= 0 && output.jitter.y >= 0, "jitter cannot be negative");
    ensure!(
        (1..=MAX_PARTS).contains(&output.variants.len()),
        "an output needs from 1 to {MAX_PARTS} variants"
    );
    ensure!(
        output.variants.iter().all(|variant| (1..=MAX_WEIGHT).contains(&variant.weight)),
        "weights must be from 1 to {MAX_WEIGHT}"
    );
    Ok(())
}
