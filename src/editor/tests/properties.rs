//! Entity kinds, entities, fields and tiles, through the Properties panel.

use eframe::egui::{Key, vec2};

use super::driver::Window;
use crate::editor::model::Target;
use crate::field::{Field, FieldType, Reference};
use crate::grid::{Cell, Extent, PixelPoint, Point};
use crate::project::{Entity, LevelEdit};
use crate::tileset::Tile;

fn add_field(window: &mut Window, name: &str, field_type: &str) {
    window.click("Add field");
    window.type_into("Name of field", name);
    window.clicks(&[&format!("Type of {name}"), field_type]);
}

/// Defines a kind with a sprite, an enum field `mood` and a list of points `route`.
fn define_guard(window: &mut Window) {
    window.click("Add entity kind");
    window.type_into("Kind name", "guard");
    window.click("Choose a sprite");
    window.widget("Tile sheet").scroll_to_me();
    window.run_frames(60);
    window.click_tile(Cell::new(4, 3), 8);
    add_field(window, "mood", "new enum");
    window.type_into("Options of mood", "calm, angry");
    add_field(window, "route", "point");
    window.click("Make route a list");
}

#[test]
fn a_kind_is_defined_placed_and_edited_many_at_once() {
    let mut window = Window::with_example();
    define_guard(&mut window);
    assert!(window.project().kind_named("guard").unwrap().sprite.is_some());

    window.click_cell(4, 4);
    window.click_cell(6, 4);
    window.click("Add to route");
    window.click_cell(7, 6);
    window.press(Key::V);
    window.control(Key::A);
    window.clicks(&["mood", "angry"]);
    window.type_into("Size x", "2");
    window.press(Key::ArrowDown);
    let guards = window.entities();
    let positions: Vec<_> = guards.iter().map(|guard| guard.position).collect();
    assert_eq!(positions, [Point::new(4.0, 5.0), Point::new(6.0, 5.0)]);
    for guard in &guards {
        assert_eq!(guard.size, Extent::new(2.0, 1.0));
        assert_eq!(guard.fields["mood"], Field::Enum { of: "mood".into(), value: "angry".into() });
    }
    let route = Field::List(FieldType::Point, vec![Field::Point(Point::new(7.0, 6.0))]);
    assert_eq!(guards[1].fields["route"], route);

    window.control(Key::D);
    assert_eq!(window.entities().len(), 4);
    window.press(Key::Delete);
    assert_eq!(window.entities().len(), 2);
}

#[test]
fn an_exit_refers_to_an_entity_in_another_level() {
    let mut window = Window::with_terrain("@..>");
    window.clicks(&["Levels", "Duplicate level", "Level Level 1", "Choose entities"]);
    window.click_cell(3, 0);
    window.clicks(&["Pick to on the map", "Level Level 1 copy"]);
    window.click_cell(0, 0);
    let other_level = &window.project().levels[1];
    let other_start = other_level.entities().next().unwrap();
    let reference = Reference { level: other_level.id, entity: other_start.id };
    assert_eq!(window.entities()[1].fields["to"], Field::Reference(Some(reference)));
    assert!(!other_start.by_hand, "a reroll must still give the start a new place");

    window.clicks(&["to", "In Level 1", "start (0, 0)"]);
    let [(_, Target::Here(target))] = window.workspace().selection.arrows() else {
        panic!("there must be one arrow, which ends in this level");
    };
    assert_eq!(target.centre, Point::new(0.5, 0.5));

    window.click_cell(0, 0);
    window.press(Key::Delete);
    assert!(window.shows("the exit refers to an entity that is gone"));
}

#[test]
fn every_level_gets_a_field_and_sets_its_own_value() {
    let mut window = Window::with_example();
    window.clicks(&["Fold Layers", "Levels", "Add level", "Fields of every level"]);
    add_field(&mut window, "music", "text");
    window.type_into("music", "storm");
    let project = window.project();
    let music =
        [0, 1].map(|index| project.level_fields.fill_in(&project.levels[index].fields)["music"].clone());
    assert_eq!(music, [Field::Text(String::new()), Field::Text("storm".into())]);
}

/// Draws a box over the lower half of the tile, and a triangle in its top-left corner.
fn draw_collision_shapes(window: &mut Window) {
    let canvas = window.rect_of("Collision shapes").shrink(8.0);
    window.drag(&[canvas.lerp_inside([0.0, 0.5]), canvas.center(), canvas.max]);
    window.click("Polygon shape");
    for corner in [[0.0, 0.0], [0.5, 0.0], [0.25, 0.25], [0.0, 0.0]] {
        window.click_at(canvas.lerp_inside(corner));
    }
}

#[test]
fn a_tile_gets_a_name_properties_frames_and_collision_shapes() {
    let mut window = Window::with_example();
    window.load_sheet("own.png", 160);
    window.click_tile(Cell::new(1, 1), 10);
    window.click("Tile properties");
    window.type_into("Tile name", "lava");
    window.clicks(&["Solid", "Animation (0)", "Add frames"]);
    window.click_tile(Cell::new(2, 0), 10);
    window.press(Key::Escape);
    window.clicks(&["Animation (1)", "Collision shapes (0)"]);
    draw_collision_shapes(&mut window);
    window.click("Collision shapes (2)");
    window.click("Add property");
    window.type_into("Name of property", "hot");
    window.clicks(&["Type of hot", "bool"]);

    let tile = Tile::new(window.workspace().brush.tileset.unwrap(), Cell::new(1, 1));
    let info = window.project().tile_info(tile).unwrap();
    assert_eq!(info.name, "lava");
    assert!(info.solid);
    assert_eq!(info.animation[0].at, Cell::new(2, 0));
    assert_eq!(info.fields["hot"], Field::Bool(false));
    assert_eq!(info.shapes[0].control_points(), [[0.0, 8.0], [16.0, 16.0]].map(PixelPoint::from));
    assert_eq!(info.shapes[1].control_points(), [[0.0, 0.0], [8.0, 0.0], [4.0, 4.0]].map(PixelPoint::from));
}

fn damage_of(window: &Window, entity_index: usize) -> f64 {
    window.project().fields_of(&window.entities()[entity_index])["damage"].number().unwrap()
}

#[test]
fn dragging_a_default_past_an_entitys_own_value_leaves_that_value() {
    let mut window = Window::with_terrain("@mm");
    let boss =
        Entity { fields: [("damage".into(), Field::Integer(3))].into(), ..window.entities()[1].clone() };
    window.apply_to_level(LevelEdit::put_entity(boss));
    window.clicks(&["monster", "Kind properties"]);
    let from = window.rect_of("Value of damage").center();
    let path: Vec<_> = (0_u8..12).map(|step| from + vec2(7.0 * f32::from(step), 0.0)).collect();
    window.drag(&path);
    assert_eq!(damage_of(&window, 1), 3.0);
    assert!(damage_of(&window, 2) > 4.0, "{}", damage_of(&window, 2));
}
