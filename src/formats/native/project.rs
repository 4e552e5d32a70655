//! Project files, which end in `.warren`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::convert::{convert_all, foreign_file, foreign_model, is_default};
use super::field::{
    FieldLimitsFile, FieldsFile, field_defs_model, field_ids_file, field_limits_file, fields_file,
};
use super::kind::{KindFile, builtin_kinds, read_kinds};
use super::level::LevelFile;
use super::level_file::OutlineOfLevelFile;
use super::level_files::LevelFiles;
use super::migrate;
use super::reader::Reader;
use super::rule_set::RulesFile;
use super::stable_id::StableIds;
use super::stamp::StampFile;
use super::template::TemplateFile;
use super::terrain_rows::Legend;
use super::tileset::{TilesetFile, read_tilesets, tilesets_file};
use crate::error::{Context, Error, Result};
use crate::field::Enums;
use crate::formats::shared::{
    Members, folder_of, json, read_text, reference, relate_in_own_file, repeated_keys, resolve,
    resolve_in_own_file,
};
use crate::grid::Pixel;
use crate::hash;
use crate::id::LevelId;
use crate::names::no_such;
use crate::project::{Export, LazyLevel, Project, Seamless, Sounds, Stamp};

const FORMAT: &str = "warren-project";
const VERSION: u32 = 6;
const MAX_LISTED_KINDS: usize = 100;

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
    /// The ids of the level fields whose ids do not follow from their names.
    #[serde(default, skip_serializing_if = "StableIds::is_empty")]
    level_field_ids: StableIds,
    #[serde(default, skip_serializing_if = "FieldLimitsFile::is_empty")]
    level_field_limits: FieldLimitsFile,
    /// Sound files, by the name of the built-in sound that each replaces.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sounds: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exports: Vec<ExportFile>,
    rules: RulesFile,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    templates: Vec<TemplateFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stamps: Vec<StampFile>,
    /// With it, rules see across the borders of levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    seamless: Option<SeamlessFile>,
    /// A save puts each level in a file of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    file_per_level: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    levels: Vec<LevelFile>,
    /// The levels that are in files of their own. They come after `levels`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    level_files: Vec<OutlineOfLevelFile>,
    /// What an LDtk file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    ldtk: Option<Members>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SeamlessFile {
    /// The seed of the rules' randomness in every level.
    seed: u64,
    /// The world's cell from which the rules count cells.
    origin: [i32; 2],
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportFile {
    /// The extension picks the format; `{level}` stands for each level's name.
    file: String,
    /// The id of the one level that the export holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    on_save: bool,
    /// It refers to the designer's own images and tileset files where they lie, and does not bring copies.
    #[serde(default, skip_serializing_if = "is_default")]
    links_files: bool,
}

pub struct ReadProject {
    pub project: Project,
    pub level_files: LevelFiles,
    /// The mistakes that only the file's text shows.
    pub slips: Vec<String>,
}

/// Reads a project with all of its levels.
pub fn read_project(path: &Path) -> Result<Project> {
    let project = read_project_lazily(path)?.project;
    project.ensure_readable()?;
    Ok(project)
}

/// The levels that have files of their own are read on demand.
pub fn read_project_lazily(path: &Path) -> Result<ReadProject> {
    parse_with_level_files(&read_text(path)?, &folder_of(path)?).in_file(path)
}

/// `folder` is where the paths in the text start from.
pub fn parse_project(text: &str, folder: &Path) -> Result<Project> {
    Ok(parse_with_level_files(text, folder)?.project)
}

pub fn parse_with_level_files(text: &str, folder: &Path) -> Result<ReadProject> {
    let mut file: ProjectFile = json::parse(text, FORMAT, VERSION)?;
    if let Some(resolved) = resolve_in_own_file(text, folder) {
        file = json::parse(&resolved, FORMAT, VERSION)?;
    }
    let version = file.version;
    let outlines = convert_all(std::mem::take(&mut file.level_files), |outline| outline.into_model(folder))?;
    let defined_kind_count = file.kinds.len();
    let mut project = file.into_model(folder)?;
    let mut slips = repeated_keys(text);
    slips.extend(undefined_kinds(&project, defined_kind_count));
    if version < 3 {
        migrate::project_to_version_3(&mut project);
    }
    project.link_templates(&project.rules.clone());
    let inline_count = project.levels.len();
    let level_files = LevelFiles::open(&mut project, outlines);
    project.validate()?;
    for level in &mut project.levels[..inline_count] {
        Arc::make_mut(level).gather_groups();
    }
    Ok(ReadProject { project, level_files, slips })
}

/// Names the kinds that the file only mentions, which come after those that it defines.
fn undefined_kinds(project: &Project, defined_count: usize) -> Vec<String> {
    let (defined, mentioned) = project.kinds.split_at(defined_count.min(project.kinds.len()));
    let mut warnings = Vec::new();
    for kind in mentioned.iter().filter(|kind| !kind.is_builtin).take(MAX_LISTED_KINDS) {
        let placed = project.levels.iter().find_map(|level| {
            let entity = level.entities().find(|entity| entity.kind == kind.id)?;
            Some(format!("level \"{}\", at {}", level.name, entity.cell()))
        });
        let place = placed.unwrap_or_else(|| "a template or a stamp".into());
        let known = defined.iter().map(|kind| kind.name.as_str());
        warnings.push(format!("{place}: {}", no_such("entity kind", &kind.name, known)));
    }
    warnings
}

/// The text of a project that will lie at `path`, with all its levels in it.
pub fn write_project(project: &Project, path: &Path) -> Result<String> {
    Ok(json::lay_out(&project_json(project, path)?))
}

/// Like [`write_project`], but only names the levels that are in `level_files`.
pub fn write_project_with(project: &Project, path: &Path, level_files: &LevelFiles) -> Result<String> {
    Ok(json::lay_out(&json_naming_files(project, path, &|id| level_files.path_of(id).map(PathBuf::from))?))
}

/// The JSON of a project that will lie at `path`, with all its levels in it.
pub fn project_json(project: &Project, path: &Path) -> Result<Value> {
    json_naming_files(project, path, &|_| None)
}

pub fn json_naming_files(
    project: &Project,
    path: &Path,
    level_files: &dyn Fn(LevelId) -> Option<PathBuf>,
) -> Result<Value> {
    let folder = folder_of(path)?;
    let mut document =
        serde_json::to_value(ProjectFile::of(project, &folder, level_files)?).map_err(Error::new)?;
    relate_in_own_file(&mut document, &folder);
    Ok(document)
}

impl ProjectFile {
    fn of(
        project: &Project,
        folder: &Path,
        level_files: &dyn Fn(LevelId) -> Option<PathBuf>,
    ) -> Result<Self> {
        let Project { rules, kinds, .. } = project;
        let mut levels = Vec::new();
        let mut outlines = Vec::new();
        for level in &project.levels {
            if let Some(file) = level_files(level.outline().id) {
                outlines.push(OutlineOfLevelFile::of(level.outline(), &file, folder)?);
            } else {
                level.ensure_readable()?;
                levels.push(LevelFile::of(level, kinds));
            }
        }
        let mut sounds = BTreeMap::new();
        for (name, file) in project.sounds.iter() {
            sounds.insert(name.clone(), reference(file, folder)?);
        }
        Ok(Self {
            format: FORMAT.into(),
            version: VERSION,
            tilesets: tilesets_file(&project.tilesets, folder)?,
            kinds: kinds.iter().map(KindFile::of).collect(),
            enums: Enums::clone(&project.enums),
            level_fields: fields_file(&project.level_fields.defaults()),
            level_field_ids: field_ids_file(&project.level_fields),
            level_field_limits: field_limits_file(&project.level_fields),
            sounds,
            exports: convert_all(&project.exports, |export| ExportFile::of(export, folder))?,
            rules: RulesFile::of(rules),
            templates: project
                .templates
                .iter()
                .map(|template| TemplateFile::of(template, rules, kinds))
                .collect(),
            stamps: project.stamps.iter().map(|stamp| StampFile::of(stamp, kinds)).collect(),
            seamless: project
                .seamless
                .map(|Seamless { seed, origin }| SeamlessFile { seed, origin: origin.into() }),
            file_per_level: project.has_file_per_level,
            levels,
            level_files: outlines,
            ldtk: foreign_file(&project.foreign),
        })
    }

    fn into_model(self, folder: &Path) -> Result<Project> {
        let shown_by_layers = self.levels.iter().flat_map(LevelFile::pictures).collect();
        let (tilesets, tiles) = read_tilesets(self.tilesets, folder, &shown_by_layers)?;
        let rules = self.rules.into_model(&tiles)?;
        let mut kinds = read_kinds(self.kinds, &tiles)?;
        if self.version == 1 {
            let (builtin_tilesets, builtin) = builtin_kinds()?;
            if migrate::has_tilesets(&tilesets, &builtin_tilesets) {
                migrate::kinds_to_version_2(&mut kinds, builtin);
            }
        }
        let mut sounds = Sounds::new();
        for (name, path) in self.sounds {
            sounds.insert(name, resolve(&path, folder)?);
        }

        let legend = Legend::of(&rules);
        let mut reader = Reader::new(tiles, kinds);
        let templates = convert_all(self.templates, |template| template.into_model(&mut reader))?;
        let stamps = read_stamps(self.stamps, &legend, &mut reader)?;
        let levels = read_levels(self.levels, &legend, &mut reader)?;
        Ok(Project {
            rules: Arc::new(rules),
            tilesets: Arc::new(tilesets),
            kinds: Arc::new(reader.into_kinds()),
            enums: Arc::new(self.enums),
            level_fields: Arc::new(field_defs_model(
                self.level_fields,
                &self.level_field_ids,
                &self.level_field_limits,
            )?),
            templates: Arc::new(templates),
            stamps,
            sounds: Arc::new(sounds),
            exports: convert_all(self.exports, |export| export.into_model(folder))?,
            foreign: foreign_model(self.ldtk),
            seamless: self
                .seamless
                .map(|SeamlessFile { seed, origin }| Seamless { seed, origin: origin.into() }),
            has_file_per_level: self.file_per_level,
            levels,
        })
    }
}

fn read_stamps(files: Vec<StampFile>, legend: &Legend, reader: &mut Reader) -> Result<Vec<Arc<Stamp>>> {
    let mut stamps = Vec::new();
    for file in files {
        let place = format!("stamp \"{}\"", file.name);
        stamps.push(Arc::new(file.into_model(legend, reader).within(|| place)?));
    }
    Ok(stamps)
}

fn read_levels(files: Vec<LevelFile>, legend: &Legend, reader: &mut Reader) -> Result<Vec<Arc<LazyLevel>>> {
    let mut levels = Vec::new();
    let mut ids = HashSet::new();
    let mut free_place = Pixel::zero();
    for file in files {
        let place = format!("level \"{}\"", file.name);
        let mut level = file.into_model(free_place, legend, reader).within(|| place)?;
        // Version 1 let levels share an id, and so does copying one by hand. References lead to the first of them.
        while !ids.insert(level.id) {
            level.id = LevelId::nth(hash::text(&level.name), level.id.0 as usize + ids.len());
        }
        free_place = level.beside();
        levels.push(level.shared());
    }
    Ok(levels)
}

impl ExportFile {
    pub fn of(export: &Export, folder: &Path) -> Result<Self> {
        Ok(Self {
            file: reference(&export.file, folder)?,
            level: export.level.map(|id| id.to_string()),
            on_save: export.on_save,
            links_files: export.links_files,
        })
    }

    pub fn into_model(self, folder: &Path) -> Result<Export> {
        Ok(Export {
            file: resolve(&self.file, folder)?,
            level: self.level.as_deref().map(LevelId::named),
            on_save: self.on_save,
            links_files: self.links_files,
        })
    }
}
