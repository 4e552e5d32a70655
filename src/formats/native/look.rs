//! Rule files. Each holds a look: a rule set, with the tilesets and layers that it needs.

use std::collections::HashSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::is_default;
use super::lattice::LatticeFile;
use super::layer_spec::LayerSpecFile;
use super::lookup::{has_format, load};
use super::rule_list::ListFile;
use super::rule_set::{GroupFile, RulesFile, SlotsFile, TerrainFile};
use super::stable_id::StableIds;
use super::tileset::{TilesetFile, read_tilesets, tilesets_file};
use crate::assets;
use crate::error::{Error, Result, ensure};
use crate::formats::shared::{folder_of, json, relate_in_own_file, repeated_keys, resolve_in_own_file};
use crate::grid::{Lattice, Projection, Size};
use crate::names::{ensure_distinct, no_such};
use crate::rules::Look;
use crate::tileset::ensure_tile_size;

const FORMAT: &str = "warren-rules";
const VERSION: u32 = 4;

/// A Warren rule set, with the tilesets and layers that it needs.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LookFile {
    format: String,
    version: u32,
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    description: String,
    /// The grid that the rules and the tiles are made for.
    #[serde(default, skip_serializing_if = "is_default")]
    grid: LatticeFile,
    cell_size: [i32; 2],
    tilesets: Vec<TilesetFile>,
    /// From the bottom layer to the top one.
    layers: Vec<LayerSpecFile>,
    // The rest repeat `RulesFile`, since serde's `flatten` loses an error's line and lets unknown keys through.
    terrains: Vec<TerrainFile>,
    /// Each slot's tile, or null where it has none yet.
    slots: SlotsFile,
    /// The ids of the slots whose ids do not follow from their names.
    #[serde(default, skip_serializing_if = "StableIds::is_empty")]
    slot_ids: StableIds,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupFile>,
    lists: Vec<ListFile>,
}

pub fn is_rule_set(path: &Path) -> bool {
    has_format(path, FORMAT)
}

pub fn default_look() -> Result<Look> {
    let (name, _) = assets::RULE_SETS[0];
    load_look(Path::new(name))
}

/// The first built-in rule set that is made for this kind of grid.
pub fn look_for_grid(lattice: Lattice) -> Result<Look> {
    for (name, _) in assets::RULE_SETS {
        let look = load_look(Path::new(name))?;
        if look.lattice.has_diamonds() == lattice.has_diamonds()
            && look.lattice.is_hexagonal() == lattice.is_hexagonal()
        {
            return Ok(look);
        }
    }
    default_look()
}

/// `name` is that of a built-in rule set, or else the path of a file.
pub fn load_look(name: &Path) -> Result<Look> {
    load(name, "rule set", assets::RULE_SETS, parse_look)
}

/// Like [`load_look`], and also gives the mistakes that only the file's text shows.
pub fn load_look_with_slips(name: &Path) -> Result<(Look, Vec<String>)> {
    load(name, "rule set", assets::RULE_SETS, |text, folder| {
        Ok((parse_look(text, folder)?, repeated_keys(text)))
    })
}

fn parse_look(text: &str, folder: &Path) -> Result<Look> {
    let mut file: LookFile = json::parse(text, FORMAT, VERSION)?;
    if let Some(resolved) = resolve_in_own_file(text, folder) {
        file = json::parse(&resolved, FORMAT, VERSION)?;
    }
    let (tilesets, tiles) = read_tilesets(file.tilesets, folder, &HashSet::new())?;
    let LookFile { name, terrains, slots, slot_ids, groups, lists, .. } = file;
    let look = Look {
        description: file.description,
        lattice: file.grid.to_model(),
        cell_size: file.cell_size.into(),
        tilesets,
        layers: file.layers.iter().map(LayerSpecFile::to_model).collect(),
        rules: RulesFile { name, terrains, slots, slot_ids, groups, lists }.into_model(&tiles)?,
    };
    validate(&look)?;
    Ok(look)
}

fn validate(look: &Look) -> Result<()> {
    ensure_tile_size("the cell size", look.cell_size)?;
    Projection { lattice: look.lattice, cell_size: look.cell_size, size: Size::square(1) }.validate()?;
    ensure_distinct("layer", look.layers.iter().map(|layer| &layer.name))?;
    for layer in &look.layers {
        layer.validate()?;
    }
    for slot in look.rules.slots.iter() {
        let Some(tile) = slot.tile() else { continue };
        let has_tileset = look.tilesets.iter().any(|tileset| tileset.id == tile.tileset);
        ensure!(has_tileset, "slot \"{}\" is bound to a tileset that the file does not have", slot.name);
    }
    for name in look.rules.written_layers() {
        let has_layer = look.layers.iter().any(|layer| layer.name == name);
        let known = look.layers.iter().map(|layer| layer.name.as_str());
        ensure!(
            has_layer,
            "rules write to a layer that is not among its layers: {}",
            no_such("layer", name, known)
        );
    }
    look.rules.validate()
}

/// The text of a rule file that will lie at `path`.
pub fn write_look(look: &Look, path: &Path) -> Result<String> {
    let RulesFile { name, terrains, slots, slot_ids, groups, lists } = RulesFile::of(&look.rules);
    let folder = folder_of(path)?;
    let file = LookFile {
        format: FORMAT.into(),
        version: VERSION,
        name,
        description: look.description.clone(),
        grid: LatticeFile::of(look.lattice),
        cell_size: look.cell_size.to_array(),
        tilesets: tilesets_file(&look.tilesets, &folder)?,
        layers: look.layers.iter().map(LayerSpecFile::of).collect(),
        terrains,
        slots,
        slot_ids,
        groups,
        lists,
    };
    let mut document = serde_json::to_value(file).map_err(Error::new)?;
    relate_in_own_file(&mut document, &folder);
    Ok(json::lay_out(&document))
}
