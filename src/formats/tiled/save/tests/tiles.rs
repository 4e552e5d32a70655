//! Painted tiles change only their own cells, in every encoding.

use base64::Engine;

use super::game::{Game, files_in, fixtures, xml_map};
use crate::formats::tiled::read::decode_base64;
use crate::formats::tiled::save::tile_data::compress;
use crate::grid::{Cell, Rect, Size};
use crate::project::LevelEdit;
use crate::tileset::{Flips, Tile};

fn with_data(data: &str) -> Game {
    let layer = format!(" <layer id=\"1\" name=\"ground\" width=\"4\" height=\"3\">\n  {data}\n </layer>");
    Game::with_files("a.tmx", &[("a.tmx", &xml_map(&layer))])
}

fn tile_at(game: &Game, x: i32, y: i32) -> Option<Tile> {
    game.level().tile_layers().next().unwrap().strata.merged().get(Cell::new(x, y)).tile()
}

/// Paints the top-left cell of the first tile layer with the tile that is at (1, 0), which is another in every case.
fn copy_neighbour(game: &mut Game) {
    let name = game.level().layers.iter().find(|layer| layer.holds_tiles()).unwrap().name.clone();
    game.paint(&name, [0, 0], tile_at(game, 1, 0));
}

#[test]
fn one_tile_of_each_case_is_one_changed_line_and_painting_it_back_restores_the_file() {
    let cases = fixtures().join("cases");
    let maps: Vec<_> =
        files_in(&cases).into_iter().filter(|path| path.extension().unwrap() == "tmx").collect();
    assert!(maps.len() >= 14);
    for path in maps {
        let name = path.file_name().unwrap().to_str().unwrap();
        let mut game = Game::case(path.strip_prefix(&cases).unwrap().to_str().unwrap());
        game.save();
        assert!(game.changed_files().is_empty(), "{name}");

        let first_tile = tile_at(&game, 0, 0);
        copy_neighbour(&mut game);
        let text = game.text(name);
        let row = text.split("csv\">").nth(1).unwrap().lines().nth(1).unwrap();
        let (_, rest) = row.split_once(',').unwrap();
        let painted = format!("csv\">\n{},{rest}", rest.split(',').next().unwrap());
        game.assert_saves(name, &[(&format!("csv\">\n{row}"), &painted)]);
        let layer = game.level().layers.iter().find(|layer| layer.holds_tiles()).unwrap().name.clone();
        game.assert_edits_back(|again| again.paint(&layer, [0, 0], first_tile));
    }
}

#[test]
fn a_cell_of_csv_changes_in_whatever_layout_the_rows_have() {
    for (data, old, new) in [
        ("1,2,3,4,4,5,6,7,7,8,1,2", "4,5,6", "4,2147483650,6"),
        ("\r\n\t1, 2, 3, 4,\r\n\t4, 5, 6, 7,\r\n\t7, 8, 1, 2,\r\n", " 5,", " 2147483650,"),
        ("&#13;\n1,2,3,4,&#13;\n4,5,6,7,&#13;\n7,8,1,2", "4,5,6", "4,2147483650,6"),
    ] {
        let mut game = with_data(&format!("<data encoding=\"csv\">{data}</data>"));
        game.paint("ground", [1, 1], Some(game.tile("sheet", 1, 0).flipped(Flips::HORIZONTAL)));
        game.assert_saves("a.tmx", &[(old, new)]);
    }
}

#[test]
fn a_cell_that_is_an_element_is_spelled_like_the_others() {
    for empty in ["<tile/>", "<tile gid=\"0\"/>"] {
        let cells: Vec<_> = (1..12).map(|gid| format!("\n   <tile gid=\"{gid}\"/>")).collect();
        let mut game = with_data(&format!("<data>{}\n   {empty}\n  </data>", cells.concat()));
        game.paint("ground", [1, 0], None);
        game.paint("ground", [3, 2], Some(game.tile("sheet", 0, 0)));
        game.assert_saves("a.tmx", &[(empty, "<tile gid=\"1\"/>"), ("<tile gid=\"2\"/>", empty)]);
    }
}

#[test]
fn base64_keeps_its_compression_and_the_bits_that_warren_does_not_show() {
    let mut gids: Vec<u32> = vec![1, 0x1000_0002, 0x8000_0000, 999, 0, 0, 0, 0, 0, 0, 0, 3];
    let bytes: Vec<_> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    gids[0] = 8;
    for compression in ["", "zlib", "gzip", "zstd"] {
        let packed = compress(bytes.clone(), compression).unwrap();
        let first = base64::engine::general_purpose::STANDARD.encode(packed);
        let mut game = with_data(&format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n   {first}\n  </data>"
        ));
        game.paint("ground", [0, 0], Some(game.tile("sheet", 3, 1)));
        game.save();
        let saved = game.text("a.tmx").lines().nth(7).unwrap().trim().to_owned();
        assert_eq!(decode_base64(&saved, compression, 12).unwrap(), gids);
        game.assert_replaced("a.tmx", &[(&first, &saved)]);
    }
}

#[test]
fn a_cell_of_json_is_one_changed_line() {
    let mut game = Game::team("village.tmj");
    game.paint("ground", [2, 1], None);
    game.assert_saves("village.tmj", &[("4, 5, 6, 7", "4, 5, 0, 7")]);
}

#[test]
fn resizing_lays_the_rows_out_as_they_were_and_keeps_the_hexagonal_bit() {
    let mut game =
        with_data("<data encoding=\"csv\">\n\t1, 2, 3, 4,\n\t4, 268435461, 6, 7,\n\t7, 8, 1, 2\n  </data>");
    game.edit_level(LevelEdit::Resize(Rect::at(Cell::new(1, 1), Size::new(2, 3))));
    let replacements = [
        ("width=\"4\" height=\"3\" tilewidth", "width=\"2\" height=\"3\" tilewidth"),
        ("\"ground\" width=\"4\"", "\"ground\" width=\"2\""),
        ("1, 2, 3, 4,\n\t4, 268435461, 6, 7,\n\t7, 8, 1, 2", "268435461, 6,\n\t8, 1,\n\t0, 0"),
    ];
    game.assert_saves("a.tmx", &replacements);
}

#[test]
fn growing_a_map_and_cropping_it_again_restores_the_file() {
    for name in ["village.tmx", "village.tmj"] {
        let mut game = Game::team(name);
        game.edit_level(LevelEdit::Resize(Rect::at(Cell::new(-2, -1), Size::new(9, 7))));
        game.save();
        assert_eq!(game.reopened().level().size, Size::new(9, 7));
        game.assert_edits_back(|again| {
            again.edit_level(LevelEdit::Resize(Rect::at(Cell::new(2, 1), Size::new(4, 3))))
        });
    }
}

#[test]
fn an_infinite_map_gains_and_loses_chunks_of_its_own_size() {
    let mut game = Game::team("endless.tmx");
    game.paint("ground", [-1, -1], None);
    game.paint("ground", [-7, 2], Some(game.tile("sheet", 2, 0)));
    let replacements =
        [("x=\"-4\" y=\"-4\"", "x=\"-8\" y=\"0\""), ("0,0,0,0,\n0,0,0,2", "0,3,0,0,\n0,0,0,0")];
    game.assert_saves("endless.tmx", &replacements);

    for name in ["endless.tmx", "endless.tmj"] {
        let mut game = Game::team(name);
        game.edit_level(LevelEdit::Resize(Rect::at(Cell::new(-20, 0), Size::new(52, 32))));
        game.save();
        assert!(game.changed_files().is_empty(), "{name}");
        game.paint("ground", [-33, 5], Some(game.tile("sheet", 2, 0)));
        game.save();
        assert_eq!(game.text(name).contains("\"startx\":-48"), name == "endless.tmj");
        game.assert_edits_back(|again| again.paint("ground", [-33, 5], None));
    }
}

#[test]
fn a_layer_of_an_infinite_map_is_emptied_as_tiled_does_it() {
    let mut game = Game::team("endless.tmx");
    game.paint("ground", [-1, -1], None);
    game.paint("ground", [4, 0], None);
    game.save();
    assert!(game.text("endless.tmx").contains("\n  <data encoding=\"csv\"/>\n </layer>"));
    game.assert_edits_back(|again| {
        again.edit_level(LevelEdit::Resize(Rect::at(Cell::new(-16, -16), Size::square(32))));
        again.paint("ground", [-1, -1], Some(again.tile("sheet", 1, 0)));
        again.paint("ground", [4, 0], Some(again.tile("sheet", 0, 0)));
    });
}

#[test]
fn a_layer_that_does_not_cover_its_map_grows_and_keeps_what_lies_outside() {
    let layer = " <layer id=\"1\" name=\"ground\" width=\"5\" height=\"1\">\n  <data encoding=\"csv\">\n1,2,3,4,5\n</data>\n </layer>";
    let mut game = Game::with_files("a.tmx", &[("a.tmx", &xml_map(layer))]);
    game.paint("ground", [0, 2], Some(game.tile("sheet", 0, 0)));
    game.assert_saves(
        "a.tmx",
        &[("height=\"1\"", "height=\"3\""), ("4,5\n", "4,5,\n0,0,0,0,0,\n1,0,0,0,0\n")],
    );
}
