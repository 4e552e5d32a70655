//! A colleague edits a map in Tiled, and Warren's rules stay alive on it.

use std::sync::Arc;

use super::comparison::{assert_same, assert_same_tiles};
use super::support::{Folder, Session};
use crate::formats::tiled;
use crate::grid::{Cell, CellSize, Rect, Size};
use crate::project::{Edit, LevelEdit, ROOM, TiledLevel};
use crate::rules::RuleEdit;
use crate::scene::{Flat, compose};
use crate::testing::paint;
use crate::tileset::{Paint, Sheets};

fn dungeon(look_name: &str) -> (Folder, Session) {
    let folder = Folder::new();
    let mut session = folder.open("map.tmx");
    session.generate_dungeon(look_name, 3);
    session.save();
    (folder, session)
}

fn hand_work(session: &Session, layer: &str) -> Vec<(Cell, Paint)> {
    session.layer(layer).tiles().unwrap().strata.painted().filled().collect()
}

/// Warren shows what the map has when it is read without its companion.
#[track_caller]
fn assert_shows_the_map(folder: &Folder) {
    let plain = tiled::import(&folder.path("map.tmx")).unwrap().0.project;
    let pictures = [plain, folder.open("map.tmx").project].map(|project| {
        let sheets = Sheets::load(&project.tilesets);
        compose(&Flat::of(&TiledLevel::new(project, 0).unwrap(), &sheets), &sheets).unwrap()
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn painted_and_erased_cells_become_hand_work_and_the_rules_go_on() {
    let (folder, saved) = dungeon("classic");
    let floor: Vec<_> =
        saved.tiled().tiler().layer("floor").unwrap().cells.filled().map(|(cell, _)| cell).collect();
    folder.as_colleague("map.tmx", |map| {
        let layer = map.layer("floor").id;
        map.edit_level(LevelEdit::PaintTiles {
            layer,
            cells: vec![floor[5]],
            paint: map.ground_tile(2).into(),
        });
        map.edit_level(LevelEdit::PaintTiles { layer, cells: vec![floor[9]], paint: Paint::ERASED });
    });
    let mut session = folder.open("map.tmx");
    let theirs = [(floor[5], session.ground_tile(2).into()), (floor[9], Paint::ERASED)];
    assert_eq!(hand_work(&session, "floor"), theirs);
    assert_shows_the_map(&folder);
    assert_eq!(session.save(), [""; 0]);

    assert_eq!(session.tiled().name_at("floor", 0, 0), "");
    session.edit_level(paint([Cell::ZERO], ROOM));
    session.save();
    let again = folder.open("map.tmx");
    assert_ne!(again.tiled().name_at("floor", 0, 0), "");
    assert_eq!(hand_work(&again, "floor"), theirs);
    assert_shows_the_map(&folder);
}

#[test]
fn whatever_is_painted_or_erased_on_any_layer_shows() {
    for look_name in ["cave", "keep"] {
        let (folder, _) = dungeon(look_name);
        assert_shows_the_map(&folder);
        folder.as_colleague("map.tmx", |map| {
            let layers = map.level().layers.clone();
            for (layer, index) in layers.iter().zip(0..) {
                if let Some(tiles) = layer.tiles() {
                    let cells: Vec<_> = tiles.strata.painted().filled().map(|(cell, _)| cell).collect();
                    let erased = cells.iter().copied().step_by(7).collect();
                    let painted =
                        cells.iter().copied().skip(3).step_by(7).chain([Cell::new(index, 1)]).collect();
                    map.edit_level(LevelEdit::PaintTiles {
                        layer: layer.id,
                        cells: erased,
                        paint: Paint::ERASED,
                    });
                    let paint = map.ground_tile(index % 4).into();
                    map.edit_level(LevelEdit::PaintTiles { layer: layer.id, cells: painted, paint });
                }
            }
        });
        assert_shows_the_map(&folder);
        let mut session = folder.open("map.tmx");
        session.edit_level(LevelEdit::SetSideView(true));
        session.save();
        assert_same(&session.project, &folder.open("map.tmx").project);
    }
}

#[test]
fn renamed_and_reordered_layers_keep_their_rules() {
    let (folder, mut saved) = dungeon("classic");
    let edits = |session: &Session| {
        let level = session.level().id;
        let id = session.layer("floor").id;
        let to_the_top = LevelEdit::MoveLayer { id, position: 9, parent: None }.in_level(level);
        Edit::Several(vec![Edit::RenameLayer { level, id, name: "Ground".into() }, to_the_top])
    };
    folder.as_colleague("map.tmx", |map| map.edit(&edits(map)));
    saved.edit(&edits(&saved));
    assert_same(&saved.project, &folder.open("map.tmx").project);
}

#[test]
fn in_a_world_a_renamed_layer_keeps_its_name_in_the_file() {
    let folder = Folder::new();
    let mut saved = folder.open("all.world");
    saved.generate_dungeon("classic", 3);
    saved.save();
    folder.replace("map.tmx", "name=\"floor\"", "name=\"Ground\"");
    let mut session = folder.open("all.world");
    assert_same(&saved.project, &session.project);
    session.edit_level(paint([Cell::ZERO], ROOM));
    session.save();
    assert!(folder.text("map.tmx").contains("name=\"Ground\""));
    assert_same(&session.project, &folder.open("all.world").project);
}

#[test]
fn terrain_follows_a_map_that_was_resized_with_an_offset() {
    for look_name in ["classic", "cave"] {
        let (folder, mut saved) = dungeon(look_name);
        let grown = |session: &Session| {
            let size = session.level().size;
            LevelEdit::Resize(Rect::at(Cell::new(-5, -2), Size::new(size.width + 6, size.height + 7)))
        };
        folder.as_colleague("map.tmx", |map| map.edit_level(grown(map)));
        saved.edit_level(grown(&saved));
        let opened = folder.open("map.tmx");
        assert!(opened.level().ground() == saved.level().ground(), "{look_name}");
        assert_eq!(opened.level().plan, saved.level().plan);
        let generated =
            |session: &Session| session.level().entities().filter(|entity| !entity.by_hand).count();
        assert_eq!(generated(&opened), generated(&saved));
        assert_shows_the_map(&folder);
    }
}

#[test]
fn a_tileset_that_is_added_first_and_a_repainted_image_change_nothing() {
    let folder = Folder::new();
    let mut saved = folder.open("map.tmx");
    saved.edit(&Edit::Adopt(Arc::new(crate::testing::look("classic"))));
    let id = saved.project.rules.slots.named("floor").unwrap().id;
    saved.edit(&RuleEdit::BindSlot { id, tile: Some(saved.ground_tile(3)) }.into());
    saved.edit_level(paint([Cell::new(1, 1)], ROOM));
    saved.save();
    image::RgbaImage::new(64, 64).save(folder.path("ground.png")).unwrap();
    std::fs::copy(folder.path("ground.png"), folder.path("new.png")).unwrap();
    let first = r#"<tileset firstgid="9000" name="new" tilewidth="16" tileheight="16"><image source="new.png"/></tileset>"#;
    folder.replace("map.tmx", r#"<tileset firstgid="1" "#, &format!(r#"{first}<tileset firstgid="1" "#));
    let opened = folder.open("map.tmx");
    assert_same_tiles(&saved.project, &opened.project);
    assert_eq!(hand_work(&opened, "floor"), []);
}

#[test]
fn a_generated_entity_that_is_moved_is_hand_work_and_a_deleted_one_is_gone() {
    let (folder, saved) = dungeon("classic");
    let count = saved.level().entities().count();
    let mut moved_id = None;
    folder.as_colleague("map.tmx", |map| {
        let objects: Vec<_> = map.level().entities().filter(|object| object.id.0 > 2).cloned().collect();
        moved_id = Some(objects[0].id);
        map.edit_level(LevelEdit::put_entity(objects[0].clone().moved(Cell::new(1, 0))));
        map.edit_level(LevelEdit::RemoveEntities(vec![objects[1].id]));
    });
    let opened = folder.open("map.tmx");
    assert_eq!(opened.level().entities().count(), count - 1);
    let by_hand = opened.level().entities().filter(|entity| entity.by_hand && entity.id.0 > 2);
    assert_eq!(by_hand.map(|entity| Some(entity.id)).collect::<Vec<_>>(), [moved_id]);
}

#[test]
fn a_deleted_layer_is_named_in_a_warning() {
    let (folder, _) = dungeon("classic");
    folder.as_colleague("map.tmx", |map| map.edit_level(LevelEdit::RemoveLayer(map.layer("floor").id)));
    assert_eq!(
        folder.open("map.tmx").warnings,
        ["rules write to layer \"floor\", which \"map\" no longer has"]
    );
    assert_shows_the_map(&folder);
}

#[test]
fn an_infinite_map_keeps_its_terrain_when_it_grows() {
    let folder = Folder::new();
    let head = r#"<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16" infinite="1" nextlayerid="2" nextobjectid="1">"#;
    let layer = r#"<layer id="1" name="paths" width="4" height="3"><data encoding="csv"/></layer>"#;
    folder.write(
        "map.tmx",
        &format!("{head}\n <tileset firstgid=\"1\" source=\"ground.tsx\"/>\n {layer}\n</map>\n"),
    );
    let mut saved = folder.open("map.tmx");
    saved.generate_dungeon("classic", 3);
    saved.save();
    assert_same(&saved.project, &folder.open("map.tmx").project);

    folder.as_colleague("map.tmx", |map| {
        map.edit_level(LevelEdit::Resize(map.level().size.rect().grown(16)));
        let layer = map.layer("paths").id;
        map.edit_level(LevelEdit::PaintTiles {
            layer,
            cells: vec![Cell::new(13, 14)],
            paint: map.ground_tile(0).into(),
        });
    });
    let opened = folder.open("map.tmx");
    let corner = saved.level().cell_size.cell_at(opened.level().position);
    assert!(corner.x < 0 || corner.y < 0);
    assert!(opened.level().ground() == saved.level().ground().resized(opened.level().size, -corner));
    assert!(opened.warnings[0].contains("has grown or shrunk at its top or left"), "{:?}", opened.warnings);
}
