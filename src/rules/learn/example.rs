//! The example that rules are learned from, and the result.

use rayon::prelude::*;

use super::facts::Facts;
use super::labels::Labels;
use super::layer_fit::LayerFit;
use super::rule_writer::RuleWriter;
use crate::error::{Result, ensure};
use crate::grid::{Cell, Grid, Lattice, PixelSize, Rect};
use crate::rules::{LayerSpec, Look, Role, RuleSet, TerrainCode};
use crate::tileset::{Paint, Tileset};

const MAX_CELLS: usize = 1024 * 1024;

/// Tiles, and the terrain that they are meant for.
#[derive(Clone, Debug)]
pub struct Example {
    pub terrain: Grid<TerrainCode>,
    /// The cells to learn from.
    pub area: Rect,
    /// From the bottom layer to the top one. An entity layer only keeps its place in that order.
    pub layers: Vec<(LayerSpec, Grid<Paint>)>,
    pub lattice: Lattice,
    pub cell_size: PixelSize,
    pub tilesets: Vec<Tileset>,
    /// The terrains of these rules give the codes their meaning, and their slots name the tiles.
    pub known: RuleSet,
}

#[derive(Clone, Debug)]
pub struct LearnedRules {
    pub look: Look,
    /// The name of each layer with tiles, and the cells whose tile the rules would not give.
    pub unexplained: Vec<(String, Vec<Cell>)>,
}

impl Example {
    pub fn validate(&self) -> Result<()> {
        ensure!(
            self.area.size().area() <= MAX_CELLS,
            "the example is over the limit of 1024×1024 cells in all; a part of it will do"
        );
        Ok(())
    }
}

pub fn learn(example: &Example) -> Result<LearnedRules> {
    example.validate()?;
    let cells: Vec<_> = example.area.cells().collect();
    let layers = labelled_layers(example, &cells);

    let walkability = Facts::of_walkability(&cells, example.lattice, &example.terrain, &example.known);
    let terrains = Facts::of_terrains(&cells, example.lattice, &example.terrain, &example.known);
    let fits: Vec<_> =
        layers.par_iter().map(|(_, labels)| LayerFit::best(&walkability, &terrains, labels)).collect();

    let mut writer = RuleWriter::new(&example.known);
    let mut unexplained = Vec::new();
    for ((name, labels), fit) in layers.into_iter().zip(fits) {
        writer.add_list(name, &fit, &labels);
        unexplained.push((name.to_owned(), fit.unexplained.iter().map(|&index| cells[index]).collect()));
    }
    finish(writer, unexplained, example)
}

pub fn finish(
    writer: RuleWriter,
    unexplained: Vec<(String, Vec<Cell>)>,
    example: &Example,
) -> Result<LearnedRules> {
    ensure!(!unexplained.is_empty(), "the example has no tiles to learn from");
    let rules = writer.finish();
    rules.validate()?;
    Ok(LearnedRules { look: look_with(rules, example), unexplained })
}

/// The name and the labels of each layer that has tiles.
fn labelled_layers<'a>(example: &'a Example, cells: &[Cell]) -> Vec<(&'a str, Labels)> {
    let tile_layers = example.layers.par_iter().filter(|(spec, _)| spec.role != Role::Entities);
    let labelled = tile_layers.map(|(spec, grid)| (spec.name.as_str(), Labels::of(cells, grid)));
    labelled.filter(|(_, labels)| labels.has_tiles()).collect()
}

fn look_with(rules: RuleSet, example: &Example) -> Look {
    let is_used = |tileset: &&Tileset| rules.slots.tiles().any(|tile| tile.tileset == tileset.id);
    Look {
        description: "Learned from an example.".into(),
        lattice: example.lattice,
        cell_size: example.cell_size,
        tilesets: example.tilesets.iter().filter(is_used).cloned().collect(),
        layers: example.layers.iter().map(|(spec, _)| spec.clone()).collect(),
        rules,
    }
}
