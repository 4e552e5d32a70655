//! Learns from a patch that a designer has tiled within a level, which is small and ends wherever the work stopped.

use std::collections::{BTreeMap, BTreeSet};

use super::example::{Example, LearnedRules, finish};
use super::facts::Facts;
use super::labels::Labels;
use super::layer_fit::LayerFit;
use super::rule_writer::RuleWriter;
use super::shape_table::fit_table;
use super::shapes::{Shapes, is_on_ground, is_plain, name_of, outline};
use crate::error::Result;
use crate::grid::{Cell, Grid, Rect};
use crate::rules::Value;
use crate::tileset::Paint;

/// Where there are this many painted cells for each bare one beside them, the bare ones are where the work stopped.
const PAINTED_PER_BARE: usize = 3;
/// A table of shapes may leave this many more cells unexplained than wider patterns do, or one in so many.
const SPARE_CELLS: usize = 2;
const SPARE_ONE_IN: usize = 20;
/// How far from the patch the level is searched for what the patch does not show.
const SEARCH_REACH: i32 = 256;

/// A kind of place that the level has and the patch does not, so that its tiles are a guess.
#[derive(Clone, Debug)]
pub struct Unshown {
    pub what: String,
    pub cells: Vec<Cell>,
}

/// If the area `is_finished`, each of its bare cells is meant to have no tile.
pub fn learn_patch(example: &Example, is_finished: bool) -> Result<(LearnedRules, Vec<Unshown>)> {
    example.validate()?;
    let shapes = Shapes::new(example.lattice, &example.terrain, &example.known);
    let mut writer = RuleWriter::new(&example.known);
    let mut unexplained = Vec::new();
    let mut unshown = BTreeMap::<String, BTreeSet<Cell>>::new();
    for (spec, grid) in &example.layers {
        let mut cells: Vec<_> = example.area.cells().collect();
        for on_ground in [true, false].into_iter().filter(|_| !is_finished) {
            drop_unfinished(&mut cells, grid, &shapes, on_ground);
        }
        let labels = Labels::of(&cells, grid);
        if !labels.has_tiles() {
            continue;
        }
        let walkability = Facts::of_walkability(&cells, example.lattice, &example.terrain, &example.known);
        let terrains = Facts::of_terrains(&cells, example.lattice, &example.terrain, &example.known);
        let cell_shapes: Vec<_> = cells.iter().map(|&cell| shapes.at(cell)).collect();
        // The table's idea of similar shapes is that of squares.
        let table = if example.lattice.is_hexagonal() {
            None
        } else {
            fit_table(&walkability, &labels, &cell_shapes)
        };
        let fit = better_fit(LayerFit::best(&walkability, &terrains, &labels), table, cells.len());
        writer.add_list(&spec.name, &fit, &labels);
        unexplained.push((spec.name.clone(), fit.unexplained.iter().map(|&index| cells[index]).collect()));
        for (what, cell) in guesses(example, &cells, grid, &fit) {
            unshown.entry(what).or_default().insert(cell);
        }
    }
    let unshown =
        unshown.into_iter().map(|(what, cells)| Unshown { what, cells: cells.into_iter().collect() });
    Ok((finish(writer, unexplained, example)?, unshown.collect()))
}

/// Drops the bare cells on one side, if the tiles there are a solid patch. Deep rock and open floor stay, unless some of
/// that is tiled too.
fn drop_unfinished(cells: &mut Vec<Cell>, grid: &Grid<Paint>, shapes: &Shapes, on_ground: bool) {
    let is_on_side = |cell: Cell| is_on_ground(shapes.at(cell)) == on_ground;
    let is_painted = |cell: Cell| grid.get(cell).tile().is_some() && is_on_side(cell);
    let painted: Vec<_> = cells.iter().copied().filter(|&cell| is_painted(cell)).collect();
    let tiles_plain_cells = painted.iter().any(|&cell| is_plain(shapes.at(cell)));
    let is_doubtful = |cell: Cell| {
        grid.get(cell) == Paint::UNTOUCHED
            && is_on_side(cell)
            && (tiles_plain_cells || !is_plain(shapes.at(cell)))
    };
    let is_at_edge = |&&cell: &&Cell| is_doubtful(cell) && shapes.lattice.neighbours(cell).any(is_painted);
    if !painted.is_empty() && cells.iter().filter(is_at_edge).count() * PAINTED_PER_BARE <= painted.len() {
        cells.retain(|&cell| !is_doubtful(cell));
    }
}

/// The table, unless the tiles go by the kind of terrain under them, or by more than their neighbours.
fn better_fit<'a>(patterns: LayerFit<'a>, table: Option<LayerFit<'a>>, cell_count: usize) -> LayerFit<'a> {
    let literals = patterns.patterns.iter().flat_map(|pattern| &pattern.literals);
    let facts = literals.map(|literal| patterns.facts.get(literal.fact));
    let named_at: Vec<_> = facts.filter(|fact| fact.value != Value::Walkable).map(|fact| fact.at).collect();
    let goes_by_terrain = !named_at.is_empty() && named_at.iter().all(|&at| at == Cell::ZERO);
    let allowed = patterns.unexplained.len() + SPARE_CELLS.max(cell_count / SPARE_ONE_IN);
    table.filter(|table| !goes_by_terrain && table.unexplained.len() <= allowed).unwrap_or(patterns)
}

/// The cells of the level whose tile on one layer is a guess, each with what it is.
fn guesses(example: &Example, cells: &[Cell], grid: &Grid<Paint>, fit: &LayerFit) -> Vec<(String, Cell)> {
    let shapes = Shapes::new(example.lattice, &example.terrain, &example.known);
    let tiled = cells.iter().filter(|&&cell| grid.get(cell).tile().is_some());
    let tiled_sides: BTreeSet<_> = tiled.map(|&cell| is_on_ground(shapes.at(cell))).collect();
    let outlines: BTreeSet<_> = cells.iter().map(|&cell| outline(shapes.at(cell))).collect();
    let names: BTreeSet<_> = cells.iter().map(|&cell| name_of(shapes.at(cell))).collect();
    let codes: BTreeSet<_> = cells.iter().map(|&cell| example.terrain.get(cell)).collect();
    let mut literals = fit.patterns.iter().flat_map(|pattern| &pattern.literals);
    let goes_by_shape = literals.any(|literal| fit.facts.get(literal.fact).at != Cell::ZERO);

    let near: Rect = example.area.grown(SEARCH_REACH).intersection(example.terrain.size().rect());
    let mut found = Vec::new();
    for cell in near.cells() {
        let shape = shapes.at(cell);
        let code = example.terrain.get(cell);
        if !tiled_sides.contains(&is_on_ground(shape)) {
            continue;
        }
        if goes_by_shape && shape != 0 && !outlines.contains(&outline(shape)) {
            let name = name_of(shape);
            found.push((if names.contains(name) { format!("other {name}") } else { name.into() }, cell));
        } else if let Some(terrain) = example.known.terrain_coded(code).filter(|_| !codes.contains(&code)) {
            found.push((format!("the terrain \"{}\"", terrain.name), cell));
        }
    }
    found
}
