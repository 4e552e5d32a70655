//! The tile layers and tilesets of a Tiled map, as an example to learn rules from.

use std::path::Path;

use super::import::read_map;
use crate::error::{Context, Result, ensure};
use crate::grid::Grid;
use crate::names::unused;
use crate::rules::{Example, LayerSpec, RuleSet};
use crate::tileset::{Sheets, Tile};

/// The example's terrain is left empty.
pub fn read_example(path: &Path) -> Result<Example> {
    let (level, mut tilesets, _) = read_map(path)?;
    let check = || {
        ensure!(
            !super::is_infinite(&level),
            "it is infinite, so it cannot be lined up with a terrain; untick Infinite in Tiled's map properties"
        );
        let pictures: Vec<_> =
            tilesets.iter().filter(|tileset| tileset.is_picture).map(|tileset| tileset.id).collect();
        let mut tiles =
            level.layers.iter().flat_map(|layer| layer.tiles.painted().filled()).filter_map(|it| it.1.tile());
        ensure!(
            tiles.all(|tile| !pictures.contains(&tile.tileset)),
            "it has tiles from a collection of images, not from a sheet"
        );
        Ok(())
    };
    check().in_file(path)?;
    tilesets.retain(|tileset| !tileset.is_picture);
    Sheets::load(&tilesets).iter().try_for_each(|sheet| sheet.problem.clone().map_or(Ok(()), Err))?;
    let mut known = RuleSet::default();
    for tileset in &mut tilesets {
        for (&at, info) in std::mem::take(&mut tileset.tiles).iter().filter(|(_, info)| !info.name.is_empty())
        {
            let name = unused(&info.name, |name| known.slots.contains_key(name));
            known.slots.insert(name, Some(Tile::new(tileset.id, at)));
        }
        tileset.foreign = None;
    }
    let layers = level.cell_layers().map(|layer| {
        let style = level.style_of(layer);
        (
            LayerSpec { opacity: style.opacity, offset: style.offset, ..layer.spec.clone() },
            layer.tiles.painted().clone(),
        )
    });
    let (terrain, area) = (Grid::new(level.size), level.size.rect());
    Ok(Example { terrain, area, layers: layers.collect(), cell_size: level.cell_size, tilesets, known })
}
