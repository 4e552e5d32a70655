//! The whole import: reading the files, laying the levels out, and putting the project together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::definitions::{metadata_of, parse_definitions, remove_nulls, uid_after, usual_grid};
use super::fields::{FieldReader, enums_of};
use super::importer::Importer;
use super::skeleton::Skeleton;
use super::stored_tiles::{ImportedLevel, preserve_stored_tiles};
use super::terrains::TerrainCodes;
use super::tilesets::Tilesets;
use crate::error::{Context, Result, ensure, error};
use crate::field::FieldDefs;
use crate::formats::ldtk::metadata::{LevelOrigin, Metadata, WorldMetadata};
use crate::formats::ldtk::schema::{self, Definitions, File, World};
use crate::formats::ldtk::version::Version;
use crate::formats::native::builtin_kinds;
use crate::formats::shared::{Imported, Report, folder_of, resolve};
use crate::grid::{Pixel, PixelSize, Size};
use crate::names::unused;
use crate::project::{EntityKind, Level, Project, ground_terrains};
use crate::read;
use crate::rules::{LdtkVersion, RuleSet};

/// The cells between two worlds, and between the levels of a vertical layout.
const GAP: i32 = 4;

/// Gives the text of a file.
type Reader<'a> = dyn FnMut(&Path) -> Result<Arc<String>> + 'a;

pub struct ReadProject {
    pub imported: Imported,
    pub metadata: Metadata,
    pub version: Version,
    /// The file of each level that has its own.
    pub level_files: Vec<Option<PathBuf>>,
    pub has_field_uids: bool,
}

/// The levels that have been read so far, each with its own file if it has one.
#[derive(Default)]
struct Levels {
    imported: Vec<ImportedLevel>,
    files: Vec<Option<PathBuf>>,
}

/// `text` is that of the project's own file, and `reader` gives those of its levels.
pub fn read_project(path: &Path, text: &str, reader: &mut Reader) -> Result<ReadProject> {
    let skeleton = Skeleton::of(text);
    let file = skeleton.parse().in_file(path)?;
    import_file(file, &folder_of(path)?, reader).in_file(path)
}

fn import_file(mut file: File, folder: &Path, reader: &mut Reader) -> Result<ReadProject> {
    let version = LdtkVersion::parse(&file.json_version)
        .ok_or_else(|| error!("\"{}\" is no version of LDtk", file.json_version))?;
    let mut raw_defs = Value::Object(std::mem::take(&mut file.defs));
    remove_nulls(&mut raw_defs);
    let defs = parse_definitions(&raw_defs)?;

    let mut report = Report::default();
    note_dropped_features(&file, &defs, &mut report);
    let mut metadata = metadata_of(&defs, &raw_defs, &file.rest);
    let tilesets = Tilesets::of(&defs, &raw_defs, folder, &mut metadata, &mut report)?;
    let mut importer = Importer {
        defs: &defs,
        version,
        folder,
        cell_size: PixelSize::splat(usual_grid(&defs)),
        tilesets,
        terrain_codes: TerrainCodes::new(&defs),
        list_groups: HashMap::new(),
        rules: RuleSet { name: "LDtk".into(), terrains: ground_terrains(), ..RuleSet::default() },
        metadata,
        report,
        has_field_uids: true,
    };
    importer.terrain_codes.add_defined(&defs, &mut importer.rules, &mut importer.metadata)?;
    importer.count_past(uid_after(&raw_defs));
    // Only in a dungeon that Warren wrote is a `door` the demo game's.
    let has_dungeon = importer.terrain_codes.main_layer.is_some();
    let (builtin_tilesets, builtin) = if has_dungeon { builtin_kinds()? } else { Default::default() };
    let kinds = importer.kinds(builtin);

    let mut levels = Levels::default();
    let main_world = World { levels: file.levels, rest: file.rest };
    for (index, world) in std::iter::once(main_world).chain(file.worlds).enumerate() {
        importer.add_world(index, world, &mut levels, reader)?;
    }
    let Levels { imported: levels, files: level_files } = levels;
    ensure!(!levels.is_empty(), "there is no level");

    let Importer { cell_size, tilesets, rules, metadata, mut report, has_field_uids, .. } = importer;
    rules.validate()?;
    let rules = Arc::new(rules);
    let levels = preserve_stored_tiles(levels, &rules, &mut report)?;
    let enums = enums_of(&defs);
    let mut level_fields = FieldDefs::default();
    FieldReader { folder, tilesets: &tilesets }.define(&defs.level_fields, &enums, &mut level_fields);
    let mut tilesets = tilesets.into_used();
    for mut tileset in builtin_tilesets {
        if kinds.iter().flat_map(EntityKind::tiles).any(|tile| tile.tileset == tileset.id) {
            tileset.fit_builtin_art(cell_size);
            tilesets.push(tileset);
        }
    }
    let project = Project {
        rules,
        level_fields: Arc::new(level_fields),
        enums: Arc::new(enums),
        foreign: metadata.to_foreign(),
        levels,
        ..Project::bare(Level::new("", Size::square(1)), tilesets, kinds)
    };
    project.validate()?;
    let included = level_files.iter().flatten().cloned().collect();
    let imported = Imported { project, warnings: report.into_lines(), included };
    Ok(ReadProject {
        imported,
        metadata,
        version: Version::parse(&file.json_version),
        level_files,
        has_field_uids,
    })
}

fn read_level_file(path: &Path, reader: &mut Reader) -> Result<Arc<String>> {
    let text = reader(path);
    ensure!(text.is_ok() || read::exists(path), "its file {} is missing", path.display());
    text
}

fn note_dropped_features(file: &File, defs: &Definitions, report: &mut Report) {
    let commands = file.rest.get("customCommands").and_then(Value::as_array);
    if commands.is_some_and(|commands| !commands.is_empty()) {
        report.note("Warren never runs its custom commands, and leaves them out of a copy or an export");
    }
    if file.worlds.len() > 1 {
        report.note("its worlds are shown together, each below the last");
    }
    let mut parallax_layers =
        defs.layers.iter().filter(|def| def.parallax_factor_x != 0.0 || def.parallax_factor_y != 0.0);
    if parallax_layers.any(|def| def.parallax_scaling) {
        report.note("parallax layers move, but are not scaled");
    }
    if defs.layers.iter().any(|def| def.biome_field_uid.is_some()) {
        report.note(
            "rule groups follow a change to a level's biome field only after saving and opening the file again",
        );
    }
}

/// Where the levels of one world go.
struct WorldLayout<'a> {
    /// LDtk's name for the layout.
    name: &'a str,
    /// The first y below the earlier worlds, if there are any.
    top: Option<i32>,
    /// The least y that any of the world's levels states.
    stated_top: i32,
    gap: i32,
}

impl WorldLayout<'_> {
    /// `previous` is the level before this one in the same world.
    fn position_of(&self, file: &schema::Level, previous: Option<&Level>) -> Pixel {
        let stated = Pixel::new(file.world_x.unwrap_or(0), file.world_y.unwrap_or(0));
        match (self.name, previous, self.top) {
            ("LinearHorizontal", Some(previous), _) => previous.beside(),
            ("LinearVertical", Some(previous), _) => {
                Pixel::new(0, previous.area().max.y.saturating_add(self.gap))
            }
            ("LinearHorizontal" | "LinearVertical", None, top) => Pixel::new(0, top.unwrap_or(0)),
            (_, _, Some(top)) => {
                Pixel::new(stated.x, stated.y.saturating_sub(self.stated_top).saturating_add(top))
            }
            (_, _, None) => stated,
        }
    }
}

impl Importer<'_> {
    /// Adds a world's levels below those that are there. World 0 is the project's own list of levels.
    fn add_world(
        &mut self,
        index: usize,
        world: World,
        levels: &mut Levels,
        reader: &mut Reader,
    ) -> Result<()> {
        let gap = GAP * self.cell_size.height;
        let layout = WorldLayout {
            name: world.rest.get("worldLayout").and_then(Value::as_str).unwrap_or("Free"),
            top: levels.imported.iter().map(|earlier| earlier.level.area().max.y.saturating_add(gap)).max(),
            stated_top: world.levels.iter().filter_map(|file| file.world_y).min().unwrap_or(0),
            gap,
        };
        if index > 0 {
            let drop = layout.top.map_or(0, |top| top.saturating_sub(layout.stated_top));
            self.metadata.worlds.push(WorldMetadata { settings: world.rest.clone(), drop });
        }
        let first = levels.imported.len();
        for stub in world.levels {
            let place = format!("level \"{}\"", stub.identifier);
            let previous = levels.imported[first..].last().map(|previous| &previous.level);
            let position = layout.position_of(&stub, previous);
            let is_taken = |name: &str| levels.imported.iter().any(|earlier| earlier.level.name == name);
            let origin = LevelOrigin {
                name: unused(&stub.identifier, is_taken),
                identifier: stub.identifier.clone(),
                world: index,
                ..LevelOrigin::default()
            };
            let has_neighbours = stub.rest.get("__neighbours").is_some_and(|list| list.get(0).is_some());
            self.metadata.has_linear_neighbours |= has_neighbours && layout.name.starts_with("Linear");
            let path = self.own_file_of(&stub).within(|| place.clone())?;
            let text;
            let skeleton;
            let file = match &path {
                Some(path) => {
                    text = read_level_file(path, reader).within(|| place.clone())?;
                    skeleton = Skeleton::of(&text);
                    skeleton.parse().in_file(path).within(|| place.clone())?
                }
                None => stub,
            };
            self.count_past(
                file.rest.get("uid").and_then(Value::as_u64).map_or(0, |uid| uid.saturating_add(1)),
            );
            levels.imported.push(self.level(file, origin, position).within(|| place)?);
            levels.files.push(path);
        }
        Ok(())
    }

    fn own_file_of(&self, stub: &schema::Level) -> Result<Option<PathBuf>> {
        match (&stub.external_rel_path, &stub.layer_instances) {
            (Some(reference), None) => resolve(reference, self.folder).map(Some),
            _ => Ok(None),
        }
    }

    /// Makes new uids start at `uid` or later, even if the file's own counter is behind.
    fn count_past(&mut self, uid: u64) {
        let settings = &mut self.metadata.settings;
        if settings.get("nextUid").and_then(Value::as_u64).is_none_or(|next| next < uid) {
            settings.insert("nextUid".into(), uid.into());
        }
    }
}
