//! From an empty project and a bare autotile sheet to a level that can be played.

use eframe::egui::{Key, Modifiers};

use super::driver::Window;
use crate::editor::model::Ink;
use crate::grid::{Cell, PixelSize, Size};
use crate::id::TilesetId;
use crate::play::Outcome;
use crate::rules::{Layout, SheetPlan};
use crate::tileset::{ImageSource, Tileset};

/// The editor on a new project of 30×20 cells of 24 pixels.
pub fn empty_project() -> Window {
    let mut window = Window::new();
    window.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    window.type_into("Level width", "30");
    window.type_into("Level height", "20");
    window.type_into("Tile width", "24");
    window.click("Create");
    window
}

/// Drops a sheet of 20-pixel tiles on the window.
pub fn drop_sheet(window: &mut Window, file: &str, layout: &str) {
    let tileset = Tileset::sheet(TilesetId(1), "", ImageSource::File(file.into()), PixelSize::splat(20));
    SheetPlan::new(Layout::named(layout).unwrap(), tileset).sample_sheet().save(window.path(file)).unwrap();
    window.drop_file(file);
}

fn terrain_names(window: &Window) -> Vec<&str> {
    window.project().paintable_terrains().iter().map(|terrain| terrain.name.as_str()).collect()
}

#[test]
fn a_new_project_has_the_sizes_asked_for_and_nothing_else() {
    let mut window = empty_project();
    let project = window.project().clone();
    assert_eq!((window.level().size, window.level().cell_size), (Size::new(30, 20), PixelSize::splat(24)));
    assert!(project.tilesets.is_empty() && project.kinds.is_empty() && project.rules.lists.is_empty());
    assert!(window.level().layers.is_empty());
    assert_eq!(terrain_names(&window), [""; 0]);

    window.choose_file("a.warren");
    window.control(Key::S);
    assert_eq!(window.read_project("a.warren"), project);
}

#[test]
fn a_dropped_sheet_is_a_terrain_on_the_brush_after_one_key_and_makes_a_playable_level() {
    let mut window = empty_project();
    let empty = window.project().clone();
    drop_sheet(&mut window, "moss.png", "blob-7x7");
    assert!(window.shows("Preview"));
    window.press(Key::Enter);
    assert_eq!(terrain_names(&window), ["moss"]);
    let moss = window.project().rules.terrain_named("moss").unwrap().id;
    assert_eq!(window.workspace().brush.ink, Ink::Terrain(moss));
    assert_eq!(window.level().cell_size, PixelSize::splat(20));

    window.stroke(&[[3, 3], [6, 3]]);
    assert_eq!(window.tile_name("moss", 4, 3), "moss_68");

    assert!(!window.shows("There is no exit"));
    window.click("Add start and exit");
    assert!(window.shows("There is no exit"));
    window.click_cell(3, 3);
    window.click("exit");
    window.click_cell(6, 3);
    assert!(window.shows("The exit is 3 steps away"));

    window.press(Key::F5);
    window.click("Play it");
    window.hold(Key::ArrowRight, 90);
    assert_eq!(window.session().game.outcome(), Outcome::Won);

    window.press(Key::Escape);
    window.undo(6);
    assert_eq!(*window.project(), empty);
}

#[test]
fn each_sheet_gets_a_terrain_and_a_layer_of_its_own() {
    let mut window = empty_project();
    for (layout, cell) in [("edge-4x4", 2), ("blob-12x4", 5)] {
        drop_sheet(&mut window, "moss.png", layout);
        window.click("Add as a terrain");
        window.click_cell(cell, cell);
    }
    drop_sheet(&mut window, "lava.png", "dual-grid");
    window.clicks(&["Walkable", "Add as a terrain"]);
    assert_eq!(terrain_names(&window), ["moss", "moss 2", "lava"]);
    assert!(!window.project().rules.terrain_named("lava").unwrap().walkable);
    assert_eq!([window.tile_name("moss", 2, 2), window.tile_name("moss", 5, 5)], ["moss_0", ""]);
    assert_eq!([window.tile_name("moss 2", 2, 2), window.tile_name("moss 2", 5, 5)], ["", "moss 2_0"]);
}

#[test]
fn a_sheet_that_is_dropped_on_a_dungeon_leaves_its_rooms_alone() {
    let mut window = Window::with_example();
    drop_sheet(&mut window, "moss.png", "corner-4x4");
    window.press(Key::Enter);
    assert_eq!(terrain_names(&window), ["room", "hallway", "moss"]);
    assert_eq!(window.tile_name("moss", 4, 4), "");
    assert_eq!(window.workspace().brush.tip.size, 2, "a corner set shows no stroke that is one cell wide");
}

#[test]
fn a_guessed_sheet_can_be_a_plain_tileset_and_brings_a_layer_to_paint_on() {
    let mut window = empty_project();
    drop_sheet(&mut window, "moss.png", "edge-4x4");
    window.click("Plain tileset…");
    assert!(window.shows("80×80 pixels, 4×4 tiles"));

    window.press(Key::Enter);
    window.click_tile(Cell::new(1, 1), 4);
    window.click_cell(2, 2);
    assert_eq!(window.picture()[(50, 50)][3], u8::MAX);
}

#[test]
fn generating_in_an_empty_project_brings_a_look_and_keeps_both_sizes() {
    let mut window = empty_project();
    window.click("Generate");
    assert_eq!((window.level().size, window.level().cell_size), (Size::new(30, 20), PixelSize::splat(24)));
    assert!(window.shows("The exit is"));
    let (ground, _) = window.level().ground().filled().next().unwrap();
    assert_ne!(window.tile_name("floor", ground.x, ground.y), "");
    assert_eq!(terrain_names(&window), ["room", "hallway"]);
}

#[test]
fn generating_after_a_sheet_draws_all_ground_with_it() {
    let mut window = empty_project();
    drop_sheet(&mut window, "moss.png", "blob-12x4");
    window.clicks(&["Add as a terrain", "Generate"]);
    assert!(window.shows("The exit is"));
    assert_eq!(window.project().rules.lists.len(), 1);
    for (cell, _) in window.level().ground().filled() {
        assert_ne!(window.tile_name("moss", cell.x, cell.y), "");
    }
}
