//! A tile, which is a value: a place in a tileset, and flips. Its name and fields are stored in the tileset.

use rhai::Dynamic;

use super::fields::{self, Assignment, Converter};
use super::tileset::id_of;
use crate::error::Result;
use crate::grid::Cell;
use crate::project::Edit;
use crate::script::registry::Registry;
use crate::script::session::Session;
use crate::tileset::{Flips, Tile, TileInfo};

pub fn register(registry: &mut Registry) {
    let mut tile = registry.add_type(describe);
    tile.read_only("tileset", |_, tile| Ok(tile.tileset));
    tile.read_only("id", id_of);
    tile.read_only("column", |_, tile| Ok(tile.at().x));
    tile.read_only("row", |_, tile| Ok(tile.at().y));
    tile.read_only("flip_x", |_, tile| Ok(tile.flips.has(Flips::HORIZONTAL)));
    tile.read_only("flip_y", |_, tile| Ok(tile.flips.has(Flips::VERTICAL)));
    tile.read_only("transpose", |_, tile| Ok(tile.flips.has(Flips::DIAGONAL)));
    tile.method("flipped_x", |_: &mut Session, tile: Tile| Ok(tile.flipped(Flips::HORIZONTAL)));
    tile.method("flipped_y", |_: &mut Session, tile: Tile| Ok(tile.flipped(Flips::VERTICAL)));
    tile.method("turned", |_: &mut Session, tile: Tile| Ok(tile.flipped(Flips::CLOCKWISE)));
    tile.method("unflipped", |_: &mut Session, tile: Tile| Ok(tile.unflipped()));
    tile.property(
        "name",
        |session, tile| Ok(session.project().tile_name(tile).unwrap_or_default().to_owned()),
        |session, tile, name| store(session, tile, TileInfo { name, ..info(session, tile) }),
    );
    tile.property(
        "solid",
        |session, tile| Ok(session.project().tile_info(tile).is_some_and(|info| info.solid)),
        |session, tile, solid| store(session, tile, TileInfo { solid, ..info(session, tile) }),
    );
    tile.read_only("field_names", |session, tile| {
        Ok(session.project().fields_of_tile(tile).into_keys().collect::<Vec<_>>())
    });
    tile.fields(field, set_field);
    tile.method("add_field", add_field);
}

/// The tileset and the id, and a letter for each flip: `walls:12`, `walls:12 xy`.
fn describe(session: &mut Session, tile: Tile) -> Result<String> {
    let place = id_of(session, tile).map_or_else(|_| tile.at().to_string(), |id| id.to_string());
    let tileset = session.project().tileset(tile.tileset).map_or("?", |tileset| &tileset.name);
    let mut text = format!("{tileset}:{place}");
    if tile.flips != Flips::NONE {
        text.push(' ');
    }
    for (flip, letter) in [(Flips::HORIZONTAL, 'x'), (Flips::VERTICAL, 'y'), (Flips::DIAGONAL, 't')] {
        if tile.flips.has(flip) {
            text.push(letter);
        }
    }
    Ok(text)
}

fn info(session: &Session, tile: Tile) -> TileInfo {
    session.project().tile_info(tile).cloned().unwrap_or_default()
}

fn store(session: &mut Session, tile: Tile, info: TileInfo) -> Result<()> {
    session.apply(Edit::SetTile(tile.unflipped(), Box::new(info)))
}

fn field(session: &mut Session, tile: Tile, name: &str) -> Result<Dynamic> {
    let fields = session.project().fields_of_tile(tile);
    Ok(Converter::new(session, Cell::ZERO).read(&fields, name))
}

fn add_field(session: &mut Session, tile: Tile, name: String, type_name: String) -> Result<()> {
    let mut info = info(session, tile);
    let project = session.project();
    fields::add_field(project, &project.fields_of_tile(tile), &mut info.fields, &name, &type_name)?;
    store(session, tile, info)
}

fn set_field(session: &mut Session, tile: Tile, name: &str, value: Dynamic) -> Result<()> {
    let mut info = info(session, tile);
    let inherited = &session.project().fields_of_tile(tile);
    let assignment = Assignment { defs: None, inherited, converter: Converter::new(session, Cell::ZERO) };
    if assignment.apply(&mut info.fields, name, value)? {
        store(session, tile, info)?;
    }
    Ok(())
}
