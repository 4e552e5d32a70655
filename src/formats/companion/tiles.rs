//! The tiles that a layer and its parts show in another editor's file, and the rules' view of the same layer.

use super::file::TerrainNames;
use crate::error::Result;
use crate::formats::native::parts::Legend;
use crate::grid::{Cell, CellSize, Grid, Pixel, PixelExtent, PixelVector, rotated};
use crate::hash;
use crate::project::{Entity, EntitySprite, Footing, Layer, Level, Project, TiledLevel};
use crate::rules::{ImportedTiles, RuleSet, TerrainCode};
use crate::tileset::{Flips, Paint, Tile};

const COUNTERCLOCKWISE: Flips = Flips::CLOCKWISE.then(Flips::CLOCKWISE).then(Flips::CLOCKWISE);
const QUARTER_TURN: f64 = 90.0;
/// Tiled writes an opacity with few decimals.
const OPACITY_TOLERANCE: f64 = 0.002;

/// Runs the project's rules on a level, which need not be one of its own.
pub fn tile(project: &Project, level: &Level) -> Result<TiledLevel> {
    let mut levels = vec![level.clone().shared()];
    if project.seamless.is_some() {
        levels.extend(project.levels.iter().filter(|other| other.id != level.id).cloned());
    }
    TiledLevel::new(Project { levels, ..project.clone() }, 0)
}

/// Whether nobody has put anything on a layer. LDtk's rules may still place tiles there.
pub fn is_bare(layer: &Layer) -> bool {
    match layer.tiles() {
        Some(tiles) => {
            tiles.strata.merged().is_blank()
                && tiles.imported.iter().all(|(_, stack)| ImportedTiles::is_by_rule(stack))
        }
        None => layer.holds_entities() && layer.entities().is_empty(),
    }
}

/// For each cell, the lowest tile that is not faded. The tiles that come from `parts` are taken out of them.
pub fn take_lowest_tiles(layer: &Layer, parts: &mut [Layer]) -> Option<Grid<Paint>> {
    let mut lowest = layer.tiles()?.strata.painted().clone();
    for part in parts {
        let is_faded = (part.style.opacity - layer.style.opacity).abs() > OPACITY_TOLERANCE;
        let Some(tiles) = part.tiles_mut().filter(|_| !is_faded) else { continue };
        let mut taken = Vec::new();
        for (cell, paint) in tiles.strata.painted().filled() {
            if lowest.get(cell).tile().is_none() {
                lowest.set(cell, paint);
                taken.push(cell);
            }
        }
        tiles.strata.paint(&taken, Paint::UNTOUCHED);
    }
    Some(lowest)
}

/// A digest of the tiles that were put on the layers by hand. It leaves out their tilesets, whose ids vary.
pub fn digest_of_tiles<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> String {
    let mut digest = 0;
    for tiles in layers.into_iter().filter_map(Layer::tiles) {
        let painted = tiles.strata.painted().filled().filter_map(|(cell, paint)| Some((cell, paint.tile()?)));
        let stacked = tiles.imported.iter().flat_map(|(cell, stack)| {
            stack
                .iter()
                .filter(|placement| placement.rule.is_none())
                .map(move |placement| (cell, placement.tile))
        });
        for (cell, tile) in painted.chain(stacked) {
            let place = u64::from(tile.picture_number()) << 4 | u64::from(tile.flips.bits());
            digest = hash::combine(hash::combine(digest, cell_bits(cell)), place);
        }
        digest = hash::combine(digest, 1);
    }
    format!("{:08x}", digest as u32)
}

/// A digest of terrain, by the names that `rules` give to the codes.
pub fn digest_of_terrain(cells: &Grid<TerrainCode>, rules: &RuleSet) -> String {
    let mut names = [0; 256];
    for terrain in &rules.terrains {
        names[usize::from(terrain.code)] = hash::text(&terrain.name);
    }
    let mut digest = 0;
    for (cell, code) in cells.filled() {
        digest = hash::combine(hash::combine(digest, cell_bits(cell)), names[usize::from(code)]);
    }
    format!("{:08x}", digest as u32)
}

fn cell_bits(cell: Cell) -> u64 {
    u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)
}

pub fn terrain_names(codes: impl IntoIterator<Item = TerrainCode>, rules: &RuleSet) -> TerrainNames {
    let mut is_used = [false; 256];
    for code in codes {
        is_used[usize::from(code)] = true;
    }
    let used = rules.terrains.iter().filter(|terrain| is_used[usize::from(terrain.code)]);
    used.map(|terrain| (terrain.code, terrain.name.clone())).collect()
}

/// Reads symbols as the terrains of those names. A name that is gone has been renamed, and keeps its code.
pub fn legend(names: &TerrainNames, rules: &RuleSet) -> Legend {
    let mut legend = Legend::of(rules);
    for (&stored, name) in names {
        let terrain = rules.terrain_named(name).or(rules.terrain_coded(stored));
        legend.read_as(stored, terrain.map_or(0, |terrain| terrain.code));
    }
    legend
}

/// Tiled's objects have no diagonal flip, so a sprite with one is turned back, and the entity turned in its place.
pub fn without_diagonal_flip(mut entity: Entity, level: &Level) -> Entity {
    let Some(tile) = entity.sprite.own().filter(|tile| tile.flips.has(Flips::DIAGONAL)) else {
        return entity;
    };
    let size = level.cell_size.extent_to_pixels(entity.size);
    let footing = Footing { projection: level.projection(), has_sprite: true };
    let foot = footing.shown(&entity.outline()).position + PixelVector::new(0.0, size.height);
    let new_foot = foot + rotated(PixelVector::new(0.0, -size.height), entity.rotation);
    entity.size = level.cell_size.extent_to_cells(PixelExtent::new(size.height, size.width));
    entity.position = footing.position_at(new_foot - PixelVector::new(0.0, size.width), entity.size);
    entity.sprite = EntitySprite::Own(tile.flipped(COUNTERCLOCKWISE));
    entity.rotation += QUARTER_TURN;
    entity
}

/// The tile that an object draws, with the bottom-left corner that it stands on. It undoes [`without_diagonal_flip`].
pub fn loose_tile(entity: &Entity, level: &Level) -> Option<(Pixel, Tile)> {
    let tile = entity.sprite.own()?;
    let size = level.cell_size.extent_to_pixels(entity.size);
    let footing = Footing { projection: level.projection(), has_sprite: true };
    let foot = footing.shown(&entity.outline()).position + PixelVector::new(0.0, size.height);
    if entity.rotation == QUARTER_TURN {
        let upright_foot = foot + PixelVector::new(0.0, size.width);
        return Some((upright_foot.round().to_i32(), tile.flipped(Flips::CLOCKWISE)));
    }
    (entity.rotation == 0.0).then(|| (foot.round().to_i32(), tile))
}
