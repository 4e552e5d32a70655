//! Maps that are damaged or unusual open, and keep all their ids.

use image::RgbaImage;

use crate::formats::shared::{FileRole, members_of};
use crate::formats::tiled::notes::stated_name;
use crate::formats::tiled::source::Source;
use crate::formats::tiled::test_folder::TestFolder;
use crate::grid::{Cell, Point, Size};
use crate::id::EntityId;
use crate::project::{Project, TiledLevel};
use crate::scene::{Flat, compose};
use crate::tileset::{Sheets, Tile};

const PLAIN_GIDS: [u32; 12] = [1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 1, 2];

fn tiles(project: &Project) -> Vec<Tile> {
    let level = &project.levels[0];
    let painted = level.layers[0].tiles().unwrap().strata.painted();
    level.size.rect().cells().map(|cell| painted.get(cell).tile().unwrap()).collect()
}

/// The global ids that the first layer's tiles give back.
fn gids(source: &Source) -> Vec<u32> {
    let ids = &source.maps[&source.baseline.levels[0].id].ids;
    tiles(&source.baseline).into_iter().map(|tile| ids.gid(tile).unwrap()).collect()
}

fn picture(project: &Project) -> RgbaImage {
    let sheets = Sheets::load(&project.tilesets);
    compose(&Flat::of(&TiledLevel::new(project.clone(), 0).unwrap(), &sheets), &sheets).unwrap()
}

#[track_caller]
fn assert_one_warning(warnings: &[String], words: &str) {
    assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?}");
}

#[test]
fn a_plain_map_has_nothing_of_the_demo_and_no_warning() {
    let (imported, source) = TestFolder::with_cases().open("plain.tmx");
    assert!(imported.project.kinds.is_empty());
    assert_eq!(imported.project.tilesets.len(), 1);
    assert_eq!(imported.project, source.baseline);
    assert!(imported.warnings.is_empty() && source.missing_files().is_empty());
    assert_eq!(gids(&source), PLAIN_GIDS);
}

#[test]
fn a_missing_tileset_is_named_and_its_tiles_keep_their_ids() {
    let folder = TestFolder::with_cases();
    let (imported, source) = folder.open("missing-tileset.tmx");
    assert_one_warning(&imported.warnings, "gone.tsx");
    assert_eq!(gids(&source), PLAIN_GIDS);
    let [missing] = source.missing_files() else { panic!("{:?}", source.missing_files()) };
    assert_eq!((&missing.path, missing.role), (&folder.path("gone.tsx"), FileRole::Tileset));
    assert_eq!(missing.named_in, folder.path("missing-tileset.tmx"));
}

#[test]
fn an_object_whose_template_is_missing_stays_where_it_is() {
    let folder = TestFolder::with_cases();
    let objects = r#"<object id="3" template="gone.tx" x="32" y="16"/><object id="4" template="gone.tx"/>"#;
    folder.write_map("a.tmx", "", &format!("<objectgroup>{objects}</objectgroup>"));
    let (imported, source) = folder.open("a.tmx");
    assert_one_warning(&imported.warnings, "gone.tx");
    assert_eq!(imported.project.levels[0].entity(EntityId(3)).unwrap().position, Point::new(2.0, 1.0));
    assert_eq!(source.missing_files().iter().map(|file| file.role).collect::<Vec<_>>(), [FileRole::Template]);
}

#[test]
fn a_tile_beyond_its_sheet_or_of_no_tileset_keeps_its_id() {
    let folder = TestFolder::with_cases();
    let (imported, source) = folder.open("tile-past-sheet.tmx");
    assert_one_warning(&imported.warnings, "tile 23 ");
    assert_eq!(gids(&source)[11], 23);

    let late_sheet = folder.text("plain.tmx").replace(r#"firstgid="1""#, r#"firstgid="3""#);
    folder.write("a.tmx", late_sheet.replace("7,8,1,2", "7,268435455,2147483649,2"));
    let (imported, source) = folder.open("a.tmx");
    assert_one_warning(&imported.warnings, "tiles 1, 2, 268435455 ");
    assert_eq!(gids(&source)[8..], [7, 268_435_455, 2_147_483_649, 2]);
    assert!(tiles(&imported.project).iter().all(|tile| imported.project.tileset(tile.tileset).is_some()));
}

#[test]
fn a_far_object_stays_where_it_is_and_one_past_any_limit_opens_too() {
    let folder = TestFolder::with_cases();
    let (imported, _) = folder.open("far-object.tmx");
    let level = &imported.project.levels[0];
    assert_one_warning(&imported.warnings, "object 1 lies far outside");
    assert_eq!(level.size, Size::new(4, 3));
    assert_eq!(level.entity(EntityId(1)).unwrap().position, Point::new(56_250.0, -43_750.0));
    assert_eq!(picture(&imported.project), picture(&folder.open("plain.tmx").0.project));

    folder.write(
        "a.tmx",
        folder.text("far-object.tmx").replace("900000", "9e15").replace(r#"width="8""#, r#"width="1e12""#),
    );
    assert_one_warning(&folder.open("a.tmx").0.warnings, "object 1 is too far away or too large");
}

#[test]
fn each_tile_of_a_widened_sheet_keeps_its_column_and_row() {
    let folder = TestFolder::with_cases();
    let (imported, source) = folder.open("widened-sheet.tmx");
    assert_one_warning(&imported.warnings, "now 6 tiles wide, and the file says 4");
    assert_eq!(tiles(&imported.project)[5].at(), Cell::new(0, 1));
    assert_eq!(gids(&source), PLAIN_GIDS);
    assert_eq!(picture(&imported.project), picture(&folder.open("plain.tmx").0.project));
}

#[test]
fn an_embedded_image_is_drawn() {
    let folder = TestFolder::with_cases();
    let (imported, _) = folder.open("embedded-image.tmx");
    assert!(imported.warnings.is_empty());
    assert_eq!(picture(&imported.project), picture(&folder.open("plain.tmx").0.project));
}

#[test]
fn a_map_can_be_a_sheet_unless_that_goes_round_in_a_circle() {
    let folder = TestFolder::with_cases();
    let (imported, source) = folder.open("map-as-image.tmx");
    let sheets = Sheets::load(&imported.project.tilesets);
    assert_eq!(*sheets.iter().next().unwrap().image, picture(&folder.open("plain.tmx").0.project));
    assert!(source.files().iter().any(|file| file.path == folder.path("plain.tmx")));

    folder.write("plain.tmx", folder.text("plain.tmx").replace("sheet.png", "map-as-image.tmx"));
    assert!(folder.refusal("map-as-image.tmx").contains("map-as-image.tmx → plain.tmx → map-as-image.tmx"));
    // In a world, the circle takes only its own maps with it.
    let (imported, source) = folder.open("two-maps.world");
    assert_eq!(imported.project.levels[0].name, "objects");
    assert_eq!(*source.skipped, [folder.path("plain.tmx")]);
}

#[test]
fn the_automapping_tiles_have_an_icon_each() {
    let (imported, source) = TestFolder::with_cases().open("automap-tiles.tmx");
    assert!(imported.warnings.is_empty() && source.missing_files().is_empty());
    assert_eq!(gids(&source)[..6], [1, 2, 3, 4, 4, 5]);
    let sheets = Sheets::load(&imported.project.tilesets);
    assert_eq!(sheets.iter().next().unwrap().size_in_tiles(), Size::new(5, 1));
}

#[test]
fn layers_whose_names_are_empty_or_alike_keep_them_for_the_file() {
    let folder = TestFolder::with_cases();
    let stated = ["a", "a", "", "a 2"];
    folder.write_map(
        "a.tmx",
        "",
        &stated.map(|name| format!(r#"<layer name="{name}" width="4" height="3"/>"#)).concat(),
    );
    let (imported, _) = folder.open("a.tmx");
    let mut layers = imported.project.levels[0].layers.clone();
    assert_eq!(layers.iter().map(|layer| &layer.name).collect::<Vec<_>>(), ["a", "a 3", "layer", "a 2"]);
    assert_eq!(layers.iter().map(stated_name).collect::<Vec<_>>(), stated);
    layers[1].name = "b".into();
    assert_eq!(stated_name(&layers[1]), "b");
}

#[test]
fn objects_keep_their_order_and_ids_and_the_map_its_counters() {
    let folder = TestFolder::with_cases();
    let (imported, source) = folder.open("objects.tmx");
    let level = &imported.project.levels[0];
    assert_eq!(level.entities().map(|entity| entity.id.0).collect::<Vec<_>>(), [31, 4, 17, 9]);
    assert_eq!(
        level.entity(EntityId(17)).unwrap().position,
        Point::new(2.0, 1.0),
        "it is aligned by its centre"
    );
    assert_eq!(members_of(&level.foreign).unwrap()["nextobjectid"], 40);
    assert_eq!(members_of(&level.layers[0].foreign).unwrap()["id"], 7);
    assert!(source.maps[&level.id].made_up_ids.is_empty());

    folder.write("a.tmx", folder.text("objects.tmx").replace(r#"id="17""#, r#"id="4""#));
    let (imported, source) = folder.open("a.tmx");
    let level = &imported.project.levels[0];
    assert_eq!(source.maps[&level.id].made_up_ids, [level.entities().nth(2).unwrap().id].into());
}
