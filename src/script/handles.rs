//! What a script holds in place of a part of the project. Most parts are held by their own id.

use crate::field::Reference;
use crate::id::{LayerId, LevelId, TilesetId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProjectHandle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RulesHandle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WangSetHandle {
    pub tileset: TilesetId,
    pub key: u32,
}

pub type EntityHandle = Reference;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayerHandle {
    pub level: LevelId,
    pub part: LayerPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerPart {
    Layer(LayerId),
    /// A terrain layer that is not also a tile layer, by its index in `Session::terrain_layer_names`.
    Terrain(usize),
}

impl LayerHandle {
    pub fn new(level: LevelId, layer: LayerId) -> Self {
        Self { level, part: LayerPart::Layer(layer) }
    }
}
