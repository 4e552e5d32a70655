//! Companions of LDtk projects.

use std::sync::Arc;

use super::comparison::{assert_same_in_ldtk, assert_same_tiles};
use super::support::{Folder, Session};
use crate::field::{Field, FieldDef, Fields, Reference};
use crate::formats::shared::imported_kind;
use crate::grid::{Cell, Rect, Size};
use crate::id::{EntityId, LayerId, RuleId};
use crate::project::{Edit, Entity, Layer, LevelEdit, Owner, ROOM};
use crate::rules::{LayerSpec, Role, Rule, RuleEdit, RulePlace};
use crate::testing::paint;
use crate::tileset::Paint;

fn layer_like<'a>(session: &'a Session, name: &str) -> &'a Layer {
    session.level().layers.iter().find(|layer| layer.name.eq_ignore_ascii_case(name)).unwrap()
}

#[test]
fn edits_that_ldtk_can_hold_make_no_companion() {
    let folder = Folder::with_ldtk_project();
    let mut session = folder.open("game.ldtk");
    let level = session.level().clone();
    let paths = layer_like(&session, "paths").id;
    let lawn = layer_like(&session, "lawn").id;
    let chest = imported_kind("old chest");
    let rule = Rule {
        id: RuleId(900),
        name: "New rule".into(),
        ..Rule::clone(&session.project.rules.lists[0].rules[0])
    };
    let objects = level.new_layer(LayerId(9), &LayerSpec::new("more things", Role::Entities));
    let twin = Field::Reference(Some(Reference { level: level.id, entity: EntityId(77) }));
    let fields = Fields::from([("hp".into(), Field::Integer(3)), ("twin".into(), twin)]);
    let level_edits = [
        paint([Cell::ZERO], ROOM),
        LevelEdit::PaintTiles {
            layer: paths,
            cells: vec![Cell::new(2, 0)],
            paint: session.ground_tile(0).into(),
        },
        LevelEdit::PaintTiles { layer: paths, cells: vec![Cell::ZERO], paint: Paint::ERASED },
        LevelEdit::EnsureLayer("new tiles".into()),
        LevelEdit::AddLayer { layer: Box::new(objects), position: 9 },
        LevelEdit::put_entity(chest.instance(EntityId(77), Cell::new(1, 1))),
        LevelEdit::put_entity(Entity { fields, ..chest.instance(EntityId(78), Cell::new(2, 1)) }),
        LevelEdit::RemoveEntities(vec![EntityId(77)]),
        LevelEdit::SetFields(Fields::from([("depth".into(), Field::Integer(2))])),
        LevelEdit::Resize(Rect::at(Cell::new(-2, -1), Size::square(9))),
        LevelEdit::Rename("The hall".into()),
    ];
    let mut edits = vec![
        Edit::PutKind(Box::new(chest.clone())),
        Edit::PutField(Owner::Kind(chest.id), FieldDef::new("gold", Field::Integer(5))),
        RuleEdit::InsertRule { at: RulePlace { list: 0, rule: 0 }, rule: Arc::new(rule) }.into(),
        Edit::AddLevel(Box::new(session.project.blank_level(&level, Size::square(5)))),
        Edit::RenameLayer { level: level.id, id: lawn, name: "Long grass".into() },
    ];
    edits.extend(level_edits.map(|edit| edit.in_level(level.id)));
    for edit in edits {
        session.edit(&edit);
        session.save();
        let companion = std::fs::read_to_string(folder.path("game.ldtk.warren")).ok();
        assert_eq!(companion, None, "after {}", edit.label());
    }
}

#[test]
fn a_dungeon_comes_back_and_saving_it_again_changes_no_definition() {
    for look_name in ["classic", "cave", "keep"] {
        let folder = Folder::with_ldtk_project();
        let mut session = folder.open("game.ldtk");
        let as_opened = session.project.clone();
        session.generate_dungeon(look_name, 3);
        session.save();
        let definitions = || {
            let mut file: serde_json::Value = serde_json::from_str(&folder.text("game.ldtk")).unwrap();
            (file["defs"].take(), file["nextUid"].take())
        };
        let first_definitions = definitions();

        let mut again = folder.open("game.ldtk");
        assert_same_in_ldtk(&as_opened, &session.project, &again.project);
        again.edit_level(paint([Cell::ZERO], ROOM));
        again.save();
        assert_eq!(definitions(), first_definitions, "{look_name}");
        assert_same_tiles(&again.project, &folder.open("game.ldtk").project);
    }
}

#[test]
fn terrain_that_a_colleague_paints_is_hand_work() {
    let folder = Folder::with_ldtk_project();
    let mut session = folder.open("game.ldtk");
    session.generate_dungeon("classic", 3);
    session.save();
    folder.as_colleague("game.ldtk", |project| project.edit_level(paint([Cell::ZERO], ROOM)));
    let opened = folder.open("game.ldtk");
    let terrain = opened.level().terrain("terrain").unwrap();
    assert_eq!(terrain.cells().get(Cell::ZERO), ROOM);
    assert_eq!(terrain.generated().get(Cell::ZERO), 0);
    assert!(terrain.generated() == session.level().terrain("terrain").unwrap().generated());
}

#[test]
fn tiles_that_are_painted_on_an_auto_layer_come_back() {
    let folder = Folder::with_ldtk_project();
    let mut session = folder.open("game.ldtk");
    let as_opened = session.project.clone();
    let layer = layer_like(&session, "lawn").id;
    session.edit_level(LevelEdit::PaintTiles {
        layer,
        cells: vec![Cell::ZERO],
        paint: session.ground_tile(3).into(),
    });
    session.edit_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::new(2, 1)], paint: Paint::ERASED });
    session.save();
    let opened = folder.open("game.ldtk");
    assert_eq!(opened.level().layers.len(), session.level().layers.len());
    assert_same_in_ldtk(&as_opened, &session.project, &opened.project);
}
