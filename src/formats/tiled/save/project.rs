//! Saves a plain project into the files that it was read from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::differences::Differences;
use super::map::{MapSaver, StoredMap};
use super::new_ids::stored_layer_id;
use super::new_map::write_map;
use super::output::Output;
use super::tileset_ids::number_tilesets;
use super::tileset_list::tiles_of;
use super::tilesets::TilesetSaver;
use super::{project_file, world};
use crate::error::{Context, Result};
use crate::formats::shared::{Changes, Report};
use crate::formats::tiled::handed_out::NewFile;
use crate::formats::tiled::numbering::TilesetEntry;
use crate::formats::tiled::object_templates::ObjectTemplate;
use crate::formats::tiled::source::{MapSource, Source};
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{Level, Project};
use crate::tileset::Tile;

impl Source {
    /// Adds to `changes` how the files must differ from their state at the opening, in order to hold `project`, which
    /// must be plain. It writes nothing. Returns the source for the next save.
    pub fn save(&self, project: &Project, changes: &mut Changes, report: &mut Report) -> Result<Self> {
        let mut output = Output { changes, report, handed_out: (*self.handed_out).clone() };
        let opened: BTreeMap<_, _> = self.baseline.levels.iter().map(|level| (level.id, level)).collect();
        let mut placed = BTreeMap::new();
        for level in &project.levels {
            let opened = opened.get(&level.id).copied();
            if opened != Some(level) {
                placed.insert(level.id, tiles_of(level, opened.map(|opened| &***opened), self));
            }
        }
        let mut differences = Differences::between(&self.baseline, project);
        let mut new_tiles: BTreeSet<_> = placed.values().flatten().copied().collect();
        for template in
            ObjectTemplate::all(project).filter(|template| differences.templates.contains(template.file))
        {
            new_tiles.extend(template.entity.sprite.own().map(Tile::unflipped));
        }
        let ids = number_tilesets(self, project, &new_tiles, &output);
        let is_renumbered = |id| ids.get(id).is_some_and(|ids| ids.numbering != self.tilesets[id].numbering);
        differences.tilesets.extend(self.tilesets.keys().filter(|&id| is_renumbered(id)));
        let tilesets = TilesetSaver { source: self, project, ids: &ids, differences: &differences };
        tilesets.save_files(&mut output)?;
        let with_templates = tilesets.save_templates(&mut output)?;
        let tilesets = TilesetSaver { source: &with_templates, ..tilesets };

        let mut new_paths = BTreeMap::new();
        let no_tiles = BTreeSet::new();
        for level in &project.levels {
            let is_edited = placed.contains_key(&level.id);
            let placed = placed.get(&level.id).unwrap_or(&no_tiles);
            let (Some(map), Some(opened)) = (self.maps.get(&level.id), opened.get(&level.id)) else {
                let path =
                    output.path_for(NewFile::Map(level.id), &world::new_map_path(self, level, &new_paths)?);
                write_map(tilesets, level, placed, &path, &mut output).in_file(&path)?;
                new_paths.insert(level.id, path);
                continue;
            };
            if is_edited || self.handed_out.maps.contains_key(&level.id) || is_reached(tilesets, map, level) {
                let saver =
                    MapSaver { tilesets, stored: StoredMap::of(map, opened), level, placed, model: None };
                let text = saver.save(&mut output).in_file(&map.file.path)?;
                output.changes.edit(&map.file, &text);
            }
        }
        world::save(self, project, &new_paths, output.changes, output.report)?;
        project_file::save(self, project, output.changes, output.report)?;
        Ok(Self { handed_out: Arc::new(output.handed_out), ..self.clone() })
    }

    /// The map of a level that was opened, or that a save has written since.
    pub fn map_path(&self, level: LevelId) -> Option<&Path> {
        match self.maps.get(&level) {
            Some(map) => Some(&map.file.path),
            None => self.handed_out.files.get(&NewFile::Map(level)).map(AsRef::as_ref),
        }
    }

    /// The id that a layer has in its map. The layers of maps from before Tiled 1.2 have none.
    pub fn layer_id(&self, level: LevelId, layer: LayerId) -> Option<u32> {
        let new = self.handed_out.maps.get(&level).and_then(|ids| ids.layers.get(&layer));
        new.copied().or_else(|| stored_layer_id(self.baseline.level(level)?.layer(layer)?))
    }

    /// The id that an entity's object has in its map, if it has one of its own. The entity must have been saved.
    pub fn object_id(&self, level: LevelId, entity: EntityId) -> Option<u32> {
        let new = self.handed_out.maps.get(&level).and_then(|ids| ids.objects.get(&entity));
        new.copied().or_else(|| (!self.maps.get(&level)?.made_up_ids.contains(&entity)).then_some(entity.0))
    }
}

/// Whether changed definitions reach the map of a level that is itself the same.
fn is_reached(tilesets: TilesetSaver, map: &MapSource, level: &Level) -> bool {
    let differences = tilesets.differences;
    let is_listed_anew = |entry: &TilesetEntry| {
        let Some(id) = entry.numbering.map(|numbering| numbering.tileset) else { return false };
        let stored = tilesets.source.tilesets.get(&id).map(|stored| (stored.numbering, stored.id_count));
        tilesets.ids.get(&id).map(|ids| (ids.numbering, ids.id_count)) != stored
    };
    let reaches_entry = |entry| is_listed_anew(entry) || tilesets.embedded_and_reached(entry).is_some();
    !differences.is_empty()
        && ((differences.enums && !level.fields.is_empty())
            || map.ids.entries.iter().any(reaches_entry)
            || level.layers.iter().any(|layer| differences.reach_layer(layer)))
}
