//! Writing the stack's layer definitions, once every level is in it.

use serde_json::json;

use super::exporter::Exporter;
use super::int_grid::IntGrid;
use super::stack::{Definition, Stack};
use crate::formats::ldtk::schema::LayerType;
use crate::formats::shared::Members;
use crate::names::unused;

impl Exporter<'_> {
    /// Names and numbers the definitions, and returns them with the top one first.
    pub fn layer_defs(&mut self, stack: &mut Stack) -> Vec<Members> {
        let read_by_rules: Vec<_> =
            stack.defs.iter().filter_map(|def| Some(def.rules.as_ref()?.source.clone())).collect();
        stack.defs.retain(|def| {
            def.is_needed || def.terrain.as_ref().is_some_and(|name| read_by_rules.contains(name))
        });

        // Each layer's first definition is named before any second one, so that it gets the layer's own name.
        let mut order: Vec<_> = (0..stack.defs.len()).collect();
        order.sort_by_key(|&index| stack.defs[index].key.number);
        for index in order {
            let name =
                unused(&stack.defs[index].key.name, |name| stack.defs.iter().any(|def| def.name == name));
            stack.defs[index].uid = self.uids.of(format!("layer {name}"), self.layer_metadata(&name));
            stack.defs[index].name = name;
        }
        stack.defs.iter().rev().map(|def| self.layer_def(def, stack)).collect()
    }

    fn layer_def(&self, def: &Definition, stack: &Stack) -> Members {
        let int_grid = def.terrain.as_ref().map(|name| &stack.int_grids[name]);
        let [parallax_x, parallax_y] = def.style.parallax.map(parallax_factor);
        let rule_groups: Vec<_> =
            def.rules.iter().flat_map(|rules| &rules.groups).map(|group| &group.def).collect();
        let own = json!({
            "__type": def.key.kind,
            "type": def.key.kind,
            "identifier": def.name,
            "uid": def.uid,
            "gridSize": def.key.grid,
            "displayOpacity": def.style.opacity,
            "pxOffsetX": def.key.offset.x,
            "pxOffsetY": def.key.offset.y,
            "parallaxFactorX": parallax_x,
            "parallaxFactorY": parallax_y,
            "tilePivotX": 0,
            "tilePivotY": 0,
            "biomeFieldUid": null,
            "intGridValues": int_grid.map(IntGrid::value_defs).unwrap_or_default(),
            "intGridValuesGroups": int_grid.map(IntGrid::group_defs).unwrap_or_default(),
            "tilesetDefUid": def.entry.map(|index| self.atlas.entries[index].uid),
            "autoSourceLayerDefUid": source_uid(def, stack),
            "autoTilesKilledByOtherLayerUid": blocker_uid(def, stack),
            "autoRuleGroups": rule_groups,
        });
        self.defaults.complete("layer", self.layer_metadata(&def.name), own)
    }
}

/// LDtk's factor is 0 where Warren's speed is 1. Six decimals are enough, and hide the subtraction's error.
fn parallax_factor(speed: f64) -> f64 {
    ((1.0 - speed).clamp(-1.0, 1.0) * 1e6).round() / 1e6
}

/// The uid of the `IntGrid` that an auto layer reads.
fn source_uid(def: &Definition, stack: &Stack) -> Option<u32> {
    if def.key.kind != LayerType::AutoLayer {
        return None;
    }
    let source = &def.rules.as_ref()?.source;
    Some(stack.defs.iter().find(|other| other.terrain.as_ref() == Some(source))?.uid)
}

/// The uid of the tile layer under whose tiles the rules place none.
fn blocker_uid(def: &Definition, stack: &Stack) -> Option<u32> {
    let rules = def.rules.as_ref()?;
    let name = match &rules.blocker {
        Some(name) => name,
        // The layer's own hand work lies on a definition above, and holds the rules back as it does in Warren.
        None if rules.is_translated => &def.key.name,
        None => return None,
    };
    Some(stack.defs.iter().find(|other| other.key.kind == LayerType::Tiles && other.key.name == *name)?.uid)
}
