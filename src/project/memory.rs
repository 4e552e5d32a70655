//! An estimate of the memory that one snapshot of a project holds and another does not share.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::entity::Entity;
use super::entity_list::Entities;
use super::layer::{Layer, TileLayer};
use super::level::Level;
use super::model::Project;
use super::stamp::Stamp;
use super::strata::TerrainLayer;
use super::template::{Template, TemplateTile};
use crate::field::Field;
use crate::grid::{Cell, Rect};
use crate::rules::{Placement, Rule, RuleSet, Slot, Test};
use crate::tileset::{Images, Picture, TileInfo, Tileset};

impl Project {
    /// About how many bytes would be freed if this snapshot were dropped while `other` is still held.
    /// It counts what can grow large, and costs about as much as comparing the two.
    pub(super) fn bytes_not_in(&self, other: &Self) -> usize {
        let mut bytes = size_of_val(self.levels.as_slice());
        let other_levels: HashMap<_, _> =
            other.levels.iter().map(|level| (level.outline().id, level)).collect();
        for level in &self.levels {
            match other_levels.get(&level.outline().id) {
                Some(other) if Arc::ptr_eq(level, other) => {}
                other => bytes += level_bytes(level, other.map(|other| &****other)),
            }
        }
        for stamp in &self.stamps {
            if !other.stamps.iter().any(|other| Arc::ptr_eq(stamp, other)) {
                bytes += stamp_bytes(stamp);
            }
        }
        if !Arc::ptr_eq(&self.templates, &other.templates) {
            bytes += self.templates.iter().map(template_bytes).sum::<usize>();
        }
        if !Arc::ptr_eq(&self.tilesets, &other.tilesets) {
            bytes += self.tilesets.iter().map(|own| tileset_bytes(own, other.tileset(own.id))).sum::<usize>();
        }
        if !Arc::ptr_eq(&self.rules, &other.rules) {
            bytes += rule_set_bytes(&self.rules, &other.rules);
        }
        bytes
    }
}

fn level_bytes(level: &Level, other: Option<&Level>) -> usize {
    let mut bytes = size_of::<Level>() + size_of_val(level.layers.as_slice());
    if other.is_none_or(|other| !Arc::ptr_eq(&level.plan, &other.plan)) {
        bytes += level.plan.rooms.len() * size_of::<Rect>() + size_of_val(level.plan.links.as_slice());
    }
    if other.is_none_or(|other| !Arc::ptr_eq(&level.stranded, &other.stranded)) {
        bytes += level.stranded.len() * size_of::<Cell>();
    }
    for terrain in &level.terrains {
        bytes += terrain_bytes(terrain, other.and_then(|other| other.terrain(&terrain.name)));
    }
    let no_entities = Entities::default();
    for layer in &level.layers {
        let other = other.and_then(|other| other.layer(layer.id));
        if let Some(tiles) = layer.tiles() {
            bytes += tile_layer_bytes(tiles, other.and_then(Layer::tiles));
        }
        let unshared = layer.entities().unshared(other.map_or(&no_entities, Layer::entities));
        bytes += unshared.into_iter().map(entity_bytes).sum::<usize>();
    }
    bytes
}

fn terrain_bytes(terrain: &TerrainLayer, other: Option<&TerrainLayer>) -> usize {
    terrain.generated().bytes_not_in(other.map(TerrainLayer::generated))
        + terrain.painted().bytes_not_in(other.map(TerrainLayer::painted))
        + terrain.cells().bytes_not_in(other.map(TerrainLayer::cells))
}

fn tile_layer_bytes(tiles: &TileLayer, other: Option<&TileLayer>) -> usize {
    let strata = &tiles.strata;
    let mut bytes = strata.generated().bytes_not_in(other.map(|other| other.strata.generated()))
        + strata.painted().bytes_not_in(other.map(|other| other.strata.painted()));
    if !strata.merged().chunks().is_same(strata.painted().chunks()) {
        bytes += strata.merged().bytes_not_in(other.map(|other| other.strata.merged()));
    }
    let anchors = tiles.imported.anchors_not_shared_with(other.map(|other| &other.imported));
    bytes + anchors * size_of::<(Cell, Vec<Placement>, Placement)>()
}

fn entity_bytes(entity: &Entity) -> usize {
    let mut bytes = size_of::<Entity>() + size_of_val(entity.shape.points());
    for (name, field) in &entity.fields {
        bytes += size_of::<(String, Field)>() + name.len();
        for item in field.items() {
            bytes += size_of::<Field>();
            if let Field::Text(text) | Field::Multiline(text) | Field::File(text) = item {
                bytes += text.len();
            }
        }
    }
    bytes
}

fn stamp_bytes(stamp: &Stamp) -> usize {
    let terrain: usize = stamp.terrains.iter().map(|(_, grid)| grid.bytes_not_in(None)).sum();
    let tiles: usize = stamp.tiles.iter().map(|(_, grid)| grid.bytes_not_in(None)).sum();
    terrain + tiles + stamp.entities.iter().map(entity_bytes).sum::<usize>()
}

fn template_bytes(template: &Template) -> usize {
    template.ground.len()
        + size_of_val(template.terrains.as_slice())
        + template.tiles.len() * size_of::<TemplateTile>()
        + template.entities.iter().map(entity_bytes).sum::<usize>()
}

fn tileset_bytes(tileset: &Tileset, other: Option<&Tileset>) -> usize {
    let mut bytes = size_of::<Tileset>();
    if other.is_none_or(|other| !Arc::ptr_eq(&tileset.tiles, &other.tiles)) {
        bytes += tileset.tiles.len() * size_of::<TileInfo>();
    }
    if let Images::Collection(pictures) = &tileset.images
        && other.is_none_or(|other| other.images != tileset.images)
    {
        bytes += pictures.len() * size_of::<Picture>();
    }
    bytes
}

fn rule_set_bytes(rules: &RuleSet, other: &RuleSet) -> usize {
    let mut bytes = rules.slots.iter().map(|slot| size_of::<Slot>() + 3 * slot.name.len()).sum();
    let other_rules: HashSet<_> = other.rules().map(std::ptr::from_ref).collect();
    for rule in rules.rules() {
        bytes += size_of::<Arc<Rule>>();
        if !other_rules.contains(&std::ptr::from_ref(rule)) {
            bytes += size_of::<Rule>()
                + rule.tests.len() * size_of::<Test>()
                + size_of_val(rule.outputs.as_slice());
        }
    }
    bytes
}
