//! Objects, tiles and maps inherit from classes, tiles and templates, and state only what is their own.

use serde_json::{Value, json};

use crate::field::{Field, Fields};
use crate::formats::shared::FileRole;
use crate::formats::tiled::source::Source;
use crate::formats::tiled::test_folder::TestFolder;
use crate::grid::Cell;
use crate::id::EntityId;
use crate::project::{Entity, component};
use crate::tileset::Tile;

fn entity(source: &Source, id: u32) -> Entity {
    source.baseline.levels[0].entity(EntityId(id)).unwrap().clone()
}

fn plain(field: &Field) -> Option<(&'static str, Value)> {
    match field {
        Field::Integer(number) => Some(("int", json!(number))),
        Field::Bool(flag) => Some(("bool", json!(flag))),
        _ => None,
    }
}

fn own_properties(source: &Source, entity: &Entity) -> Value {
    let project = &source.baseline;
    json!(source.own_properties_of_entity(project, project.levels[0].id, entity, &plain).unwrap())
}

fn numbers(values: &[(&str, i64)]) -> Fields {
    values.iter().map(|&(name, number)| (name.into(), Field::Integer(number))).collect()
}

fn properties(values: &[(&str, i64)]) -> String {
    let property =
        |&(name, number): &(&str, i64)| format!(r#"<property name="{name}" type="int" value="{number}"/>"#);
    format!("<properties>{}</properties>", values.iter().map(property).collect::<Vec<_>>().concat())
}

#[test]
fn a_tile_object_has_its_tiles_class_and_properties() {
    let (_, source) = TestFolder::with_cases().open("objects.tmx");
    let chest = entity(&source, 17);
    assert_eq!(source.baseline.kind_name(chest.kind), "chest");
    assert_eq!(source.baseline.fields_of(&chest), numbers(&[("gold", 5)]));
    assert_eq!(own_properties(&source, &chest), json!([]));
    assert!(source.baseline.has_component(&entity(&source, 4), component::START));
}

#[test]
fn a_default_of_the_project_above_is_stated_only_once_it_is_changed() {
    let folder = TestFolder::with_cases();
    folder.write("classes/deep/door.tmx", folder.text("classes/door.tmx").replace("../", "../../"));
    let (_, source) = folder.open("classes/deep/door.tmx");
    let mut gate = entity(&source, 1);
    gate.fields = source.baseline.fields_of(&gate);
    assert_eq!(
        gate.fields,
        Fields::from([("locked".into(), Field::Bool(true)), ("strength".into(), Field::Integer(30))])
    );
    assert_eq!(own_properties(&source, &gate), json!([]));
    gate.fields.insert("strength".into(), Field::Integer(31));
    assert_eq!(own_properties(&source, &gate), json!([{"name": "strength", "type": "int", "value": 31}]));
}

#[test]
fn an_object_comes_before_its_template_that_before_its_tile_and_that_before_its_class() {
    let folder = TestFolder::with_cases();
    let members = ["a", "b", "c", "d"].map(|name| json!({"name": name, "type": "int", "value": 1}));
    let class =
        json!({"type": "class", "name": "Orc", "members": members, "useAs": ["object", "tile", "map"]});
    folder.write_json("game.tiled-project", &json!({"propertyTypes": [class]}));
    let tile = format!(r#"<tile id="0" type="Orc">{}</tile>"#, properties(&[("b", 2), ("c", 2), ("d", 2)]));
    folder.write(
        "s.tsx",
        format!(r#"<tileset tilewidth="16" tileheight="16"><image source="sheet.png"/>{tile}</tileset>"#),
    );
    let object = format!(r#"<object gid="1">{}</object>"#, properties(&[("c", 3), ("d", 3)]));
    folder.write("orc.tx", format!(r#"<template><tileset firstgid="1" source="s.tsx"/>{object}</template>"#));
    let own = properties(&[("d", 4)]);
    folder.write_map(
        "a.tmx",
        r#"class="Orc""#,
        &format!(r#"{own}<objectgroup><object id="1" template="orc.tx">{own}</object></objectgroup>"#),
    );

    let (_, source) = folder.open("a.tmx");
    let project = &source.baseline;
    let only_own = json!([{"name": "d", "type": "int", "value": 4}]);
    let orc = entity(&source, 1);
    assert_eq!(project.fields_of(&orc), numbers(&[("a", 1), ("b", 2), ("c", 3), ("d", 4)]));
    assert_eq!(own_properties(&source, &orc), only_own);
    assert_eq!(project.levels[0].fields, numbers(&[("a", 1), ("b", 1), ("c", 1), ("d", 4)]));
    assert_eq!(json!(source.own_properties_of_level(project, &project.levels[0], &plain).unwrap()), only_own);
    let tile = Tile::new(project.tilesets[0].id, Cell::ZERO);
    assert_eq!(project.fields_of_tile(tile), numbers(&[("a", 1), ("b", 2), ("c", 2), ("d", 2)]));
}

#[test]
fn a_file_property_is_a_file_and_one_that_leads_nowhere_is_listed() {
    let folder = TestFolder::with_cases();
    let (_, source) = folder.open("objects.tmx");
    let note = entity(&source, 9);
    let file = |name: &str| Field::File(folder.path(name).to_string_lossy().into());
    assert_eq!(note.fields["picture"], file("sheet.png"));
    assert!(source.missing_files().is_empty());

    folder.write("a.tmx", folder.text("objects.tmx").replace(r#"value="sheet.png""#, r#"value="gone.png""#));
    let (_, source) = folder.open("a.tmx");
    let missing: Vec<_> = source.missing_files().iter().map(|file| (file.path.clone(), file.role)).collect();
    assert_eq!(missing, [(folder.path("gone.png"), FileRole::Property)]);
}

#[test]
fn a_damaged_project_above_a_map_is_a_warning() {
    let folder = TestFolder::with_cases();
    folder.write("classes/game.tiled-project", "{");
    let (imported, source) = folder.open("classes/door.tmx");
    assert!(imported.warnings[0].contains("game.tiled-project"), "{:?}", imported.warnings);
    assert!(source.project_file.is_none());
}
