//! Room templates: cutting them from the map, and finding them again in generated levels.

use eframe::egui::Key;

use super::driver::Window;
use crate::dungeon::kinds;
use crate::grid::Cell;
use crate::id::EntityId;
use crate::project::{Entity, LevelEdit, ROOM};

/// Opens the template dialog on the worked example's top-left room.
fn start_template(window: &mut Window) {
    window.press(Key::R);
    window.stroke(&[[1, 2], [8, 7]]);
    window.click("Make template…");
}

fn count_cells_of(window: &Window, terrain: &str) -> usize {
    let wanted = window.project().rules.terrain_named(terrain).unwrap().code;
    window.level().ground().filled().filter(|&(_, code)| code == wanted).count()
}

#[test]
fn a_template_is_cut_tagged_placed_and_saved_in_a_preset() {
    let mut window = Window::with_example();
    let layer = window.workspace().layers.selected.unwrap();
    let skull = window.project().rules.slot_tile("skull").unwrap();
    window.apply_to_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::new(3, 4)], paint: skull.into() });
    let key = Entity::new(EntityId(1), kinds::KEY, Cell::new(5, 5)).with_lock('h');
    window.apply_to_level(LevelEdit::put_entity(key));
    start_template(&mut window);
    window.clicks(&["Door at (0, 2)", "Tag", "treasure", "Keep template"]);
    let template = &window.project().templates[0];
    assert_eq!(template.doors.len(), 5);
    assert_eq!(template.tag, "treasure");
    assert_eq!(template.terrain_at(Cell::ZERO), ROOM);

    window.click("Keep size");
    window.type_into("Seed", "5");
    let level = window.level();
    let generated = level.layer(layer).unwrap().tiles().unwrap().strata.generated();
    let generated_tiles: Vec<_> =
        generated.filled().map(|(_, paint)| paint.tile().unwrap().unflipped()).collect();
    assert_eq!(generated_tiles, [skull]);
    assert_eq!(level.entities().filter(|entity| entity.lock() == "h" && !entity.by_hand).count(), 1);

    window.choose_file("mine.json");
    window.click("Save preset…");
    let mut other_window = Window::new();
    other_window.choose_file(window.path("mine.json"));
    other_window.click("Load preset…");
    assert_eq!(other_window.project().templates, window.project().templates);
    assert!(other_window.sheets().locate(skull).is_some());
}

#[test]
fn a_renamed_terrain_stays_in_a_template() {
    let mut window = Window::saved_as("a.warren");
    window.clicks(&["Add terrain", "Terrain settings"]);
    window.type_into("Terrain name", "moss");
    window.click_cell(4, 4);
    start_template(&mut window);
    window.clicks(&["Tag", "treasure", "Keep template"]);
    // With the painted cell erased, the terrain can come only from the template.
    window.click("Terrain moss");
    window.right_click_cell(4, 4);
    assert_eq!(count_cells_of(&window, "moss"), 0);

    window.type_into("Terrain name", "lichen");
    window.click("Keep size");
    window.type_into("Seed", "5");
    assert_eq!(count_cells_of(&window, "lichen"), 1);

    window.control(Key::S);
    let saved = window.read_project("a.warren");
    let (terrain, _) = &saved.templates[0].terrains[0];
    assert_eq!(terrain.resolve(&saved.rules).unwrap().name, "lichen");
}
