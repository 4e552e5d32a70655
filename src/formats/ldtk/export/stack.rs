//! The one stack of layer definitions that all levels of an LDtk project share, and what each level has on it.

use std::collections::HashMap;
use std::rc::Rc;

use super::int_grid::IntGrid;
use super::layer_rules::LayerRules;
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::schema::LayerType;
use crate::grid::{Cell, Grid, PixelOffset};
use crate::project::{Entity, Project, Style};
use crate::rules::{Placement, TerrainCode};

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
pub struct Definition {
    pub key: Key,
    /// The name and the uid are settled once every level is in the stack.
    pub name: String,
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
    pub tiles: Tiles,
    pub entities: Vec<Entity>,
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
            tiles: Vec::new(),
            entities: Vec::new(),
        }
    }

    /// An empty part of the same layer, of this type.
    pub fn of_type(&self, kind: LayerType) -> Self {
        Self { key: Key { kind, ..self.key.clone() }, ..self.clone() }
    }
}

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

impl<'a> Stack<'a> {
    pub fn new(project: &'a Project, metadata: &'a Metadata) -> Self {
        let painted =
            project.levels.iter().flat_map(|level| &level.terrains).map(|terrain| terrain.name.as_str());
        let read = project.rules.lists.iter().map(|list| list.source.name());
        let mut int_grids = HashMap::new();
        for name in painted.chain(read) {
            int_grids.entry(name.into()).or_insert_with(|| IntGrid::of(project, name, metadata));
        }
        Self { defs: Vec::new(), int_grids, rules_cache: HashMap::new(), cursor: 0 }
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
    pub fn place(&mut self, key: &Key, style: Style) -> &mut Definition {
        let known = self.defs.iter().position(|def| def.key == *key);
        let index = known.unwrap_or(self.cursor);
        if known.is_none() {
            self.defs.insert(index, Definition::new(key.clone(), style));
        }
        self.cursor = self.cursor.max(index + 1);
        &mut self.defs[index]
    }
}

impl Definition {
    fn new(key: Key, style: Style) -> Self {
        Self {
            key,
            name: String::new(),
            uid: 0,
            style,
            terrain: None,
            entry: None,
            rules: None,
            is_needed: false,
        }
    }
}
