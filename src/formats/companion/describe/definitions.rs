//! Describes what belongs to no one level: rules, kinds, fields, tilesets, templates, stamps, sounds and exports.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::held::Describer;
use super::ldtk_fields::take_made_definitions;
use super::ldtk_names::is_respelling;
use super::ldtk_rules::{describe_rules, kept_lists};
use crate::dungeon::builtin_kind_name;
use crate::error::Result;
use crate::formats::companion::file::{Definitions, KindEntry, TilesetEntry, TilesetKey};
use crate::formats::companion::host::are_alike;
use crate::formats::companion::members::{of_fields, of_kind, of_tileset, tileset_value, to_value, without};
use crate::formats::companion::names::named_by;
use crate::formats::companion::patch::Patch;
use crate::formats::companion::tiles::terrain_names;
use crate::formats::native::parts::{ExportFile, RulesFile, StampFile, TemplateFile};
use crate::formats::shared::{imported_kind, reference};
use crate::id::KindId;
use crate::project::{EntityKind, Export, Stamp};
use crate::tileset::Tileset;

/// All but the tilesets, and the names of the layers that the companion's rules read or write.
pub fn describe_definitions(describer: Describer) -> Result<(Definitions, BTreeSet<String>)> {
    let Describer { project, host, held, opening, .. } = describer;
    let rules = &project.rules;
    let folder = opening.store.definitions_folder()?;
    let mut own = project.clone();
    if !host.is_tiled() {
        let as_read = Some(&*opening.baseline.level_fields);
        take_made_definitions(Arc::make_mut(&mut own.level_fields), &held.level_fields, as_read);
    }
    let mut definitions = Definitions {
        kinds: describe_kinds(describer)?,
        field_changes: describer.patch(of_fields(&own)?, of_fields(held)?),
        ..Definitions::default()
    };
    let mut named = named_by(&rules.lists);
    if !host.is_tiled() {
        definitions.rule_changes = describe_rules(rules, &held.rules, &opening.baseline.rules)?;
        let kept = kept_lists(&definitions.rule_changes);
        named = named_by(rules.lists.iter().filter(|list| kept.contains(&list.name)));
    } else if *rules != held.rules {
        definitions.rules = Some(to_value(&RulesFile::of(rules))?);
    }
    if !host.is_tiled() && (!project.stamps.is_empty() || !definitions.rule_changes.is_empty()) {
        definitions.terrain_names = terrain_names(rules.terrains.iter().map(|terrain| terrain.code), rules);
    }
    for template in project.templates.iter() {
        definitions.templates.push(describer.value_of(&TemplateFile::of(template, rules, &project.kinds))?);
    }
    for stamp in project.stamps.iter().filter(|stamp| !stamp.is_template) {
        let stamp =
            Stamp { source: stamp.source.map(|level| describer.level_key(level)), ..Stamp::clone(stamp) };
        definitions.stamps.push(describer.value_of(&StampFile::of(&stamp, &project.kinds))?);
    }
    for (name, file) in project.sounds.iter() {
        definitions.sounds.insert(name.clone(), reference(file, &folder)?);
    }
    for export in &project.exports {
        let export = Export { level: export.level.map(|level| describer.level_key(level)), ..export.clone() };
        definitions.exports.push(to_value(&ExportFile::of(&export, &folder)?)?);
    }
    Ok((definitions, named))
}

fn describe_kinds(describer: Describer) -> Result<Vec<KindEntry>> {
    let Describer { project, opening, .. } = describer;
    let earlier = opening.store.definitions().map_or(&[][..], |definitions| &definitions.kinds);
    let in_companion = kinds_in_companion(describer);
    let mut in_use = None;
    let mut entries = Vec::new();
    for kind in project.kinds.iter() {
        let (held, is_defined) = held_kind(kind, describer);
        let mut own = kind.clone();
        if !describer.host.is_tiled() {
            let as_read = opening.baseline.kind(kind.id).map(|as_read| &as_read.fields);
            take_made_definitions(&mut own.fields, &held.fields, as_read);
        }
        let is_named = project.rules.slots.named(&kind.name).is_some() || in_companion.contains(&kind.id);
        if is_respelling(&kind.name, &held.name) && !kind.is_builtin && !is_named {
            own.name.clone_from(&held.name);
        }
        let changes =
            if own == held { Patch::default() } else { describer.patch(of_kind(&own)?, of_kind(&held)?) };
        // Tiled knows a class that no project defines only by its objects. One that came so may go with the last.
        let came_with_objects =
            opening.lifted.kind(kind.id).is_some() && earlier.iter().all(|entry| entry.name != kind.name);
        let is_lost_otherwise = !is_defined
            && (!came_with_objects || is_named)
            && !in_use.get_or_insert_with(|| kinds_in_files(describer)).contains(&kind.id);
        let builtin = builtin_kind_name(kind.id).filter(|_| kind.is_builtin).map(String::from);
        if !changes.is_empty() || kind.is_builtin != held.is_builtin || is_lost_otherwise {
            entries.push(KindEntry { name: held.name, builtin, changes });
        }
    }
    Ok(entries)
}

/// The kind that opening gives for this one without a companion, and whether a file defines it.
fn held_kind(kind: &EntityKind, describer: Describer) -> (EntityKind, bool) {
    let Describer { project, host, held, .. } = describer;
    let mut plain = imported_kind(&kind.name);
    if host.is_tiled() {
        plain.fields = held.kind(kind.id).map(|held| held.fields.clone()).unwrap_or_default();
        plain.is_class = host.has_class_for(kind) && held.kind(kind.id).is_some_and(|held| held.is_class);
        return (plain, host.has_class_for(kind));
    }
    let is_alike =
        |held: &&EntityKind| project.kind_named(&held.name).is_none() && are_alike(&held.name, &kind.name);
    match held.kind_named(&kind.name).or_else(|| held.kinds.iter().find(is_alike)) {
        Some(held) => (held.clone(), true),
        None => (plain, false),
    }
}

/// The kinds of the entities in templates, in stamps, and in levels that have no map.
fn kinds_in_companion(Describer { project, host, .. }: Describer) -> HashSet<KindId> {
    let further = project.levels.iter().filter(|level| host.is_tiled() && host.map_path(level.id).is_none());
    let in_templates = project.templates.iter().flat_map(|template| &template.entities);
    let in_stamps =
        project.stamps.iter().filter(|stamp| !stamp.is_template).flat_map(|stamp| &stamp.entities);
    further
        .flat_map(|level| level.entities())
        .chain(in_templates)
        .chain(in_stamps)
        .map(|entity| entity.kind)
        .collect()
}

/// The kinds of the stored entities that are objects in a map.
fn kinds_in_files(describer: Describer) -> HashSet<KindId> {
    let levels = describer.project.levels.iter().filter(|level| describer.host.map_path(level.id).is_some());
    levels.flat_map(|level| level.entities()).map(|entity| entity.kind).collect()
}

/// `companions` is the text of all else that the companions hold, in which a tileset's id may come up.
pub fn describe_tilesets(describer: Describer, companions: &str) -> Result<Vec<TilesetEntry>> {
    let Describer { project, held, opening, .. } = describer;
    let folder = opening.store.definitions_folder()?;
    let earlier_entries = opening.store.definitions().map_or(&[][..], |definitions| &definitions.tilesets);
    let mut entries = Vec::new();
    for tileset in project.tilesets.iter() {
        let id = tileset.id.to_string();
        let earlier = earlier_entries.iter().find(|entry| entry.tileset["id"] == id);
        let as_read = opening.baseline.tileset(tileset.id);
        let is_as_opened = opening.lifted.tileset(tileset.id) == Some(tileset);
        let Some(held) = held.tileset(tileset.id) else {
            match earlier {
                // It may be in a map that is not open.
                Some(earlier) if is_as_opened && as_read.is_none() => entries.push(earlier.clone()),
                _ if earlier.is_none() && is_as_opened && !companions.contains(&id) => {}
                _ => {
                    let value = describer.value_of(&tileset_value(tileset, &folder)?)?;
                    entries.push(TilesetEntry { tileset: value, found_by: None, changes: Patch::default() });
                }
            }
            continue;
        };
        let mut changes = Patch::default();
        if tileset != held {
            let left_out: &[&str] = if is_respelling(&tileset.name, &held.name) { &["name"] } else { &[] };
            let own = without(of_tileset(tileset, &folder)?, left_out);
            changes = describer.patch(own, without(of_tileset(held, &folder)?, left_out));
        }
        let may_be_used_elsewhere = earlier.is_some() && opening.store.are_definitions_shared;
        if !changes.is_empty() || may_be_used_elsewhere || companions.contains(&id) {
            let bare = Tileset {
                offset: tileset.offset,
                ..Tileset::new(tileset.id, &tileset.name, tileset.images.clone())
            };
            let found_by = Some(TilesetKey::of(held, &folder));
            entries.push(TilesetEntry { tileset: tileset_value(&bare, &folder)?, found_by, changes });
        }
    }
    // The project's order is that of the files, which a colleague may change.
    entries.sort_by_key(|entry| entry.tileset["id"].to_string());
    Ok(entries)
}
