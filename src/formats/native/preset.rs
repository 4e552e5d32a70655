//! Generator presets, and the recipe that a level keeps.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::template::{TemplateFile, builtin_templates};
use super::tileset::TilesetFile;
use super::{builtin_kinds, convert_all, default_look, load_look};
use crate::assets;
use crate::error::{Result, ensure};
use crate::formats::files::folder_of;
use crate::formats::json;
use crate::generate::Stock;
use crate::project::{Edit, Project, Recipe, Template};
use crate::rules::Look;
use crate::tileset::Tileset;

pub const FORMAT: &str = "warren-generator";
const VERSION: u32 = 2;
const FIRST_SEED: u64 = 1;

#[derive(Clone, Debug)]
pub struct Preset {
    pub description: String,
    pub recipe: Recipe,
    /// The built-in look that suits it.
    pub rules: Option<String>,
    pub templates: Vec<Template>,
    /// Those that the templates' tiles are on.
    pub tilesets: Vec<Tileset>,
}

impl Preset {
    /// A recipe with a project's templates, to be shared.
    pub fn of(recipe: &Recipe, project: &Project) -> Self {
        let tiles =
            || project.templates.iter().flat_map(|template| &template.tiles).filter_map(|tile| tile.2.tile());
        Self {
            description: String::new(),
            recipe: recipe.clone(),
            rules: assets::find(assets::RULE_SETS, &project.rules.name).map(|_| project.rules.name.clone()),
            templates: project.templates.to_vec(),
            tilesets: project
                .tilesets
                .iter()
                .filter(|tileset| tiles().any(|tile| tile.tileset == tileset.id))
                .cloned()
                .collect(),
        }
    }

    /// Gives a project the templates, in place of any with their names, and the tilesets that it lacks.
    pub fn additions_to(&self, project: &Project) -> Edit {
        let others =
            project.templates.iter().filter(|own| self.templates.iter().all(|new| new.name != own.name));
        let lacking = self.tilesets.iter().filter(|new| project.tilesets.iter().all(|own| own.id != new.id));
        let templates = (!self.templates.is_empty())
            .then(|| Edit::SetTemplates(others.chain(&self.templates).cloned().collect()));
        Edit::Several(templates.into_iter().chain(lacking.cloned().map(Edit::PutTileset)).collect())
    }

    pub fn stock(&self) -> Result<Stock> {
        Ok(Stock {
            kinds: builtin_kinds()?.1,
            own_templates: self.templates.clone(),
            builtin_templates: builtin_templates()?,
        })
    }

    pub fn look(&self) -> Result<Look> {
        self.rules.as_ref().map_or_else(default_look, |name| load_look(Path::new(name)))
    }
}

pub fn stock_of(project: &Project) -> Result<Stock> {
    Ok(Stock {
        kinds: project.kinds.to_vec(),
        own_templates: project.templates.to_vec(),
        builtin_templates: builtin_templates()?,
    })
}

/// Settings for one of Warren's generators.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PresetFile {
    format: String,
    version: u32,
    #[serde(default)]
    description: String,
    generator: String,
    /// The version of the generator's algorithm.
    algorithm: u32,
    /// The built-in rule set to use where none is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
    #[serde(default)]
    settings: BTreeMap<String, i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tilesets: Vec<TilesetFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    templates: Vec<TemplateFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeFile {
    generator: String,
    algorithm: u32,
    seed: u64,
    settings: BTreeMap<String, i32>,
}

impl From<&Recipe> for RecipeFile {
    fn from(Recipe { generator, version, seed, settings }: &Recipe) -> Self {
        Self { generator: generator.clone(), algorithm: *version, seed: *seed, settings: settings.clone() }
    }
}

impl From<RecipeFile> for Recipe {
    fn from(RecipeFile { generator, algorithm, seed, settings }: RecipeFile) -> Self {
        Self { generator, version: algorithm, seed, settings }
    }
}

pub fn default_preset() -> Result<Preset> {
    load_preset(Path::new(assets::GENERATORS[0].0))
}

/// A built-in name or a file.
pub fn load_preset(name: &Path) -> Result<Preset> {
    super::load(name, "preset", assets::GENERATORS, |text, folder| {
        let PresetFile { description, generator, algorithm, rules, settings, tilesets, templates, .. } =
            json::parse(text, FORMAT, VERSION)?;
        let recipe = Recipe { generator, version: algorithm, seed: FIRST_SEED, settings };
        recipe.validate()?;
        let is_builtin = rules.as_ref().is_none_or(|name| assets::find(assets::RULE_SETS, name).is_some());
        ensure!(is_builtin, "\"rules\" must be a built-in rule set: {}", assets::names(assets::RULE_SETS));
        let tilesets = convert_all(tilesets, |tileset| tileset.into_model(folder))?;
        Ok(Preset {
            description,
            recipe,
            rules,
            templates: convert_all(templates, TemplateFile::into_model)?,
            tilesets,
        })
    })
}

/// The text of a preset file that will lie at `path`.
pub fn write_preset(preset: &Preset, path: &Path) -> Result<String> {
    let folder = folder_of(path)?;
    json::pretty(&PresetFile {
        format: FORMAT.into(),
        version: VERSION,
        description: preset.description.clone(),
        generator: preset.recipe.generator.clone(),
        algorithm: preset.recipe.version,
        rules: preset.rules.clone(),
        settings: preset.recipe.settings.clone(),
        tilesets: convert_all(&preset.tilesets, |tileset| TilesetFile::of(tileset, &folder))?,
        templates: preset.templates.iter().map(TemplateFile::of).collect(),
    })
}
