//! The whole import: reading the files, laying the levels out, and putting the project together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::definitions::{metadata_of, parse_definitions, remove_nulls, usual_grid};
use super::fields::{enums_of, field_defaults};
use super::importer::Importer;
use super::stored_tiles::{ImportedLevel, preserve_stored_tiles};
use super::terrains::TerrainCodes;
use super::tilesets::Tilesets;
use crate::error::{Context, Result, ensure, error};
use crate::formats::ldtk::schema::{self, Definitions, File, World};
use crate::formats::native::builtin_kinds;
use crate::formats::shared::{Imported, Report, folder_of, read_text, resolve};
use crate::grid::{Pixel, PixelSize, Size};
use crate::names::unused;
use crate::project::{Level, Project, ground_terrains};
use crate::rules::{LdtkVersion, RuleSet};

/// The cells between two worlds, and between the levels of a vertical layout.
const GAP: i32 = 4;

pub fn import(path: &Path) -> Result<Imported> {
    import_file(read_json(path)?, &folder_of(path)?).in_file(path)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Err(error!("the file is empty")).in_file(path);
    }
    serde_json::from_str(&text).within(|| "not as LDtk writes it".into()).in_file(path)
}

fn import_file(mut file: File, folder: &Path) -> Result<Imported> {
    let version = LdtkVersion::parse(&file.json_version)
        .ok_or_else(|| error!("\"{}\" is no version of LDtk", file.json_version))?;
    let mut raw_defs = Value::Object(std::mem::take(&mut file.defs));
    remove_nulls(&mut raw_defs);
    let defs = parse_definitions(&raw_defs)?;

    let mut report = Report::default();
    note_dropped_features(&file, &defs, &mut report);
    let mut metadata = metadata_of(&raw_defs, &file.rest);
    let tilesets = Tilesets::of(&defs, &raw_defs, folder, &mut metadata, &mut report)?;
    let mut importer = Importer {
        defs: &defs,
        version,
        folder,
        cell_size: PixelSize::splat(usual_grid(&defs)),
        tilesets,
        terrain_codes: TerrainCodes::default(),
        list_groups: HashMap::new(),
        rules: RuleSet { name: "LDtk".into(), terrains: ground_terrains(), ..RuleSet::default() },
        metadata,
        report,
    };
    importer.terrain_codes.add_defined(&defs, &mut importer.rules, &mut importer.metadata)?;
    let (builtin_tilesets, builtin) = builtin_kinds()?;
    let kinds = importer.kinds(builtin);

    let mut levels = Vec::new();
    let mut included = Vec::new();
    let main_world = World { levels: file.levels, rest: file.rest };
    for world in std::iter::once(main_world).chain(file.worlds) {
        importer.add_world(world, &mut levels, &mut included)?;
    }
    ensure!(!levels.is_empty(), "there is no level");

    let Importer { cell_size, tilesets, rules, metadata, mut report, .. } = importer;
    rules.validate()?;
    let rules = Arc::new(rules);
    let levels = preserve_stored_tiles(levels, &rules, &mut report)?;
    let mut tilesets = tilesets.into_used();
    for mut tileset in builtin_tilesets {
        tileset.fit_builtin_art(cell_size);
        tilesets.push(tileset);
    }
    let enums = enums_of(&defs);
    let project = Project {
        rules,
        level_fields: Arc::new(field_defaults(&defs.level_fields, &enums).into()),
        enums: Arc::new(enums),
        foreign: metadata.to_foreign(),
        levels,
        ..Project::bare(Level::new("", Size::square(1)), tilesets, kinds)
    };
    project.validate()?;
    Ok(Imported { project, warnings: report.into_lines(), included })
}

fn note_dropped_features(file: &File, defs: &Definitions, report: &mut Report) {
    let commands = file.rest.get("customCommands").and_then(Value::as_array);
    if commands.is_some_and(|commands| !commands.is_empty()) {
        report.note("its custom commands are left out; Warren never runs them");
    }
    if file.worlds.len() > 1 {
        report.note("its worlds are now one, each below the last");
    }
    if !defs.external_enums.is_empty() {
        report.note("its external enums are now the project's own, and no longer follow their files");
    }
    let mut parallax_layers =
        defs.layers.iter().filter(|def| def.parallax_factor_x != 0.0 || def.parallax_factor_y != 0.0);
    if parallax_layers.any(|def| def.parallax_scaling) {
        report.note("parallax layers move, but are not scaled");
    }
    if defs.layers.iter().any(|def| def.biome_field_uid.is_some()) {
        report.note(
            "rule groups no longer follow a level's biome field; each level switches them under Groups",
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
    /// Adds a world's levels below those that are there, and the files that they were read from to `included`.
    fn add_world(
        &mut self,
        world: World,
        levels: &mut Vec<ImportedLevel>,
        included: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let gap = GAP * self.cell_size.height;
        let layout = WorldLayout {
            name: world.rest.get("worldLayout").and_then(Value::as_str).unwrap_or("Free"),
            top: levels.iter().map(|earlier| earlier.level.area().max.y.saturating_add(gap)).max(),
            stated_top: world.levels.iter().filter_map(|file| file.world_y).min().unwrap_or(0),
            gap,
        };
        let first = levels.len();
        for stub in world.levels {
            let place = format!("level \"{}\"", stub.identifier);
            let position = layout.position_of(&stub, levels[first..].last().map(|previous| &previous.level));
            let name =
                unused(&stub.identifier, |name| levels.iter().any(|earlier| earlier.level.name == name));
            let file = self.whole_level(stub, included).within(|| place.clone())?;
            levels.push(self.level(file, &name, position).within(|| place)?);
        }
        Ok(())
    }

    /// Reads a level from its own file, if it has one.
    fn whole_level(&self, stub: schema::Level, included: &mut Vec<PathBuf>) -> Result<schema::Level> {
        let (Some(reference), None) = (&stub.external_rel_path, &stub.layer_instances) else {
            return Ok(stub);
        };
        let path = resolve(reference, self.folder)?;
        let level = read_json(&path)?;
        included.push(path);
        Ok(level)
    }
}
