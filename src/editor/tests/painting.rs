//! Painting terrain, tiles and entities on the map.

use eframe::egui::{Key, PointerButton};

use super::driver::Window;
use crate::grid::Cell;
use crate::project::{Entity, HALLWAY};

fn entity_cells(window: &Window) -> Vec<Cell> {
    window.level().entities().map(Entity::cell).collect()
}

#[test]
fn walls_cliffs_and_shadows_follow_the_terrain_brush() {
    let mut window = Window::with_example();
    let first_tiles = window.tiles().names();
    window.click("Terrain hallway");
    window.stroke(&[[20, 17], [26, 17]]);
    let ground = window.level().ground();
    assert!((20..=26).all(|x| ground.get(Cell::new(x, 17)) == HALLWAY));
    assert_eq!(window.tile_name("wall", 23, 18), "wall_center");
    assert_eq!(window.tile_name("cliff", 23, 19), "cliff_0");
    assert_eq!(window.tile_name("shadow", 18, 16), "shadow_right");

    window.undo(1);
    assert_eq!(window.tiles().names(), first_tiles);

    window.control(Key::Y);
    window.press(Key::E);
    window.stroke(&[[20, 17], [26, 17]]);
    assert_eq!(window.tiles().names(), first_tiles);
}

#[test]
fn escape_abandons_a_stroke() {
    let mut window = Window::with_example();
    window.click("Terrain room");
    let start = window.cell(20, 17);
    window.hover(start);
    window.button_down(start, PointerButton::Primary);
    window.hover(window.cell(24, 17));
    assert!(window.is_modified());

    window.press(Key::Escape);
    window.hover(start);
    window.button_up(start, PointerButton::Primary);
    assert!(!window.is_modified());
}

#[test]
fn single_tiles_are_painted_and_erased_on_the_chosen_layer() {
    let mut window = Window::with_example();
    window.click("Layer floor");
    window.click_tile(Cell::new(1, 5), 8);
    window.click_cell(4, 4);
    assert_eq!(window.tile_name("floor", 4, 4), "skull");

    window.right_click_cell(5, 4);
    assert_eq!(window.tile_name("floor", 5, 4), "");

    window.click("Layer object");
    window.click_cell(4, 4);
    let tile = window.entities().last().unwrap().sprite.own().unwrap();
    assert_eq!(window.project().tile_name(tile), Some("skull"));
}

#[test]
fn the_start_is_placed_moved_and_removed() {
    let mut window = Window::with_example();
    window.click("start");
    window.click_cell(4, 4);
    window.stroke(&[[6, 4], [7, 5]]);
    assert_eq!(entity_cells(&window), [Cell::new(7, 5)]);

    window.right_click_cell(7, 5);
    assert_eq!(entity_cells(&window), []);
}
