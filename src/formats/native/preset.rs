//! Generator presets: a recipe, with the templates that go with it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::content::ContentFile;
use super::convert::convert_all;
use super::kind::{builtin_kinds, kinds_named_in, plain_kind, stairs_kind};
use super::look::{default_look, load_look};
use super::lookup::{has_format, load};
use super::migrate;
use super::reader::Reader;
use super::recipe::RecipeFile;
use super::room_graph::GraphFile;
use super::sample::SampleFile;
use super::template::{TemplateFile, builtin_templates};
use super::tileset::{TilesetFile, read_tilesets, tilesets_file};
use crate::assets;
use crate::dungeon::kinds::{PLAYER, STAIRS};
use crate::error::{Result, ensure};
use crate::field::Fields;
use crate::formats::shared::{folder_of, json, own_file_text, resolve_in_own_file};
use crate::generate::Catalogue;
use crate::motion::Abilities;
use crate::project::{Edit, EntityKind, ONE_CELL, Project, Recipe, Sample, Template};
use crate::rules::{Look, RuleSet};
use crate::tileset::Tileset;

const FORMAT: &str = "warren-generator";
const VERSION: u32 = 5;
const FIRST_SEED: u64 = 1;

/// A preset moves between projects, so its terrains and entity kinds are matched to a project's by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub description: String,
    pub recipe: Recipe,
    /// The name of the built-in look that suits the preset.
    pub rules: Option<String>,
    pub templates: Vec<Template>,
    /// The tilesets that the tiles of the templates and the example are on.
    pub tilesets: Vec<Tileset>,
    /// A plain kind for each that the templates' entities have. Only their names are stored.
    pub kinds: Vec<EntityKind>,
}

impl Preset {
    /// A recipe with a project's templates, to be shared.
    pub fn of(recipe: &Recipe, project: &Project) -> Self {
        let mut kinds = Vec::new();
        let mut templates = match_kinds(&project.templates, &project.kinds, &mut kinds);
        for template in &mut templates {
            template.unlink_terrains(&project.rules);
        }
        let tiles = templates.iter().flat_map(|template| &template.tiles);
        let mut used: HashSet<_> =
            tiles.filter_map(|tile| tile.paint.tile()).map(|tile| tile.tileset).collect();
        used.extend(recipe.example.iter().flat_map(|sample| sample.tiles()).map(|(_, tile)| tile.tileset));
        let has_builtin_rules = assets::find(assets::RULE_SETS, &project.rules.name).is_some();
        Self {
            description: String::new(),
            recipe: Recipe { floor: None, ..recipe.clone() },
            rules: has_builtin_rules.then(|| project.rules.name.clone()),
            tilesets: project.tilesets.iter().filter(|tileset| used.contains(&tileset.id)).cloned().collect(),
            templates,
            kinds,
        }
    }

    /// Makes the preset one for the generator `example`. The sample was cut from `project`.
    pub fn take_example(&mut self, sample: Sample, project: &Project) {
        for tileset in project.tilesets.iter() {
            let is_used = sample.tiles().any(|(_, tile)| tile.tileset == tileset.id);
            if is_used && self.tilesets.iter().all(|own| own.id != tileset.id) {
                self.tilesets.push(tileset.clone());
            }
        }
        self.recipe = self.recipe.clone().with_example(sample);
    }

    /// Gives a project the templates, in place of any with their names, and the kinds and tilesets that it lacks.
    pub fn additions_to(&self, project: &Project) -> Edit {
        let mut edits = Vec::new();
        let mut kinds = project.kinds.to_vec();
        let incoming = match_kinds(&self.templates, &self.kinds, &mut kinds);
        for lacking in kinds.split_off(project.kinds.len()) {
            edits.push(Edit::PutKind(Box::new(lacking)));
        }
        if !incoming.is_empty() {
            let mut templates = project.templates.to_vec();
            templates.retain(|own| incoming.iter().all(|new| new.name != own.name));
            templates.extend(incoming);
            edits.push(Edit::SetTemplates(templates));
        }
        for tileset in &self.tilesets {
            if project.tileset(tileset.id).is_none() {
                edits.push(Edit::PutTileset(Box::new(tileset.clone())));
            }
        }
        Edit::Several(edits)
    }

    /// What generators furnish a level of a new project from, if it has the preset's own look.
    pub fn catalogue(&self) -> Result<Catalogue> {
        // Only a side view asks which terrains there are, so no other waits for the look to be read.
        let rules = if self.recipe.is_side_view() { self.look()?.rules } else { RuleSet::default() };
        self.catalogue_with(&rules)
    }

    pub fn catalogue_with(&self, rules: &RuleSet) -> Result<Catalogue> {
        let (_, mut kinds) = builtin_kinds()?;
        let own_templates = match_kinds(&self.templates, &self.kinds, &mut kinds);
        lend_stairs(&mut kinds)?;
        kinds.extend(kinds_named_in(&self.recipe.content, &kinds));
        Ok(Catalogue {
            player: abilities_of(kinds.iter().find(|kind| kind.id == PLAYER)),
            kinds,
            own_templates,
            builtin_templates: builtin_templates()?,
            surfaces: Catalogue::surfaces_of(rules),
        })
    }

    pub fn look(&self) -> Result<Look> {
        match &self.rules {
            Some(name) => load_look(Path::new(name)),
            None => default_look(),
        }
    }
}

/// Copies templates whose entities have kinds of `old`, and gives each entity the kind of the same name in `new`.
/// Where `new` has no such kind, a plain one is added to it.
fn match_kinds(templates: &[Template], old: &[EntityKind], new: &mut Vec<EntityKind>) -> Vec<Template> {
    let mut templates = templates.to_vec();
    for entity in templates.iter_mut().flat_map(|template| &mut template.entities) {
        let Some(old_kind) = old.iter().find(|kind| kind.id == entity.kind) else { continue };
        if let Some(namesake) = new.iter().find(|kind| kind.name == old_kind.name) {
            entity.kind = namesake.id;
        } else {
            let added = plain_kind(&old_kind.name, new);
            entity.kind = added.id;
            new.push(added);
        }
    }
    templates
}

/// What generators furnish a level of this project from.
pub fn catalogue_of(project: &Project) -> Result<Catalogue> {
    let mut kinds = project.kinds.to_vec();
    // A project from another editor has none of the demo's kinds. It gets them once they are placed.
    if project.kind(PLAYER).is_none() {
        let (_, builtin) = builtin_kinds()?;
        for kind in builtin {
            match kinds.iter_mut().find(|own| own.id == kind.id) {
                Some(own) if kind.is_builtin && own.sprite.is_none() => *own = kind,
                Some(_) => {}
                None => kinds.push(kind),
            }
        }
    }
    lend_stairs(&mut kinds)?;
    Ok(Catalogue {
        player: abilities_of(project.player_kind().or_else(|| kinds.iter().find(|kind| kind.id == PLAYER))),
        kinds,
        own_templates: project.templates.to_vec(),
        builtin_templates: builtin_templates()?,
        surfaces: Catalogue::surfaces_of(&project.rules),
    })
}

fn abilities_of(player: Option<&EntityKind>) -> Abilities {
    match player {
        Some(kind) => Abilities::of(&kind.fields.defaults(), kind.size),
        None => Abilities::of(&Fields::new(), ONE_CELL),
    }
}

fn lend_stairs(kinds: &mut Vec<EntityKind>) -> Result<()> {
    if kinds.iter().all(|kind| kind.id != STAIRS) {
        kinds.extend(stairs_kind(&builtin_kinds()?.1));
    }
    Ok(())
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
    /// What is added to a setting for each floor below the first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    per_floor: BTreeMap<String, i32>,
    /// The input of the generator `graph`.
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<GraphFile>,
    /// The input of the generator `example`.
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<SampleFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<ContentFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tilesets: Vec<TilesetFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    templates: Vec<TemplateFile>,
}

pub fn is_preset(path: &Path) -> bool {
    has_format(path, FORMAT)
}

pub fn default_preset() -> Result<Preset> {
    let (name, _) = assets::GENERATORS[0];
    load_preset(Path::new(name))
}

/// `name` is that of a built-in preset, or else the path of a file.
pub fn load_preset(name: &Path) -> Result<Preset> {
    load(name, "preset", assets::GENERATORS, parse_preset)
}

fn parse_preset(text: &str, folder: &Path) -> Result<Preset> {
    let mut file: PresetFile = json::parse(text, FORMAT, VERSION)?;
    if let Some(resolved) = resolve_in_own_file(text, folder) {
        file = json::parse(&resolved, FORMAT, VERSION)?;
    }
    if let Some(name) = &file.rules {
        ensure!(
            assets::find(assets::RULE_SETS, name).is_some(),
            "\"rules\" must be a built-in rule set: {}",
            assets::names(assets::RULE_SETS)
        );
    }
    let (tilesets, tiles) = read_tilesets(file.tilesets, folder, &HashSet::new())?;
    let PresetFile { generator, algorithm, settings, per_floor, graph, example, content, .. } = file;
    let recipe = RecipeFile {
        generator,
        algorithm,
        seed: FIRST_SEED,
        settings,
        per_floor,
        graph,
        example,
        content,
        floor: None,
    };
    let recipe = recipe.into_model(&tiles)?;
    recipe.validate()?;
    let mut reader = Reader::new(tiles, Vec::new());
    let mut templates = convert_all(file.templates, |template| template.into_model(&mut reader))?;
    if file.version < 3 {
        migrate::templates_to_version_3(&mut templates);
    }
    let kinds = reader.into_kinds();
    Ok(Preset { description: file.description, recipe, rules: file.rules, templates, tilesets, kinds })
}

/// The text of a preset file that will lie at `path`.
pub fn write_preset(preset: &Preset, path: &Path) -> Result<String> {
    // A preset's templates name their terrains themselves.
    let no_rules = RuleSet::default();
    let templates =
        preset.templates.iter().map(|template| TemplateFile::of(template, &no_rules, &preset.kinds));
    let folder = folder_of(path)?;
    let RecipeFile { generator, algorithm, settings, per_floor, graph, example, content, .. } =
        RecipeFile::of(&preset.recipe);
    let file = PresetFile {
        format: FORMAT.into(),
        version: VERSION,
        description: preset.description.clone(),
        generator,
        algorithm,
        rules: preset.rules.clone(),
        settings,
        per_floor,
        graph,
        example,
        content,
        tilesets: tilesets_file(&preset.tilesets, &folder)?,
        templates: templates.collect(),
    };
    own_file_text(&file, &folder)
}
