//! Making rules from a sheet and learning them from painted tiles, for one level or for all.

use std::sync::Arc;

use egui_kittest::kittest::NodeT;
use image::RgbaImage;

use super::driver::Window;
use crate::grid::{Cell, PixelSize, Rect};
use crate::project::{LazyLevel, LevelEdit, TiledLevel};
use crate::scene::{Flat, compose};
use crate::testing::{self, TestProject, look};

/// A level, and how it looks.
#[derive(PartialEq)]
struct LevelSnapshot {
    /// This holds the level's layers and its cell size.
    level: Arc<LazyLevel>,
    tile_names: Vec<(String, Cell, String)>,
    picture: RgbaImage,
}

fn first_level_tiles(window: &Window) -> TiledLevel {
    TiledLevel::new(window.project().clone(), 0).unwrap()
}

fn first_level_snapshot(window: &Window) -> LevelSnapshot {
    let tiles = first_level_tiles(window);
    LevelSnapshot {
        level: window.project().levels[0].clone(),
        tile_names: tiles.names(),
        picture: compose(&Flat::of(&tiles, window.sheets()), window.sheets()).unwrap(),
    }
}

/// Adds a copy of the first level, and shows that copy.
fn go_to_second_level(window: &mut Window) {
    window.clicks(&["Levels", "Duplicate level"]);
    assert_eq!(window.workspace().level_index(), 1);
}

/// Opens "Rules from a sheet" on a plain sheet of 96×80 pixels.
fn choose_sheet(window: &mut Window) {
    RgbaImage::from_pixel(96, 80, [9, 9, 200, 255].into()).save(window.path("edges.png")).unwrap();
    window.choose_file("edges.png");
    window.clicks(&["Rules", "From a sheet", "Choose PNG…"]);
}

/// The example twice, with the dialog ready to draw the second level's hallways in tiles of 20 pixels.
fn with_sheet_for_second_level() -> Window {
    let mut window = Window::with_example();
    go_to_second_level(&mut window);
    choose_sheet(&mut window);
    window.clicks(&["Layout", "edge-4x4", "Draws", "hallway"]);
    window.type_into("Tile width", "20");
    window
}

#[test]
fn a_sheet_becomes_working_rules() {
    let mut window = Window::with_example();
    choose_sheet(&mut window);
    assert!(window.shows("takes 12×4 tiles"));

    window.clicks(&["Layout", "edge-4x4", "Draws", "hallway"]);
    window.click_tile(Cell::new(2, 1), 6);
    assert!(window.shows("Preview"));
    assert!(!window.shows("This level"), "a project of one level needs no choice");

    window.click("Add as a layer");
    assert_eq!(window.tile_name("ground", 11, 12), "ground_68");
    assert_eq!(window.tile_name("ground", 4, 4), "");
    assert_eq!(window.project().rules.slot_tile("ground_68").unwrap().at(), Cell::new(4, 4));
    assert_eq!(window.tile_name("wall", 4, 2), "wall_center", "the other rules stay");
    assert!(window.project().rules.groups.iter().all(|group| !group.exclusive), "they are for all levels");
}

#[test]
fn a_sheet_is_for_this_level_unless_the_designer_says_otherwise() {
    let mut window = with_sheet_for_second_level();
    let before = first_level_snapshot(&window);
    window.click("Add as a layer");
    assert_eq!(window.tile_name("ground", 11, 12), "ground_68");
    assert_eq!(window.level().cell_size, PixelSize::splat(20));
    assert!(first_level_snapshot(&window) == before);
}

#[test]
fn a_sheet_for_all_levels_reaches_the_other_level_too() {
    let mut window = with_sheet_for_second_level();
    window.clicks(&["All levels", "Add as a layer"]);
    assert_eq!(window.tile_name("ground", 11, 12), "ground_68");
    let first_level = first_level_tiles(&window);
    assert_eq!(first_level.name_at("ground", 11, 12), "ground_68");
    assert_eq!(first_level.level().cell_size, PixelSize::splat(20));
}

#[test]
fn replacing_all_rules_is_for_all_levels_only_and_says_so() {
    let mut window = with_sheet_for_second_level();
    assert!(window.widget("Replace all rules").accesskit_node().is_disabled());
    assert!(window.shows("is for all levels only"));

    window.clicks(&["All levels", "Replace all rules"]);
    assert_eq!(window.project().rules.lists.len(), 1);
    assert_eq!(first_level_tiles(&window).name_at("ground", 11, 12), "ground_68");
}

/// A level with the slots of `classic`, but with no rules.
fn without_rules(terrain: &str) -> TestProject {
    let mut look = look("classic");
    look.rules.lists.clear();
    testing::project(terrain, &look)
}

fn paint_floor(project: &mut TestProject, cell: Cell, slot: &str) {
    let layer = project.level().layer_named("floor").unwrap().id;
    let paint = project.project().rules.slot_tile(slot).unwrap().into();
    project.step_level(LevelEdit::PaintTiles { layer, cells: vec![cell], paint });
}

/// Two rooms. The left one is tiled by hand: its top row with rubble, and the rest with floor.
fn with_one_room_painted() -> Window {
    let terrain = ["############\n", &"#.....##...#\n".repeat(5), "############\n"].concat();
    let mut project = without_rules(&terrain);
    for cell in Rect::spanning(Cell::new(1, 1), Cell::new(5, 5)).cells() {
        paint_floor(&mut project, cell, if cell.y == 1 { "rubble" } else { "floor" });
    }
    Window::new().showing(project.project())
}

#[track_caller]
fn assert_right_room_is_tiled_like_the_left(tiles: &TiledLevel) {
    assert_eq!(tiles.name_at("floor", 9, 1), "rubble");
    assert_eq!(tiles.name_at("floor", 9, 3), "floor");
    assert_eq!(tiles.name_at("floor", 7, 3), "");
    assert_eq!(tiles.name_at("floor", 0, 0), "");
}

#[test]
fn a_painted_patch_teaches_rules_and_a_slip_is_shown() {
    const SLIP: Cell = Cell::new(4, 4);
    let mut project = without_rules(&"##......##\n#........#\n##########\n".repeat(6));
    let ground = project.level().ground();
    for (cell, _) in ground.filled().filter(|(cell, _)| cell.y < 12) {
        paint_floor(&mut project, cell, if cell == SLIP || cell.y % 3 == 0 { "rubble" } else { "floor" });
    }
    let mut window = Window::new().showing(project.project());
    window.clicks(&["Rules", "Learn"]);
    assert!(window.shows("floor: "));
    assert!(window.shows("1 cell(s), red on the map"));
    let (red_cell, _) = window.results().unexplained.as_ref().unwrap().grid.filled().next().unwrap();
    assert_eq!(red_cell, SLIP);

    window.click("Use these rules");
    assert_eq!(window.tile_name("floor", 4, 15), "rubble");
    assert_eq!(window.tile_name("floor", 4, 16), "floor");
    assert_eq!(window.tile_name("floor", 4, 17), "");
    assert_eq!(window.tile_name("floor", SLIP.x, SLIP.y), "rubble");
}

#[test]
fn tiles_learned_from_one_room_stay_on_the_ground() {
    let mut window = with_one_room_painted();
    window.clicks(&["Rules", "Learn"]);
    assert!(window.shows("Preview"));
    assert!(!window.shows("This level"), "a project of one level needs no choice");

    window.click("Use these rules");
    assert_right_room_is_tiled_like_the_left(window.tiles());
    assert!(window.project().rules.groups.iter().all(|group| !group.exclusive), "they are for all levels");
}

#[test]
fn learned_rules_are_for_this_level_unless_the_designer_says_otherwise() {
    let mut window = with_one_room_painted();
    go_to_second_level(&mut window);
    let before = first_level_snapshot(&window);
    window.clicks(&["Rules", "Learn", "Use these rules"]);
    assert_right_room_is_tiled_like_the_left(window.tiles());
    assert!(first_level_snapshot(&window) == before);
}

#[test]
fn rules_learned_for_this_level_take_over_from_the_old_rules_only_there() {
    let mut window = Window::with_example();
    go_to_second_level(&mut window);
    let layer = window.level().layer_named("floor").unwrap().id;
    let cells = window.level().ground().filled().map(|(cell, _)| cell).collect();
    let paint = window.project().rules.slot_tile("skull").unwrap().into();
    window.apply_to_level(LevelEdit::PaintTiles { layer, cells, paint });
    let before = first_level_snapshot(&window);

    window.clicks(&["Rules", "Learn", "All levels", "This level", "Use these rules"]);
    assert_eq!(window.level().hand_work(), None, "the rules explain the whole patch");
    assert_eq!(window.tile_name("floor", 4, 4), "skull");
    assert!(first_level_snapshot(&window) == before);
}

#[test]
fn rules_learned_for_all_levels_reach_the_other_level_too() {
    let mut window = with_one_room_painted();
    go_to_second_level(&mut window);
    window.clicks(&["Rules", "Learn", "All levels", "Use these rules"]);
    assert_right_room_is_tiled_like_the_left(window.tiles());
    assert_right_room_is_tiled_like_the_left(&first_level_tiles(&window));
}

#[test]
fn learned_rules_are_withdrawn_when_another_level_is_shown() {
    let mut window = with_one_room_painted();
    go_to_second_level(&mut window);
    window.clicks(&["Rules", "Learn"]);
    assert!(window.has_dialog());

    window.click("Level Level 1");
    assert!(!window.has_dialog());
}
