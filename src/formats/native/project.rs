use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert_all;
use super::entity::KindFile;
use super::field::{FieldsFile, fields_file, fields_model};
use super::level::LevelFile;
use super::look::RulesFile;
use super::rows::Legend;
use super::stamp::StampFile;
use super::template::TemplateFile;
use super::tileset::TilesetFile;
use crate::error::{Context, Result};
use crate::field::Enums;
use crate::formats::files::{folder_of, read_text, reference, resolve};
use crate::formats::json;
use crate::grid::Cell;
use crate::id::Id;
use crate::project::{Export, Project};

const FORMAT: &str = "warren-project";
const VERSION: u32 = 2;

/// A Warren project. It holds intent; the tiles that rules place are worked out on opening.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectFile {
    format: String,
    version: u32,
    tilesets: Vec<TilesetFile>,
    kinds: Vec<KindFile>,
    /// The options of each enum, by its name.
    #[serde(default, skip_serializing_if = "Enums::is_empty")]
    enums: Enums,
    /// The fields that every level has, with their defaults.
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    level_fields: FieldsFile,
    /// Sound files in place of the built-in sounds, by the name of those.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sounds: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exports: Vec<ExportFile>,
    rules: RulesFile,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    templates: Vec<TemplateFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stamps: Vec<StampFile>,
    levels: Vec<LevelFile>,
    /// What an LDtk file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    ldtk: crate::foreign::Foreign,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExportFile {
    /// The extension picks the format; `{level}` stands for each level's name.
    file: String,
    /// The id of the one level that it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<String>,
    #[serde(default, skip_serializing_if = "super::is_default")]
    on_save: bool,
}

pub fn read_project(path: &Path) -> Result<Project> {
    parse(&read_text(path)?, &folder_of(path)?).in_file(path)
}

pub fn parse(text: &str, folder: &Path) -> Result<Project> {
    let file: ProjectFile = json::parse(text, FORMAT, VERSION)?;
    let rules = file.rules.into_model()?;
    let legend = Legend::of(&rules);
    let (mut free_place, mut ids) = (Cell::ZERO, HashSet::new());
    let level = |level: LevelFile| {
        let place = format!("level \"{}\"", level.name);
        let mut level = level.into_model(&legend, free_place).within(|| place)?;
        // Version 1 let levels share an id, and so does copying one by hand. References lead to the first.
        while !ids.insert(level.id) {
            level.id = Id::nth(crate::hash::text(&level.name), level.id.0 as usize + ids.len());
        }
        free_place = level.beside();
        Ok(Arc::new(level))
    };
    let mut project = Project {
        rules: Arc::new(rules),
        tilesets: Arc::new(convert_all(file.tilesets, |tileset| tileset.into_model(folder))?),
        kinds: Arc::new(convert_all(file.kinds, KindFile::into_model)?),
        templates: Arc::new(convert_all(file.templates, TemplateFile::into_model)?),
        enums: Arc::new(file.enums),
        ldtk: file.ldtk,
        exports: convert_all(file.exports, |ExportFile { file, level, on_save }| {
            Ok(Export { file: resolve(&file, folder)?, level: level.as_deref().map(Id::named), on_save })
        })?,
        sounds: Arc::new(
            file.sounds
                .into_iter()
                .map(|(name, path)| Ok((name, resolve(&path, folder)?)))
                .collect::<Result<_>>()?,
        ),
        level_fields: Arc::new(fields_model(file.level_fields)?),
        stamps: convert_all(file.stamps, |stamp| stamp.into_model(&legend).map(Arc::new))?,
        levels: convert_all(file.levels, level)?,
    };
    if file.version == 1 {
        super::migrate::from_version_1(&mut project)?;
    }
    project.validate()?;
    project.levels.iter_mut().for_each(|level| Arc::make_mut(level).gather_groups());
    Ok(project)
}

/// The text of a project that will lie at `path`.
pub fn write_project(project: &Project, path: &Path) -> Result<String> {
    Ok(json::lay_out(&project_value(project, path)?))
}

pub(super) fn project_value(project: &Project, path: &Path) -> Result<serde_json::Value> {
    let folder = folder_of(path)?;
    let file = ProjectFile {
        sounds: project
            .sounds
            .iter()
            .map(|(name, file)| Ok((name.clone(), reference(file, &folder)?)))
            .collect::<Result<_>>()?,
        exports: convert_all(&project.exports, |Export { file, level, on_save }| {
            Ok(ExportFile {
                file: reference(file, &folder)?,
                level: level.map(|id| id.to_string()),
                on_save: *on_save,
            })
        })?,
        ldtk: project.ldtk.clone(),
        format: FORMAT.into(),
        version: VERSION,
        tilesets: convert_all(project.tilesets.iter(), |tileset| TilesetFile::of(tileset, &folder))?,
        kinds: project.kinds.iter().map(KindFile::of).collect(),
        enums: Enums::clone(&project.enums),
        level_fields: fields_file(&project.level_fields),
        rules: RulesFile::of(&project.rules),
        stamps: project.stamps.iter().map(|stamp| StampFile::of(stamp)).collect(),
        templates: project.templates.iter().map(TemplateFile::of).collect(),
        levels: project.levels.iter().map(|level| LevelFile::of(level)).collect(),
    };
    serde_json::to_value(file).map_err(crate::error::Error::new)
}
