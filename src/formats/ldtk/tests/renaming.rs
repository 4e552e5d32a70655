//! Renaming what came from LDtk must not change its uid or settings.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::json::assert_is_within;
use crate::field::{Field, FieldDef, Fields};
use crate::formats::ldtk::{import, write};
use crate::formats::native::{parse_project, read_project, write_project};
use crate::formats::shared::{Bundle, Report, folder_of, members_of};
use crate::grid::Cell;
use crate::id::{EntityId, KindId};
use crate::project::TiledLevel;
use crate::project::{Edit, EntityKind, Level, LevelEdit, Owner, Project};
use crate::rules::RuleEdit;
use crate::tileset::Sheets;

fn fixture(name: &str) -> PathBuf {
    Path::new("tests/fixtures").join(name)
}

/// One LDtk project: freshly imported, and as version 2 of Warren's format stored it.
fn projects() -> [Project; 2] {
    let imported = import(&fixture("foreign/metadata.ldtk")).unwrap().0.project;
    [imported, read_project(&fixture("v2/ldtk-metadata.warren")).unwrap()]
}

/// The export of a project that has been saved and opened again.
fn exported(project: &Project) -> Value {
    let path = fixture("v3/unwritten.warren");
    let reopened =
        parse_project(&write_project(project, &path).unwrap(), &folder_of(&path).unwrap()).unwrap();
    let sheets = Sheets::load(&reopened.tilesets);
    let contents = write(
        &TiledLevel::new(reopened, 0).unwrap(),
        &sheets,
        &path,
        &mut Bundle::default(),
        &mut Report::default(),
    )
    .unwrap();
    serde_json::from_slice(&contents.bytes().unwrap()).unwrap()
}

fn def_named<'a>(defs: &'a Value, name: &str) -> &'a Value {
    defs.as_array().unwrap().iter().find(|def| def["identifier"] == name).unwrap()
}

/// The edit must change nothing in the export but the name `old` to `new`.
#[track_caller]
fn assert_only_renames(old: &str, new: &str, edit: impl Fn(&Project) -> Edit) {
    for project in projects() {
        let before = exported(&project).to_string();
        let after = exported(&project.edited(&edit(&project)).unwrap()).to_string();
        assert!(before.contains(&format!("\"{old}\"")));
        assert_eq!(after, before.replace(&format!("\"{old}\""), &format!("\"{new}\"")));
    }
}

fn renamed_kind(project: &Project, old: &str, new: &str) -> Edit {
    Edit::PutKind(Box::new(EntityKind { name: new.into(), ..project.kind_named(old).unwrap().clone() }))
}

#[test]
fn an_old_project_migrates_to_what_an_import_gives() {
    let [imported, migrated] = projects();
    // Version 2 added the demo's kinds and their art, and noted less of the file.
    for (new, old) in imported.kinds.iter().zip(migrated.kinds.iter()) {
        assert_eq!(
            (new.id, new.sprite, new.size, &new.components),
            (old.id, old.sprite, old.size, &old.components)
        );
        assert!(new.fields.iter().map(|def| def.id).eq(old.fields.iter().map(|def| def.id)));
    }
    assert_eq!(imported.tilesets[..], migrated.tilesets[..imported.tilesets.len()]);
    assert_eq!((&imported.rules, &imported.enums), (&migrated.rules, &migrated.enums));
    // Version 2 read a file as text.
    let as_text = |text: &str| Fields::from([("tune".to_owned(), Field::Text(text.into()))]);
    assert_eq!(imported.level_fields.default_of("tune"), Some(&Field::File(String::new())));
    assert_eq!(*migrated.level_fields, as_text("").into());
    assert_eq!(
        Level { exact_size: None, fields: as_text("a.ogg"), ..Level::clone(&imported.levels[0]) },
        Level { exact_size: None, ..Level::clone(&migrated.levels[0]) }
    );
    let [old, new] =
        [migrated, imported].map(|project| Value::from(members_of(&project.foreign).unwrap().clone()));
    assert_is_within(&old, &new);
}

#[test]
fn an_export_has_the_uids_and_settings_that_were_imported() {
    for project in projects() {
        let file = exported(&project);
        let defs = &file["defs"];
        let player = def_named(&defs["entities"], "Player");
        assert_eq!(player["uid"], 8);
        assert_eq!(player["pivotX"], 0.5);
        assert_eq!(def_named(&player["fieldDefs"], "speed")["uid"], 11);
        assert_eq!(def_named(&player["fieldDefs"], "speed")["max"], 9);
        assert_eq!(def_named(&defs["levelFields"], "tune")["type"], "F_Path");
        assert_eq!(def_named(&defs["layers"], "Things")["gridSize"], 4);
        assert_eq!(def_named(&defs["layers"], "Rock")["doc"], "Cliffs");
        assert_eq!(def_named(&def_named(&defs["layers"], "Fine")["intGridValues"], "spikes")["value"], 5);
    }
}

#[test]
fn a_renamed_kind_keeps_its_uid_and_pivot() {
    assert_only_renames("Player", "Hero", |project| renamed_kind(project, "Player", "Hero"));
}

#[test]
fn a_renamed_field_keeps_its_uid_place_and_settings() {
    assert_only_renames("speed", "velocity", |project| {
        let kind = project.kind_named("Player").unwrap();
        let def = FieldDef { name: "velocity".into(), ..kind.fields.named("speed").unwrap().clone() };
        Edit::PutField(Owner::Kind(kind.id), def)
    });
    assert_only_renames("tune", "music", |project| {
        let def = FieldDef { name: "music".into(), ..project.level_fields.named("tune").unwrap().clone() };
        Edit::PutField(Owner::Levels, def)
    });
}

#[test]
fn a_renamed_layer_keeps_its_uid_iid_grid_and_offset() {
    for (old, new) in [("Things", "Actors"), ("Fine", "Hazards")] {
        assert_only_renames(old, new, |project| {
            let level = &project.levels[0];
            Edit::RenameLayer { level: level.id, id: level.layer_named(old).unwrap().id, name: new.into() }
        });
    }
}

#[test]
fn a_renamed_layer_keeps_its_rules() {
    for project in projects() {
        let level = &project.levels[0];
        let id = level.layer_named("Rock").unwrap().id;
        let renamed =
            project.edited(&Edit::RenameLayer { level: level.id, id, name: "Stone".into() }).unwrap();
        let mut expected = def_named(&exported(&project)["defs"]["layers"], "Rock").clone();
        expected["identifier"] = "Stone".into();
        assert_eq!(*def_named(&exported(&renamed)["defs"]["layers"], "Stone"), expected);
    }
}

#[test]
fn a_renamed_terrain_keeps_its_number() {
    assert_only_renames("spikes", "thorns", |project| {
        let id = project.rules.terrain_named("spikes").unwrap().id;
        Edit::Rules(RuleEdit::RenameTerrain { id, name: "thorns".into() })
    });
}

#[test]
fn a_renamed_option_keeps_its_colour() {
    assert_only_renames("Cross", "Angry", |_| {
        Edit::SetEnum("Mood".into(), vec!["Calm".into(), "Angry".into()])
    });
}

#[test]
fn a_new_kind_takes_nothing_from_the_one_that_had_its_name() {
    let [project, _] = projects();
    let namesake = EntityKind { id: KindId::random(), ..EntityKind::new("Sign") };
    let edit = Edit::Several(vec![
        renamed_kind(&project, "Sign", "Board"),
        Edit::PutKind(Box::new(namesake.clone())),
        LevelEdit::PutEntities { layer: None, entities: vec![namesake.instance(EntityId(1), Cell::ZERO)] }
            .in_level(project.levels[0].id),
    ]);
    let kinds = &exported(&project.edited(&edit).unwrap())["defs"]["entities"];
    assert_eq!(def_named(kinds, "Board")["uid"], 12);
    assert_eq!(def_named(kinds, "Board")["pivotX"], 1);
    assert_ne!(def_named(kinds, "Sign")["uid"], 12);
    assert_eq!(def_named(kinds, "Sign")["pivotX"], 0);
}
