//! Lifts one level.
//!
//! First it builds the level as the companion knows it, at the size that it was saved with and without what the
//! map holds. Then it fits that to the map as it is now, and takes the map's tiles and objects.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::entities::take_entities;
use super::frame::{Frame, find_frame};
use super::hand_work::{Drawn, mask_of, take_hand_work};
use super::map::{MapLayer, sort_layers};
use super::terrains::{new_terrain_codes, read_terrains, take_terrains};
use crate::error::{Context, Result};
use crate::field::Reference;
use crate::formats::companion::file::LevelEntry;
use crate::formats::companion::host::Host;
use crate::formats::companion::members::{
    change_references_within, from_value, patched_layer, patched_level, to_value,
};
use crate::formats::companion::names::named_by;
use crate::formats::companion::opening::Parts;
use crate::formats::companion::patch::Patch;
use crate::formats::native::parts::{LayerFile, Reader, entities_model, read_tiles};
use crate::formats::shared::Report;
use crate::grid::{Cell, Grid};
use crate::id::LevelId;
use crate::names::unused;
use crate::project::{Layer, LayerContent, LazyLevel, Level, Project, TileStrata};

#[derive(Clone, Copy)]
pub struct LevelLifter<'a> {
    /// The lifted definitions.
    pub project: &'a Project,
    /// The project as it was read.
    pub baseline: &'a Project,
    pub host: &'a Host,
    /// Whether the rules have taken on the names that colleagues gave to layers.
    pub follows_renames: bool,
    /// The ids of the layers that are parts in any level of an LDtk project.
    pub all_parts: &'a HashSet<u32>,
}

impl LevelLifter<'_> {
    pub fn lift(
        self,
        map: &Arc<LazyLevel>,
        entry: Option<&LevelEntry>,
        reader: &mut Reader,
        report: &mut Report,
    ) -> Result<(Arc<LazyLevel>, Parts)> {
        let written = self.project.rules.written_layers();
        let has_rules =
            self.host.is_tiled() && map.layers.iter().any(|layer| written.contains(layer.name.as_str()));
        let has_new_codes = !new_terrain_codes(&self.baseline.rules, &self.project.rules).is_empty();
        let entry = match entry {
            Some(entry) => with_id(entry, map.id)?,
            None if has_rules || (has_new_codes && !self.host.is_tiled()) || !self.all_parts.is_empty() => {
                LevelEntry { size: map.size.into(), ..LevelEntry::default() }
            }
            None => return Ok((map.clone(), Parts::new())),
        };
        let layers = sort_layers(map, &entry, self.all_parts, self.host);
        self.note_lost_layers(map, &entry, &layers, report);
        let mut level = self.as_saved(map, &entry, &layers, reader)?;
        let frame = find_frame(self.project, &level, map, &entry, &layers, self.host)?;
        fit(&mut level, map, &entry, frame)?;
        take_terrains(&mut level, map, &entry, (self.baseline, self.project), self.host);
        take_entities(&mut level, map, &entry, frame, (self.baseline, self.host), report)?;
        let drawn = self.take_tiles(&mut level, &layers, frame, &written);
        let cell_count = take_hand_work(self.project, &mut level, drawn, self.host)?;
        if cell_count > 0 && frame.origin != frame.bounds.min {
            report.note(format!(
                "\"{}\" has grown or shrunk at its top or left, so its rules pick other variants. {cell_count} \
                 cell(s) keep the map's tiles as hand work",
                map.name
            ));
        }
        level.tell_entities_apart();
        level.validate()?;
        level.gather_groups();
        let parts =
            layers.iter().map(|sorted| (sorted.layer.id, sorted.parts.iter().map(|part| part.id).collect()));
        Ok((if level == ***map { map.clone() } else { level.shared() }, parts.collect()))
    }

    fn note_lost_layers(self, map: &Level, entry: &LevelEntry, layers: &[MapLayer], report: &mut Report) {
        for lost in &entry.layers {
            let is_there = layers.iter().any(|sorted| sorted.entry.is_some_and(|found| found.id == lost.id));
            if !is_there && self.project.rules.rules().any(|rule| rule.writes_to(&lost.name)) {
                report.note(format!(
                    "rules write to layer \"{}\", which \"{}\" no longer has",
                    lost.name, map.name
                ));
            }
        }
    }

    /// The level at its saved size, with only what the companion holds on its layers.
    fn as_saved(
        self,
        map: &Level,
        entry: &LevelEntry,
        layers: &[MapLayer],
        reader: &mut Reader,
    ) -> Result<Level> {
        let mut level = Level { size: entry.size.into(), ..patched_level(map, &entry.changes)? };
        level.validate_measures()?;
        let named = named_by(&self.project.rules.lists);
        let no_changes = Patch::default();
        for MapLayer { layer, entry, .. } in layers {
            let place = || format!("layer \"{}\"", layer.name);
            let changes = entry.map_or(&no_changes, |entry| &entry.changes);
            let mut lifted = patched_layer(layer, changes, &level).within(place)?;
            let Some(entry) = entry else {
                level.layers.push(lifted);
                continue;
            };
            if !self.follows_renames && named.contains(&entry.name) {
                lifted.name.clone_from(&entry.name);
            }
            let size = level.size_of(&lifted);
            if let Some(tiles) = lifted.tiles_mut() {
                let generated = read_tiles(&entry.generated, size, &reader.tiles).within(place)?;
                let painted = read_tiles(&entry.painted, size, &reader.tiles).within(place)?;
                tiles.strata = TileStrata::new(generated, painted);
            }
            if let Some(entities) = lifted.entities_mut() {
                let files = entry.entities.iter().cloned().map(from_value).collect::<Result<_>>()?;
                entities.extend(entities_model(files, reader).within(place)?);
            }
            level.layers.push(lifted);
        }
        for value in &entry.further_layers {
            let mut layer = from_value::<LayerFile>(value.clone())?.into_model(&level, reader)?;
            if level.layer(layer.id).is_some() {
                layer.id = level.unused_layer_id(&layer.name);
            }
            level.layers.push(layer);
        }
        put_in_order(&mut level.layers, &entry.layer_order);
        tell_layers_apart(&mut level.layers, layers);
        level.terrains = read_terrains(&level, entry, &self.project.rules)?;
        Ok(level)
    }

    /// Gives each tile layer the map's tiles that are known to be hand work. Returns what the map shows on those
    /// layers whose other tiles have to be compared with what the rules place.
    fn take_tiles(
        self,
        level: &mut Level,
        layers: &[MapLayer],
        frame: Frame,
        written: &BTreeSet<&str>,
    ) -> Vec<Drawn> {
        let mut all_drawn = Vec::new();
        let written_by_ldtk = self.baseline.rules.written_layers();
        for sorted in layers {
            let Ok(index) = level.layer_index(sorted.layer.id) else { continue };
            let size = level.size_of(&level.layers[index]);
            let is_written = written.contains(level.layers[index].name.as_str());
            let Some(mut drawn) = Drawn::of(sorted, size, frame.bounds.min) else { continue };
            let Some(tiles) = level.layers[index].tiles_mut() else { continue };
            let mask = sorted.entry.and_then(|entry| entry.by_hand.as_ref());
            let mut painted = if mask.is_some() { Grid::new(size) } else { drawn.lowest.clone() };
            for cell in mask.into_iter().flat_map(mask_of) {
                let cell = cell + frame.origin - frame.bounds.min;
                painted.set(cell, drawn.lowest.get(cell));
            }
            for (cell, paint) in tiles.strata.painted().filled() {
                painted.set(cell, paint);
            }
            let has_own_tiles =
                mask.is_some() || !sorted.parts.is_empty() || !tiles.strata.merged().is_blank();
            tiles.strata = TileStrata::new(tiles.strata.generated().clone(), painted);
            let is_run_by_ldtk = written_by_ldtk.contains(sorted.layer.name.as_str());
            if mask.is_some() && !is_run_by_ldtk {
                drawn.add_stacks_of(sorted.layer);
            } else if let Some(as_read) = sorted.layer.tiles().filter(|_| tiles.imported.is_empty()) {
                tiles.imported = as_read.imported.clone();
            }
            drawn.is_comparable =
                !is_run_by_ldtk && (!self.host.is_tiled() || tiles.grid.cell_size.is_none());
            let may_differ = if self.host.is_tiled() {
                is_written || has_own_tiles
            } else {
                has_own_tiles && !sorted.is_as_saved()
            };
            if may_differ && (drawn.is_comparable || (is_run_by_ldtk && mask.is_some())) {
                all_drawn.push(drawn);
            }
        }
        all_drawn
    }
}

/// A map's id follows from its name, so references within a map that was renamed need the new one.
fn with_id(entry: &LevelEntry, id: LevelId) -> Result<LevelEntry> {
    let saved_id = LevelId::named(&entry.id);
    if saved_id == id {
        return Ok(entry.clone());
    }
    let mut value = to_value(entry)?;
    change_references_within(&mut value, &|old| {
        if old.level == saved_id { Reference { level: id, ..old } } else { old }
    });
    from_value(value)
}

/// A layer that `order` does not name stays directly above the one that is below it.
fn put_in_order(layers: &mut Vec<Layer>, order: &[String]) {
    let mut rank = None;
    let mut ranked = Vec::new();
    for layer in layers.drain(..) {
        rank = order.iter().position(|name| *name == layer.name).or(rank);
        ranked.push((rank, layer));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    layers.extend(ranked.into_iter().map(|(_, layer)| layer));
}

/// A colleague's new layer gives way if it has a name that another has in Warren.
fn tell_layers_apart(layers: &mut [Layer], sorted: &[MapLayer]) {
    let is_unknown =
        |layer: &Layer| sorted.iter().any(|sorted| sorted.layer.id == layer.id && sorted.entry.is_none());
    let mut by_rank: Vec<_> = layers.iter_mut().collect();
    by_rank.sort_by_key(|layer| is_unknown(layer));
    let mut names = HashSet::new();
    for layer in by_rank {
        layer.name = unused(&layer.name, |name| names.contains(name));
        names.insert(layer.name.clone());
    }
}

/// Resizes the level as it was saved to the bounds that it has in the map now.
fn fit(level: &mut Level, map: &Level, entry: &LevelEntry, frame: Frame) -> Result<()> {
    let bounds = frame.bounds.moved(-frame.origin);
    if bounds != level.size.rect() {
        // The points in its fields are as the map has them.
        let fields = level.fields.clone();
        level.resize(bounds)?;
        level.fields = fields;
    }
    let shift = map.projection().corner_of_part(frame.bounds);
    level.position = entry.position.map_or(map.position + shift, Into::into);
    level.parallax_origin = map.parallax_origin - shift.to_f64();
    if frame.bounds.min != Cell::ZERO {
        for layer in level.layers.iter_mut().filter(|layer| matches!(layer.content, LayerContent::Image(_))) {
            layer.style.offset -= shift;
        }
    }
    Ok(())
}
