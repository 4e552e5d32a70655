//! A look: a rule set together with the tilesets and layers that it needs. A rule file holds one.

use super::RuleSet;
use crate::grid::{Lattice, PixelOffset, PixelSize};
use crate::tileset::Tileset;

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub description: String,
    /// The grid that the rules and the tiles are made for.
    pub lattice: Lattice,
    pub cell_size: PixelSize,
    pub tilesets: Vec<Tileset>,
    /// From the bottom layer to the top one.
    pub layers: Vec<LayerSpec>,
    pub rules: RuleSet,
}

/// A layer that a look needs.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSpec {
    pub name: String,
    pub role: Role,
    pub opacity: f64,
    pub offset: PixelOffset,
    /// The layer is one cell larger than the level each way, as a dual grid is.
    pub overhang: bool,
}

impl LayerSpec {
    pub fn new(name: impl Into<String>, role: Role) -> Self {
        Self { name: name.into(), role, opacity: 1.0, offset: PixelOffset::zero(), overhang: false }
    }
}

/// What a layer holds, and what happens where two outputs land on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One tile survives: the later list's, then that of the greater anchor y, then x, then the earlier rule's.
    Replace,
    /// All tiles stay: later lists, and within a list earlier rules, on top.
    Stack,
    Entities,
}
