//! The state that the levels of one import share. The other files here add the steps to it.

use std::collections::HashMap;
use std::path::Path;

use super::terrains::TerrainCodes;
use super::tilesets::Tilesets;
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::schema::{Definitions, LayerDef};
use crate::formats::shared::Report;
use crate::grid::PixelSize;
use crate::rules::{LdtkVersion, RuleSet};

pub struct Importer<'a> {
    pub defs: &'a Definitions,
    pub version: LdtkVersion,
    /// The folder that the file's paths start from.
    pub folder: &'a Path,
    /// The cell size of every level.
    pub cell_size: PixelSize,
    pub tilesets: Tilesets,
    pub terrain_codes: TerrainCodes,
    /// The names of the groups of each list that has been made so far.
    pub list_groups: HashMap<ListKey, Vec<String>>,
    pub rules: RuleSet,
    pub metadata: Metadata,
    pub report: Report,
    /// Whether every value of a field so far names its definition, as it does in all that LDtk writes.
    pub has_field_uids: bool,
}

/// A layer has a list of rules for each tileset that levels give it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListKey {
    pub layer_uid: u32,
    pub tileset_uid: u32,
}

impl<'a> Importer<'a> {
    pub fn layer_def(&self, uid: Option<u32>) -> Option<&'a LayerDef> {
        self.defs.layers.iter().find(|def| Some(def.uid) == uid)
    }
}
