//! Lifts what belongs to no one level: tilesets, kinds, fields, rules, templates, stamps, sounds and exports.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::ldtk_rules::patched_rules;
use crate::dungeon::kinds::PLAYER;
use crate::error::{Context, Result, error};
use crate::field::{FieldDef, FieldDefs};
use crate::formats::companion::file::{Definitions, KindEntry, TilesetEntry};
use crate::formats::companion::host::are_alike;
use crate::formats::companion::members::{
    from_value, of_fields, patched_kind, patched_tileset, tileset_from,
};
use crate::formats::companion::patch::object_in;
use crate::formats::companion::renaming::{Renaming, find_tilesets};
use crate::formats::companion::store::Store;
use crate::formats::companion::tiles::legend;
use crate::formats::native::parts::{
    ExportFile, Reader, RulesFile, StampFile, TemplateFile, TileReader, field_defs_model,
};
use crate::formats::shared::{Report, imported_kind, resolve};
use crate::grid::Cell;
use crate::id::{KindId, TilesetId};
use crate::names::unused;
use crate::project::{EntityKind, Project, Seamless, Stamp};
use crate::tileset::Tileset;

/// From the ids that the reader gave to tilesets and kinds to those that the companions have.
pub fn renaming_for(read: &Project, store: &Store) -> Result<Renaming> {
    let Some(definitions) = store.definitions() else { return Ok(Renaming::default()) };
    let keys: Vec<_> = definitions.tilesets.iter().map(|entry| entry.found_by.clone()).collect();
    let ids = definitions.tilesets.iter().map(id_of).collect::<Result<Vec<_>>>()?;
    let mut wanted = HashMap::new();
    for (found, &id) in
        find_tilesets(&keys, &read.tilesets, &store.definitions_folder()?).into_iter().zip(&ids)
    {
        wanted.extend(found.map(|found| (found, id)));
    }
    let mut renaming = Renaming::of_tilesets(&read.tilesets, wanted, &ids);
    for entry in &definitions.kinds {
        let builtin_id =
            entry.builtin.as_deref().map(KindId::from_name).filter(|&id| read.kind(id).is_none());
        if let (Some(kind), Some(id)) = (read.kind_named(&entry.name), builtin_id) {
            renaming.add_kind(kind.id, id);
        }
    }
    Ok(renaming)
}

fn id_of(entry: &TilesetEntry) -> Result<TilesetId> {
    entry.tileset["id"].as_str().map(TilesetId::named).ok_or_else(|| error!("a tileset has no id"))
}

/// The levels stay those of `baseline`.
pub fn lift_definitions(baseline: &Project, store: &Store, report: &mut Report) -> Result<Project> {
    let mut project = baseline.clone();
    let Some(definitions) = store.definitions() else { return Ok(project) };
    let folder = store.definitions_folder()?;
    project.tilesets = Arc::new(lift_tilesets(&baseline.tilesets, &definitions.tilesets, &folder)?);
    lift_fields(&mut project, definitions)?;
    if let Some(rules) = &definitions.rules {
        project.rules = Arc::new(from_value::<RulesFile>(rules.clone())?.into_model(&TileReader::default())?);
    } else if !definitions.rule_changes.is_empty() {
        project.rules = Arc::new(patched_rules(&baseline.rules, definitions, report)?);
    }
    project.rules.validate()?;

    let legend = legend(&definitions.terrain_names, &project.rules);
    let mut reader = Reader::new(TileReader::default(), lift_kinds(&baseline.kinds, &definitions.kinds)?);
    for template in &definitions.templates {
        let template = from_value::<TemplateFile>(template.clone())?.into_model(&mut reader)?;
        Arc::make_mut(&mut project.templates).push(template);
    }
    for stamp in &definitions.stamps {
        let file: StampFile = from_value(stamp.clone())?;
        let place = format!("stamp \"{}\"", file.name);
        let stamp = file.into_model(&legend, &mut reader).within(|| place)?;
        // Only a template's own file makes it one, and a colleague's new template may have this stamp's name.
        let name = unused(&stamp.name, |name| project.stamps.iter().any(|other| other.name == name));
        project.stamps.push(Arc::new(Stamp { name, is_template: false, ..stamp }));
    }
    project.kinds = Arc::new(reader.into_kinds());
    project.link_templates(&project.rules.clone());
    for (name, file) in &definitions.sounds {
        Arc::make_mut(&mut project.sounds).insert(name.clone(), resolve(file, &folder)?);
    }
    for export in &definitions.exports {
        project.exports.push(from_value::<ExportFile>(export.clone())?.into_model(&folder)?);
    }
    project.validate_definitions()?;
    Ok(project)
}

fn lift_tilesets(as_read: &[Tileset], entries: &[TilesetEntry], folder: &Path) -> Result<Vec<Tileset>> {
    let mut tilesets = as_read.to_vec();
    for entry in entries {
        let id = id_of(entry)?;
        let place = || format!("tileset {id}");
        match tilesets.iter_mut().find(|tileset| tileset.id == id) {
            Some(tileset) => *tileset = patched_tileset(tileset, &entry.changes, folder).within(place)?,
            None => tilesets.push(tileset_from(entry.tileset.clone(), folder).within(place)?),
        }
    }
    Ok(tilesets)
}

fn lift_kinds(as_read: &[EntityKind], entries: &[KindEntry]) -> Result<Vec<EntityKind>> {
    let mut kinds = as_read.to_vec();
    for entry in entries {
        let position = kinds.iter().position(|kind| kind.name == entry.name);
        let plain = position.map_or_else(|| imported_kind(&entry.name), |index| kinds.remove(index));
        let mut kind = patched_kind(&plain, &entry.changes).within(|| format!("kind \"{}\"", entry.name))?;
        if kinds.iter().any(|other| other.name == kind.name) {
            kind.name.clone_from(&plain.name);
        }
        kind.is_builtin = entry.builtin.is_some();
        kind.id = plain.id;
        if position.is_none() {
            // Only Warren's own player may have the id by which Play finds it.
            let is_taken =
                |id| kinds.iter().any(|other| other.id == id) || (id == PLAYER && !kind.is_builtin);
            kind.id = KindId::unused(entry.builtin.as_ref().unwrap_or(&kind.name), is_taken);
        }
        kind.fields = with_ids_of(&plain.fields, &kind.fields);
        kinds.push(kind);
    }
    Ok(kinds)
}

fn lift_fields(project: &mut Project, definitions: &Definitions) -> Result<()> {
    if definitions.field_changes.is_empty() {
        return Ok(());
    }
    let mut members = of_fields(project)?;
    definitions.field_changes.apply(&mut members);
    let dice = members.get("seamless").and_then(|dice| serde_json::from_value(dice.clone()).ok());
    project.seamless = dice.map(|(seed, x, y)| Seamless { seed, origin: Cell::new(x, y) });
    project.enums = Arc::new(from_value(object_in(&members, "enums"))?);
    let defaults = from_value(object_in(&members, "level_fields"))?;
    let limits = from_value(object_in(&members, "level_field_limits"))?;
    let level_fields = field_defs_model(defaults, &BTreeMap::new(), &limits)?;
    project.level_fields = Arc::new(with_ids_of(&project.level_fields, &level_fields));
    Ok(())
}

/// A field that has another name in Warren keeps the id that it was read with, so that saving finds it again.
fn with_ids_of(as_read: &FieldDefs, defs: &FieldDefs) -> FieldDefs {
    let mut renamed: Vec<_> = as_read.iter().filter(|old| defs.named(&old.name).is_none()).collect();
    let mut lifted = Vec::new();
    for def in defs.iter() {
        let is_new = as_read.named(&def.name).is_none();
        let position = renamed.iter().position(|old| is_new && are_alike(&old.name, &def.name));
        lifted
            .push(FieldDef { id: position.map_or(def.id, |index| renamed.remove(index).id), ..def.clone() });
    }
    lifted.into_iter().collect()
}
