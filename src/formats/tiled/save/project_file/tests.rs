//! Edits of kinds and enums reach the project's file, and change no more of it.

use super::*;
use crate::field::{FieldDef, FieldType};
use crate::formats::tiled::test_folder::TestFolder;
use crate::id::KindId;
use crate::project::{Edit, Owner};

const PROJECT: &str = "classes/game.tiled-project";
const DOOR: KindId = KindId::from_name("Door");

/// The project file's text after an edit in a map below it, if that changes it.
fn saved(folder: &TestFolder, edit: impl Fn(&Project) -> Edit) -> Option<String> {
    let (_, source) = folder.open("classes/door.tmx");
    let project = source.baseline.edited(&edit(&source.baseline)).unwrap();
    let mut changes = Changes::default();
    save(&source, &project, &mut changes, &mut Report::default()).unwrap();
    folder.changed_text(PROJECT, &changes)
}

fn saved_types(folder: &TestFolder, edit: impl Fn(&Project) -> Edit) -> Value {
    serde_json::from_str::<Value>(&saved(folder, edit).unwrap()).unwrap()["propertyTypes"].take()
}

fn put_field(name: &str, default: Field) -> Edit {
    Edit::PutField(Owner::Kind(DOOR), FieldDef::new(name, default))
}

fn changed_kind(project: &Project, name: &str, change: impl FnOnce(&mut EntityKind)) -> Edit {
    let mut kind = project.kind_named(name).unwrap().clone();
    change(&mut kind);
    Edit::PutKind(Box::new(kind))
}

/// A project whose class `Door` has a file, an enum that is stored as a number, and a class as members.
fn with_rich_door() -> TestFolder {
    let folder = TestFolder::with_cases();
    let members = json!([
        {"name": "hinge", "propertyType": "Hinge", "type": "class", "value": {}},
        {"name": "sound", "type": "file", "value": "a.ogg"},
        {"name": "way", "propertyType": "Way", "type": "int", "value": 1},
    ]);
    let types = json!([
        {"id": 4, "members": members, "name": "Door", "type": "class", "useAs": ["object"]},
        {"id": 9, "members": [{"name": "rust", "type": "int", "value": 0}], "name": "Hinge", "type": "class", "useAs": ["property", "object"]},
        {"id": 2, "name": "Way", "storageType": "int", "type": "enum", "values": ["in", "out"]},
    ]);
    folder.write_json(PROJECT, &json!({"propertyTypes": types}));
    folder
}

#[test]
fn a_default_or_a_name_is_one_changed_line() {
    let folder = TestFolder::with_cases();
    let original = folder.text(PROJECT);
    assert_eq!(
        saved(&folder, |_| put_field("strength", Field::Integer(31))).unwrap(),
        original.replace("30", "31")
    );
    let renamed = saved(&folder, |project| changed_kind(project, "Door", |kind| kind.name = "Gate".into()));
    assert_eq!(renamed.unwrap(), original.replace("Door", "Gate"));
    assert_eq!(saved(&folder, |project| changed_kind(project, "Door", |kind| kind.blocks = true)), None);
}

#[test]
fn new_kinds_fields_and_enums_are_there_when_the_project_is_opened_again() {
    let folder = TestFolder::with_cases();
    let metal = Field::Enum { of: "Metal".into(), value: "tin".into() };
    let edit = |project: &Project| {
        let strength = project.kind(DOOR).unwrap().fields.named("strength").unwrap().id;
        Edit::Several(vec![
            Edit::SetEnum("Metal".into(), vec!["iron".into(), "tin".into()]),
            Edit::PutKind(Box::new(EntityKind::new("Chest"))),
            Edit::PutField(Owner::Kind(KindId::from_name("Chest")), FieldDef::new("gold", Field::Integer(1))),
            put_field("metal", metal.clone()),
            put_field("colour", Field::Colour([1, 2, 3, 4])),
            put_field("weight", Field::Float(2.0)),
            put_field("key", FieldType::Reference.blank(&project.enums)),
            Edit::RemoveField(Owner::Kind(DOOR), strength),
        ])
    };
    let before = folder.open(PROJECT).0.project;
    let edited = before.edited(&edit(&before)).unwrap();
    let types = saved_types(&folder, edit);
    let names_and_ids: Vec<_> =
        types.as_array().unwrap().iter().map(|item| json!([item["name"], item["id"]])).collect();
    assert_eq!(json!(names_and_ids), json!([["Chest", 2], ["Door", 1], ["Metal", 3]]));

    folder.write(PROJECT, saved(&folder, edit).unwrap());
    let reopened = folder.open(PROJECT).0.project;
    assert_eq!(reopened.kind(DOOR).unwrap().fields, edited.kind(DOOR).unwrap().fields);
    assert_eq!(reopened.enums, edited.enums);
    assert!(reopened.kind_named("Chest").is_some());
}

#[test]
fn members_stay_files_numbers_and_classes() {
    let folder = with_rich_door();
    let types = saved_types(&folder, |project| {
        let sound = project.kind(DOOR).unwrap().fields.named("sound").unwrap().clone();
        Edit::Several(vec![
            Edit::PutField(Owner::Kind(DOOR), FieldDef { name: "noise".into(), ..sound }),
            put_field("hinge.rust", Field::Integer(7)),
            Edit::SetEnum("Way".into(), ["up", "in", "out"].map(String::from).into()),
        ])
    });
    let expected = json!([
        {"name": "hinge", "propertyType": "Hinge", "type": "class", "value": {"rust": 7}},
        {"name": "noise", "type": "file", "value": "a.ogg"},
        {"name": "way", "propertyType": "Way", "type": "int", "value": 2},
    ]);
    assert_eq!(types[0]["members"], expected);
    assert_eq!(types[2]["values"], json!(["up", "in", "out"]));
}

#[test]
fn a_class_that_is_another_ones_member_is_renamed_there_and_is_not_removed() {
    let folder = with_rich_door();
    let renamed =
        saved_types(&folder, |project| changed_kind(project, "Hinge", |kind| kind.name = "Joint".into()));
    assert_eq!(renamed[0]["members"][0]["propertyType"], "Joint");
    let removed = saved_types(&folder, |_| Edit::RemoveKind(KindId::from_name("Hinge")));
    assert_eq!(removed[1]["useAs"], json!(["property"]));
}

#[test]
fn an_undefined_class_is_defined_with_its_first_field() {
    let folder = TestFolder::with_cases();
    folder.write(PROJECT, "{\n    \"folders\": [\n    ]\n}\n");
    let text = saved(&folder, |_| put_field("open", Field::Bool(true))).unwrap();
    assert!(
        text.starts_with(
            "{\n    \"folders\": [\n    ],\n    \"propertyTypes\": [\n        {\n            \"color\""
        ),
        "{text}"
    );
    folder.write(PROJECT, text);
    assert_eq!(
        folder.open("classes/door.tmx").0.project.kind(DOOR).unwrap().fields.default_of("open"),
        Some(&Field::Bool(true))
    );
}

#[test]
fn a_new_kind_with_no_fields_gets_no_class() {
    let folder = TestFolder::with_cases();
    assert_eq!(saved(&folder, |_| Edit::PutKind(Box::new(EntityKind::new("Chest")))), None);
}
