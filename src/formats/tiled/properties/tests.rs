//! Properties of every type are read as the right fields, and written as they came.

use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::field::{Field, FieldType, Fields};
use crate::formats::shared::related_path;
use crate::formats::tiled::node::Node;
use crate::id::LevelId;

fn nodes(list: Value) -> Vec<Node> {
    serde_json::from_value(list).unwrap()
}

fn types_of(list: Value) -> PropertyTypes {
    PropertyTypes::read(nodes(list), Path::new("/game/game.tiled-project"), &mut Vec::new()).unwrap()
}

fn game_types() -> PropertyTypes {
    types_of(json!([
        {"type": "enum", "name": "Way", "values": ["up", "down"], "storageType": "int"},
        {"type": "enum", "name": "Mask", "values": ["a", "b", "c"], "storageType": "int", "valuesAsFlags": true},
        {"type": "enum", "name": "Tags", "values": ["x", "y"], "storageType": "string", "valuesAsFlags": true},
        {"type": "class", "name": "Shape", "members": [
            {"name": "mass", "type": "float", "value": 1},
            {"name": "way", "type": "int", "propertyType": "Way", "value": 0},
        ]},
        {"type": "class", "name": "Body", "members": [
            {"name": "name", "type": "string", "value": "box"},
            {"name": "shape", "type": "class", "propertyType": "Shape", "value": {"mass": 2}},
        ]},
    ]))
}

fn read(types: &PropertyTypes, list: Value) -> Properties {
    let reader = PropertyReader { types, level: Some(LevelId(1)), file: Path::new("/game/maps/a.tmx") };
    reader.read(&nodes(list)).unwrap()
}

fn plain(field: &Field) -> Option<(&'static str, Value)> {
    match field {
        Field::Integer(number) => Some(("int", json!(number))),
        Field::Float(number) => Some(("float", json!(number))),
        Field::Text(text) | Field::Multiline(text) => Some(("string", json!(text))),
        Field::File(path) => Some(("file", json!(related_path(path, Path::new("/game/maps"))))),
        _ => None,
    }
}

fn write(types: &PropertyTypes, properties: &Properties, inherited: &Fields) -> Value {
    let enums = types.options();
    let reader = PropertyReader { types, level: None, file: &types.file };
    let writer = FieldWriter {
        types,
        enums: &enums,
        spellings: &properties.spellings,
        plain: &plain,
        class_defaults: &|class| reader.defaults(types.class_of("property", class)).unwrap().fields,
    };
    json!(writer.write(&properties.fields, inherited))
}

fn option(of: &str, value: &str) -> Field {
    Field::Enum { of: of.into(), value: value.into() }
}

#[test]
fn each_type_is_a_field_that_is_written_as_it_came() {
    let flags = |of: &str, set: &[&str]| {
        Field::List(FieldType::Enum(of.into()), set.iter().map(|name| option(of, name)).collect())
    };
    let types = game_types();
    for (mut property, field) in [
        (json!({"type": "file", "value": "res://a.ogg"}), Field::File("res://a.ogg".into())),
        (json!({"type": "string", "value": "a\nb"}), Field::Multiline("a\nb".into())),
        (json!({"type": "color", "value": ""}), Field::Colour([0; 4])),
        (json!({"type": "object", "value": 0}), Field::Reference(None)),
        (json!({"type": "int", "propertytype": "Way", "value": 1}), option("Way", "down")),
        (json!({"type": "int", "propertytype": "Way", "value": 7}), Field::Integer(7)),
        (json!({"type": "int", "propertytype": "Mask", "value": 5}), flags("Mask", &["a", "c"])),
        (json!({"type": "int", "propertytype": "Mask", "value": 9}), Field::Integer(9)),
        (json!({"type": "string", "propertytype": "Tags", "value": "x,y"}), flags("Tags", &["x", "y"])),
        (json!({"type": "string", "propertytype": "Tags", "value": ""}), flags("Tags", &[])),
        (json!({"type": "string", "propertytype": "Unknown", "value": "z"}), Field::Text("z".into())),
        (
            json!({"type": "list", "value": [{"type": "int", "value": 3}]}),
            Field::List(FieldType::Integer, vec![Field::Integer(3)]),
        ),
        (json!({"type": "list", "value": []}), Field::List(FieldType::Text, Vec::new())),
    ] {
        property["name"] = json!("p");
        let properties = read(&types, json!([property]));
        assert_eq!(properties.fields["p"], field);
        assert_eq!(write(&types, &properties, &Fields::new()), json!([property]));
        assert_eq!(write(&types, &properties, &properties.fields), json!([]));
    }
}

#[test]
fn a_class_has_a_field_for_each_member_and_states_only_what_differs() {
    let types = game_types();
    let mut properties =
        read(&types, json!([{"name": "body", "type": "class", "propertytype": "Body", "value": {}}]));
    let expected = [
        ("body", Field::Class("Body".into())),
        ("body.shape", Field::Class("Shape".into())),
        ("body.name", Field::Text("box".into())),
        ("body.shape.mass", Field::Float(2.0)),
        ("body.shape.way", option("Way", "up")),
    ];
    assert_eq!(properties.fields, expected.map(|(name, field)| (name.to_owned(), field)).into());
    assert_eq!(write(&types, &properties, &Fields::new())[0]["value"], json!({}));

    properties.fields.insert("body.shape.way".into(), option("Way", "down"));
    let written = write(&types, &properties, &Fields::new());
    assert_eq!(written[0]["value"], json!({"shape": {"mass": 2.0, "way": 1}}));
    assert_eq!(written[0]["properties"][0]["properties"][1]["propertytype"], "Way");
    assert_eq!(read(&types, written).fields, properties.fields);
}

#[test]
fn what_no_field_can_hold_stays_as_it_came() {
    let mixed = json!([{"name": "p", "type": "list", "value": [{"type": "int", "value": 3}, {"type": "bool", "value": true}]}]);
    let properties = read(&game_types(), mixed.clone());
    assert!(properties.fields.is_empty());
    assert_eq!(json!(properties.others), mixed);
}

#[cfg(unix)]
#[test]
fn a_file_is_an_absolute_path_that_is_written_as_seen_from_the_map() {
    let properties = read(&game_types(), json!([{"name": "song", "type": "file", "value": "../a.ogg"}]));
    let exported = properties.spellings.export(&properties.fields, &game_types().options(), &plain);
    assert_eq!(properties.fields["song"], Field::File("/game/a.ogg".into()));
    assert_eq!(exported[0]["value"], "../a.ogg");
}

#[test]
fn classes_that_hold_each_other_end_and_ones_that_multiply_are_refused() {
    let member = |name: &str, class: usize| json!({"name": name, "type": "class", "propertyType": format!("C{class}"), "value": {}});
    let class = |number: usize, members: Value| json!({"type": "class", "name": format!("C{number}"), "members": members});
    let number = json!({"name": "n", "type": "int", "value": 1});
    let circle =
        types_of(json!([class(0, json!([member("a", 1)])), class(1, json!([member("b", 0), number]))]));
    let property = json!([{"name": "p", "type": "class", "propertytype": "C0"}]);
    assert_eq!(read(&circle, property.clone()).fields.keys().collect::<Vec<_>>(), ["p", "p.a", "p.a.n"]);

    let doubling = types_of(
        (0..30)
            .map(|number| class(number, json!([member("a", number + 1), member("b", number + 1)])))
            .collect(),
    );
    let reader = PropertyReader { types: &doubling, level: None, file: Path::new("a.tmx") };
    assert!(reader.read(&nodes(property)).unwrap_err().to_string().contains("4096"));
}
