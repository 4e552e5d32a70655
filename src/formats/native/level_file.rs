//! A level in a file of its own, and what the project's file says of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::is_default;
use super::lattice::LatticeFile;
use super::level::LevelFile;
use super::reader::Reader;
use super::terrain_rows::Legend;
use super::tile::TileReader;
use crate::error::{Context, Result, error};
use crate::formats::shared::{json, own_file_text, reference, resolve, resolve_in_own_file};
use crate::grid::{Pixel, PixelSize, Size};
use crate::id::{KindId, LevelId, TerrainId};
use crate::project::{EntityKind, Level, Project};
use crate::rules::{RuleSet, Terrain, TerrainCode};

pub const LEVEL_FORMAT: &str = "warren-level";
const VERSION: u32 = 1;
const FOLDER_EXTENSION: &str = "levels";

/// One level of a project that has a file for each. It lists the terrains and kinds that it uses, so that it stays
/// right when another branch renames or renumbers them.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnLevelFile {
    format: String,
    version: u32,
    terrains: Vec<UsedTerrain>,
    kinds: Vec<UsedKind>,
    level: LevelFile,
}

/// It is found in the project by its id, or else by its name.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UsedTerrain {
    /// The number that its symbol in this file stands for.
    code: TerrainCode,
    name: String,
    id: String,
}

/// It is found in the project by its id, or else by its name.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UsedKind {
    name: String,
    id: String,
}

/// A level's file, with what the world view needs to know before that is read.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutlineOfLevelFile {
    file: String,
    id: String,
    name: String,
    position: [i32; 2],
    size: [i32; 2],
    cell_size: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    grid: LatticeFile,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact_size: Option<[i32; 2]>,
}

impl OutlineOfLevelFile {
    /// `folder` is the project's.
    pub fn of(level: &Level, file: &Path, folder: &Path) -> Result<Self> {
        Ok(Self {
            file: reference(file, folder)?,
            id: level.id.to_string(),
            name: level.name.clone(),
            position: level.position.to_array(),
            size: level.size.into(),
            cell_size: level.cell_size.to_array(),
            grid: LatticeFile::of(level.lattice),
            exact_size: level.exact_size.map(PixelSize::to_array),
        })
    }

    pub fn into_model(self, folder: &Path) -> Result<(Level, PathBuf)> {
        let outline = Level {
            id: LevelId::named(&self.id),
            position: self.position.into(),
            size: self.size.into(),
            cell_size: self.cell_size.into(),
            lattice: self.grid.to_model(),
            exact_size: self.exact_size.map(Into::into),
            terrains: Vec::new(),
            ..Level::new(&self.name, Size::square(1))
        };
        outline.validate_measures().within(|| format!("level \"{}\"", self.name))?;
        Ok((outline, resolve(&self.file, folder)?))
    }
}

/// The folder that a project's new level files go in.
pub fn folder_of_levels(project_file: &Path) -> PathBuf {
    project_file.with_extension(FOLDER_EXTENSION)
}

/// The project that a level's file belongs to, going by its folder.
pub fn project_of_level(level_file: &Path) -> Option<PathBuf> {
    let folder =
        level_file.parent().filter(|folder| folder.extension().is_some_and(|end| end == FOLDER_EXTENSION));
    Some(folder?.with_extension("warren"))
}

/// The text of a level's file, which will lie in `folder`.
pub fn level_text(level: &Level, project: &Project, folder: &Path) -> Result<String> {
    let terrains = project.rules.terrains.iter().filter(|terrain| level.has_terrain(terrain.code));
    let used_kinds: BTreeSet<_> = level.entities().map(|entity| entity.kind).collect();
    let kinds = project.kinds.iter().filter(|kind| used_kinds.contains(&kind.id));
    let used_terrain = |terrain: &Terrain| UsedTerrain {
        code: terrain.code,
        name: terrain.name.clone(),
        id: terrain.id.to_string(),
    };
    let file = OwnLevelFile {
        format: LEVEL_FORMAT.into(),
        version: VERSION,
        terrains: terrains.map(used_terrain).collect(),
        kinds: kinds.map(|kind| UsedKind { name: kind.name.clone(), id: kind.id.to_string() }).collect(),
        level: LevelFile::of(level, &project.kinds),
    };
    own_file_text(&file, folder)
}

impl UsedTerrain {
    fn find<'a>(&self, rules: &'a RuleSet) -> Option<&'a Terrain> {
        TerrainId::parse(&self.id)
            .and_then(|id| rules.terrain(id))
            .or_else(|| rules.terrain_named(&self.name))
    }
}

impl UsedKind {
    fn find<'a>(&self, project: &'a Project) -> Option<&'a EntityKind> {
        KindId::parse(&self.id).and_then(|id| project.kind(id)).or_else(|| project.kind_named(&self.name))
    }
}

impl OwnLevelFile {
    /// `folder` is the file's own.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        json::parse(resolve_in_own_file(text, folder).as_deref().unwrap_or(text), LEVEL_FORMAT, VERSION)
    }

    /// Gives a project plain terrains and kinds for those that the level uses and that it lacks.
    pub fn add_definitions_to(&self, project: &mut Project) -> Result<()> {
        for used in &self.terrains {
            if used.find(&project.rules).is_some() {
                continue;
            }
            let rules = Arc::make_mut(&mut project.rules);
            let own_code = Some(used.code).filter(|&code| code != 0 && rules.terrain_coded(code).is_none());
            let code =
                own_code.or(rules.unused_terrain_code()).ok_or_else(|| error!("it has too many terrains"))?;
            let id = TerrainId::parse(&used.id).unwrap_or(TerrainId::from_name(&used.name));
            rules.terrains.push(Terrain { id, code, name: used.name.clone(), ..rules.terrains[0].clone() });
        }
        for used in &self.kinds {
            if used.find(project).is_none() {
                let id = KindId::parse(&used.id).unwrap_or(KindId::from_name(&used.name));
                Arc::make_mut(&mut project.kinds).push(EntityKind { id, ..EntityKind::new(&used.name) });
            }
        }
        Ok(())
    }

    /// The level, with the terrains and kinds of `project`.
    pub fn into_model(self, project: &Project) -> Result<Level> {
        let lacking =
            |what: &str, name: &str| error!("it uses the {what} \"{name}\", which the project does not have");
        let mut legend = Legend::of(&project.rules);
        for used in &self.terrains {
            let terrain = used.find(&project.rules).ok_or_else(|| lacking("terrain", &used.name))?;
            legend.read_as(used.code, terrain.code);
        }
        let mut kinds = project.kinds.to_vec();
        for used in &self.kinds {
            let kind = used.find(project).ok_or_else(|| lacking("entity kind", &used.name))?;
            kinds.push(EntityKind { id: kind.id, ..EntityKind::new(&used.name) });
        }
        let known_count = kinds.len();
        let mut reader = Reader::new(TileReader::default(), kinds);
        let mut level = self.level.into_model(Pixel::zero(), &legend, &mut reader)?;
        if let Some(unknown) = reader.into_kinds().get(known_count) {
            return Err(lacking("entity kind", &unknown.name));
        }
        level.validate()?;
        level.gather_groups();
        Ok(level)
    }
}
