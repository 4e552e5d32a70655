//! Tiled's files as they were opened, with the project that they were read as. Saving in place starts from this.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::handed_out::HandedOut;
use super::node::Node;
use super::notes::map_origin;
use super::numbering::{GlobalIds, Numbering};
use super::properties::PropertyTypes;
use super::world::World;
use super::write::Syntax;
use crate::error::Error;
use crate::formats::shared::{MissingFile, SourceFile};
use crate::grid::Cell;
use crate::id::{EntityId, LevelId, TilesetId};
use crate::project::{Level, Project};

/// What was opened.
#[derive(Clone, Debug)]
pub enum Root {
    Map,
    World(Arc<World>),
    /// A `.tiled-project`. Its levels are the maps in its folders, and have no place in a world.
    Project,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The file that was opened. Every path in a source is absolute.
    pub path: PathBuf,
    pub root: Root,
    /// The project as it was read.
    pub baseline: Project,
    pub maps: Arc<BTreeMap<LevelId, MapSource>>,
    /// The tilesets that maps and templates list. An image layer's picture is not among them.
    pub tilesets: Arc<BTreeMap<TilesetId, TilesetSource>>,
    pub templates: Arc<BTreeMap<PathBuf, TemplateSource>>,
    /// The `.tiled-project` that was opened, or the one that lies above what was.
    pub project_file: Option<SourceFile>,
    /// The classes and enums that `project_file` defines.
    pub types: Arc<PropertyTypes>,
    /// Files that were read and are never written: maps that are a tileset's image, with what they refer to.
    pub read_only: Arc<[SourceFile]>,
    pub missing: Arc<[MissingFile]>,
    /// The maps of a world or a project that Warren cannot open. They are no levels, and are left alone.
    pub skipped: Arc<[PathBuf]>,
    /// What is wrong with those of them that are there, and are not merely of another orientation.
    pub damaged: Arc<[Error]>,
    pub handed_out: Arc<HandedOut>,
}

#[derive(Clone, Debug)]
pub struct MapSource {
    pub file: SourceFile,
    pub ids: GlobalIds,
    /// The entities whose id is not their object's, since that has none or has another object's.
    pub made_up_ids: BTreeSet<EntityId>,
}

#[derive(Clone, Debug)]
pub struct TilesetSource {
    /// The tileset's own file, if it has one and that is there.
    pub file: Option<(SourceFile, Syntax)>,
    pub numbering: Numbering,
    /// The first id after its tiles.
    pub id_count: u32,
}

#[derive(Clone, Debug)]
pub struct TemplateSource {
    pub file: SourceFile,
    /// The template's object, as the file has it.
    pub object: Node,
    /// The object's properties, which `object` is without.
    pub properties: Vec<Node>,
    /// The template's tileset entry, until an object needs it and it is read as `ids`.
    pub tileset: Option<Node>,
    pub ids: GlobalIds,
}

impl Source {
    /// Every text file that was read.
    pub fn files(&self) -> Vec<&SourceFile> {
        let mut files: Vec<_> = self.maps.values().map(|map| &map.file).collect();
        files.extend(self.tilesets.values().filter_map(|tileset| Some(&tileset.file.as_ref()?.0)));
        files.extend(self.templates.values().map(|template| &template.file));
        files.extend(self.world().map(|world| &world.file));
        files.extend(&self.project_file);
        files.extend(self.read_only.iter());
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        files
    }

    /// The files that are referred to and are not there. Images are not among them.
    pub fn missing_files(&self) -> &[MissingFile] {
        &self.missing
    }

    /// The map that a level was read from.
    pub fn file_of(&self, level: LevelId) -> Option<&Path> {
        Some(&self.maps.get(&level)?.file.path)
    }

    pub fn world(&self) -> Option<&World> {
        match &self.root {
            Root::World(world) => Some(world),
            Root::Map | Root::Project => None,
        }
    }

    /// The cell of its map that a level's top-left one is now. Growing an infinite map up or left changes it.
    pub fn origin_of(&self, level: &Level) -> Cell {
        if self.maps.contains_key(&level.id) { map_origin(level) } else { Cell::ZERO }
    }
}
