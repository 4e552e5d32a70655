//! A map's own settings, and the maps of a world.

use std::fs;

use super::game::Game;
use super::summary;
use crate::field::Field;
use crate::grid::{Cell, PixelSize, Size};
use crate::id::EntityId;
use crate::project::{Edit, Level, LevelEdit};

/// Opens a world of these two of the team's maps.
fn world(maps: [&str; 2]) -> Game {
    let mut game = Game::team(maps[0]);
    let entries = [(maps[0], 0), (maps[1], 1024)]
        .map(|(name, x)| serde_json::json!({"fileName": name, "x": x, "y": 0}));
    game.source.path = game.path("a.world");
    fs::write(&game.source.path, serde_json::json!({"maps": entries, "type": "world"}).to_string()).unwrap();
    game.reopened()
}

#[test]
fn a_maps_properties_keep_their_types() {
    let mut game = Game::team("village.tmx");
    let fields = [("music".to_owned(), Field::File("other.ogg".into()))];
    game.edit_level(LevelEdit::SetFields(fields.into()));
    game.assert_saves("village.tmx", &[("theme.ogg", "other.ogg")]);
}

#[test]
fn another_cell_size_moves_the_objects_with_their_cells() {
    let mut game = Game::team("endless.tmx");
    game.edit(&Edit::SetCellSize(PixelSize::new(32, 16)));
    let replacements = [
        ("tilewidth=\"16\"", "tilewidth=\"32\""),
        (r#"x="-8" y="4" width="8""#, r#"x="-16" y="4" width="16""#),
    ];
    game.assert_saves("endless.tmx", &replacements);
}

#[test]
fn an_edit_to_one_map_of_a_world_writes_only_its_file() {
    let mut game = Game::case("two-maps.world");
    game.paint("ground", [0, 0], None);
    game.assert_saves("plain.tmx", &[("\n1,2", "\n0,2")]);
}

#[test]
fn an_infinite_map_in_a_world_counts_from_its_own_origin() {
    let mut game = world(["village.tmx", "endless.tmx"]);
    let endless = game.project.levels[1].clone();
    let mut entity = endless.entities().next().unwrap().clone();
    entity.size.width = 1.0;
    game.edit(&LevelEdit::put_entity(entity.moved(Cell::new(0, 1))).in_level(endless.id));
    game.assert_saves("endless.tmx", &[(r#"y="4" width="8""#, r#"y="20" width="16""#)]);

    let mut copy = endless.entities().next().unwrap().clone();
    copy.id = EntityId::random();
    game.edit(&LevelEdit::put_entity(copy).in_level(endless.id));
    game.save();
    assert!(game.text("endless.tmx").contains(r#"<object id="2" x="-8" y="4" width="8" height="8"/>"#));
}

#[test]
fn a_tile_of_another_maps_tileset_adds_a_reference_to_its_file() {
    let mut game = world(["endless.tmx", "village.tmx"]);
    game.paint("ground", [4, 0], Some(game.tile("props", 3, 0)));
    let entry = "sheet.tsx\"/>\n <tileset firstgid=\"9\" source=\"props.tsx\"/>";
    game.assert_saves("endless.tmx", &[("sheet.tsx\"/>", entry), ("\n1,0,0,0", "\n12,0,0,0")]);
}

#[test]
fn a_new_level_is_a_map_in_the_style_of_the_one_that_it_was_made_from() {
    let mut game = world(["village.tmx", "endless.tmx"]);
    let mut level = game.project.blank_level(game.level(), Size::new(2, 1));
    level.layers.retain(|layer| layer.holds_tiles() || layer.is_group());
    let id = level.id;
    game.edit(&Edit::AddLevel(Box::new(level)));
    for _ in 0..2 {
        game.save();
        assert_eq!(game.changed_files(), ["Level 1.tmx", "a.world"]);
    }
    let expected = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" tiledversion="1.12.1" orientation="orthogonal" renderorder="right-down" width="2" height="1" tilewidth="16" tileheight="16" infinite="0" nextlayerid="3" nextobjectid="1">
 <tileset firstgid="1" source="sheet.tsx"/>
 <tileset firstgid="9" source="props.tsx"/>
 <group id="2" name="land">
  <layer id="1" name="ground" class="Floor" width="2" height="1">
   <properties>
    <property name="depth" type="int" value="2"/>
   </properties>
   <data encoding="csv">
0,0
</data>
  </layer>
 </group>
</map>
"#;
    assert_eq!(game.text("Level 1.tmx"), expected);
    assert_eq!(game.source.map_path(id), Some(game.path("Level 1.tmx").as_path()));
}

#[test]
fn a_copy_of_a_level_reads_back_like_its_original() {
    for maps in
        [["village.tmx", "endless.tmx"], ["village.tmj", "endless.tmj"], ["endless.tmj", "village.tmx"]]
    {
        let mut game = world(maps);
        game.edit(&Edit::AddLevel(Box::new(game.project.copy_of_level(game.level()))));
        game.save();
        let again = game.reopened();
        // A copy of an infinite map counts its cells from its own corner.
        let copy = Level { foreign: again.level().foreign.clone(), ..Level::clone(&again.project.levels[2]) };
        let summaries = [again.level(), &copy].map(|level| summary::of_level(&again.project, level));
        summary::assert_alike(maps[0], &summaries[0], &summaries[1]);
    }
}
