//! Lowers a project's levels and definitions.

use std::collections::HashSet;
use std::sync::Arc;

use super::art::{Art, CreatedImages};
use super::fields::FieldLowerer;
use super::level::LevelLowerer;
use crate::error::{Context, Result};
use crate::field::{FieldDef, Fields};
use crate::formats::companion::host::Host;
use crate::formats::companion::opening::Opening;
use crate::formats::shared::Changes;
use crate::formats::tiled::ObjectTemplate;
use crate::id::LevelId;
use crate::project::{Entity, EntityKind, Project, Stamp};
use crate::tileset::{Tile, Tileset};

/// The plain project for those levels of `project` that have a map. Only the `changed` ones are lowered, and the
/// others are as they were read. Images that Tiled needs are added to `changes`.
pub fn lower(
    project: &Project,

    changed: &HashSet<LevelId>,
    opening: &Opening,
    host: &Host,
    created: &mut CreatedImages,
    changes: &mut Changes,
) -> Result<Project> {
    let baseline = &opening.baseline;
    let holds_enums = host.tiled().is_some_and(|source| source.project_file.is_some());
    let folder = opening.store.definitions_folder()?;
    let fields = FieldLowerer { project, holds_enums, level: None, folder: &folder };
    let mut art = Art::new(project);
    let mut kinds = project.kinds.iter().map(|kind| lower_kind(kind, fields, baseline, host)).collect();
    let mut levels = Vec::new();
    for level in project.levels.iter().filter(|level| opening.has_file(level.id, host)) {
        let as_read = baseline.level_index(level.id).ok().map(|index| &baseline.levels[index]);
        if let Some(as_read) = as_read.filter(|_| !changed.contains(&level.id)) {
            levels.push(as_read.clone());
            continue;
        }
        let lowerer = LevelLowerer { project, level, opening, host, fields };
        let plain = lowerer.lower(&mut art, &mut kinds).within(|| format!("level \"{}\"", level.name))?;
        levels
            .push(as_read.filter(|as_read| ****as_read == plain).cloned().unwrap_or_else(|| plain.shared()));
    }
    // Objects that rules place, in maps that stay as they are, need their kinds too.
    for kind in baseline.kinds.iter().filter(|kind| opening.lifted.kind(kind.id).is_none()) {
        if kinds.iter().all(|own: &EntityKind| own.id != kind.id && own.name != kind.name) {
            kinds.push(kind.clone());
        }
    }
    let enums = if holds_enums { &project.enums } else { &baseline.enums };
    let stamps = lower_object_templates(project, baseline, fields);
    let mut plain =
        Project { kinds: Arc::new(kinds), enums: enums.clone(), stamps, levels, ..baseline.clone() };

    let has_new_tilesets = project.tilesets.iter().any(|tileset| baseline.tileset(tileset.id).is_none());
    let mut in_use = HashSet::new();
    if has_new_tilesets {
        let levels = plain.levels.iter().filter(|level| changed.contains(&level.id)).cloned().collect();
        in_use = Project { levels, ..plain.clone() }.tilesets_in_use();
    }
    let mut tilesets = Vec::new();
    for tileset in project.tilesets.iter() {
        let as_read = baseline.tileset(tileset.id);
        let as_opened = opening.lifted.tileset(tileset.id);
        let images = match as_read {
            Some(as_read) if as_opened.is_some_and(|opened| opened.images == tileset.images) => {
                as_read.images.clone()
            }
            None if !in_use.contains(&tileset.id) => continue,
            _ => art.as_files(tileset, &folder, created, changes)?,
        };
        tilesets.push(lower_tiles(Tileset { images, ..tileset.clone() }, as_read, fields, &mut art));
    }
    plain.tilesets = Arc::new(tilesets);
    Ok(plain)
}

/// The stamps that have a file of their own, with fields of the types that Tiled has.
fn lower_object_templates(project: &Project, baseline: &Project, fields: FieldLowerer) -> Vec<Arc<Stamp>> {
    let no_fields = Fields::new();
    let mut stamps = Vec::new();
    for template in ObjectTemplate::all(project) {
        let as_read =
            ObjectTemplate::in_file(baseline, template.file).map_or(&no_fields, |old| &old.entity.fields);
        let entity =
            Entity { fields: fields.lower(&template.entity.fields, as_read), ..template.entity.clone() };
        stamps.push(Arc::new(Stamp { entities: vec![entity], ..Stamp::clone(template.stamp) }));
    }
    stamps
}

/// A class has the kind's name and fields. Without a Tiled project, objects have the defaults themselves.
fn lower_kind(kind: &EntityKind, fields: FieldLowerer, baseline: &Project, host: &Host) -> EntityKind {
    let mut plain = EntityKind {
        id: kind.id,
        is_builtin: kind.is_builtin,
        is_class: kind.is_class,
        ..EntityKind::new(&kind.name)
    };
    if let Some(as_read) = baseline.kind(kind.id) {
        plain = EntityKind { name: plain.name, is_builtin: kind.is_builtin, ..as_read.clone() };
    }
    if host.has_class_for(kind) {
        let mut defaults = fields.lower(&kind.fields.defaults(), &plain.fields.defaults());
        let lowered = |def: &FieldDef| {
            Some(FieldDef { id: def.id, ..FieldDef::new(&def.name, defaults.remove(&def.name)?) })
        };
        plain.fields = kind.fields.iter().filter_map(lowered).collect();
    }
    plain
}

/// Tiled has no id for a tile that lies beyond its sheet, and so no settings for it, and no such frame.
fn lower_tiles(
    mut tileset: Tileset,
    as_read: Option<&Tileset>,
    fields: FieldLowerer,
    art: &mut Art,
) -> Tileset {
    if as_read.is_some_and(|as_read| as_read.tiles == tileset.tiles) {
        return tileset;
    }
    let id = tileset.id;
    let no_fields = Fields::new();
    Arc::make_mut(&mut tileset.tiles).retain(|&at, info| {
        let info_as_read = as_read.and_then(|as_read| as_read.tiles.get(&at));
        if info_as_read == Some(info) {
            return true;
        }
        let sheets = art.with(id);
        let is_on_sheet = |at| sheets.locate(Tile::new(id, at)).is_some();
        info.fields = fields.lower(&info.fields, info_as_read.map_or(&no_fields, |info| &info.fields));
        if info_as_read.is_none_or(|as_read| as_read.animation != info.animation) {
            info.animation.retain(|frame| is_on_sheet(frame.at));
        }
        info_as_read.is_some() || is_on_sheet(at)
    });
    tileset
}
