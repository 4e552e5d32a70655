use super::read_back;
use crate::grid::Cell;
use crate::project::{Edit, LevelEdit, TiledLevel};
use crate::testing::{look, paint, project};
use crate::tileset::{Paint, Tile};

const TERRAIN: &str = "\
####################
####################
##......######....##
##......######....##
##................##
##......######....##
##..#...######....##
##......############
####################
####################
####################
";

fn shown_tiles(tiles: &TiledLevel) -> Vec<(String, Cell, Tile)> {
    let mut shown = Vec::new();
    for layer in tiles.level().cell_layers() {
        let tiled = tiles.tiler().layer(&layer.name).unwrap();
        for (cell, _) in tiled.cells.filled() {
            let tile = tiled.mark_at(cell).tile(&tiles.project().rules);
            shown.extend(tile.map(|tile| (layer.name.clone(), cell, tile)));
        }
    }
    shown
}

/// What a look makes of the terrain, as if each of its tiles on `layers` had been painted on an empty level.
fn tiled_by_hand(name: &str, layers: Option<&[&str]>) -> (TiledLevel, TiledLevel) {
    let original = TiledLevel::new(project(TERRAIN, &look(name)).project().clone(), 0).unwrap();
    let level = original.level();
    let mut edits = vec![paint(level.size.rect().cells(), 0), LevelEdit::SetTileSeed(level.seed + 1)];
    for (layer, cell, tile) in shown_tiles(&original) {
        if layers.is_none_or(|layers| layers.contains(&layer.as_str())) {
            let layer = level.layer_named(&layer).unwrap().id;
            edits.push(LevelEdit::PaintTiles { layer, cells: vec![cell], paint: Paint::from(tile) });
        }
    }
    let mut by_hand = original.clone();
    by_hand.apply(&Edit::Several(edits.into_iter().map(|edit| edit.in_level(level.id)).collect())).unwrap();
    (original, by_hand)
}

#[test]
fn each_look_finds_its_terrain_again_and_the_picture_stays() {
    for name in ["classic", "keep", "cave"] {
        let (original, mut tiles) = tiled_by_hand(name, None);
        let before = shown_tiles(&tiles);
        let read = read_back(&tiles).unwrap();
        tiles.apply(&Edit::Several(read.edits)).unwrap();
        assert_eq!(shown_tiles(&tiles), before, "{name}");
        assert_eq!(read.changed_count, 0, "{name}");
        let walkable =
            |tiles: &TiledLevel| tiles.level().ground().filled().map(|(cell, _)| cell).collect::<Vec<_>>();
        assert_eq!(walkable(&tiles), walkable(&original), "{name}");
    }
}

#[test]
fn decoration_that_the_level_lacks_is_switched_off_and_variants_can_be_let_go() {
    let (_, mut tiles) = tiled_by_hand("keep", Some(&["floor", "shadow", "wall", "cap"]));
    let read = read_back(&tiles).unwrap();
    assert!(read.switched_off.contains(&"torches".into()));
    assert!(read.variant_count > 0);
    tiles.apply(&Edit::Several([read.edits, read.variant_edits].concat())).unwrap();
    assert_eq!(tiles.level().tile_layers().flat_map(|layer| layer.strata.painted().filled()).count(), 0);
}

#[test]
fn tiles_that_no_rule_places_are_refused_with_the_layers_that_count() {
    let (_, tiles) = tiled_by_hand("classic", Some(&[]));
    assert!(read_back(&tiles).err().unwrap().to_string().contains("floor"));
}
