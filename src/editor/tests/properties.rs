//! Kinds, entities, fields and tiles, through the Properties panel.

use super::*;
use crate::field::{Field, FieldType, Reference};
use crate::project::Entity;
use crate::tileset::{Tile, TileInfo};

impl Window {
    fn entities(&self) -> Vec<Entity> {
        self.document().level().entities().cloned().collect()
    }

    fn add_field(&mut self, name: &str, of_type: &str) {
        self.click("Add field");
        self.type_into("Name of field", name);
        self.clicks(&[&format!("Type of {name}"), of_type]);
    }
}

#[test]
fn a_kind_is_defined_placed_and_edited_many_at_once() {
    let mut window = Window::new();
    window.click("Add entity kind");
    window.type_into("Kind name", "guard");
    window.click("Choose a sprite");
    window.node("Tile sheet").scroll_to_me();
    window.harness.run_steps(60);
    window.click_tile(Cell::new(4, 3), 8);
    window.add_field("mood", "new enum");
    window.type_into("Options of mood", "calm, angry");
    window.add_field("route", "point");
    window.click("Make route a list");
    assert!(window.document().project().kind("guard").unwrap().sprite.is_some());
    window.stroke(&[[4, 4]]);
    window.stroke(&[[6, 4]]);
    window.click("Add to route");
    window.stroke(&[[7, 6]]);
    window.press(Key::V);
    window.control(Key::A);
    window.clicks(&["mood", "angry"]);
    window.type_into("Size x", "2");
    window.press(Key::ArrowDown);
    let angry = Field::Enum { of: "mood".into(), value: "angry".into() };
    let seen: Vec<_> =
        window.entities().into_iter().map(|it| (it.position, it.size, it.fields["mood"].clone())).collect();
    assert_eq!(seen, [([4.0, 5.0], [2.0, 1.0], angry.clone()), ([6.0, 5.0], [2.0, 1.0], angry)]);
    assert_eq!(
        window.entities()[1].fields["route"],
        Field::List(FieldType::Point, vec![Field::Point([7.0, 6.0])])
    );
    window.control(Key::D);
    assert_eq!(window.entities().len(), 4);
    window.press(Key::Delete);
    assert_eq!(window.entities().len(), 2);
}

#[test]
fn an_exit_refers_to_an_entity_in_another_level() {
    let mut window = Window::first().showing(classic("@..>"));
    window.clicks(&["Levels", "Duplicate level", "Level Level 1", "Choose entities"]);
    window.stroke(&[[3, 0]]);
    window.clicks(&["Pick to on the map", "Level Level 1 copy"]);
    window.stroke(&[[0, 0]]);
    let copy = &window.document().project().levels[1];
    let start = copy.entities().next().unwrap();
    assert_eq!(
        window.entities()[1].fields["to"],
        Field::Reference(Some(Reference { level: copy.id, entity: start.id }))
    );
    assert!(!start.by_hand, "so that a reroll gives it a new place");
    window.clicks(&["to", "In Level 1", "start (0, 0)"]);
    assert!(matches!(
        window.editor().state.roster.arrows(),
        [(_, crate::editor::roster::Target::Here((_, [0.5, 0.5])))]
    ));
    window.stroke(&[[0, 0]]);
    window.press(Key::Delete);
    assert!(window.shows("the exit refers to an entity that is gone"));
}

#[test]
fn every_level_gets_a_field_and_sets_its_own_value() {
    let mut window = Window::new();
    window.clicks(&["Fold Layers", "Levels", "Add level", "Fields of every level"]);
    window.add_field("music", "text");
    window.type_into("music", "storm");
    let project = window.document().project();
    let music = |index: usize| {
        crate::field::with_defaults(&project.levels[index].fields, &project.level_fields)["music"].clone()
    };
    assert_eq!([music(0), music(1)], [Field::Text(String::new()), Field::Text("storm".into())]);
}

#[test]
fn a_tile_gets_a_name_properties_frames_and_collision_shapes() {
    let mut window = Window::new();
    window.load_sheet("own.png", 160);
    window.click_tile(Cell::new(1, 1), 10);
    window.click("Tile properties");
    window.type_into("Tile name", "lava");
    window.clicks(&["Solid", "Animation (0)", "Add frames"]);
    window.click_tile(Cell::new(2, 0), 10);
    window.press(Key::Escape);
    window.clicks(&["Animation (1)", "Collision shapes (0)"]);
    let canvas = window.node("Collision shapes").rect().shrink(8.0);
    window.drag(&[canvas.lerp_inside([0.0, 0.5]), canvas.center(), canvas.max]);
    window.click("Polygon shape");
    for corner in [[0.0, 0.0], [0.5, 0.0], [0.25, 0.25], [0.0, 0.0]] {
        window.drag(&[canvas.lerp_inside(corner)]);
    }
    window.click("Collision shapes (2)");
    window.add_field("hot", "bool");
    let tile = Tile::new(window.editor().state.tileset.unwrap(), Cell::new(1, 1));
    let TileInfo { name, fields, solid, animation, shapes, .. } =
        window.document().project().tile_info(tile).unwrap();
    assert_eq!(
        (name.as_str(), *solid, animation[0].at, &fields["hot"]),
        ("lava", true, Cell::new(2, 0), &Field::Bool(false))
    );
    assert_eq!(shapes[0].anchors(), [[0.0, 8.0], [16.0, 16.0]]);
    assert_eq!(shapes[1].anchors(), [[0.0, 0.0], [8.0, 0.0], [4.0, 4.0]]);
}

#[test]
fn dragging_a_default_past_an_entitys_own_value_leaves_it() {
    let mut window = Window::first().showing(classic("@mm"));
    let boss =
        Entity { fields: [("damage".into(), Field::Integer(3))].into(), ..window.entities()[1].clone() };
    window.apply(&crate::project::Edit::put_entity(boss));
    window.clicks(&["monster", "Kind properties"]);
    let from = window.node("Value of damage").rect().center();
    window.drag(
        &(0_u8..12).map(|step| from + eframe::egui::vec2(7.0 * f32::from(step), 0.0)).collect::<Vec<_>>(),
    );
    let damage = |index: usize| {
        window.document().project().fields_of(&window.entities()[index])["damage"].number().unwrap()
    };
    assert!(damage(1) == 3.0 && damage(2) > 4.0, "{} {}", damage(1), damage(2));
}
