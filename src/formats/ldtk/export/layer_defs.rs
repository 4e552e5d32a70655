//! Writing the stack's layer definitions, once every level is in it.

use serde_json::json;

use super::exporter::Exporter;
use super::field_defs::ExportedField;
use super::int_grid::IntGrid;
use super::stack::{Definition, Stack};
use crate::formats::ldtk::identifier::{IdentifierStyle, Name};
use crate::formats::ldtk::schema::LayerType;
use crate::formats::shared::Members;
use crate::id::LayerId;

impl<'a> Exporter<'a> {
    /// Adds the values of each terrain layer that is painted or read.
    pub fn add_int_grids(&self, stack: &mut Stack<'a>) {
        let project = self.project;
        let painted =
            project.levels.iter().flat_map(|level| &level.terrains).map(|terrain| terrain.name.as_str());
        let read = project.rules.lists.iter().map(|list| list.source.name());
        for name in painted.chain(read) {
            if !stack.int_grids.contains_key(name) {
                let def = stack.defs.iter().find(|def| def.terrain.as_deref() == Some(name));
                let imported = def.and_then(|def| def.imported.as_deref().zip(self.metadata.layer(def.id)));
                stack.int_grids.insert(name.into(), IntGrid::of(project, name, self.metadata, imported));
            }
        }
    }

    /// Names and numbers the definitions, and returns them with the top one first.
    pub fn layer_defs(&mut self, stack: &mut Stack, level_fields: &[ExportedField]) -> Vec<Members> {
        let read_by_rules: Vec<_> =
            stack.defs.iter().filter_map(|def| Some(def.rules.as_ref()?.source.clone())).collect();
        stack.defs.retain(|def| {
            def.is_needed || def.terrain.as_ref().is_some_and(|name| read_by_rules.contains(name))
        });
        self.name_layers(stack);
        for index in 0..stack.defs.len() {
            self.number_layer(index, stack);
        }
        let mut defs = Vec::new();
        for def in stack.defs.iter().rev() {
            defs.push(self.layer_def(def, stack, level_fields));
        }
        defs
    }

    /// Each layer's first definition is named before any second one, so that it gets the layer's own name.
    fn name_layers(&mut self, stack: &mut Stack) {
        let mut order: Vec<_> = (0..stack.defs.len()).collect();
        order.sort_by_key(|&index| stack.defs[index].key.number);
        let wanted_name = |def: &Definition| match def.key.number {
            0 => def.key.name.clone(),
            number => format!("{}_{}", def.key.name, number + 1),
        };
        let wanted: Vec<_> = order.iter().map(|&index| wanted_name(&stack.defs[index])).collect();
        let names = order.iter().zip(&wanted).map(|(&index, name)| {
            let def = &stack.defs[index];
            Name::new(name, def.imported.is_some() && def.id == LayerId::named(name))
        });
        for (&index, identifier) in order.iter().zip(self.identifiers(names.collect())) {
            stack.defs[index].identifier = identifier;
        }
    }

    /// A new definition takes over the one that an earlier save made for it, unless that has become a layer itself.
    fn number_layer(&mut self, index: usize, stack: &mut Stack) {
        let def = &stack.defs[index];
        let namesake = LayerId::named(&def.identifier);
        let is_free = self.is_in_place() && stack.defs.iter().all(|other| other.origin != Some(namesake));
        let has_same_type = |earlier: &Members| earlier.get("__type") == Some(&json!(def.key.kind));
        let takes_over = is_free && self.metadata.layer(namesake).is_some_and(has_same_type);
        let origin = def.origin.or(takes_over.then_some(namesake));
        let is_alike = |other: &&Definition| other.id == def.id && other.key.number == def.key.number;
        let alike_below = stack.defs[..index].iter().filter(is_alike).count();
        let key = format!("layer {} {:?} {} {alike_below}", def.id, def.key.kind, def.key.number);
        stack.defs[index].uid = self.uids.of(key, origin.and_then(|id| self.metadata.layer(id)));
        stack.defs[index].origin = origin;
    }

    fn layer_def(&mut self, def: &Definition, stack: &Stack, level_fields: &[ExportedField]) -> Members {
        let int_grid = def.terrain.as_ref().and_then(|name| stack.int_grids.get(name));
        // A value's identifier keeps its letter case in every style.
        let values =
            int_grid.map(|grid| grid.value_defs(&self.identifiers_in(IdentifierStyle::Free, grid.names())));
        let [parallax_x, parallax_y] = def.style.parallax.map(parallax_factor);
        let rule_groups: Vec<_> =
            def.rules.iter().flat_map(|rules| &rules.groups).map(|group| &group.def).collect();
        let [pivot_x, pivot_y] = def.imported.as_ref().map_or([0.0; 2], |file| file.tile_pivot());
        let biome_field = def.imported.as_ref().and_then(|file| file.biome_field_uid);
        let own = json!({
            "__type": def.key.kind,
            "type": def.key.kind,
            "identifier": def.identifier,
            "uid": def.uid,
            "gridSize": def.key.grid,
            "displayOpacity": def.style.opacity,
            "pxOffsetX": def.key.offset.x,
            "pxOffsetY": def.key.offset.y,
            "parallaxFactorX": parallax_x,
            "parallaxFactorY": parallax_y,
            "tilePivotX": pivot_x,
            "tilePivotY": pivot_y,
            "biomeFieldUid": biome_field.filter(|&uid| level_fields.iter().any(|field| field.def["uid"] == uid)),
            "intGridValues": values.unwrap_or_default(),
            "intGridValuesGroups": int_grid.map(IntGrid::group_defs).unwrap_or_default(),
            "tilesetDefUid": def.entry.map(|index| self.atlas.entries[index].uid),
            "autoSourceLayerDefUid": source_uid(def, stack),
            "autoTilesKilledByOtherLayerUid": blocker_uid(def, stack),
            "autoRuleGroups": rule_groups,
        });
        self.defaults.complete("layer", def.origin.and_then(|id| self.metadata.layer(id)), own)
    }
}

/// LDtk's factor is 0 where Warren's speed is 1. Six decimals are enough, and hide the subtraction's error.
fn parallax_factor(speed: f64) -> f64 {
    ((1.0 - speed).clamp(-1.0, 1.0) * 1e6).round() / 1e6
}

/// The uid of the `IntGrid` that an auto layer reads.
fn source_uid(def: &Definition, stack: &Stack) -> Option<u32> {
    let source = match &def.rules {
        Some(rules) if def.key.kind == LayerType::AutoLayer => {
            stack.defs.iter().find(|other| other.terrain.as_ref() == Some(&rules.source))
        }
        _ => stack.imported_with_uid(def.imported.as_ref()?.auto_source_layer_def_uid),
    };
    Some(source?.uid)
}

/// The uid of the tile layer under whose tiles the rules place none.
fn blocker_uid(def: &Definition, stack: &Stack) -> Option<u32> {
    if let Some(file) = &def.imported {
        return Some(stack.imported_with_uid(file.auto_tiles_killed_by_other_layer_uid)?.uid);
    }
    let rules = def.rules.as_ref()?;
    let name = match &rules.blocker {
        Some(name) => name,
        // The layer's own hand work lies on a definition above, and holds the rules back as it does in Warren.
        None if rules.is_rewritten => &def.key.name,
        None => return None,
    };
    Some(stack.defs.iter().find(|other| other.key.kind == LayerType::Tiles && other.key.name == *name)?.uid)
}
