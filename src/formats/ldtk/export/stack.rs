//! The one stack of layer definitions that all levels of an LDtk project share, and what each level has on it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::atlas::Atlas;
use super::int_grid::IntGrid;
use super::layer_rules::LayerRules;
use crate::formats::ldtk::iid::hashed_iid;
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::schema::{LayerDef, LayerType};
use crate::grid::{Cell, Chunk, Grid, PixelOffset};
use crate::id::{LayerId, LevelId};
use crate::project::{Entities, Layer, Level, Style};
use crate::rules::{Placement, TerrainCode};
use crate::scene::LayerView;

/// Tiles with their anchors, in drawing order.
pub type Tiles = Vec<(Cell, Placement)>;

/// What tells one definition from another.
#[derive(Clone, PartialEq)]
pub struct Key {
    /// The name of Warren's layer.
    pub name: String,
    /// One of Warren's layers may need several definitions, such as one for each tileset. Number 0 keeps its name.
    pub number: usize,
    pub kind: LayerType,
    /// The side of the cells.
    pub grid: i32,
    pub offset: PixelOffset,
}

/// One of LDtk's layer definitions.
#[derive(Clone)]
pub struct Definition {
    pub key: Key,
    /// The id of the first of Warren's layers that it was made for.
    pub id: LayerId,
    /// The definition that the layer was imported from.
    pub imported: Option<Rc<LayerDef>>,
    /// The id of the metadata that gives it its uid, iids and settings.
    pub origin: Option<LayerId>,
    /// The identifier, and a new definition's uid, are settled once every level is in the stack.
    pub identifier: String,
    pub uid: u32,
    pub style: Style,
    /// The name of the terrain layer that it holds.
    pub terrain: Option<String>,
    /// The index of its tileset's entry in the atlas.
    pub entry: Option<usize>,
    pub rules: Option<Rc<LayerRules>>,
    /// A terrain layer that is blank in every level is not needed, and is left out unless rules read it.
    pub is_needed: bool,
}

/// What one level has on one definition.
#[derive(Clone)]
pub struct Part {
    pub key: Key,
    pub visible: bool,
    /// The share of the layer's offset that is the level's own. It changes how many cells the layer has.
    pub own_offset: PixelOffset,
    pub seed: u32,
    pub terrain: Option<Grid<TerrainCode>>,
    /// The index of its tileset's entry in the atlas.
    pub entry: Option<usize>,
    /// The rules that placed its tiles.
    pub rules: Option<Rc<LayerRules>>,
    pub tiles: Arc<Tiles>,
    pub entities: Entities,
}

impl Part {
    pub fn empty(name: &str, kind: LayerType, grid: i32) -> Self {
        Self {
            key: Key { name: name.into(), number: 0, kind, grid, offset: PixelOffset::zero() },
            visible: true,
            own_offset: PixelOffset::zero(),
            seed: 0,
            terrain: None,
            entry: None,
            rules: None,
            tiles: Arc::default(),
            entities: Entities::default(),
        }
    }

    /// An empty part of the same layer, of this type.
    pub fn of_type(&self, kind: LayerType) -> Self {
        Self { key: Key { kind, ..self.key.clone() }, ..self.clone() }
    }
}

#[derive(Default)]
pub struct Stack<'a> {
    /// From the bottom definition to the top one.
    pub defs: Vec<Definition>,
    /// The values of each terrain layer, by its name.
    pub int_grids: HashMap<String, IntGrid<'a>>,
    /// The rules of each layer, by its name and the side of its cells. They are worked out once for all levels.
    pub rules_cache: HashMap<(String, i32), Option<Rc<LayerRules>>>,
    /// The index just above the definitions that the current level has used so far.
    cursor: usize,
}

impl Stack<'_> {
    /// The index of the imported definition that stands for a layer, if one does.
    pub fn imported_index(&self, level: &Level, layer: &Layer) -> Option<usize> {
        self.defs.iter().position(|def| def.stands_for(level, layer))
    }

    pub fn has_imported(&self, name: &str) -> bool {
        self.defs.iter().any(|def| def.imported.is_some() && def.key.name == name)
    }

    pub fn imported_with_uid(&self, uid: Option<u32>) -> Option<&Definition> {
        self.defs.iter().find(|def| def.imported.is_some() && Some(def.uid) == uid)
    }

    /// Goes back to the bottom, for the parts of the next level.
    pub fn start_level(&mut self) {
        self.cursor = 0;
    }

    pub fn def(&self, key: &Key) -> Option<&Definition> {
        self.defs.iter().find(|def| def.key == *key)
    }

    /// Whether the definition with this key lies under one that the current level has used already.
    pub fn is_out_of_order(&self, key: &Key) -> bool {
        self.defs[..self.cursor].iter().any(|def| def.key == *key)
    }

    /// The definition for the current level's next part. A new one goes just above those of the earlier parts.
    pub fn place(&mut self, key: &Key, id: LayerId, style: Style) -> &mut Definition {
        let known = self.defs.iter().position(|def| def.key == *key);
        let index = known.unwrap_or(self.cursor);
        if known.is_none() {
            self.defs.insert(index, Definition::new(key.clone(), id, style));
        }
        self.cursor = self.cursor.max(index + 1);
        &mut self.defs[index]
    }
}

impl Definition {
    pub fn new(key: Key, id: LayerId, style: Style) -> Self {
        Self {
            key,
            id,
            imported: None,
            origin: None,
            identifier: String::new(),
            uid: 0,
            style,
            terrain: None,
            entry: None,
            rules: None,
            is_needed: false,
        }
    }

    /// Whether it is an imported definition that can hold this layer.
    pub fn stands_for(&self, level: &Level, layer: &Layer) -> bool {
        let fits = || match self.key.kind {
            LayerType::Entities => layer.holds_entities(),
            _ => layer.holds_tiles() && level.cell_size_of(layer).width == self.key.grid,
        };
        self.imported.is_some() && self.key.name == layer.name && fits()
    }

    /// The entry of the tileset that the definition was imported with.
    pub fn imported_entry(&self, atlas: &Atlas) -> Option<usize> {
        atlas.entry_with_uid(self.imported.as_ref()?.usual_tileset()?)
    }

    pub fn instance_iid(&self, level: LevelId, metadata: &Metadata) -> String {
        let imported = metadata.level(level).and_then(|metadata| metadata.layer_iid(self.origin?));
        imported.map_or_else(|| hashed_iid(&format!("layer {} of {level}", self.uid)), String::from)
    }
}

/// The tiles that a layer shows on its grid, without the stacked and shifted ones. They are in reading order, as in the file.
pub fn grid_tiles(view: &LayerView) -> Tiles {
    let palette = view.palette();
    if palette.iter().all(Option::is_none) {
        return Vec::new();
    }
    let grid = view.grid();
    let filled_count = |chunk: &Chunk<u16>| chunk.values().iter().filter(|&&index| index != 0).count();
    let mut tiles = Vec::with_capacity(grid.chunks().iter().map(|(_, chunk)| filled_count(chunk)).sum());
    let mut row = vec![0; grid.size().width as usize];
    for y in 0..grid.size().height {
        grid.copy_row(Cell::new(0, y), &mut row);
        for (&index, x) in row.iter().zip(0..) {
            if let Some(tile) = palette[usize::from(index)] {
                tiles.push((Cell::new(x, y), Placement::plain(tile)));
            }
        }
    }
    tiles
}
