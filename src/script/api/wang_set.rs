//! The Wang sets of a tileset: their terrains, the marks on their tiles, and reading terrain back from a level.

use rhai::Map;

use super::tileset::{id_of, tileset_of};
use crate::error::{Result, ensure, error};
use crate::formats::tiled::{add_wang_set, marked_tile, remove_wang_set};
use crate::id::{LevelId, TilesetId};
use crate::paint::read_back;
use crate::paint::wang::rules_on_layer;
use crate::project::Edit;
use crate::script::handles::{LayerHandle, LayerPart, WangSetHandle};
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named};
use crate::script::values::{Colour, ToScript, map_of, member};
use crate::tileset::{
    FLIP_CHOICES, NO_COLOURS, Tile, Tileset, WangKind, WangSet, flip_choice_of, flipped_wang_id,
    flips_made_by,
};

pub fn register(registry: &mut Registry) {
    registry.members::<LevelId>().method("read_terrain", read_terrain);

    let mut tileset = registry.members::<TilesetId>();
    tileset.read_only("wang_sets", |session, tileset| {
        let sets = tileset_of(session, tileset)?.wang_sets.iter();
        Ok(sets.map(|set| WangSetHandle { tileset, key: set.key }).collect::<Vec<_>>())
    });
    tileset.method("wang_set", set_named);
    tileset.method("add_wang_set", add_set);

    let mut set = registry.add_type(name);
    set.property("name", name, |session, handle, name| change(session, handle, |set| set.name = name));
    set.property(
        "kind",
        |session, handle| Ok(set_of(session, handle)?.kind().name().to_owned()),
        |session, handle, name| {
            let kind = kind_named(&name)?;
            change(session, handle, |set| set.set_kind(kind))
        },
    );
    set.property(
        "flips",
        |session, handle| {
            Ok(FLIP_CHOICES[flip_choice_of(&set_of(session, handle)?.allowed_flips)].0.to_owned())
        },
        set_flips,
    );
    set.property(
        "prefers_unflipped",
        |session, handle| Ok(set_of(session, handle)?.prefers_unflipped),
        |session, handle, prefers| {
            let allowed = set_of(session, handle)?.allowed_flips.clone();
            change_tileset(session, handle.tileset, |tileset| tileset.set_wang_flips(&allowed, prefers))
        },
    );
    set.read_only("terrains", terrains);
    set.method("add_terrain", add_terrain);
    set.method("change_terrain", change_terrain);
    set.method("remove_terrain", remove_terrain);
    set.method("add_rules", add_rules);
    set.method("marks", marks);
    set.method("set_marks", set_marks);
    set.method("probability", probability);
    set.method("set_probability", set_probability);
    set.method("remove", |session: &mut Session, handle: WangSetHandle| {
        change_tileset(session, handle.tileset, |tileset| remove_wang_set(tileset, handle.key))
    });
}

fn set_of(session: &Session, handle: WangSetHandle) -> Result<&WangSet> {
    let set = tileset_of(session, handle.tileset)?.wang_set(handle.key);
    set.ok_or_else(|| error!("that Wang set has been removed"))
}

fn name(session: &mut Session, handle: WangSetHandle) -> Result<String> {
    Ok(set_of(session, handle)?.name.clone())
}

fn kind_named(name: &str) -> Result<WangKind> {
    find_named("kind of Wang set", name, WangKind::ALL.map(|kind| (kind.name(), kind)))
}

fn change_tileset<T>(
    session: &mut Session,
    id: TilesetId,
    change: impl FnOnce(&mut Tileset) -> T,
) -> Result<T> {
    let mut tileset = tileset_of(session, id)?.clone();
    let result = change(&mut tileset);
    session.apply(Edit::PutTileset(Box::new(tileset)))?;
    Ok(result)
}

fn change<T>(
    session: &mut Session,
    handle: WangSetHandle,
    change: impl FnOnce(&mut WangSet) -> T,
) -> Result<T> {
    change_tileset(session, handle.tileset, |tileset| tileset.change_wang_set(handle.key, change))?
}

fn set_named(session: &mut Session, tileset: TilesetId, name: String) -> Result<Option<WangSetHandle>> {
    let sets = tileset_of(session, tileset)?.wang_sets.iter();
    let search = find_named("Wang set", &name, sets.map(|set| (set.name.as_str(), set.key)));
    Ok(session.found(search).map(|key| WangSetHandle { tileset, key }))
}

fn add_set(session: &mut Session, tileset: TilesetId, name: String, kind: String) -> Result<WangSetHandle> {
    let kind = kind_named(&kind)?;
    let key = change_tileset(session, tileset, |tileset| add_wang_set(tileset, &name, kind))?;
    Ok(WangSetHandle { tileset, key })
}

fn set_flips(session: &mut Session, handle: WangSetHandle, name: String) -> Result<()> {
    let allowed = flips_made_by(find_named("choice of flips", &name, FLIP_CHOICES)?);
    let prefers = set_of(session, handle)?.prefers_unflipped;
    change_tileset(session, handle.tileset, |tileset| tileset.set_wang_flips(&allowed, prefers))
}

fn terrains(session: &mut Session, handle: WangSetHandle) -> Result<Vec<Map>> {
    let set = set_of(session, handle)?;
    let mut terrains = Vec::new();
    for (number, colour) in set.colour_numbers().zip(&set.colours) {
        terrains.push(map_of([
            ("name", set.colour_name(number).to_script()),
            ("colour", Colour(colour.colour).to_script()),
            ("probability", colour.probability.to_script()),
        ]));
    }
    Ok(terrains)
}

fn number_of(set: &WangSet, terrain: &str) -> Result<u8> {
    let names: Vec<_> = set.colour_numbers().map(|number| set.colour_name(number)).collect();
    find_named("terrain", terrain, names.iter().map(String::as_str).zip(set.colour_numbers()))
}

fn add_terrain(session: &mut Session, handle: WangSetHandle, name: String) -> Result<String> {
    change(session, handle, |set| {
        let number = set.add_colour(&name);
        set.colour_name(number)
    })
}

fn change_terrain(session: &mut Session, handle: WangSetHandle, terrain: String, changes: Map) -> Result<()> {
    let index = usize::from(number_of(set_of(session, handle)?, &terrain)?) - 1;
    for key in changes.keys() {
        find_named("member", key, ["name", "colour", "probability"].map(|known| (known, ())))?;
    }
    let name: Option<String> = member(&changes, "name")?;
    let colour: Option<Colour> = member(&changes, "colour")?;
    let probability: Option<f64> = member(&changes, "probability")?;
    change(session, handle, |set| {
        let own = &mut set.colours[index];
        own.name = name.unwrap_or_else(|| own.name.clone());
        own.colour = colour.map_or(own.colour, |colour| colour.0);
        own.probability = probability.unwrap_or(own.probability);
    })
}

fn remove_terrain(session: &mut Session, handle: WangSetHandle, terrain: String) -> Result<()> {
    let number = number_of(set_of(session, handle)?, &terrain)?;
    change(session, handle, |set| set.remove_colour(number))
}

fn ensure_own(handle: WangSetHandle, tile: Tile) -> Result<()> {
    ensure!(
        tile == Tile::new(handle.tileset, tile.at()),
        "the tile must be an unflipped one of the set's tileset"
    );
    Ok(())
}

fn sides_of(set: &WangSet) -> Vec<usize> {
    let kind = set.kind();
    (0..8).filter(|&side| kind.has_side(side)).collect()
}

fn marks(session: &mut Session, handle: WangSetHandle, tile: Tile) -> Result<Vec<Option<String>>> {
    ensure_own(handle, tile.unflipped())?;
    let set = set_of(session, handle)?;
    let id = set.tile(tile.at()).map_or(NO_COLOURS, |marked| flipped_wang_id(marked.id, tile.flips));
    Ok(sides_of(set).into_iter().map(|side| (id[side] != 0).then(|| set.colour_name(id[side]))).collect())
}

fn set_marks(
    session: &mut Session,
    handle: WangSetHandle,
    tile: Tile,
    marks: Vec<Option<String>>,
) -> Result<()> {
    ensure_own(handle, tile)?;
    let number = id_of(session, tile)? as u32;
    let set = set_of(session, handle)?;
    let sides = sides_of(set);
    ensure!(marks.len() == sides.len(), "a tile of this set has {} marks, not {}", sides.len(), marks.len());
    let mut id = NO_COLOURS;
    for (side, terrain) in sides.into_iter().zip(marks) {
        id[side] = terrain.map_or(Ok(0), |terrain| number_of(set, &terrain))?;
    }
    let marked = marked_tile(tileset_of(session, handle.tileset)?, tile.at(), number, id);
    change(session, handle, |set| set.put_tile(marked))
}

fn probability(session: &mut Session, handle: WangSetHandle, tile: Tile) -> Result<f64> {
    ensure_own(handle, tile)?;
    let marked = set_of(session, handle)?.tile(tile.at());
    Ok(marked.ok_or_else(|| error!("the set does not mark that tile"))?.probability)
}

fn set_probability(session: &mut Session, handle: WangSetHandle, tile: Tile, new: f64) -> Result<()> {
    probability(session, handle, tile)?;
    change_tileset(session, handle.tileset, |tileset| tileset.set_wang_probability(tile.at(), new))
}

fn add_rules(session: &mut Session, handle: WangSetHandle, layer: LayerHandle) -> Result<()> {
    let LayerPart::Layer(id) = layer.part else { return Err(error!("that is not a tile layer")) };
    let layer = session.draft.layer(layer.level, id)?;
    let tileset = tileset_of(session, handle.tileset)?;
    let edit = rules_on_layer(session.project(), layer, tileset, set_of(session, handle)?)?;
    session.apply(edit)
}

/// Returns how many painted tiles the rules have taken over.
fn read_terrain(session: &mut Session, level: LevelId) -> Result<usize> {
    session.settled()?;
    let read = read_back(session.draft.tiled(level)?)?;
    session.apply(Edit::Named("read terrain back", read.edits))?;
    Ok(read.released_count)
}
