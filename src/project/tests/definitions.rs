//! Tests that a renamed or changed definition is still what everything refers to.

use std::sync::Arc;

use super::reopened;
use crate::dungeon::kinds;
use crate::field::{Field, FieldDef, FieldType, Limits};
use crate::grid::{Cell, Rect};
use crate::id::{EntityId, FieldId, KindId, RuleId, TerrainId};
use crate::project::{Edit, Entity, EntityKind, Generated, LevelEdit, Owner, Stamp, Template, TiledLevel};
use crate::rules::{MAIN_TERRAIN, Output, Rule, RuleEdit, RuleList, Source, Terrain};
use crate::scene;
use crate::testing::{EXAMPLE, TestProject, classic, look, paint};
use crate::tileset::Surface;

const MUD: TerrainId = TerrainId(1);
const MUD_CODE: u8 = 9;
const MUDDY_CELL: Cell = Cell::new(1, 0);

fn mud(name: &str) -> Terrain {
    Terrain {
        id: MUD,
        code: MUD_CODE,
        name: name.into(),
        color: [1, 2, 3],
        walkable: true,
        surface: Surface::Plain,
        groups: Vec::new(),
        layer: MAIN_TERRAIN.into(),
    }
}

/// A project whose one template has mud on one cell. The level itself has none.
fn with_muddy_template() -> TestProject {
    let mut open = classic("....");
    open.step(&RuleEdit::AddTerrain(mud("mud")).into());
    open.step_level(paint([MUDDY_CELL], MUD_CODE));
    let area = Rect::spanning(Cell::ZERO, Cell::new(2, 0));
    let template = Template::cut(open.project(), open.level(), area, "bog".into()).unwrap();
    open.undo();
    open.step(&Edit::SetTemplates(vec![template]));
    open
}

/// The name of the terrain that the template's muddy cell gets when a generator places it.
fn terrain_placed_by_template(tiled: &TiledLevel) -> String {
    let other_terrains = tiled.project().templates[0]
        .terrains
        .iter()
        .map(|(terrain, cell)| (terrain.clone(), vec![*cell]))
        .collect();
    let generated = Generated { other_terrains, ..Generated::plain(tiled.level().ground(), Vec::new()) };
    let edit = LevelEdit::Generate(Box::new(generated)).in_level(tiled.level().id);
    let project = tiled.project().edited(&edit).unwrap();
    project.rules.terrain_coded(project.levels[0].ground().get(MUDDY_CELL)).unwrap().name.clone()
}

#[test]
fn a_template_keeps_a_terrain_that_is_renamed() {
    let mut open = with_muddy_template();
    open.step(&RuleEdit::RenameTerrain { id: MUD, name: "swamp".into() }.into());
    assert_eq!(terrain_placed_by_template(&open), "swamp");
    assert_eq!(terrain_placed_by_template(&TiledLevel::new(reopened(open.project()), 0).unwrap()), "swamp");
}

#[test]
fn a_template_finds_a_terrain_again_that_a_change_of_look_took_away() {
    let mut open = with_muddy_template();
    open.step(&Edit::Adopt(Arc::new(look("classic"))));
    assert_eq!(terrain_placed_by_template(&open), "room");
    assert!(reopened(open.project()) == *open.project());

    open.step(&RuleEdit::AddTerrain(Terrain { id: TerrainId(2), ..mud("mud") }).into());
    assert_eq!(terrain_placed_by_template(&open), "mud");
}

#[test]
fn renaming_every_terrain_and_slot_moves_no_tile() {
    let tiles = |tiled: &TiledLevel| tiled.finished_example().layers;
    let mut open = crate::testing::project(EXAMPLE, &look("keep"));
    let before = tiles(&open);
    let rules = open.project().rules.clone();
    let mut edits = Vec::new();
    for terrain in &rules.terrains {
        edits.push(RuleEdit::RenameTerrain { id: terrain.id, name: format!("new {}", terrain.name) }.into());
    }
    for slot in rules.slots.declared() {
        edits.push(RuleEdit::RenameSlot { id: slot.id, name: format!("new {}", slot.name) }.into());
    }
    open.step(&Edit::Several(edits));
    assert!(tiles(&open) == before);
    assert!(tiles(&TiledLevel::new(reopened(open.project()), 0).unwrap()) == before);
}

/// A level of one cell, on which one rule places `name` on the entity layer and on the floor.
fn with_rule_that_places(name: &str) -> TestProject {
    let mut open = classic(".");
    let slot = open.project().rules.slots.id_for(name);
    let outputs = ["object", "floor"].map(|layer| Output::new(layer, Cell::ZERO, slot)).into();
    let rule = Rule { outputs, ..Rule::new(RuleId(1), "spawn") };
    let list = RuleList { rules: vec![Arc::new(rule)], ..RuleList::new("spawns", Source::main()) };
    open.step(&Edit::Several(vec![
        RuleEdit::MentionSlot(name.into()).into(),
        RuleEdit::AddList(list).into(),
    ]));
    open
}

fn kinds_on_show(tiled: &TiledLevel) -> Vec<&str> {
    let entities = scene::layers(tiled).flat_map(|layer| layer.entities(scene::everywhere()));
    entities.map(|entity| tiled.project().kind_name(entity.kind)).collect()
}

#[test]
fn an_entity_that_a_rule_places_has_its_name_even_if_no_kind_does() {
    assert_eq!(kinds_on_show(&with_rule_that_places("crate")), ["crate"]);
}

#[test]
fn a_renamed_kind_keeps_its_entities_and_the_rules_that_place_it() {
    // The look has a slot called "skull", and none called "crate".
    for name in ["crate", "skull"] {
        let kind = EntityKind { id: KindId(1), ..EntityKind::new(name) };
        let mut open = with_rule_that_places(name);
        open.step(&Edit::PutKind(Box::new(kind.clone())));
        open.step_level(LevelEdit::put_entity(kind.instance(EntityId(1), Cell::ZERO)));
        let floor_tile = |tiled: &TiledLevel| {
            tiled.tiler().layer("floor").unwrap().mark_at(Cell::ZERO).tile(&tiled.project().rules)
        };
        let before = floor_tile(&open);

        open.step(&Edit::PutKind(Box::new(EntityKind { name: "barrel".into(), ..kind })));
        assert_eq!(kinds_on_show(&open), ["barrel", "barrel"]);
        assert_eq!(floor_tile(&open), before);
    }
}

#[test]
fn rules_go_on_placing_a_kind_when_a_slot_of_the_same_name_is_renamed() {
    let mut open = with_rule_that_places("skull");
    open.step(&Edit::PutKind(Box::new(EntityKind::new("skull"))));
    let id = open.project().rules.slots.id_for("skull");
    open.step(&RuleEdit::RenameSlot { id, name: "remains".into() }.into());
    assert_eq!(kinds_on_show(&open), ["skull"]);
    assert_eq!(open.name_at("floor", 0, 0), "remains");
}

#[test]
fn a_kind_that_a_stamp_has_cannot_be_removed() {
    let mut open = classic(".");
    let kind = EntityKind::new("crate");
    let entities = vec![kind.instance(EntityId(1), Cell::ZERO)];
    let stamp = Stamp { name: "pile".into(), entities, ..Stamp::empty(open.level().size) };
    open.step(&Edit::Several(vec![
        Edit::PutKind(Box::new(kind.clone())),
        Edit::SetStamps(vec![stamp.into()]),
    ]));
    let refusal = open.apply(&Edit::RemoveKind(kind.id)).unwrap_err();
    assert_eq!(refusal.to_string(), "stamp \"pile\" still has a \"crate\"");
}

#[test]
fn a_changed_definition_is_carried_into_entities() {
    let define = |id: FieldId, name: &str, default: Field| {
        Edit::PutField(
            Owner::Kind(kinds::MONSTER),
            FieldDef { id, name: name.into(), default, limits: Limits::NONE },
        )
    };
    let values = |tiled: &TiledLevel, name: &str| -> Vec<Field> {
        tiled.level().entities().map(|entity| tiled.project().fields_of(entity)[name].clone()).collect()
    };
    let life = FieldId(1);
    let mut open = classic("mm");
    open.step(&define(life, "life", Field::Integer(3)));
    let first = open.level().entities().next().unwrap().clone();
    open.step_level(LevelEdit::put_entity(Entity {
        fields: [("life".into(), Field::Integer(9))].into(),
        ..first
    }));

    open.step(&define(life, "vigour", Field::Float(0.5)));
    assert_eq!(values(&open, "vigour"), [Field::Float(9.0), Field::Float(0.5)]);

    open.step(&define(life, "vigour", Field::List(FieldType::Float, Vec::new())));
    let lengths: Vec<_> = values(&open, "vigour").iter().map(|list| list.items().len()).collect();
    assert_eq!(lengths, [1, 0]);

    assert!(open.apply(&define(FieldId(2), "speed", Field::Float(1.0))).is_err());
    assert!(open.apply(&define(FieldId(2), "pace", Field::Float(f64::NAN))).is_err());
}
