//! The tiles and the terrain on a layer's cells.

use rhai::Dynamic;

use super::level::Area;
use crate::error::{Result, error};
use crate::grid::{Cell, Rect};
use crate::paint::wang::WangTip;
use crate::rules::TerrainCode;
use crate::script::handles::LayerHandle;
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named};
use crate::script::values::{Coordinate, FromScript};
use crate::tileset::{Flips, Paint, Tile};

pub fn register(registry: &mut Registry) {
    let mut layer = registry.members::<LayerHandle>();
    layer.method("tile", tile);
    layer.method("set_tile", set_tile);
    layer.method("reset_tile", reset_tile);
    layer.method("fill_tiles", fill_tiles);
    layer.method("replace_tile", replace_tile);
    layer.method("terrain", terrain);
    layer.method("set_terrain", set_terrain);
    layer.method("fill_terrain", fill_terrain);
}

fn tile(session: &mut Session, layer: LayerHandle, x: Coordinate, y: Coordinate) -> Result<Option<Tile>> {
    session.tile(layer, Cell::new(x.0, y.0))
}

fn paint_of(tile: Option<Tile>) -> Paint {
    tile.map_or(Paint::ERASED, Paint::from)
}

fn set_tile(
    session: &mut Session,
    layer: LayerHandle,
    x: Coordinate,
    y: Coordinate,
    tile: Option<Tile>,
) -> Result<()> {
    session.paint_tile(layer, Cell::new(x.0, y.0), paint_of(tile))
}

fn reset_tile(session: &mut Session, layer: LayerHandle, x: Coordinate, y: Coordinate) -> Result<()> {
    session.paint_tile(layer, Cell::new(x.0, y.0), Paint::UNTOUCHED)
}

fn fill_tiles(session: &mut Session, layer: LayerHandle, area: Area, tile: Option<Tile>) -> Result<()> {
    for cell in area.0.intersection(session.area(layer)?).cells() {
        session.paint_tile(layer, cell, paint_of(tile))?;
    }
    Ok(())
}

/// An unflipped `old` also stands for its flips, which the new tile then takes over. Returns how many were replaced.
fn replace_tile(session: &mut Session, layer: LayerHandle, old: Tile, new: Option<Tile>) -> Result<usize> {
    // All are found first, since painting one may change what rules show on the others.
    let mut found = Vec::new();
    for cell in session.area(layer)?.cells() {
        session.stop.check()?;
        match session.tile(layer, cell)? {
            Some(tile) if tile == old => found.push((cell, Flips::NONE)),
            Some(tile) if tile.unflipped() == old => found.push((cell, tile.flips)),
            _ => {}
        }
    }
    for &(cell, flips) in &found {
        session.paint_tile(layer, cell, paint_of(new).flipped(flips))?;
    }
    Ok(found.len())
}

/// A terrain's name. An LDtk value with no identifier is named by its number, which need not be in quotes.
struct TerrainName(String);

impl FromScript for TerrainName {
    fn from_script(value: Dynamic) -> Result<Self> {
        if value.is_int() { Ok(Self(value.to_string())) } else { String::from_script(value).map(Self) }
    }
}

fn terrain(
    session: &mut Session,
    layer: LayerHandle,
    x: Coordinate,
    y: Coordinate,
) -> Result<Option<String>> {
    let at = Cell::new(x.0, y.0);
    let Some(layer_name) = session.terrain_layer_name(layer)? else { return session.wang_terrain(layer, at) };
    let terrain = session.project().rules.terrain_coded(session.terrain_code(layer, layer_name, at)?);
    Ok(terrain.map(|terrain| session.view.terrain_name(terrain).into()))
}

fn code_of(session: &Session, layer: &str, name: Option<TerrainName>) -> Result<TerrainCode> {
    let Some(TerrainName(name)) = name else { return Ok(0) };
    let terrains = session.project().rules.terrains.iter().filter(|terrain| terrain.layer == layer);
    let by_file = terrains.clone().map(|terrain| (session.view.terrain_name(terrain), terrain.code));
    find_named("terrain", &name, by_file).or_else(|miss| {
        let mut by_editor = terrains.filter(|terrain| terrain.name == name);
        by_editor.next().map(|terrain| terrain.code).ok_or_else(|| error!("on layer \"{layer}\" {miss}"))
    })
}

fn set_terrain(
    session: &mut Session,
    layer: LayerHandle,
    x: Coordinate,
    y: Coordinate,
    name: Option<TerrainName>,
) -> Result<()> {
    paint_terrain(session, layer, Rect::of(Cell::new(x.0, y.0)), WangTip::TopLeftCorner, name)
}

fn fill_terrain(
    session: &mut Session,
    layer: LayerHandle,
    area: Area,
    name: Option<TerrainName>,
) -> Result<()> {
    paint_terrain(session, layer, area.0.intersection(session.area(layer)?), WangTip::WholeCell, name)
}

fn paint_terrain(
    session: &mut Session,
    layer: LayerHandle,
    cells: Rect,
    tip: WangTip,
    name: Option<TerrainName>,
) -> Result<()> {
    let Some(layer_name) = session.terrain_layer_name(layer)?.map(String::from) else {
        return session.paint_wang_terrain(layer, cells, tip, name.as_ref().map(|name| name.0.as_str()));
    };
    let code = code_of(session, &layer_name, name)?;
    for cell in cells.cells() {
        session.paint_terrain(layer, layer_name.clone(), cell, code)?;
    }
    Ok(())
}
