//! Edits to a tileset go to its own file or its element, and the maps' ids follow where they must.

use super::game::Game;
use crate::field::Field;
use crate::grid::{Cell, Outline, PixelOffset, PixelPoint, PixelSize, Shape};
use crate::id::TilesetId;
use crate::project::Edit;
use crate::tileset::{AnimationFrame, ImageSource, TileInfo, Tileset};

fn set_tile(game: &mut Game, at: [i32; 2], change: impl FnOnce(&mut TileInfo)) {
    let tile = game.tile("sheet", at[0], at[1]);
    let mut info = game.project.tile_info(tile).cloned().unwrap_or_default();
    change(&mut info);
    game.edit(&Edit::SetTile(tile, Box::new(info)));
}

fn image(game: &Game, name: &str) -> ImageSource {
    ImageSource::File(game.path(name).canonicalize().unwrap())
}

fn add_and_paint(game: &mut Game, name: &str, image: ImageSource) {
    game.edit(&Edit::PutTileset(Box::new(Tileset::sheet(
        TilesetId::named(name),
        name,
        image,
        PixelSize::splat(16),
    ))));
    game.paint("ground", [0, 0], Some(game.tile(name, 1, 1)));
}

fn describe_tile(info: &mut TileInfo) {
    info.name = "rock".into();
    info.solid = true;
    info.fields.insert("weight".into(), Field::Float(1.5));
    info.animation = vec![AnimationFrame { at: Cell::new(1, 1), milliseconds: 90 }];
    info.shapes = vec![Outline::through(&[PixelPoint::zero(), PixelPoint::new(16.0, 8.0)], &Shape::Ellipse)];
}

#[test]
fn a_tiles_settings_go_to_the_tilesets_own_file() {
    let mut game = Game::team("village.tmx");
    set_tile(&mut game, [3, 0], describe_tile);
    let rock = r#" <tile id="3" type="rock">
  <properties>
   <property name="solid" type="bool" value="true"/>
   <property name="weight" type="float" value="1.5"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="8">
    <ellipse/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="5" duration="90"/>
  </animation>
 </tile>
 <tile id="5""#;
    game.assert_saves("sheet.tsx", &[(" <tile id=\"5\"", rock)]);

    for name in ["endless.tmx", "endless.tmj"] {
        let mut game = Game::team(name);
        let first = game.tileset("sheet");
        for at in [[0, 0], [2, 0], [1, 1]] {
            set_tile(&mut game, at, describe_tile);
        }
        game.change_tileset("sheet", |sheet| sheet.offset = PixelOffset::new(0, 4));
        game.save();
        assert_eq!(game.changed_files().len(), 1);
        assert_eq!(
            game.reopened().tileset("sheet").tiles[&Cell::ZERO].shapes,
            game.tileset("sheet").tiles[&Cell::ZERO].shapes
        );
        game.assert_edits_back(|again| {
            again.change_tileset("sheet", |sheet| *sheet = Tileset { id: sheet.id, ..first })
        });
    }
}

#[test]
fn a_collision_shape_keeps_its_id_beside_new_ones() {
    let mut game = Game::team("village.tmx");
    set_tile(&mut game, [1, 1], |info| {
        info.shapes
            .insert(0, Outline::through(&[PixelPoint::zero(), PixelPoint::new(2.0, 2.0)], &Shape::Box));
        info.animation.pop();
    });
    let new_shape = "<object id=\"4\" x=\"0\" y=\"0\" width=\"2\" height=\"2\"/>\n   <object id=\"3\"";
    game.assert_saves(
        "sheet.tsx",
        &[("<object id=\"3\"", new_shape), ("\n   <frame tileid=\"6\" duration=\"50\"/>", "")],
    );
}

#[test]
fn an_embedded_tileset_changes_within_its_map_and_keeps_an_embedded_image() {
    let mut game = Game::case("embedded-image.tmx");
    game.change_tileset("sheet", |sheet| {
        sheet.name = "rocks".into();
        sheet.layout_mut().unwrap().tile_size.height = 8;
    });
    let old = r#"name="sheet" tilewidth="16" tileheight="16" tilecount="8""#;
    game.assert_saves(
        "embedded-image.tmx",
        &[(old, r#"name="rocks" tilewidth="16" tileheight="8" tilecount="16""#)],
    );
}

#[test]
fn a_wider_image_renumbers_the_map_the_wang_set_and_the_template_and_moves_the_next_tileset() {
    let mut game = Game::team("village.tmx");
    let wide = image(&game, "../cases/wide.png");
    game.change_tileset("sheet", |sheet| sheet.layout_mut().unwrap().image = wide);
    game.save();
    assert_eq!(game.changed_files(), ["sheet.tsx", "torch.tx", "village.tmx"]);
    assert!(game.warnings[0].contains("that are not open here"));
    game.assert_replaced("torch.tx", &[("gid=\"6\"", "gid=\"8\"")]);
    game.assert_replaced(
        "village.tmx",
        &[("firstgid=\"9\"", "firstgid=\"13\""), ("4,5,6,7,\n7,8,1,12", "4,7,8,9,\n9,10,1,16")],
    );
    let replacements = [
        ("tilecount=\"8\" columns=\"4\"", "tilecount=\"12\" columns=\"6\""),
        ("sheet.png\" width=\"64\"", "wide.png\" width=\"96\""),
        ("<wangtile tileid=\"7\"", "<wangtile tileid=\"9\""),
        ("tile=\"4\"", "tile=\"6\""),
        ("<tile id=\"5\"", "<tile id=\"7\""),
        ("tileid=\"5\"", "tileid=\"7\""),
        ("tileid=\"6\"", "tileid=\"8\""),
    ];
    game.assert_replaced("sheet.tsx", &replacements);
}

#[test]
fn a_sheet_that_was_widened_is_renumbered_only_for_a_tile_in_a_new_column() {
    let mut game = Game::case("widened-sheet.tmx");
    game.paint("ground", [0, 0], Some(game.tile("sheet", 5, 0)));
    let replacements = [
        ("tilecount=\"8\" columns=\"4\"", "tilecount=\"12\" columns=\"6\""),
        ("width=\"64\"", "width=\"96\""),
        ("1,2,3,4,\n4,5,6,7,\n7,8,1,2", "6,2,3,4,\n4,7,8,9,\n9,10,1,2"),
    ];
    game.assert_saves("widened-sheet.tmx", &replacements);
}

#[test]
fn tiles_in_columns_that_a_sheet_has_lost_are_warned_of() {
    let mut game = Game::case("plain.tmx");
    game.change_tileset("sheet", |sheet| sheet.layout_mut().unwrap().tile_size.width = 32);
    game.save();
    assert!(game.text("plain.tmx").contains("1,2,5,5,\n5,3,4,5,\n5,5,1,2"));
    assert!(game.warnings[0].contains("beyond the last column"));
}

#[test]
fn a_new_tileset_is_embedded_after_every_id_in_use_and_refers_to_the_users_image() {
    let mut game = Game::case("tile-past-sheet.tmx");
    let wide = image(&game, "wide.png");
    add_and_paint(&mut game, "more", wide);
    let entry = " <tileset firstgid=\"24\" name=\"more\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"12\" columns=\"6\">\n  \
                 <image source=\"wide.png\" width=\"96\" height=\"32\"/>\n </tileset>\n <layer";
    game.assert_saves("tile-past-sheet.tmx", &[(" <layer", entry), ("csv\">\n1,", "csv\">\n31,")]);
}

#[test]
fn a_new_tileset_gets_a_file_where_the_others_have_one_and_built_in_art_is_written_beside_it() {
    let mut game = Game::team("village.tmx");
    let (name, _) = crate::assets::IMAGES[0];
    add_and_paint(&mut game, "torch", ImageSource::Builtin(name.into()));
    // The second save finds its own files there.
    for _ in 0..2 {
        game.save();
        assert_eq!(game.changed_files(), ["torch.png", "torch.tsx", "village.tmx"]);
    }
    assert!(
        game.text("village.tmx")
            .contains("\"props.tsx\"/>\n <tileset firstgid=\"13\" source=\"torch.tsx\"/>\n")
    );
    assert!(
        game.text("torch.tsx").contains("<tileset version=\"1.10\" tiledversion=\"1.12.1\" name=\"torch\"")
    );
    assert_eq!(*game.reopened().tileset("torch").sources()[0], image(&game, "torch.png"));
}

#[test]
fn a_removed_tileset_leaves_the_list_and_the_others_keep_their_ids() {
    let mut game = Game::team("village.tmx");
    game.paint("ground", [3, 2], None);
    game.edit(&Edit::RemoveTileset(game.tileset("props").id));
    game.assert_saves(
        "village.tmx",
        &[(" <tileset firstgid=\"9\" source=\"props.tsx\"/>\n", ""), (",12\n", ",0\n")],
    );
}

#[test]
fn an_edit_to_a_missing_tileset_is_warned_of_and_changes_no_id() {
    let mut game = Game::case("missing-tileset.tmx");
    let sheet = image(&game, "sheet.png");
    game.change_tileset("gone", |gone| gone.layout_mut().unwrap().image = sheet);
    game.save();
    assert!(game.changed_files().is_empty());
    assert_eq!(game.warnings, ["the changes to tileset \"gone\" are not saved, since it has no file"]);
}

#[test]
fn a_tile_keeps_its_old_terrain_and_the_shapes_that_warren_cannot_edit() {
    let game = Game::case("old-terrain.tmx");
    let mut named = game.reopened();
    set_tile(&mut named, [0, 0], |info| info.name = "sand".into());
    named.save();
    named.assert_edits_back(|again| set_tile(again, [0, 0], |info| info.name.clear()));

    let turned = r#"<object id="1" name="hit" x="1" y="1" rotation="45"/>"#;
    let text = game.text("plain.tmx").replace(
        " </tileset>",
        &format!("<tile id=\"0\"><objectgroup>{turned}</objectgroup></tile></tileset>"),
    );
    let mut game = Game::with_files("a.tmx", &[("a.tmx", &text)]);
    set_tile(&mut game, [0, 0], |info| {
        info.shapes.push(Outline::through(&[PixelPoint::zero()], &Shape::Box))
    });
    game.assert_saves("a.tmx", &[(turned, &format!("{turned}<object id=\"2\" x=\"0\" y=\"0\"/>"))]);
}
