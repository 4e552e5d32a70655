//! An LDtk project as a Warren one.

mod entities;
mod level;
mod rules;
mod sheets;
mod terrains;

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) use self::entities::type_of;
use self::rules::Lists;
use self::sheets::Atlas;
use self::terrains::Values;
use super::kept::Kept;
use super::schema::{Definitions, File, LayerType, Level as LevelFile, World};
use crate::error::{Context, Result, ensure, error};
use crate::foreign::Members;
use crate::formats::files::{folder_of, read_text, resolve};
use crate::formats::native::builtin_kinds;
use crate::grid::{Cell, Size};
use crate::names::unused;
use crate::project::{Level, Project, ground_terrains};
use crate::rules::{LdtkVersion, RuleSet};
use crate::tileset::{BUILTIN_TILE, ensure_tile_size};

/// All that the levels of one project share.
struct Importer<'a> {
    defs: &'a Definitions,
    folder: &'a Path,
    cell_size: Size,
    atlas: Atlas,
    values: Values,
    lists: Lists,
    rules: RuleSet,
    kept: Kept,
    report: Vec<String>,
}

/// The project, and all that was approximated on the way.
pub fn import(path: &Path) -> Result<(Project, Vec<String>)> {
    project_of(read(path)?, &folder_of(path)?).in_file(path)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Err(error!("the file is empty")).in_file(path);
    }
    serde_json::from_str(&text).within(|| "not as LDtk writes it".into()).in_file(path)
}

fn without_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(without_nulls);
        }
        Value::Array(items) => {
            items.retain(|item| !item.is_null());
            items.iter_mut().for_each(without_nulls);
        }
        _ => {}
    }
}

fn faulty_definition(defs: &Value) -> Option<String> {
    let mut all = defs
        .as_object()?
        .iter()
        .flat_map(|(key, list)| list.as_array().into_iter().flatten().map(move |def| (key, def)));
    let (key, def) =
        all.find(|(key, def)| Definitions::deserialize(serde_json::json!({*key: [def]})).is_err())?;
    Some(format!("{} among its {key}", def["identifier"]))
}

fn project_of(file: File, folder: &Path) -> Result<(Project, Vec<String>)> {
    let version = LdtkVersion::parse(&file.json_version)
        .ok_or_else(|| error!("\"{}\" is no version of LDtk", file.json_version))?;
    let mut raw = Value::Object(file.defs);
    without_nulls(&mut raw);
    let defs =
        Definitions::deserialize(&raw).within(|| faulty_definition(&raw).unwrap_or("\"defs\"".into()))?;
    for def in &defs.layers {
        ensure_tile_size(&format!("the grid of layer \"{}\"", def.identifier), Size::square(def.grid_size))?;
    }
    let (mut report, mut kept) = (dropped(&file.rest, &defs, file.worlds.len()), keep(&raw, &file.rest));
    let mut rules = RuleSet { name: "LDtk".into(), terrains: ground_terrains(), ..RuleSet::default() };
    let atlas = Atlas::of(&defs, &raw, folder, &mut kept, &mut report)?;
    let values = Values::of(&defs, &mut rules, &mut kept)?;
    let cell_size = Size::square(usual_grid(&defs));
    let mut importer = Importer {
        defs: &defs,
        folder,
        cell_size,
        atlas,
        values,
        lists: Lists::new(version),
        rules,
        kept,
        report,
    };
    let (mut builtin, kinds) = builtin_kinds()?;
    let kinds = importer.kinds(kinds);
    let worlds = [World { levels: file.levels, rest: file.rest }].into_iter().chain(file.worlds);
    let mut levels = importer.levels(worlds)?;
    let lists = Arc::new(std::mem::take(&mut importer.rules));
    lists.validate()?;
    let levels = importer
        .keep_saved_tiles(&mut levels, &lists)
        .map(|()| levels.into_iter().map(|it| Arc::new(it.0)))?;
    builtin.iter_mut().for_each(|sheet| sheet.tile_size = cell_size);
    let tilesets = importer.atlas.tilesets.into_iter().chain(builtin).collect();
    let project = Project {
        rules: lists,
        enums: Arc::new(entities::enums(&defs)),
        level_fields: Arc::new(entities::defaults(&defs.level_fields, &entities::enums(&defs))),
        ldtk: importer.kept.stored(),
        levels: levels.collect(),
        ..Project::bare(Level::new("", Size::square(1)), tilesets, kinds)
    };
    project.validate().map(|()| (project, IndexSet::<_>::from_iter(importer.report).into_iter().collect()))
}

/// The grid that most layers have, those with terrain counting double.
fn usual_grid(defs: &Definitions) -> i32 {
    let weight = |kind| match kind {
        LayerType::IntGrid => 4,
        LayerType::Tiles | LayerType::AutoLayer => 2,
        LayerType::Entities => 1,
    };
    let votes = |&grid: &i32| {
        defs.layers.iter().filter(|it| it.grid_size == grid).map(|it| weight(it.kind)).sum::<u32>()
    };
    defs.layers.iter().map(|def| def.grid_size).max_by_key(votes).unwrap_or(BUILTIN_TILE)
}

fn dropped(settings: &Members, defs: &Definitions, worlds: usize) -> Vec<String> {
    let has_commands =
        settings.get("customCommands").and_then(Value::as_array).is_some_and(|it| !it.is_empty());
    let scales = defs
        .layers
        .iter()
        .any(|it| it.parallax_scaling && (it.parallax_factor_x, it.parallax_factor_y) != (0.0, 0.0));
    let has_biomes = defs.layers.iter().any(|it| it.biome_field_uid.is_some());
    let notes = [
        (has_commands, "its custom commands are left out; Warren never runs them"),
        (worlds > 1, "its worlds are now one, each below the last"),
        (
            !defs.external_enums.is_empty(),
            "its external enums are now the project's own, and no longer follow their files",
        ),
        (scales, "parallax layers move, but are not scaled"),
        (
            has_biomes,
            "rule groups no longer follow a level's biome field; each level switches them under Groups",
        ),
    ];
    notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect()
}

fn keep(defs: &Value, settings: &Members) -> Kept {
    let all = |key: &str| {
        defs[key].as_array().into_iter().flatten().filter_map(Value::as_object).cloned().collect::<Vec<_>>()
    };
    let named = |mut def: Members| {
        def.shift_remove("autoRuleGroups");
        Some((def.shift_remove("identifier")?.as_str()?.into(), def))
    };
    let mut settings = settings.clone();
    settings.retain(|key, _| !["__header__", "toc", "customCommands"].contains(&key.as_str()));
    Kept {
        settings,
        layers: all("layers").into_iter().filter_map(named).collect(),
        entities: all("entities").into_iter().filter_map(named).collect(),
        enums: all("enums").into_iter().chain(all("externalEnums")).filter_map(named).collect(),
        level_fields: all("levelFields"),
        ..Kept::default()
    }
}

impl Importer<'_> {
    fn levels(&mut self, worlds: impl Iterator<Item = World>) -> Result<Vec<level::Imported>> {
        let mut levels: Vec<level::Imported> = Vec::new();
        for World { levels: files, rest } in worlds {
            let layout = rest.get("worldLayout").and_then(Value::as_str).unwrap_or("Free");
            let (first, gap) = (levels.len(), 4 * self.cell_size.height);
            let top = levels.iter().map(|it| it.0.area().max.y.saturating_add(gap)).max();
            let highest = files.iter().filter_map(|file| file.world_y).min().unwrap_or(0);
            for stub in files {
                let place = format!("level \"{}\"", stub.identifier);
                let stated = Cell::new(stub.world_x.unwrap_or(0), stub.world_y.unwrap_or(0));
                let position = match (layout, levels[first..].last().map(|it| &it.0)) {
                    ("LinearHorizontal", Some(last)) => last.beside(),
                    ("LinearVertical", Some(last)) => Cell::new(0, last.area().max.y.saturating_add(gap)),
                    ("LinearHorizontal" | "LinearVertical", None) => Cell::new(0, top.unwrap_or(0)),
                    _ => Cell::new(
                        stated.x,
                        top.map_or(stated.y, |top| stated.y.saturating_sub(highest).saturating_add(top)),
                    ),
                };
                let name = unused(&stub.identifier, |name| levels.iter().any(|it| it.0.name == name));
                let file = self.whole(stub).within(|| place.clone())?;
                levels.push(self.level(file, &name, position).within(|| place)?);
            }
        }
        ensure!(!levels.is_empty(), "there is no level");
        Ok(levels)
    }

    /// A level from its own file, where it has one.
    fn whole(&self, stub: LevelFile) -> Result<LevelFile> {
        match &stub.external_rel_path {
            Some(path) if stub.layer_instances.is_none() => read(&resolve(path, self.folder)?),
            _ => Ok(stub),
        }
    }
}
