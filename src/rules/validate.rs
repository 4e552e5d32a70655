//! The conditions that a rule set must meet before the engine sees it.

use super::dependencies::layer_depths;
use super::limits::{
    MAX_LAYER_OFFSET, MAX_OUTPUT_REACH, MAX_PARTS, MAX_PATTERN_REACH, MAX_PIXEL_OFFSET, MAX_RULES, MAX_WEIGHT,
};
use super::look::LayerSpec;
use super::model::{Output, Outside, Rule, RuleList, RuleSet, Source, Value};
use crate::error::{Context, Result, ensure};
use crate::grid::Reach;
use crate::id::{SlotId, TerrainId};
use crate::names::{ensure_distinct, no_such};

impl RuleSet {
    pub fn validate(&self) -> Result<()> {
        let rule_count: usize = self.lists.iter().map(|list| list.rules.len()).sum();
        ensure!(
            rule_count.max(self.lists.len()) <= MAX_RULES,
            "there are more rules than the limit of {MAX_RULES}"
        );
        self.validate_terrains()?;
        ensure!(!self.slots.is_declared(""), "every slot needs a name");
        ensure_distinct("rule group", self.groups.iter().map(|group| &group.name))?;
        ensure_distinct("rule list", self.lists.iter().map(|list| &list.name))?;
        for group in &self.groups {
            for &biome in group.on_in.iter().chain(&group.off_in) {
                self.ensure_terrain_exists(biome).within(|| format!("group \"{}\"", group.name))?;
            }
        }
        for list in &self.lists {
            self.validate_list(list).within(|| format!("list \"{}\"", list.name))?;
        }
        layer_depths(self)?;
        Ok(())
    }

    /// Files and messages call a terrain's code its id.
    fn validate_terrains(&self) -> Result<()> {
        ensure_distinct("terrain", self.terrains.iter().map(|terrain| &terrain.name))?;
        ensure_distinct("terrain id", self.terrains.iter().map(|terrain| terrain.code.to_string()))?;
        ensure!(self.terrain_coded(0).is_none(), "terrain id 0 is kept for nothing");
        ensure_distinct("terrain uid", self.terrains.iter().map(|terrain| terrain.id.to_string()))
    }

    fn ensure_terrain_exists(&self, id: TerrainId) -> Result<()> {
        ensure!(self.terrain(id).is_some(), "it uses a terrain that is gone");
        Ok(())
    }

    fn ensure_slot_exists(&self, id: SlotId) -> Result<()> {
        ensure!(self.slots.get(id).is_some(), "it uses a slot that is gone");
        Ok(())
    }

    fn validate_values(&self, source: &Source, values: &[Value]) -> Result<()> {
        let reads_terrain = matches!(source, Source::Terrain(_));
        for value in values {
            match *value {
                Value::Terrain(id) => {
                    ensure!(reads_terrain, "it asks tile layer \"{}\" for a terrain", source.name());
                    self.ensure_terrain_exists(id)?;
                }
                Value::Slot(id) => {
                    ensure!(!reads_terrain, "it asks terrain layer \"{}\" for a slot", source.name());
                    self.ensure_slot_exists(id)?;
                }
                Value::Nothing | Value::Any | Value::Walkable | Value::Group(_) => {}
            }
        }
        Ok(())
    }

    fn validate_list(&self, list: &RuleList) -> Result<()> {
        self.validate_values(&list.source, &list.on)?;
        for outside in list.rules.iter().filter_map(|rule| rule.outside.as_ref()).chain([&list.outside]) {
            if let Outside::Terrain(id) = *outside {
                self.ensure_terrain_exists(id)?;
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
            let known = || self.groups.iter().map(|group| group.name.as_str());
            ensure!(known().any(|group| group == name), "{}", no_such("group", name, known()));
        }
        rule.gates.validate()?;
        for output in &rule.outputs {
            self.validate_output(output)?;
        }
        for &slot in &rule.opaque {
            self.ensure_slot_exists(slot)?;
        }
        Ok(())
    }

    fn validate_output(&self, output: &Output) -> Result<()> {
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
        for variant in &output.variants {
            ensure!((1..=MAX_WEIGHT).contains(&variant.weight), "weights must be from 1 to {MAX_WEIGHT}");
            if let Some(slot) = variant.slot {
                self.ensure_slot_exists(slot)?;
            }
        }
        Ok(())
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
