//! A map that is about to be written. Its tile data stays in grids, and becomes text only on its way to the disk.

use crate::formats::shared::NumberGrid;
use crate::formats::tiled::node::{Node, children_mut};

pub struct Map {
    /// Every member but the tilesets and the layers.
    pub head: Node,
    pub tilesets: Vec<Node>,
    pub layers: Vec<Layer>,
    /// The first global tile id that no tileset has.
    pub next_gid: u32,
}

/// A layer, or a chunk of a tile layer.
#[derive(Default)]
pub struct Layer {
    /// Every member but those below.
    pub head: Node,
    /// The global tile ids of a tile layer.
    pub data: Option<NumberGrid>,
    /// An infinite map has these in place of `data`.
    pub chunks: Option<Vec<Layer>>,
    /// The members of a group.
    pub members: Option<Vec<Layer>>,
}

impl Map {
    /// The global tile ids of each tile layer, from the bottom up.
    pub fn into_tile_layers(self) -> Vec<NumberGrid> {
        tile_layers_in(self.layers)
    }
}

fn tile_layers_in(layers: Vec<Layer>) -> Vec<NumberGrid> {
    let mut found = Vec::new();
    for layer in layers {
        found.extend(layer.data);
        found.extend(tile_layers_in(layer.members.unwrap_or_default()));
    }
    found
}

/// The objects of the layers, and of their members.
pub fn objects_in(layers: &mut [Layer]) -> Vec<&mut Node> {
    let mut objects = Vec::new();
    for layer in layers {
        objects.extend(children_mut(&mut layer.head, "objects"));
        if let Some(members) = &mut layer.members {
            objects.extend(objects_in(members));
        }
    }
    objects
}
