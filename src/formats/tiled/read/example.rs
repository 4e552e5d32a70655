//! Reads the tile layers and tilesets of a Tiled map, as an example to learn rules from.

use std::path::{Path, PathBuf};

use super::project::import_map;
use crate::error::{Context, Result, ensure};
use crate::foreign::Foreign;
use crate::formats::shared::Imported;
use crate::formats::tiled::schema::was_infinite;
use crate::grid::Grid;
use crate::names::unused;
use crate::project::Level;
use crate::rules::{Example, LayerSpec, RuleSet};
use crate::tileset::{Paint, Sheets, Tile, Tileset};

/// Returns the example, whose terrain is left empty, and the other files that were read for it.
pub fn read_example(path: &Path) -> Result<(Example, Vec<PathBuf>)> {
    let (Imported { project, included, .. }, _) = import_map(path)?;
    let level = &project.levels[0];
    let mut tilesets = project.tilesets.to_vec();
    tilesets.retain(|tileset| tileset.layout().is_some());
    ensure_learnable(level, &tilesets).in_file(path)?;
    if let Some(problem) = Sheets::load(&tilesets).iter().find_map(|sheet| sheet.problem.clone()) {
        return Err(problem);
    }

    let mut known = RuleSet::default();
    for tileset in &mut tilesets {
        turn_names_into_slots(tileset, &mut known);
        tileset.foreign = Foreign::default();
    }
    let example = Example {
        terrain: Grid::new(level.size),
        area: level.size.rect(),
        layers: example_layers(level),
        lattice: level.lattice,
        cell_size: level.cell_size,
        tilesets,
        known,
    };
    Ok((example, included))
}

fn ensure_learnable(level: &Level, sheets: &[Tileset]) -> Result<()> {
    ensure!(
        !was_infinite(level),
        "it is infinite, so it cannot be lined up with a terrain; untick Infinite in Tiled's map properties"
    );
    let painted = level.tile_layers().flat_map(|layer| layer.strata.painted().filled());
    let mut tiles = painted.filter_map(|(_, paint)| paint.tile());
    ensure!(
        tiles.all(|tile| sheets.iter().any(|sheet| sheet.id == tile.tileset)),
        "it has tiles from a collection of images, not from a sheet"
    );
    Ok(())
}

/// Declares a slot for each tile that has a name, and drops all else that the tileset says about its tiles.
fn turn_names_into_slots(tileset: &mut Tileset, rules: &mut RuleSet) {
    let infos = std::mem::take(&mut tileset.tiles);
    for (&at, info) in infos.iter() {
        if !info.name.is_empty() {
            let name = unused(&info.name, |name| rules.slots.is_declared(name));
            rules.slots.declare(&name, Some(Tile::new(tileset.id, at)));
        }
    }
}

/// A look has no groups, so each layer takes on the opacity and offset of those that it is in.
fn example_layers(level: &Level) -> Vec<(LayerSpec, Grid<Paint>)> {
    let mut layers = Vec::new();
    for layer in &level.layers {
        let Some(spec) = layer.spec() else { continue };
        let style = level.style_of(layer);
        let painted = match layer.tiles() {
            Some(tiles) => tiles.strata.painted().clone(),
            None => Grid::new(level.size),
        };
        layers.push((LayerSpec { opacity: style.opacity, offset: style.offset, ..spec }, painted));
    }
    layers
}
