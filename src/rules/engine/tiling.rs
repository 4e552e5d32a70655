//! The state that the matcher and the emitter read while they work on a piece.

use crate::grid::{Cell, Values};
use std::sync::Arc;

use super::input::Input;
use super::output::TiledLayer;
use super::program::Program;
use std::collections::BTreeMap;

/// One layer's marks, by chunk. Only those beyond the level count.
pub type Margin = Arc<BTreeMap<Cell, Arc<Values<u16>>>>;

#[derive(Clone, Debug)]
pub struct Tiling {
    pub input: Input,
    pub program: Arc<Program>,
    /// One for each of the input's targets. While a stage runs, those of earlier stages are finished.
    pub layers: Vec<TiledLayer>,
    /// One for each of the input's targets too.
    pub margins: Vec<Margin>,
}

impl Tiling {
    pub fn new(input: Input, program: Arc<Program>, layers: Vec<TiledLayer>) -> Self {
        Self { margins: vec![Margin::default(); layers.len()], input, program, layers }
    }

    /// Call this after marks are added to a layer, before any rule reads the layer.
    pub fn classify_marks(&mut self, target: usize) {
        Arc::make_mut(&mut self.program).classify_marks(target, &self.layers[target], &self.input.rules);
    }
}
