use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::field::{Field, FieldType, Reference};
use crate::formats::{native, text};
use crate::grid::{Cell, Outline, Rect, Shape, Size};
use crate::id::Id;
use crate::paint::Surface;
use crate::rules::{LayerSpec, Role};
use crate::testing::{EXAMPLE, classic, look, paint, seeded};
use crate::tileset::{AnimationFrame, Flips, Paint};

fn saved(document: &Document) -> String {
    native::write_project(document.project(), Path::new("a.warren")).unwrap()
}

const CHOICES: u8 = 34;

/// Edits that paint, or change layers.
fn edit_of(document: &Document, (choice, x, y): (u8, i32, i32)) -> Edit {
    let (cell, level) = (Cell::new(x, y), document.level());
    let Some(layer) = level.layers.get(x as usize % level.layers.len().max(1)) else {
        return Edit::EnsureLayer("new".into());
    };
    let (id, tiles) = (layer.id, document.project().rules.slots.values().flatten());
    let tile = tiles.cycle().nth(y as usize).unwrap().flipped(Flips::from_bits(x as u8));
    let cells: Vec<_> = cell.line_to(cell + Cell::new(3, 1)).collect();
    let new_layer = |form, role| {
        Box::new(Layer { form, ..level.new_layer(Id(x as u32), LayerSpec::new(format!("던전 {y}"), role)) })
    };
    let group = level.layers.iter().find(|layer| layer.form == Form::Group).map(|group| group.id);
    let (everything, area) = (Surface::Everything("terrain".into()), Rect::spanning(Cell::ZERO, cell).into());
    match choice {
        0 | 1 => paint(cells, x as u8 % 3),
        2 => Edit::PaintTiles { layer: id, cells, paint: tile.into() },
        3 => Edit::PaintTiles { layer: id, cells, paint: Paint::ERASED },
        4 => Edit::MoveLayer { id, position: y as usize % 4, parent: group },
        5 => Edit::SetLayer {
            id,
            spec: LayerSpec { name: format!("a<b&\"{y}\""), opacity: 0.3, ..layer.spec.clone() },
        },
        6 => Edit::AddLayer { layer: new_layer(Form::Cells, Role::Stack), position: 1 },
        7 | 8 => Edit::AddLayer { layer: new_layer(Form::Group, Role::Replace), position: 3 },
        9 => Edit::DuplicateLayer { id, copy: Id(y as u32) },
        10 => Edit::RemoveLayer(id),
        11 => Edit::ShowLayer { id, visible: false },
        12 => Edit::LockLayer { id, locked: true },
        13 => Edit::StyleLayer { id, tint: [x as u8, 2, 3], parallax: [0.1, f64::from(y)] },
        14 => everything.shift(document, &area, Cell::new(2, -1)),
        15 => {
            Edit::SetStamps(vec![Arc::new(Stamp { name: "=1+1".into(), ..everything.copy(document, &area) })])
        }
        16 => {
            let animation = vec![AnimationFrame { at: cell, milliseconds: 90 }];
            let (fields, shapes) = (every_field(level.id, x), vec![Rect::of(cell).into()]);
            Edit::SetTile(
                tile,
                TileInfo { name: "n".into(), solid: true, fields, animation, shapes, foreign: None },
            )
        }
        _ => project_edit_of(document, (choice, x, y)),
    }
}

/// Edits to entities, definitions and levels.
fn project_edit_of(document: &Document, (choice, x, y): (u8, i32, i32)) -> Edit {
    let (cell, project, level) = (Cell::new(x, y), document.project(), document.level());
    let field = every_field(level.id, x).into_iter().nth(y as usize % 16);
    let other = project.levels[x as usize % project.levels.len()].id;
    let shape = Outline::through(&[[0.1, 0.7], cell.centre(), [3.0, 1.0 / 3.0]], &Shape::Polygon(Vec::new()));
    match choice {
        17 => Edit::Adopt(Arc::new(look(["cave", "classic"][x as usize % 2]))),
        18 => Edit::Generate(text::parse(&"..@,\n".repeat(y as usize + 1)).unwrap().into()),
        19 => Edit::put_entity(Entity::new(Id(x as u32), kinds::KEY, cell).with_lock('c')),
        20 => Edit::put_entity(Entity {
            fields: every_field(other, y),
            ..Entity::new(Id(1), "thing", cell).with_outline(shape)
        }),
        21 => Edit::RemoveEntities(level.entities().take(1).map(|entity| entity.id).collect()),
        22 => Edit::PutKind(
            "thing".into(),
            Box::new(EntityKind { size: [2.0, 0.5], ..EntityKind::new(["thing", "other"][x as usize % 2]) }),
        ),
        23 => Edit::DefineField(
            Owner::Kind(kinds::KEY.into()),
            FieldChange { old: Some("lock".into()), new: field },
        ),
        24 => Edit::DefineField(Owner::Levels, FieldChange { old: None, new: field }),
        25 => Edit::SetEnum("mood".into(), vec![format!("calm {x}"), "angry".into()]),
        26 => Edit::AddLevel(Box::new(project.copy_of_level(level))),
        27 => Edit::AddLevel(Box::new(project.blank_level(level, Size::new(x, y)))),
        28 => Edit::RemoveLevel(other),
        29 => Edit::MoveLevel { id: other, position: 0 },
        30 => Edit::Several(vec![
            Edit::RenameLevel(format!("a/{x}")),
            Edit::PlaceLevel(-cell),
            Edit::SetOpenGround(true),
            Edit::SetSideView(true),
        ]),
        31 => Edit::InLevel(other, Box::new(Edit::SetLevelFields(every_field(level.id, x)))),
        _ => Edit::Resize(Rect::at(Cell::new(x - 16, y - 11), Size::new(y + 9, x + 1))),
    }
}

fn every_field(level: Id, number: i32) -> Fields {
    let values = [
        Field::Bool(true),
        Field::Integer(i64::MAX - i64::from(number)),
        Field::Float(f64::from(number)),
        Field::Text("a\n\"b\"".into()),
        Field::Enum { of: "mood".into(), value: format!("calm {number}") },
        Field::Colour([1, 2, 3, 4]),
        Field::Point([0.1, number.into()]),
        Field::Reference(Some(Reference { level, entity: Id(1) })),
    ];
    let with_list = |value: Field| {
        let name = value.item_type().name().to_owned();
        [
            (format!("{name}s"), Field::List(value.item_type(), vec![value.clone(); number as usize % 3])),
            (name, value),
        ]
    };
    values.into_iter().flat_map(with_list).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_edits_save_whole_and_undo_to_the_first_file(choices in prop::collection::vec((0..CHOICES, 0..32, 0..22), 1..24)) {
        let mut document = classic(EXAMPLE);
        let (first, first_names) = (saved(&document), document.names());
        for choice in choices {
            // Some are refused, such as tiles on an entity layer; those must change nothing.
            let before = document.project().clone();
            prop_assert!(document.apply(&edit_of(&document, choice)).is_ok() || before == *document.project());
            document.end_gesture();
            let levels = &document.project().levels;
            document.show_level(levels[choice.2 as usize % levels.len()].id).unwrap();
        }
        let last = saved(&document);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.warren");
        std::fs::write(&path, &last).unwrap();
        let reopened = Document::new(native::read_project(&path).unwrap(), document.level_index()).unwrap();
        prop_assert!(reopened.project() == document.project());
        prop_assert_eq!(reopened.names(), document.names());
        while document.history().undo_label().is_some() {
            document.undo().unwrap();
        }
        prop_assert!(!document.is_modified());
        prop_assert_eq!((saved(&document), document.names()), (first, first_names));
        while document.history().redo_label().is_some() {
            document.redo().unwrap();
        }
        prop_assert_eq!(saved(&document), last);
    }
}

#[test]
fn painting_a_cell_changes_a_line_or_two_and_painting_it_back_none() {
    let mut document = classic(EXAMPLE);
    let first = saved(&document);
    document.step(&paint([Cell::new(4, 4)], 0));
    let middle = saved(&document);
    let new_lines: Vec<_> =
        middle.lines().filter(|line| !first.contains(line.trim())).map(str::trim).collect();
    assert_eq!(new_lines, ["\"4\": \"    #\""]);
    document.step(&paint([Cell::new(4, 4)], ROOM));
    assert_eq!(saved(&document), first);
}

#[test]
fn a_gesture_is_one_step_and_can_be_abandoned() {
    let mut document = classic(EXAMPLE);
    let first = document.project().clone();
    let stroke =
        |document: &mut Document| (3..8).for_each(|x| document.apply(&paint([Cell::new(x, 4)], 0)).unwrap());
    stroke(&mut document);
    document.undo().unwrap();
    assert_eq!(*document.project(), first);
    stroke(&mut document);
    document.abandon_gesture().unwrap();
    assert_eq!(*document.project(), first);
    assert_eq!(
        (document.history().undo_label(), document.history().redo_label()),
        (None, Some("erase terrain"))
    );
}

#[test]
fn hand_work_outlives_a_smaller_layout_and_another_look() {
    let mut document = classic(EXAMPLE);
    let cliff = document.level().layer_named("cliff").unwrap().id;
    let skull = document.project().rules.slot_tile("skull").unwrap();
    document.step(&paint([Cell::new(27, 1)], HALLWAY));
    document.step(&Edit::PaintTiles { layer: cliff, cells: vec![Cell::new(1, 18)], paint: skull.into() });
    document.step(&Edit::put_entity(Entity::new(Id(5), kinds::BALL, Cell::new(4, 4))));
    document.step(&Edit::Generate(text::parse("@.\n.>").unwrap().into()));
    document.step(&Edit::Adopt(Arc::new(look("cave"))));
    let level = document.level();
    assert_eq!(level.size, Size::new(28, 19));
    assert_eq!(level.ground().get(Cell::new(27, 1)), HALLWAY);
    assert_eq!(level.layer(cliff).unwrap().tiles.painted().get(Cell::new(1, 18)).tile(), Some(skull));
    assert!(document.project().tilesets.iter().any(|tileset| tileset.id == skull.tileset));
    assert_eq!(
        level.entities().map(|entity| entity.kind.as_str()).collect::<Vec<_>>(),
        ["ball", "start", "exit"]
    );
}

#[test]
fn renaming_a_layer_keeps_the_rules_that_read_and_write_it() {
    let mut document = classic(EXAMPLE);
    let (before, wall) = (document.names().len(), document.level().layer_named("wall").unwrap().clone());
    document.step(&Edit::SetLayer { id: wall.id, spec: LayerSpec { name: "stone".into(), ..wall.spec } });
    assert_eq!(document.names().len(), before);
}

#[test]
fn undoing_past_a_resize_brings_back_what_it_cropped() {
    let mut document = classic(&format!("{}\n", "#".repeat(160)).repeat(80));
    let steps = [
        paint(Cell::new(2, 2).line_to(Cell::new(157, 77)), ROOM),
        Edit::put_entity(Entity::new(Id(1), kinds::BALL, Cell::new(150, 74))),
        Edit::Resize(Size::square(80).rect()),
        paint(Cell::new(79, 0).line_to(Cell::new(70, 79)), HALLWAY),
    ];
    let checked = |document: &Document| {
        assert_eq!(document.names(), Document::new(document.project().clone(), 0).unwrap().names());
        document.project().clone()
    };
    let mut states = Vec::new();
    for step in &steps {
        states.push(checked(&document));
        document.step(step);
    }
    assert_eq!(checked(&document).levels[0].entities().count(), 0);
    while let Some(state) = states.pop() {
        document.undo().unwrap();
        assert_eq!(checked(&document), state);
    }
}

#[test]
fn growing_to_the_left_moves_nothing_in_the_world() {
    let mut document = classic("@.\n.>");
    let fields = [("goal".into(), Field::Point([1.0, 1.0]))].into();
    document
        .step(&Edit::Several(vec![Edit::SetLevelFields(fields), Edit::SetPins(vec![Rect::of(Cell::ZERO)])]));
    document.step(&Edit::Resize(Rect::at(Cell::new(-2, -1), Size::new(4, 3))));
    let level = document.level();
    assert_eq!(text::write(&document, &mut Vec::new()), "####\n##@.\n##.>\n");
    assert_eq!((level.position, level.pins[0].min), (Cell::new(-32, -16), Cell::new(2, 1)));
    assert_eq!(level.fields["goal"], Field::Point([3.0, 2.0]));
}

#[test]
fn a_step_keeps_only_what_it_changed() {
    let mut document = classic(&format!("{}\n", "m...".repeat(128)).repeat(512));
    document.step(&Edit::AddLevel(Box::new(document.project().copy_of_level(document.level()))));
    let before = document.project().clone();
    let monster = document.level().entities().nth(30_000).unwrap().clone();
    document.step(&Edit::Several(vec![
        paint([Cell::new(301, 300)], 0),
        Edit::put_entity(monster.moved(Cell::new(1, 0))),
    ]));
    document.step(&Edit::DefineField(
        Owner::Kind(kinds::KEY.into()),
        FieldChange { old: Some("lock".into()), new: None },
    ));
    let (old, new) = (&before.levels[0], document.level());
    assert_eq!(new.ground().chunks().unshared(old.ground().chunks()).len(), 1);
    let entities = |level: &Level| level.layer_named("object").unwrap().entities.clone();
    assert_eq!(entities(new).unshared(&entities(old)), 64);
    assert!(Arc::ptr_eq(&before.levels[1], &document.project().levels[1]));
}

#[test]
fn a_changed_definition_is_carried_into_entities() {
    let mut document = classic("mm");
    let define = |old: Option<&str>, new: (&str, Field)| {
        Edit::DefineField(
            Owner::Kind(kinds::MONSTER.into()),
            FieldChange { old: old.map(Into::into), new: Some((new.0.into(), new.1)) },
        )
    };
    let values = |document: &Document, name: &str| -> Vec<_> {
        document.level().entities().map(|entity| document.project().fields_of(entity)[name].clone()).collect()
    };
    document.step(&define(None, ("life", Field::Integer(3))));
    let first = document.level().entities().next().unwrap().clone();
    document.step(&Edit::put_entity(Entity { fields: [("life".into(), Field::Integer(9))].into(), ..first }));
    document.step(&define(Some("life"), ("vigour", Field::Float(0.5))));
    assert_eq!(values(&document, "vigour"), [Field::Float(9.0), Field::Float(0.5)]);
    document.step(&define(Some("vigour"), ("vigour", Field::List(FieldType::Float, Vec::new()))));
    assert_eq!(values(&document, "vigour").iter().map(|list| list.items().len()).collect::<Vec<_>>(), [1, 0]);
    assert!(document.apply(&define(None, ("speed", Field::Float(f64::NAN)))).is_err());
}

#[test]
fn solid_tiles_and_large_blockers_are_in_the_way_for_checks_too() {
    let mut document = classic("@....>");
    let is_finishable =
        |document: &Document| Survey::of(document.project(), document.level()).critical_path().is_some();
    let (skull, layer) =
        (document.project().rules.slot_tile("skull").unwrap(), document.level().layers[0].id);
    document.step(&Edit::PaintTiles { layer, cells: vec![Cell::new(2, 0)], paint: skull.into() });
    assert!(is_finishable(&document));
    document.step(&Edit::SetTile(skull, TileInfo { solid: true, ..TileInfo::default() }));
    assert!(!is_finishable(&document));
    document.step(&Edit::put_entity(Entity {
        size: [2.0, 1.0],
        ..Entity::new(Id(1), kinds::PROP, Cell::new(3, 0))
    }));
    let collision = Collision::of_document(&document);
    assert_eq!(
        [1, 2, 3, 4, 5].map(|x| collision.is_solid(Cell::new(x, 0))),
        [false, true, true, true, false]
    );
}

#[test]
fn nothing_that_could_not_be_opened_again_is_let_in() {
    let mut document = classic("@.");
    let huge = Stamp { name: "huge".into(), ..Stamp::empty(Size::new(9000, 1)) };
    assert!(
        [paint([Cell::ZERO], 77), Edit::SetStamps(vec![huge.into()])]
            .iter()
            .all(|edit| document.apply(edit).is_err())
    );
}

#[test]
fn copies_refer_to_each_other_only_where_the_originals_did() {
    let referring = |level| {
        let fields = [("to".into(), Field::Reference(Some(Reference { level, entity: Id(1) })))].into();
        Entity { fields, ..Entity::new(Id(level.0), kinds::EXIT, Cell::ZERO) }
    };
    let made = copies(
        &[Entity::new(Id(1), kinds::START, Cell::ZERO), referring(Id(7)), referring(Id(8))],
        Some(Id(7)),
        Id(9),
    );
    let targets: Vec<_> = made.iter().flat_map(|entity| field::references(&entity.fields)).collect();
    assert_eq!(
        targets,
        [Reference { level: Id(9), entity: made[0].id }, Reference { level: Id(8), entity: Id(1) }]
    );
    let mut level = classic("@@").level().clone();
    level
        .layers
        .iter_mut()
        .for_each(|layer| layer.entities.rewrite(|_| true, |entity| Some(Entity { id: Id(1), ..entity })));
    level.tell_entities_apart();
    assert_eq!(level.entities().map(|entity| entity.id == Id(1)).collect::<Vec<_>>(), [true, false]);
}
