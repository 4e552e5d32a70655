//! Editing the objects of a Tiled map: the right-click menu, the list, Properties, text and templates.

use eframe::egui::{Event, Key, Modifiers};

use super::driver::Window;
use crate::editor::model::{Script, ScriptAction, Tool};
use crate::formats::tiled::TextObject;
use crate::grid::Shape;

const MAP: &str = "scene.tmx";
const TILESET: &str = r#"<tileset name="sheet" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="sheet.png" width="64" height="32"/>
</tileset>"#;
const SCENE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="12" height="12" tilewidth="16" tileheight="16" nextlayerid="2" nextobjectid="4">
 <tileset firstgid="1" source="sheet.tsx"/>
 <objectgroup id="1" name="things">
  <object id="1" name="crate" gid="2" x="16" y="48" width="32" height="32"/>
  <object id="2" name="wall" gid="3" x="32" y="80" width="64" height="48"/>
  <object id="3" name="pond" x="128" y="16">
   <polygon points="0,0 48,0 48,48"/>
  </object>
 </objectgroup>
</map>
"#;

fn scene() -> Window {
    let mut window = Window::with_case("objects.tmx");
    window.write_file("sheet.tsx", TILESET);
    window.write_file(MAP, SCENE);
    window.open(MAP);
    window
}

/// The map's text after a save, which must need no companion.
#[track_caller]
fn saved(window: &mut Window) -> String {
    window.control(Key::S);
    assert!(!window.path("scene.tmx.warren").exists(), "{}", window.read_text("scene.tmx.warren"));
    window.read_text(MAP)
}

fn selected_ids(window: &Window) -> Vec<u32> {
    window.workspace().selection.entity_ids.iter().map(|id| id.0).collect()
}

#[test]
fn the_menu_mirrors_and_raises_the_object_under_the_pointer() {
    let mut window = scene();
    window.right_click_cell(1, 1);
    window.click("Mirror");
    assert_eq!(saved(&mut window), SCENE.replace("gid=\"2\"", "gid=\"2147483650\""));

    window.press(Key::V);
    window.press(Key::X);
    assert_eq!(saved(&mut window), SCENE);
    window.click_cell(2, 2);
    assert_eq!(selected_ids(&window), [2], "the wall covers the smaller crate");

    window.right_click_cell(1, 1);
    window.click("Raise");
    window.press(Key::Escape);
    window.click_cell(2, 2);
    assert_eq!(selected_ids(&window), [1]);
    let text = saved(&mut window);
    let places = ["draworder=\"index\"", "wall", "crate", "pond"].map(|word| text.find(word).unwrap());
    assert!(places.is_sorted(), "{text}");
    window.undo(1);
    assert_eq!(saved(&mut window), SCENE);
}

#[test]
fn the_list_finds_an_object_and_properties_has_the_numbers_of_the_file() {
    let mut window = scene();
    window.click("Objects");
    window.type_into("Search objects", "THINGS cra");
    assert!(!window.shows("Object wall"));
    window.click("Object crate");
    assert_eq!(window.workspace().brush.tool, Tool::Objects);
    for (field, value) in [("Entity name", "box"), ("Position y", "50"), ("Size y", "8"), ("Rotation", "45")]
    {
        window.type_into(field, value);
    }
    window.control(Key::ArrowRight);
    let changed = r#""box" gid="2" x="17" y="50" width="32" height="8" rotation="45""#;
    assert_eq!(
        saved(&mut window),
        SCENE.replace(r#""crate" gid="2" x="16" y="48" width="32" height="32""#, changed)
    );

    window.clicks(&["Unit", "cells"]);
    window.type_into("Position x", "3");
    assert!(saved(&mut window).contains(r#"x="48" y="50""#));
}

#[test]
fn the_menu_adds_a_point_to_a_polygon_opens_it_and_places_a_point() {
    let mut window = scene();
    window.press(Key::V);
    window.right_click_cell(10, 2);
    window.click("Add a point to it");
    window.right_click_cell(10, 1);
    window.click("Open into a path");
    assert!(matches!(&window.entities()[2].shape, Shape::Path(points) if points.len() == 4));
    window.right_click_cell(9, 9);
    window.click("Place a point here");
    let text = saved(&mut window);
    assert!(text.contains("<polyline points=\"0,0 48,0 "), "{text}");
    assert!(text.contains("<object id=\"4\" x=\"152\" y=\"152\">\n   <point/>"), "{text}");
}

#[test]
fn text_is_placed_and_typed_at_once() {
    let mut window = scene();
    window.control(Key::T);
    window.stroke(&[[1, 8], [6, 9]]);
    window.send(Event::Text("Go".into()));
    window.press(Key::Enter);
    window.send(Event::Text("east".into()));
    window.click("Bold");
    assert_eq!(TextObject::of(&window.entities()[3]).unwrap().words, "Go\neast");
    let object = "<object id=\"4\" x=\"16\" y=\"128\" width=\"96\" height=\"32\">\n   \
                  <text wrap=\"1\" color=\"#ffffff\" bold=\"1\">Go\neast</text>\n  </object>";
    let text = saved(&mut window);
    assert!(text.contains(object), "{text}");
}

#[test]
fn a_click_beside_a_new_text_ends_the_typing_and_the_next_places_another() {
    let mut window = scene();
    window.control(Key::T);
    window.stroke(&[[1, 8], [6, 9]]);
    window.click_cell(8, 6);
    assert_eq!(window.entities().len(), 4);
    window.click_cell(8, 6);
    assert_eq!(window.entities().len(), 5);
}

#[test]
fn a_template_is_made_placed_updated_and_detached() {
    let mut window = scene();
    window.right_click_cell(1, 1);
    window.clicks(&["Template", "Make object template", "crate.tx"]);
    window.click_cell(4, 9);
    assert!(saved(&mut window).contains(r#"<object id="4" template="templates/crate.tx" x="64" y="160"/>"#));

    window.press(Key::V);
    window.click_cell(4, 9);
    window.type_into("Size x", "48");
    window.click("Update its template from it");
    assert_eq!(window.entities()[0].size.width, 3.0);
    window.click("Detach from its template");
    let text = saved(&mut window);
    assert!(text.contains(r#"<object id="1" template="templates/crate.tx" x="16" y="48"/>"#), "{text}");
    assert!(text.contains(r#"<object id="4" name="crate" gid="2" x="64" y="160" width="48" height="32"/>"#));
    assert!(window.read_text("templates/crate.tx").contains(r#"source="../sheet.tsx""#));

    window.undo(5);
    assert_eq!(saved(&mut window), SCENE);
    assert!(!window.path("templates/crate.tx").exists());
}

#[test]
fn a_turned_tile_becomes_a_rotated_object_on_a_new_layer() {
    let mut window = scene();
    window.clicks(&["Layer", "Add entity layer"]);
    window.click_tile(crate::grid::Cell::new(1, 0), 4);
    window.press(Key::Z);
    window.click_cell(9, 9);
    window.click_cell(9, 10);
    window.right_click_cell(9, 10);
    window.shortcut(Modifiers::SHIFT, Key::End);
    let layer = "name=\"entities\">\n  <object id=\"4\" gid=\"2\" x=\"144\" y=\"144\" width=\"16\" height=\"16\" rotation=\"90\"/>\n </";
    let text = saved(&mut window);
    assert!(text.contains(layer), "{text}");
}

#[test]
fn a_drawn_shape_needs_no_companion() {
    let mut window = scene();
    window.shortcut(Modifiers::SHIFT, Key::T);
    window.stroke(&[[1, 8], [2, 9]]);
    assert!(
        saved(&mut window)
            .contains(r#"<object id="4" type="trigger" x="16" y="128" width="32" height="32"/>"#)
    );
}

#[test]
fn a_script_edits_objects_and_their_templates() {
    let script = r#"
        let chest = level.entities[0];
        let pond = level.entities[2];
        chest.flip_y();
        chest.raise_to_top();
        level.place_stamp(chest.make_template("box"), 0, 8);
        chest.name = "chest";
        chest.update_template();
        chest.detach();
        pond.points += [[128, 64]];
        let sign = level.add_entity("object", 0, 0);
        sign.text = "Hello";"#;
    let mut window = scene();
    window.dispatch(ScriptAction::Run(Script { file: None, text: script.into() }));
    window.settle();
    let text = saved(&mut window);
    for part in [
        r#"draworder="index""#,
        r#"name="chest" gid="1073741826""#,
        r#"template="templates/box.tx" x="0" y="160"/>"#,
        r#"points="0,0 48,0 48,48 0,48""#,
        "<text>Hello</text>",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert!(window.read_text("templates/box.tx").contains(r#"name="chest""#));
}

#[test]
fn duplicates_stay_on_the_layers_of_their_originals() {
    let mut window = scene();
    window.clicks(&["Layer", "Add entity layer"]);
    window.right_click_cell(1, 1);
    window.clicks(&["Move to layer", "entities"]);
    window.press(Key::V);
    window.control(Key::A);
    window.control(Key::D);
    let counts: Vec<_> = window.level().layers.iter().map(|layer| layer.entities().iter().count()).collect();
    assert_eq!(counts, [4, 2]);
}
