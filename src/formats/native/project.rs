use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert_all;
use super::entity::KindFile;
use super::level::LevelFile;
use super::look::RulesFile;
use super::rows::Legend;
use super::template::TemplateFile;
use super::tileset::TilesetFile;
use crate::error::{Context, Result};
use crate::formats::files::{folder_of, read_text};
use crate::formats::json;
use crate::project::Project;

const FORMAT: &str = "warren-project";
const VERSION: u32 = 1;

/// A Warren project. It holds intent; the tiles that rules place are worked out on opening.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectFile {
    format: String,
    version: u32,
    tilesets: Vec<TilesetFile>,
    kinds: Vec<KindFile>,
    rules: RulesFile,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    templates: Vec<TemplateFile>,
    levels: Vec<LevelFile>,
}

pub fn read_project(path: &Path) -> Result<Project> {
    parse(&read_text(path)?, &folder_of(path)?).in_file(path)
}

fn parse(text: &str, folder: &Path) -> Result<Project> {
    let file: ProjectFile = json::parse(text, FORMAT, VERSION)?;
    let rules = file.rules.into_model()?;
    let legend = Legend::of(&rules);
    let level = |level: LevelFile| {
        let place = format!("level \"{}\"", level.name);
        level.into_model(&legend).map(Arc::new).within(|| place)
    };
    let project = Project {
        rules: Arc::new(rules),
        tilesets: Arc::new(convert_all(file.tilesets, |tileset| tileset.into_model(folder))?),
        kinds: Arc::new(convert_all(file.kinds, KindFile::into_model)?),
        templates: Arc::new(convert_all(file.templates, TemplateFile::into_model)?),
        levels: convert_all(file.levels, level)?,
    };
    project.validate().map(|()| project)
}

/// The text of a project that will lie at `path`.
pub fn write_project(project: &Project, path: &Path) -> Result<String> {
    let folder = folder_of(path)?;
    json::pretty(&ProjectFile {
        format: FORMAT.into(),
        version: VERSION,
        tilesets: convert_all(project.tilesets.iter(), |tileset| TilesetFile::of(tileset, &folder))?,
        kinds: project.kinds.iter().map(KindFile::of).collect(),
        rules: RulesFile::of(&project.rules),
        templates: project.templates.iter().map(TemplateFile::of).collect(),
        levels: project.levels.iter().map(|level| LevelFile::of(level)).collect(),
    })
}
