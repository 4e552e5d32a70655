//! Marks on a sheet go to its own file, and nothing else in that file changes.

use super::game::Game;
use crate::formats::tiled::{add_wang_set, marked_tile, remove_wang_set};
use crate::grid::Cell;
use crate::tileset::{Flips, Tileset, WangId, WangKind, flips_made_by};

fn mark(sheet: &mut Tileset, key: u32, [x, y]: [i32; 2], id: WangId) {
    let tile = marked_tile(sheet, Cell::new(x, y), (4 * y + x) as u32, id);
    sheet.change_wang_set(key, |set| set.put_tile(tile)).unwrap();
}

fn add_roads(sheet: &mut Tileset) {
    let key = add_wang_set(sheet, "roads", WangKind::Edge);
    sheet.change_wang_set(key, |set| set.add_colour("road")).unwrap();
    mark(sheet, key, [1, 1], [1, 0, 0, 0, 1, 0, 0, 0]);
    mark(sheet, key, [1, 0], [0, 0, 1, 0, 0, 0, 1, 0]);
}

/// All that the sets say, without their keys.
fn summary(sheet: &Tileset) -> Vec<String> {
    let mut lines = Vec::new();
    for set in sheet.wang_sets.iter() {
        lines.push(format!(
            "{} {:?} {:?} {}",
            set.name,
            set.kind(),
            set.allowed_flips,
            set.prefers_unflipped
        ));
        lines.extend(
            set.colours.iter().map(|own| format!("{} {:?} {}", own.name, own.colour, own.probability)),
        );
        lines.extend(set.tiles.iter().map(|tile| format!("{} {:?} {}", tile.at, tile.id, tile.probability)));
    }
    lines
}

#[test]
fn marks_colours_probabilities_and_flips_are_spliced_in() {
    let mut game = Game::team("village.tmx");
    game.change_tileset("sheet", |sheet| {
        sheet.change_wang_set(0, |set| set.colours[0].name = "beach".into()).unwrap();
        sheet.change_wang_set(0, |set| set.add_colour("water")).unwrap();
        mark(sheet, 0, [0, 0], [0, 1, 0, 2, 0, 2, 0, 1]);
        sheet.set_wang_probability(Cell::ZERO, 0.25);
        sheet.set_wang_flips(&flips_made_by(&[Flips::HORIZONTAL]), true);
    });
    let water = r##"<wangcolor name="water" color="#3cc850" tile="-1" probability="1"/>
   <wangtile tileid="0" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="7""##;
    let flips = "<transformations hflip=\"1\" vflip=\"0\" rotate=\"0\" preferuntransformed=\"1\"/>\n <image";
    game.assert_saves(
        "sheet.tsx",
        &[
            ("<image", flips),
            ("<tile id=\"2\"", "<tile id=\"0\" probability=\"0.25\"/>\n <tile id=\"2\""),
            ("\"sand\"", "\"beach\""),
            ("<wangtile tileid=\"7\"", water),
        ],
    );
}

#[test]
fn a_new_set_follows_the_others_and_its_tiles_keep_their_probability() {
    let mut game = Game::team("village.tmx");
    game.change_tileset("sheet", add_roads);
    let roads = r##"  <wangset name="roads" type="edge" tile="-1">
   <wangcolor name="road" color="#e63c3c" tile="-1" probability="1"/>
   <wangtile tileid="1" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="5" wangid="1,0,0,0,1,0,0,0"/>
  </wangset>
 </wangsets>"##;
    game.assert_saves("sheet.tsx", &[(" </wangsets>", roads)]);
}

#[test]
fn every_form_of_tileset_reads_back_as_it_was_edited() {
    let changes: [fn(&mut Tileset); 4] = [
        add_roads,
        |sheet| sheet.change_wang_set(0, |set| set.remove_colour(1)).unwrap(),
        |sheet| sheet.change_wang_set(0, |set| set.set_kind(WangKind::Mixed)).unwrap(),
        |sheet| {
            remove_wang_set(sheet, 0);
            add_roads(sheet);
            sheet.set_wang_probability(Cell::new(1, 1), 1.0);
            sheet.set_wang_flips(&flips_made_by(&[Flips::CLOCKWISE]), false);
        },
    ];
    for change in changes {
        let in_own_files = ["village.tmx", "village.tmj"].map(Game::team);
        for mut game in in_own_files.into_iter().chain(["old-terrain.tmx", "old-wang.tmx"].map(Game::case)) {
            let has_sets = |tileset: &&Tileset| !tileset.wang_sets.is_empty();
            let name = game.project.tilesets.iter().find(has_sets).unwrap().name.clone();
            game.change_tileset(&name, change);
            game.save();
            assert_eq!(game.changed_files().len(), 1);
            assert_eq!(summary(&game.reopened().tileset(&name)), summary(&game.tileset(&name)));
        }
    }
}
