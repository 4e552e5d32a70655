//! All that the maps of one opening share: tilesets, images, templates, entity kinds and warnings.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::images::{Image, ImageFiles};
use crate::error::Result;
use crate::field::{self, Field};
use crate::formats::shared::{FileRole, MissingFile, SourceFile, folder_of};
use crate::formats::tiled::node::Node;
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::properties::{Properties, PropertyReader, PropertyTypes};
use crate::formats::tiled::source::{TemplateSource, TilesetSource};
use crate::grid::{PixelSize, Size};
use crate::id::{LevelId, TilesetId};
use crate::read;
use crate::tileset::{BUILTIN_TILE, Tile, Tileset};

pub struct Resources {
    pub types: Arc<PropertyTypes>,
    pub images: ImageFiles,
    pub tilesets: IndexMap<TilesetId, Tileset>,
    pub tileset_sources: BTreeMap<TilesetId, TilesetSource>,
    /// Which tiles each tileset really has. Without an entry, that cannot be known.
    pub extents: HashMap<TilesetId, Extent>,
    /// The tilesets that have been read, by their file.
    pub external_tilesets: HashMap<PathBuf, Option<Numbering>>,
    /// Those that maps embed, by the map's folder and all that it says of the tileset.
    pub embedded_tilesets: HashMap<(PathBuf, String), Numbering>,
    pub templates: BTreeMap<PathBuf, TemplateSource>,
    /// The classes of the maps' objects, in the order in which they first appear.
    pub kind_names: IndexSet<String>,
    pub missing: IndexMap<(PathBuf, PathBuf), MissingFile>,
    /// Tileset files that have no pictures, and so are no tileset of the project.
    pub read_only: Vec<SourceFile>,
    pub warnings: Vec<String>,
    /// The cell size of the map that is being read. Placeholders have it.
    pub cell_size: PixelSize,
    kind_defaults: HashMap<String, Properties>,
    /// How many sheets and pictures have been given an id.
    id_count: usize,
}

pub enum Extent {
    /// The columns and rows of a sheet.
    Sheet(Size),
    /// The numbers of a collection's pictures.
    Pictures(BTreeSet<u32>),
}

impl Extent {
    pub fn has(&self, tile: Tile) -> bool {
        match self {
            Self::Sheet(size) => size.rect().contains(tile.at()),
            Self::Pictures(numbers) => numbers.contains(&tile.picture_number()),
        }
    }
}

impl Resources {
    pub fn new(types: Arc<PropertyTypes>, images: ImageFiles) -> Self {
        Self {
            types,
            images,
            tilesets: IndexMap::new(),
            tileset_sources: BTreeMap::new(),
            extents: HashMap::new(),
            external_tilesets: HashMap::new(),
            embedded_tilesets: HashMap::new(),
            templates: BTreeMap::new(),
            kind_names: IndexSet::new(),
            missing: IndexMap::new(),
            read_only: Vec::new(),
            warnings: Vec::new(),
            cell_size: PixelSize::splat(BUILTIN_TILE),
            kind_defaults: HashMap::new(),
            id_count: 0,
        }
    }

    /// An id for a tileset. It is the same whenever the same files are opened.
    pub fn next_id(&mut self, digest: u32) -> TilesetId {
        self.id_count += 1;
        TilesetId::nth(digest.into(), self.id_count - 1)
    }

    /// Takes the members that describe an image, from a node of `file`. The id is for a tileset that is made of it.
    pub fn take_image(&mut self, node: &mut Node, file: &Path) -> Result<Option<(TilesetId, Image)>> {
        let image = self.images.take(node, &folder_of(file)?, &mut self.warnings)?;
        Ok(image.map(|image| (self.next_id(image.digest), image)))
    }

    /// Returns whether the file was not known to be missing yet.
    pub fn note_missing(&mut self, path: &Path, role: FileRole, named_in: &Path) -> bool {
        let file = MissingFile { path: path.into(), role, named_in: named_in.into() };
        self.missing.insert((path.into(), named_in.into()), file).is_none()
    }

    /// The defaults that the project's class of this name gives to objects and tiles.
    pub fn defaults_of_kind(&mut self, name: &str) -> Result<&Properties> {
        if !self.kind_defaults.contains_key(name) {
            let reader = PropertyReader { types: &self.types, level: None, file: &self.types.file };
            self.kind_defaults.insert(name.into(), reader.defaults(self.types.class_of_kind(name))?);
        }
        Ok(&self.kind_defaults[name])
    }

    /// How the members of that class are spelled, with no values: those are the kind's to give.
    pub fn spellings_of_kind(&mut self, name: &str) -> Result<Properties> {
        Ok(Properties { spellings: self.defaults_of_kind(name)?.spellings.clone(), ..Properties::default() })
    }

    /// Reads the properties that `file` states for something, and notes those that name a file which is not there.
    pub fn read_properties(
        &mut self,
        nodes: &[Node],
        level: Option<LevelId>,
        file: &Path,
    ) -> Result<Properties> {
        let properties = PropertyReader { types: &self.types, level, file }.read(nodes)?;
        for value in field::values(&properties.fields) {
            let Field::File(path) = value else { continue };
            // What is not absolute is empty, or a URL.
            let target = Path::new(path);
            if target.is_absolute() && read::is_missing_from_disk(target) {
                self.note_missing(target, FileRole::Property, file);
            }
        }
        Ok(properties)
    }
}
